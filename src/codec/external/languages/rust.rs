//! Rust.

use std::path::Path;

use serde_json::{Value, json};

use super::cargo::Project;
use super::language::{BUFFER_FLAGS, Escape, Language, STREAM_FLAGS, TYPE_FLAGS, TestFile};
use super::native;
use super::templates::{Templates, template_files, with_semicolon};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::{Result, error};

pub(super) static RUST: Language = Language {
    programs: &["cargo"],
    flags: &[STREAM_FLAGS, BUFFER_FLAGS, TYPE_FLAGS, &["--package", "--features"]],
    only_rejects: Some("panic"),
    has_views: true,
    has_writer: true,
    has_readers: true,
    sanitizes: true,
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
    let main = TEMPLATES.render(
        "rust/main.rs",
        description,
        json!({"is_sanitized": description.is_sanitized()}),
    )?;
    let (project, is_sanitized) = (Project::write(description, &main)?, description.is_sanitized());
    let runtime = native::write_runtime(&project.slot)?;
    // An object that stays as it is spares a link on every run.
    let object = project.slot.folder.join(format!("{}.o", native::runtime_id()));
    if !object.exists() {
        let compiled =
            native::compile_own(&project.slot, process::command("cc"), runtime, is_sanitized)?;
        std::fs::rename(compiled, &object)
            .map_err(|cause| error!("cannot write {}: {cause}", object.display()))?;
    }
    let mut link_arguments = vec![object.display().to_string(), "-lc".into()];
    link_arguments.extend(is_sanitized.then(native::wrap_argument));
    let flags: &[&str] =
        if is_sanitized { &["-Zsanitizer=address", "-Cforce-frame-pointers=yes"] } else { &[] };
    let (binary, version) = project.build(flags, &link_arguments)?;
    let mut launch = native::launch(binary, project.slot);
    launch.version = version;
    Ok(launch)
}
