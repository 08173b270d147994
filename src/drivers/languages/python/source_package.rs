//! Builds the wheel of a source package, offline and confined. pip fetches the tools that it asks for.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::pip::pip_install;
use crate::drivers::description::Setup;
use crate::drivers::languages::cache::Slot;
use crate::drivers::languages::launcher;
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::process::sandbox::WrittenFolder;
use crate::support::{Result, error, store};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Project {
    build_system: BuildSystem,
}

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct BuildSystem {
    requires: Vec<String>,
    build_backend: String,
    backend_path: Vec<String>,
}

impl Default for BuildSystem {
    fn default() -> Self {
        Self {
            requires: vec!["setuptools>=40.8.0".into()],
            build_backend: "setuptools.build_meta:__legacy__".into(),
            backend_path: Vec::new(),
        }
    }
}

/// Builds what lies in the slot's `source`, and returns the wheel, which it puts in the slot's `wheels`.
pub(super) fn build(setup: &Setup, slot: &Slot) -> Result<PathBuf> {
    let source = slot.folder.join("source");
    let manifest = WrittenFolder::open(&source)?.read("pyproject.toml").unwrap_or_default();
    let Project { build_system } =
        toml::from_slice(&manifest).map_err(|cause| error!("its pyproject.toml: {cause}"))?;
    slot.emptied("out")?;
    let (tools, out) = (slot.emptied("tools")?, slot.subfolder("out")?);
    let written = WrittenFolder::open(&out)?;

    let call_backend = |step: &str| -> Result<Vec<String>> {
        let mut python = launcher::program(setup, setup.program())?;
        python
            .allow_reading(&tools)
            .allow_writing(&source)
            .allow_writing(&out)
            .current_dir(&source);
        python
            .args(["-I", "-c", adapter_file!("python/build_wheel.py"), step])
            .args([&tools, &out]);
        slot.run(
            "its build",
            python.arg(&build_system.build_backend).args(&build_system.backend_path),
        )?;
        let answer = written.read("answer.json").unwrap_or_default();
        serde_json::from_slice(&answer).map_err(|_| error!("its build gave no result"))
    };
    install_tools(setup, slot, &tools, &build_system.requires)?;
    install_tools(setup, slot, &tools, &call_backend("requirements")?)?;
    let name = call_backend("wheel")?.concat();
    if name.contains('/') || !name.ends_with(".whl") {
        return Err(error!("its build made no wheel"));
    }
    let content = written.read(&name).map_err(|cause| error!("cannot read its wheel: {cause}"))?;
    let wheel = slot.folder.join("wheels").join(name);
    store::write(&wheel, &content)?;
    Ok(wheel)
}

fn install_tools(setup: &Setup, slot: &Slot, folder: &Path, requirements: &[String]) -> Result<()> {
    if requirements.is_empty() {
        return Ok(());
    }
    let is_from_the_index = |requirement: &&String| {
        requirement.starts_with(char::is_alphanumeric) && !requirement.contains(['/', '@', ':'])
    };
    if let Some(other) = requirements.iter().find(|it| !is_from_the_index(it)) {
        return Err(error!("its build asks for {other}, which is no package of the index"));
    }
    let mut pip = pip_install(setup, slot, folder);
    pip.args(["--only-binary=:all:", "--upgrade"]).args(requirements);
    slot.run("installing the tools of its build", &pip).map(drop)
}
