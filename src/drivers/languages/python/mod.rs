//! Python.

mod discovery;
mod environment;
mod packages;
mod pip;
mod private_install;
mod requirements;
mod source_package;
mod toolchain;
mod tree;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;

use super::cache::{self, Slot};
use super::interpreter;
use super::language::{Escape, Language, Registry, TestFile};
use super::launcher;
use super::packages::Installed;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, template_files, way_to_project};
use crate::drivers::description::{Description, STREAM_FLAGS, Setup, TYPE_FLAGS, Traits};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::support::{Result, error};

pub(super) static PYTHON: Language = Language {
    traits: Traits {
        name: "python",
        programs: &["python3"],
        variables: &["PYTHON*", "VIRTUAL_ENV", "CONDA_PREFIX"],
        flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--package", "--interpreter"]],
        can_reuse_results: true,
        before_version: "==",
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("python/catalogue.toml")),
    endings: &["py"],
    fuzz_target: Some(fuzz_target),
    snippet: Snippet {
        template: adapter_file!("python/snippet.j2"),
        escape: Escape::Hex,
        special: "",
        complete_import: str::to_owned,
    },
    registry: Some(Registry { prefix: "pypi:", releases: pip::releases, order }),
    guards: &[
        "data if (data := DECODE) is not None and ENCODE == text else None",
        "data if (data := DECODE) is not None and ENCODE.encode() == text else None",
        "data if (data := DECODE) is not None and ENCODE.decode() == text else None",
    ],
    adapter: Some(adapter),
    finder: Some(discovery::FINDER),
    trees: Some(tree::TREES),
    toolchain: Some(toolchain::locate),
    test_file: Some(TestFile {
        format: ("pytest", "A pytest file"),
        render: test,
        name: "test_*.py",
        bytes_prefix: "b",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("python/adapter.py");
const TEMPLATES: Templates = Templates {
    files: template_files!["python/test.py", "python/plain_test.py"],
    complete_import: str::to_owned,
};

fn adapter(description: &Description) -> Result<Launch> {
    let setup = &description.setup;
    // `-B` writes no byte code, which Python would trust after an edit within the same second.
    let options = if setup.is_standard() { "-BI" } else { "-B" };
    interpreter::launch(description, &[&setup.program(), options, "-c", SCRIPT], installed(setup)?)
}

fn installed(setup: &Setup) -> Result<Option<Installed>> {
    match &setup.installed {
        Some(copy) => Installed::view_of(copy).map(Some),
        None => setup.package.as_ref().map(|package| pip::install(setup, package)).transpose(),
    }
}

fn fuzz_target(description: &Description) -> Result<EngineBuild> {
    if description.setup.interpreter.is_some() {
        return Ok(EngineBuild::Missing(
            "atheris runs only on the python3 of your PATH, and not with --interpreter",
        ));
    }
    let look =
        ["-c", "import importlib.util, sys; sys.exit(not importlib.util.find_spec('atheris'))"];
    let mut python = launcher::program(&description.setup, "python3")?;
    if cache::run("looking for atheris", python.args(look)).is_err() {
        return Ok(EngineBuild::Missing(
            "atheris is not installed; run `python3 -m pip install atheris`",
        ));
    }
    // libFuzzer starts the script again by its own name to merge a corpus, so it has to be a program.
    let engine = adapter_file!("python/engine.py");
    let slot = Slot::wait_for("atheris", &[SCRIPT.as_bytes(), engine.as_bytes()])?;
    slot.write("adapter.py", SCRIPT)?;
    let script = slot.write("engine.py", engine)?;
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755))
        .map_err(|cause| error!("cannot write {}: {cause}", script.display()))?;
    let mut launch = interpreter::launch(description, &[script], installed(&description.setup)?)?;
    launch.program.allow_reading(&slot.folder).default_env("PYTHONDONTWRITEBYTECODE", "1");
    if description.setup.is_standard() {
        launch.program.env("BASEDIFF_IS_STANDARD", "1");
    }
    Ok(EngineBuild::built("atheris", launch))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    test["shared"] = interpreter::shared_part(SCRIPT).into();
    let folders = way_to_project(description, out)
        .map(|folder| [Path::new(&folder).join("src"), folder.into()]);
    test["folders"] = folders.map(|folders| serde_json::json!(folders).to_string()).into();
    TEMPLATES.render_test("python/test.py", description, test)
}

fn order(a: &str, b: &str) -> std::cmp::Ordering {
    let key = |version: &str| version.parse::<pep440_rs::Version>().ok();
    key(a).cmp(&key(b))
}

/// A package's name as PEP 503 has it.
fn normal(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}
