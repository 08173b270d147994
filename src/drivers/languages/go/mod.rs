//! Go.

mod discovery;
mod toolchain;
mod tree;
mod unexported;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use unexported::Unexported;

use super::cache::{COMPILING, Slot};
use super::export::CODEC;
use super::language::{Escape, Language, TestFile};
use super::launcher;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, is_identifier, template_files, test_folder};
use crate::drivers::description::{
    BUFFER_FLAGS, COMPILED_FLAGS, Description, STREAM_FLAGS, Setup, TYPE_FLAGS, Traits,
};
use crate::drivers::process::child;
use crate::drivers::process::launch::Launch;
use crate::drivers::process::program::Program;
use crate::spec::reference::Op;
use crate::support::{Result, content_id, error};

pub(super) static GO: Language = Language {
    traits: Traits {
        name: "go",
        programs: &["go"],
        variables: &["GOAMD64", "GOARM64", "CGO_*"],
        flags: &[STREAM_FLAGS, BUFFER_FLAGS, COMPILED_FLAGS, TYPE_FLAGS],
        has_views: true,
        can_reuse_results: true,
        has_writer: true,
        has_readers: true,
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("go/catalogue.toml")),
    without_packages: Some("run basediff in a module that requires it"),
    only_rejects: Some("panic"),
    endings: &["go"],
    snippet: Snippet {
        template: adapter_file!("go/snippet.j2"),
        escape: Escape::Hex,
        special: "",
        complete_import,
    },
    guards: &[
        "func() ([]byte, bool) { data, err := DECODE; return data, err == nil && string(ENCODE) == string(text) }()",
        "func() ([]byte, bool) { data := DECODE; return data, string(ENCODE) == string(text) }()",
    ],
    adapter: Some(adapter),
    finder: Some(discovery::FINDER),
    trees: Some(tree::TREES),
    toolchain: Some(toolchain::locate),
    test_file: Some(TestFile {
        format: ("go", "A Go test"),
        render: test,
        name: "*_vectors_test.go",
        bytes_prefix: "",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const MAIN: &str = adapter_file!("go/main.go");
const TEMPLATES: Templates = Templates {
    files: template_files![
        "go/calls.go",
        "go/codec.go",
        "go/imports.go",
        "go/test.go",
        "go/plain_test.go"
    ],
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
    let unexported = unexported::used_by(description);
    let mut renamed = description.clone();
    for package in &unexported {
        package.rename_in(&mut renamed);
    }
    let calls = TEMPLATES.render("go/codec.go", &renamed, ())?;
    let slot = Slot::claim("go", &[calls.as_bytes(), &[description.setup.is_confined().into()]])?;
    let mut sources = [slot.write("main.go", MAIN)?, slot.write("codec.go", &calls)?];
    let overlay = overlay(description, &slot, &mut sources, &unexported)?;
    let tool = go(&description.setup, &slot)?;
    let go = |arguments: &[&str]| {
        let mut go = tool.clone();
        if description.setup.is_standard() {
            go.current_dir(&slot.folder).env("GOWORK", "off");
        }
        go.arg(arguments[0]).args(&overlay).args(&arguments[1..]);
        go
    };
    let built = slot.subfolder("built")?;
    let binary = built.join("adapter");
    slot.run(COMPILING, go(&["build", "-o"]).arg(&binary).args(&sources).allow_writing(&built))?;
    let mut program = launcher::program(&description.setup, binary)?;
    program.allow_reading(built);
    let mut launch = Launch::template(program);
    if !description.setup.is_standard() {
        let imports =
            slot.run(COMPILING, go(&["list", "-f", "{{join .Imports \" \"}}"]).args(&sources))?;
        let versions = slot
            .run(COMPILING, go(&["list", "-f", VERSION_LINE]).args(imports.split_whitespace()))?;
        launch.version = version_in_use(description, &versions);
        let folders = ["list", "-f", "{{if not .Standard}}{{.Dir}}{{end}}"];
        let folders = slot.run(COMPILING, go(&folders).args(imports.split_whitespace()))?;
        launch.sources = folders.lines().filter(|line| !line.is_empty()).map(Into::into).collect();
    }
    Ok(launch.holding(slot.lock))
}

/// The `go` command, for the sources in `slot`.
fn go(setup: &Setup, slot: &Slot) -> Result<Program> {
    let mut go = launcher::program(setup, "go")?;
    if setup.is_confined() {
        let cache = toolchain::build_cache(setup)?;
        go.allow_reading(&slot.folder).allow_writing(&cache).env("GOCACHE", cache);
        go.current_dir(setup.folder());
    }
    Ok(go)
}

/// The flag that makes files seem to lie in the user's packages, if any have to. Nothing is written there.
fn overlay(
    description: &Description,
    slot: &Slot,
    sources: &mut [PathBuf],
    unexported: &[Unexported],
) -> Result<Option<String>> {
    let ask = |format: &str, path: &str| -> Result<String> {
        let answer = slot.run(
            COMPILING,
            go(&description.setup, slot)?.args(["list", "-f", format, "--", path]),
        )?;
        Ok(answer.trim().to_owned())
    };
    let mut replace = BTreeMap::new();
    for (number, package) in unexported.iter().enumerate() {
        let source = package.source(&ask("{{.Name}}", &package.path)?);
        let seeming = Path::new(&ask("{{.Dir}}", &package.path)?).join("basediff_exports.go");
        replace.insert(seeming, slot.write(&format!("exports{number}.txt"), &source)?);
    }

    // Go lets only a package's neighbours import it from `internal`.
    let imports = description.code.imports.join("\n");
    let paths = imports.split(|c: char| c.is_whitespace() || c == '"');
    let internal = paths.filter(|path| path.contains("/internal/") || path.ends_with("/internal"));
    if let Some(path) = internal.max_by_key(|path| path.rfind("/internal"))
        && let Some(internal) =
            Path::new(&ask("{{.Dir}}", path)?).ancestors().find(|it| it.ends_with("internal"))
    {
        for source in sources {
            let seeming = internal
                .with_file_name("basediff-adapter")
                .join(source.file_name().unwrap_or_default());
            replace.insert(seeming.clone(), std::mem::replace(source, seeming));
        }
    }
    if replace.is_empty() {
        return Ok(None);
    }
    let file = slot.write("overlay.json", &serde_json::json!({"Replace": replace}).to_string())?;
    Ok(Some(format!("-overlay={}", file.display())))
}

/// For `go list`: the name, path and version of a package outside the standard library.
const VERSION_LINE: &str = "{{if not .Standard}}{{.Name}} {{.ImportPath}} \
    {{with .Module}}{{if .Replace}}{{.Replace.Version}}{{else}}{{.Version}}{{end}}{{end}}{{end}}";

/// The version of the imported package that the expressions name first. Code on disk has none.
fn version_in_use(description: &Description, listing: &str) -> Option<String> {
    let code: String = Op::ALL.iter().filter_map(|&op| description.code.call(op)).collect();
    let imports = description.code.imports.join("\n");
    let packages = listing.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        let (name, path) = (words.next()?, words.next()?);
        let order = (code.find(&format!("{name}.")).unwrap_or(usize::MAX), imports.find(path));
        Some((order, words.next().unwrap_or("(devel)")))
    });
    packages.min().map(|(_, version)| version.into())
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    // Every name in the file ends like this, so that several files can stand in one package.
    let stem = out.and_then(|path| path.file_stem()?.to_str());
    let content =
        || content_id(&[test.to_string().as_bytes(), description.words().concat().as_bytes()]);
    let suffix = stem
        .filter(|stem| is_identifier(stem))
        .map_or_else(content, |stem| stem.trim_end_matches("_test").into());
    test["suffix"] = format!("_{suffix}").into();
    let package = package_in(test_folder(out));
    let mut description = description.clone();
    test["container"] = match unexported::used_by(&description).first() {
        Some(own) => {
            let Some(package) = package else {
                return Err(error!(
                    "the codec is not exported, so its test has to stand in the folder of {}; name a file there with --out",
                    own.path
                ));
            };
            own.move_into(&mut description);
            package.into()
        }
        None => format!("{}_test", package.as_deref().unwrap_or("codec")).into(),
    };
    let source = TEMPLATES.render_test("go/test.go", &description, test)?;
    // Our own lines are in shape. The user's need gofmt, and stay as they are if it is missing or cannot parse them.
    let formatted = child::run(
        &Program::trusted("gofmt"),
        source.as_bytes(),
        Duration::from_secs(60),
        usize::MAX,
    )
    .ok();
    let formatted =
        formatted.filter(|it| matches!(it.end, child::End::Exited(status) if status.success()));
    Ok(formatted.and_then(|it| String::from_utf8(it.stdout).ok()).unwrap_or(source))
}

/// The package of the Go files in `folder`.
fn package_in(folder: &Path) -> Option<String> {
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
    sources.filter(|path| GO.is_source(path)).filter_map(package_of).min()
}

/// Lists what the module in the working folder exports, as JSON.
fn go_exports(setup: &Setup) -> Result<String> {
    let slot = Slot::claim("go", &[b"exports"])?;
    let sources = [
        slot.write("exports.go", adapter_file!("go/exports/main.go"))?,
        slot.write("unexported.go", adapter_file!("go/exports/unexported.go"))?,
    ];
    let pattern = setup.installed.as_ref().map_or("./...", |copy| &copy.name);
    // What a dependency does not export is of no concern to its user.
    let unexported = if setup.imports_user_code() { CODEC } else { "^$" };
    slot.run(
        "listing the module's packages",
        go(setup, &slot)?.arg("run").args(sources).args([unexported, pattern]),
    )
}
