//! Rust.

use std::path::Path;

use serde_json::Value;

use super::cargo::Project;
use super::language::{Escape, Language, STREAM_FLAGS, TYPE_FLAGS, TestFile};
use super::templates::{Templates, template_files, with_semicolon};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::support::Result;

pub(super) static RUST: Language = Language {
    programs: &["cargo"],
    flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--package", "--features"]],
    only_rejects: Some("panic"),
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "b",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const TEMPLATES: Templates = Templates {
    files: template_files!["rust/calls.rs", "rust/main.rs", "rust/test.rs"],
    complete_import: with_semicolon,
};

fn test(description: &Description, test: Value, _: Option<&Path>) -> Result<String> {
    TEMPLATES.render("rust/test.rs", description, test)
}

fn adapter(description: &Description) -> Result<Launch> {
    let main = TEMPLATES.render("rust/main.rs", description, ())?;
    let project = Project::write(description, &main)?;
    let (binary, version) = project.build()?;
    let mut launch = Launch::template([binary]).holding(project.slot.lock);
    launch.version = version;
    Ok(launch)
}
