//! Rust.

mod cargo;
mod cargo_index;
mod discovery;
mod offline;
mod reexports;
mod rustdoc;
mod toolchain;
mod tree;

use std::path::Path;

use cargo::Project;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::language::{Escape, Language, Registry, TestFile};
use super::launcher;
use super::native;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, template_files, with_semicolon};
use crate::drivers::description::{
    BUFFER_FLAGS, COMPILED_FLAGS, Description, STREAM_FLAGS, Setup, TYPE_FLAGS, Traits,
};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::drivers::process::program::Program;
use crate::support::Result;

pub(super) static RUST: Language = Language {
    traits: Traits {
        name: "rust",
        programs: &["cargo"],
        variables: &[
            "CARGO_BUILD_*",
            "CARGO_PROFILE_*",
            "CARGO_TARGET_*",
            "CARGO_ENCODED_RUSTFLAGS",
            "RUSTFLAGS",
        ],
        flags: &[
            STREAM_FLAGS,
            BUFFER_FLAGS,
            COMPILED_FLAGS,
            TYPE_FLAGS,
            &["--package", "--features"],
        ],
        has_views: true,
        has_writer: true,
        has_readers: true,
        sanitizes: true,
        package_manifest: Some("Cargo.toml"),
        ..Traits::PLAIN
    },
    only_rejects: Some("panic"),
    endings: &["rs"],
    fuzz_target: Some(fuzz_target),
    snippet: Snippet {
        template: adapter_file!("rust/snippet.j2"),
        escape: Escape::Hex,
        special: "",
        complete_import,
    },
    registry: Some(Registry {
        prefix: "crate:",
        releases: cargo_index::releases,
        order: super::packages::semantic_order,
    }),
    guards: &[
        "DECODE.into_iter().find(|data| { let data = &data[..]; ENCODE.as_bytes() == AsRef::<[u8]>::as_ref(text) })",
    ],
    adapter: Some(adapter),
    finder: Some(discovery::FINDER),
    trees: Some(tree::TREES),
    toolchain: Some(toolchain::locate),
    test_file: Some(TestFile {
        format: ("rust", "A Rust integration test"),
        render: test,
        name: "basediff_*.rs",
        bytes_prefix: "b",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const TEMPLATES: Templates = Templates {
    files: template_files![
        "rust/calls.rs",
        "rust/engine.rs",
        "rust/main.rs",
        "rust/test.rs",
        "rust/plain_test.rs"
    ],
    complete_import,
};

/// A closing brace ends an item, but not `use a::{b, c}`.
fn complete_import(code: &str) -> String {
    let open_use = Regex::new(r"\buse\s+[\w:]*\{[^;]*$").expect("the pattern is fixed");
    if open_use.is_match(code) { format!("{code};") } else { with_semicolon(code) }
}

fn test(description: &Description, test: Value, _: Option<&Path>) -> Result<String> {
    TEMPLATES.render_test("rust/test.rs", description, test)
}

/// The instrumentation that cargo-fuzz asks for, without pruning, which hides a comparison that ends a loop.
const COVERAGE: &[&str] = &[
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
];
const SANITIZER: &[&str] = &["-Zsanitizer=address", "-Cforce-frame-pointers=yes"];

fn adapter(description: &Description) -> Result<Launch> {
    build(description, false)
}

fn fuzz_target(description: &Description) -> Result<EngineBuild> {
    if which::which(&native::compiler(&description.setup, "CXX", "c++")[0]).is_err() {
        return Ok(EngineBuild::Missing("libFuzzer needs a C++ compiler; on Debian, install g++"));
    }
    Ok(EngineBuild::built("libFuzzer", build(description, true)?))
}

fn check_cpu(setup: &Setup) -> Result<()> {
    let flags = setup.variable("RUSTFLAGS").unwrap_or_default().to_string_lossy().into_owned();
    if !flags.contains("target-") {
        return Ok(());
    }
    let features = |flags: &str| {
        let mut rustc = launcher::program(setup, "rustc")?;
        let settings = super::cache::ask(
            "starting rustc",
            rustc.arg("--print=cfg").args(flags.split_whitespace()),
        )?;
        let names = settings
            .lines()
            .filter_map(|line| line.strip_prefix("target_feature=\"")?.strip_suffix('"'));
        Ok(names.filter(|name| *name != "crt-static").map(String::from).collect())
    };
    native::check_cpu(features(&flags), features("-Ctarget-cpu=native"))
}

fn build(description: &Description, is_fuzzed: bool) -> Result<Launch> {
    check_cpu(&description.setup)?;
    let is_sanitized = description.setup.is_sanitized();
    let main = TEMPLATES.render(
        "rust/main.rs",
        description,
        json!({"is_sanitized": is_sanitized, "is_fuzzed": is_fuzzed}),
    )?;
    let project = Project::write(&description.setup, &description.all_text(), &main, is_fuzzed)?;
    let mut objects = Vec::new();
    for file in ["basediff_runtime.c"].into_iter().chain(is_fuzzed.then_some("basediff_engine.c")) {
        objects.push(native::own_object(&Program::trusted("cc"), file, is_sanitized)?);
    }
    let mut link_arguments = vec!["-lc".into()];
    link_arguments.extend(is_sanitized.then(native::wrap_argument));
    let flags =
        [if is_sanitized { SANITIZER } else { &[] }, if is_fuzzed { COVERAGE } else { &[] }]
            .concat();
    let built = project.build(&flags, &objects, &link_arguments)?;
    let mut launch = native::launch(&description.setup, built.binary, project.slot)?;
    launch.version = built.version;
    launch.runtime_version = built.runtime_version;
    launch.sources = built.sources;
    Ok(launch)
}

/// The lines of the description's code that do not compile.
fn lines_with_errors(description: &Description) -> Result<Vec<String>> {
    let main = TEMPLATES.render(
        "rust/main.rs",
        description,
        json!({"is_sanitized": false, "is_fuzzed": false}),
    )?;
    Project::write(&description.setup, &description.all_text(), &main, false)?.lines_with_errors()
}

#[test]
fn a_list_of_imports_gets_its_semicolon() {
    assert_eq!(complete_import("use a::{b, c::{d}}"), "use a::{b, c::{d}};");
    for whole in ["use a::{b};", "use a::{b}; fn f() {}", "// use this\nfn f() {}"] {
        assert_eq!(complete_import(whole), whole);
    }
}
