//! Packages from npm.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::modules::manifest;
use crate::drivers::description::Setup;
use crate::drivers::languages::cache::{self, Slot};
use crate::drivers::languages::packages::{self, Installed, Installer};
use crate::drivers::process::program::Program;
use crate::support::{Result, error};

/// The root of the project that the working folder is in, or of the workspace around that.
fn project(setup: &Setup) -> Result<PathBuf> {
    Ok(cache::ask("starting npm", setup.trusted("npm").arg("prefix"))?.trim().into())
}

/// npm, with the settings of the working folder. In a workspace's member it would refuse some commands.
fn npm(setup: &Setup) -> Result<Program> {
    let mut npm = setup.trusted("npm");
    npm.current_dir(project(setup)?);
    Ok(npm)
}

fn settings(setup: &Setup) -> Result<serde_json::Map<String, Value>> {
    let answer = cache::ask("starting npm", npm(setup)?.args(["config", "list", "--json"]))?;
    serde_json::from_str(&answer).map_err(|cause| error!("cannot read npm's settings: {cause}"))
}

pub(super) fn install(setup: &Setup, (name, version): (&str, Option<&str>)) -> Result<Installed> {
    let requirement = if name.contains("://") {
        name.into()
    } else {
        format!("{name}@{}", version.unwrap_or("latest"))
    };
    let mut registries = settings(setup)?;
    registries.retain(|key, _| key.ends_with("registry"));
    let installer = Installer {
        setup,
        registry: "npm",
        requirement: &requirement,
        pinned: version.filter(|version| semver::Version::parse(version).is_ok()),
        origin: &Value::from(registries).to_string(),
        install: &|slot, folder| install_into(setup, &requirement, slot, folder),
        version_in: &|folder| {
            manifest(&folder.join("node_modules").join(name))["version"].as_str().map(String::from)
        },
    };
    installer.run()
}

fn install_into(setup: &Setup, requirement: &str, slot: &Slot, folder: &Path) -> Result<()> {
    slot.write("packages/package.json", "{\"private\": true}\n")?;
    run_in(
        setup,
        slot,
        folder,
        requirement,
        &["install", "--no-save", "--prefer-online", requirement],
    )
}

/// Has npm install `what` in `folder`, with the settings of the working folder and without running a script.
pub(super) fn run_in(
    setup: &Setup,
    slot: &Slot,
    folder: &Path,
    what: &str,
    words: &[&str],
) -> Result<()> {
    // With `--prefix`, npm looks there for the project's settings and for the global ones.
    let project_settings = project(setup)?.join(".npmrc");
    if project_settings.is_file() {
        std::os::unix::fs::symlink(project_settings, folder.join(".npmrc"))
            .map_err(|cause| error!("cannot write to {}: {cause}", folder.display()))?;
    }
    let mut npm = npm(setup)?;
    npm.args(words).args(["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
    npm.arg("--prefix").arg(folder);
    if let Some(Value::String(file)) = settings(setup)?.get("globalconfig") {
        npm.arg(format!("--globalconfig={file}"));
    }
    if setup.is_confined() {
        // npm prepares a dependency from git by its own scripts and settings, even when told to run none.
        npm.env("npm_config_git", "false").env("npm_config_script_shell", "false");
        npm.env("npm_config_ignore_scripts", "true");
    }
    let installed = slot.run(&format!("installing {what} with npm"), &npm);
    // The package reads this folder, and a URL in these may hold a token.
    for file in [".npmrc", "node_modules/.package-lock.json"] {
        _ = fs::remove_file(folder.join(file));
    }
    match installed {
        Err(cause) if setup.is_confined() && cause.0.contains("npm error command false") => {
            Err(error!(
                "{what} needs a dependency from git, which npm cannot fetch without running its code\n  if you trust it, pass --no-confine"
            ))
        }
        installed => installed.map(drop),
    }
}

pub(super) fn releases(setup: &Setup, name: &str) -> Result<Vec<String>> {
    let answer = cache::run(
        &format!("asking npm for the releases of {name}"),
        npm(setup)?.args(["view", name, "versions", "--json"]),
    )?;
    // A lone release is a string, and not a list.
    Ok(packages::in_order(answer.split('"')))
}
