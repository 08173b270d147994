//! Packages from PyPI.

use std::fs;
use std::path::Path;

use super::{normal, source_package};
use crate::drivers::description::{Package, Setup};
use crate::drivers::languages::cache::{self, Slot};
use crate::drivers::languages::packages::{Installed, Installer};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::process::program::Program;
use crate::support::{Result, error};

/// How many of a package and its dependencies may lack a wheel.
const MOST_BUILDS: usize = 12;

/// pip, without the working folder on its path.
fn pip(setup: &Setup) -> Program {
    let mut python = setup.trusted(setup.program());
    let script = concat!(
        "import sys; sys.path = [path for path in sys.path if path]\n",
        adapter_file!("python/run_pip.py")
    );
    python.args(["-c", script]);
    python
}

/// `pip install` into `target`, whatever the user's settings say of their own installs.
///
/// In confinement it builds nothing. It copies a package that needs a build to `source` in the slot, and fails.
pub(super) fn pip_install(setup: &Setup, slot: &Slot, target: &Path) -> Program {
    let mut pip = pip(setup);
    pip.args(["install", "--no-input", "--prefix=", "--root=/", "--target"]).arg(target);
    if setup.is_confined() {
        pip.arg("--no-build-isolation").env("BASEDIFF_UNBUILT", slot.folder.join("source"));
    }
    pip
}

/// The settings that say where packages come from.
pub(super) fn sources(setup: &Setup) -> Result<String> {
    let settings = cache::ask("starting pip", pip(setup).args(["config", "list"]))?;
    Ok(settings
        .lines()
        .filter(|line| line.contains("index") || line.contains("find-links"))
        .collect())
}

pub(super) fn install(setup: &Setup, package: &Package) -> Result<Installed> {
    let mut requirement = package.to_string();
    if !requirement.contains("://") {
        requirement = requirement.replacen('@', "==", 1);
    }
    let requirement = requirement.trim_end_matches("==latest");
    let name = requirement
        .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
        .next()
        .unwrap_or_default();
    // Compiled extensions fit one interpreter only.
    let runtime = cache::ask("starting python3", setup.trusted(setup.program()).arg("-VV"))?;
    let installer = Installer {
        setup,
        registry: "pypi",
        requirement,
        pinned: requirement
            .split_once("==")
            .map(|(_, version)| version)
            .filter(|version| !version.contains('*')),
        origin: &(runtime + &sources(setup)?),
        install: &|slot, folder| install_into(setup, Wanted::Package(requirement), slot, folder),
        version_in: &|folder| installed_version(folder, name),
    };
    installer.run()
}

#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Package(&'a str),
    /// A file of requirements, from the working folder.
    File(&'a str),
}

/// Each time that pip stops at a source package, that is built confined, and pip is offered the wheel.
pub(super) fn install_into(
    setup: &Setup,
    wanted: Wanted,
    slot: &Slot,
    folder: &Path,
) -> Result<()> {
    let (name, mut words) = match wanted {
        Wanted::Package(requirement) => (requirement, vec![requirement.to_owned()]),
        Wanted::File(file) => (file, vec!["--no-compile".into(), "-r".into(), file.to_owned()]),
    };
    let what = format!("installing {name} with pip");
    let wheels = slot.emptied("wheels")?;
    let mut built = Vec::new();
    while built.len() <= MOST_BUILDS {
        let source = slot.emptied("source")?;
        let mut pip = pip_install(setup, slot, folder);
        if wheels.exists() {
            pip.arg("--find-links").arg(&wheels);
        }
        let installed = slot.run(&what, pip.args(&words));
        if !source.exists() {
            return installed.map(drop);
        }
        let wheel = source_package::build(setup, slot).map_err(|cause| {
            error!(
                "{name} or a dependency has no wheel, and cannot be built offline and confined: {cause}\n  \
                 choose a release that has a wheel, or put one where PIP_FIND_LINKS points; or, if you trust it, pass --no-confine"
            )
        })?;
        if built.contains(&wheel) {
            return Err(error!(
                "{what} needs a build of pip's own, as a hash or a URL names a source package"
            ));
        }
        if name.contains("://") {
            words = vec![wheel.display().to_string()];
        }
        built.push(wheel);
    }
    Err(error!(
        "{what} takes more than {MOST_BUILDS} builds from source; if you trust them, pass --no-confine"
    ))
}

pub(super) fn releases(setup: &Setup, name: &str) -> Result<Vec<String>> {
    let mut pip = pip(setup);
    let answer = cache::run(
        &format!("asking pip for the releases of {name}"),
        pip.args(["index", "versions", "--ignore-requires-python", name]),
    )?;
    let newest_first = answer.lines().find_map(|line| line.strip_prefix("Available versions: "));
    Ok(newest_first.into_iter().flat_map(|list| list.rsplit(", ")).map(String::from).collect())
}

fn installed_version(folder: &Path, name: &str) -> Option<String> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let entry = entry.file_name().into_string().ok()?;
        let mut parts =
            entry.strip_suffix(".dist-info").or(entry.strip_suffix(".egg-info"))?.split('-');
        (normal(parts.next()?) == normal(name)).then(|| parts.next().map(String::from))?
    })
}
