//! Python, and packages from PyPI.

mod discovery;
mod lock_file;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::cache::{self, Slot};
use super::interpreter;
use super::language::{Escape, Language, Registry, TestFile};
use super::packages::{Installed, Installer};
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, template_files, way_to_project};
use crate::drivers::description::{Description, Package, STREAM_FLAGS, Setup, TYPE_FLAGS, Traits};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::support::{Result, error};

pub(super) static PYTHON: Language = Language {
    traits: Traits {
        name: "python",
        programs: &["python3"],
        variables: &["PYTHON*", "PYENV_*", "VIRTUAL_ENV", "CONDA_PREFIX"],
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
        complete_import: str::to_owned,
    },
    registry: Some(Registry {
        prefix: "pypi:",
        releases,
        order,
        lock_files: lock_file::LOCK_FILES,
    }),
    guards: &[
        "data if (data := DECODE) is not None and ENCODE == text else None",
        "data if (data := DECODE) is not None and ENCODE.encode() == text else None",
        "data if (data := DECODE) is not None and ENCODE.decode() == text else None",
    ],
    adapter: Some(adapter),
    finder: Some(discovery::FINDER),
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

/// A file beside the installed packages, which is not empty if pip ran the build of one of them.
const BUILT_MARK: &str = ".built";
const SCRIPT: &str = adapter_file!("python/adapter.py");
const TEMPLATES: Templates =
    Templates { files: template_files!["python/test.py"], complete_import: str::to_owned };

fn adapter(description: &Description) -> Result<Launch> {
    let installed = description
        .setup
        .package
        .as_ref()
        .map(|package| install(&description.setup, package))
        .transpose()?;
    // `-B` writes no byte code, which Python would trust after an edit within the same second.
    let options = if description.setup.is_standard() { "-BI" } else { "-B" };
    let was_built = installed
        .as_ref()
        .is_some_and(|it| fs::read(it.folder.join(BUILT_MARK)).is_ok_and(|mark| !mark.is_empty()));
    let mut launch = interpreter::launch(
        description,
        &[description.setup.program().as_str(), options, "-c", SCRIPT],
        installed,
    )?;
    if was_built && description.setup.is_confined {
        let sentence = "The package or a dependency has no wheel, so pip ran its build, which was not confined.";
        launch.caveats.push(("its build, which ran unconfined", sentence.into()));
    }
    Ok(launch)
}

fn fuzz_target(description: &Description) -> Result<EngineBuild> {
    if description.setup.interpreter.is_some() {
        return Ok(EngineBuild::Missing(
            "atheris runs only on the python3 of your PATH, and not with --interpreter",
        ));
    }
    let look =
        ["-c", "import importlib.util, sys; sys.exit(not importlib.util.find_spec('atheris'))"];
    if cache::run("looking for atheris", description.setup.command("python3").args(look)).is_err() {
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
    let installed = description
        .setup
        .package
        .as_ref()
        .map(|package| install(&description.setup, package))
        .transpose()?;
    let mut launch = interpreter::launch(description, &[script], installed)?;
    launch.env.push(("PYTHONDONTWRITEBYTECODE", "1".into()));
    launch
        .env
        .extend(description.setup.is_standard().then(|| ("BASEDIFF_IS_STANDARD", "1".into())));
    Ok(EngineBuild::built("atheris", launch))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    test["shared"] = interpreter::shared_part(SCRIPT).into();
    let folders = way_to_project(description, out)
        .map(|folder| [Path::new(&folder).join("src"), folder.into()]);
    test["folders"] = folders.map(|folders| serde_json::json!(folders).to_string()).into();
    TEMPLATES.render("python/test.py", description, test)
}

/// pip, without the working folder on its path.
fn pip(setup: &Setup) -> Command {
    let mut python = setup.command(setup.program());
    let script = concat!(
        "import sys; sys.path = [path for path in sys.path if path]\n",
        adapter_file!("python/run_pip.py")
    );
    python.args(["-c", script]);
    python
}

fn install(setup: &Setup, package: &Package) -> Result<Installed> {
    let requirement = package.to_string().replacen('@', "==", 1);
    let requirement = requirement.trim_end_matches("==latest");
    let name = requirement
        .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
        .next()
        .unwrap_or_default();
    // Compiled extensions fit one interpreter only.
    let runtime = cache::ask("starting python3", setup.command(setup.program()).arg("-VV"))?;
    let settings = cache::ask("starting pip", pip(setup).args(["config", "list"]))?;
    let sources =
        settings.lines().filter(|line| line.contains("index") || line.contains("find-links"));
    let installer = Installer {
        registry: "pypi",
        requirement,
        pinned: requirement
            .split_once("==")
            .map(|(_, version)| version)
            .filter(|version| !version.contains('*')),
        origin: &sources.fold(runtime, |origin, line| origin + line),
        install: &|slot, folder| {
            let mut pip = pip(setup);
            pip.args(["install", "--no-input", "--target"]).arg(folder).arg(requirement);
            let log = slot.run(&format!("installing {requirement} with pip"), &mut pip)?;
            let has_built = log.contains("Building wheel") || log.contains("Running setup.py");
            slot.write(&format!("packages/{BUILT_MARK}"), if has_built { "yes" } else { "" })?;
            Ok(log)
        },
        version_in: &|folder| installed_version(folder, name),
    };
    installer.run()
}

fn releases(setup: &Setup, name: &str) -> Result<Vec<String>> {
    let mut pip = pip(setup);
    let answer = cache::run(
        &format!("asking pip for the releases of {name}"),
        pip.args(["index", "versions", "--ignore-requires-python", name]),
    )?;
    let newest_first = answer.lines().find_map(|line| line.strip_prefix("Available versions: "));
    Ok(newest_first.into_iter().flat_map(|list| list.rsplit(", ")).map(String::from).collect())
}

fn order(a: &str, b: &str) -> std::cmp::Ordering {
    let key = |version: &str| version.parse::<pep440_rs::Version>().ok();
    key(a).cmp(&key(b))
}

/// A package's name as PEP 503 has it, and so `uv.lock`.
fn normal(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

fn installed_version(folder: &Path, name: &str) -> Option<String> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let entry = entry.file_name().into_string().ok()?;
        let mut parts =
            entry.strip_suffix(".dist-info").or(entry.strip_suffix(".egg-info"))?.split('-');
        (normal(parts.next()?) == normal(name)).then(|| parts.next().map(String::from))?
    })
}
