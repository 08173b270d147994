//! Python, and packages from PyPI.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::cache::{self, Slot};
use super::interpreter;
use super::language::{Escape, Language, STREAM_FLAGS, TYPE_FLAGS, TestFile};
use super::packages::{self, Installed};
use super::templates::{Templates, adapter_file, template_files};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::Result;

pub(super) static PYTHON: Language = Language {
    programs: &["python3"],
    flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--package"]],
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "b",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("python/adapter.py");
const TEMPLATES: Templates =
    Templates { files: template_files!["python/test.py"], complete_import: str::to_owned };

fn adapter(description: &Description) -> Result<Launch> {
    let installed = packages::install(description, pypi)?;
    Ok(interpreter::launch(description, &["python3", "-c", SCRIPT], installed))
}

fn test(description: &Description, mut test: Value, _: Option<&Path>) -> Result<String> {
    test["shared"] = interpreter::shared_part(SCRIPT).into();
    TEMPLATES.render("python/test.py", description, test)
}

fn pypi(key: &str, name: &str, version: Option<&str>) -> Result<Installed> {
    // Compiled extensions fit one interpreter only.
    let mut python = process::command("python3");
    let python =
        cache::run("starting python3", python.args(["-c", "import sys; print(sys.version)"]))?;
    let slot = Slot::open("pypi", &[key.as_bytes(), python.as_bytes()])?;
    let folder = slot.folder.join("site");
    let requirement = version.map_or(name.into(), |version| format!("{name}=={version}"));
    let pip = |more: &[&str]| {
        let mut pip = process::command("python3");
        pip.args(["-m", "pip", "install", "--quiet", "--no-input", "--upgrade", "--target"])
            .arg(&folder);
        slot.run(&format!("installing {requirement} with pip"), pip.args(more).arg(&requirement))
    };
    // A wheel runs no code when it is installed. A package that has none cannot avoid its build script.
    slot.fill(|| pip(&["--only-binary", ":all:"]).or_else(|_| pip(&[])).map(|_| true))?;
    let normal = |name: &str| name.to_lowercase().replace(['-', '.'], "_");
    let version = fs::read_dir(&folder).into_iter().flatten().flatten().find_map(|entry| {
        let entry = entry.file_name().into_string().ok()?;
        let (package, version) = entry.strip_suffix(".dist-info")?.rsplit_once('-')?;
        (normal(package) == normal(name)).then(|| version.to_owned())
    });
    Ok(Installed { folder, version })
}
