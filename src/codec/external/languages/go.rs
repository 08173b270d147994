//! Go.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::cache::{COMPILING, Slot, working_folder};
use super::language::{Escape, Language, TestFile};
use super::templates::{Templates, adapter_file, is_identifier, template_files, test_folder};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::Result;

pub(super) static GO: Language = Language {
    programs: &["go"],
    without_packages: Some("run basediff in a module that requires it"),
    only_rejects: Some("panic"),
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const MAIN: &str = adapter_file!("go/main.go");
const TEMPLATES: Templates = Templates {
    files: template_files!["go/calls.go", "go/codec.go", "go/test.go"],
    complete_import,
};

fn complete_import(code: &str) -> String {
    match code.split(' ').count() {
        _ if code.starts_with("import") || code.contains('\n') => code.into(),
        1 => format!("import \"{}\"", code.trim_matches('"')),
        2 if code.ends_with('"') => format!("import {code}"),
        _ => code.into(),
    }
}

/// Built from the working folder, so that its module and that module's requirements can be imported.
/// Go's own cache decides what has to be compiled again.
fn adapter(description: &Description) -> Result<Launch> {
    let calls = TEMPLATES.render("go/codec.go", description, ())?;
    let slot = Slot::open("go", &[calls.as_bytes(), &working_folder()])?;
    let sources = [slot.write("main.go", MAIN)?, slot.write("codec.go", &calls)?];
    let binary = slot.folder.join("adapter");
    slot.run(COMPILING, process::command("go").args(["build", "-o"]).arg(&binary).args(sources))?;
    Ok(Launch::template([binary]))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    test["container"] = test_package(test_folder(out)).into();
    TEMPLATES.render("go/test.go", description, test)
}

/// The external test package of the Go files in `folder`.
fn test_package(folder: &Path) -> String {
    let sources = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let package_of = |path: std::path::PathBuf| {
        let source = fs::read_to_string(&path)
            .ok()
            .filter(|source| !source.contains("//go:build ignore"))?;
        let name = source
            .lines()
            .find_map(|line| line.strip_prefix("package ")?.split_whitespace().next())?;
        Some(name.trim_end_matches("_test").to_owned()).filter(|name| is_identifier(name))
    };
    let name = sources
        .filter(|path| path.extension().is_some_and(|extension| extension == "go"))
        .filter_map(package_of)
        .min();
    format!("{}_test", name.as_deref().unwrap_or("codec"))
}
