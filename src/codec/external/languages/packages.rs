//! Installs PyPI and npm packages into the cache.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::{self, Slot};
use crate::codec::external::{Description, Lang, process};
use crate::support::{Result, error};

pub(super) struct Installed {
    pub(super) folder: PathBuf,
    pub(super) version: Option<String>,
}

pub(super) fn install(description: &Description) -> Result<Option<Installed>> {
    let Some((name, version)) = description.package_parts() else { return Ok(None) };
    if name.starts_with(['.', '/', '~']) {
        return Err(error!(
            "only --lang rust takes a path as --package; to audit code on disk, run basediff in its folder"
        ));
    }
    let key = format!("{name} {}", version.map_or_else(cache::today, String::from));
    let install = if description.lang == Some(Lang::Python) { pypi } else { npm };
    install(&key, name, version).map(Some)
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

fn npm(key: &str, name: &str, version: Option<&str>) -> Result<Installed> {
    let slot = Slot::open("npm", &[key.as_bytes()])?;
    let requirement = format!("{name}@{}", version.unwrap_or("latest"));
    slot.fill(|| {
        slot.write("package.json", "{\"private\": true}\n")?;
        let mut npm = process::command("npm");
        npm.args([
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--loglevel=error",
            "--prefix",
        ]);
        slot.run(
            &format!("installing {requirement} with npm"),
            npm.arg(&slot.folder).arg(&requirement),
        )
        .map(|_| true)
    })?;
    let version =
        manifest_version(&slot.folder.join("node_modules").join(name).join("package.json"));
    Ok(Installed { folder: slot.folder, version })
}

fn manifest_version(path: &Path) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    manifest["version"].as_str().map(String::from)
}
