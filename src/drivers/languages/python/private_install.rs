//! Has pip or uv install what a project asks for in the cache, so that its own folder stays as it is.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::environment::Environment;
use super::pip::{self, Wanted};
use super::requirements::Requirements;
use crate::drivers::description::{Provider, Setup};
use crate::drivers::languages::cache::{self, Slot};
use crate::drivers::languages::tree::Project;
use crate::drivers::languages::version_files;
use crate::support::{Result, content_id, error, show};

/// The slot for one file of a project. A build in it may read nothing of the project.
fn prepare(project: &Project, file: &Path) -> Result<(Setup, Slot)> {
    // An unconfined pip would build a project of the application inside its folder.
    let setup = Setup { provider: Provider::Registry, no_confine: false, ..project.setup.clone() };
    version_files::check(&setup)?;
    let real = file.canonicalize().unwrap_or_default();
    Ok((setup, Slot::claim("applications", &[real.as_os_str().as_encoded_bytes()])?))
}

pub(super) fn with_pip(
    project: &Project,
    file: &Path,
    asked: &Requirements,
) -> Result<Environment> {
    let (setup, slot) = prepare(project, file)?;
    let mut stamp = cache::ask("starting python3", setup.trusted(setup.program()).arg("-VV"))?;
    stamp += &pip::sources(&setup)?;
    for file in &asked.files {
        stamp = content_id(&[stamp.as_bytes(), &fs::read(file).unwrap_or_default()]);
    }
    // What is not pinned may mean another release by now.
    let is_pinned = asked.shipped.iter().chain(&asked.for_development).all(|it| it.pin.is_some());
    if !is_pinned || !fs::read_to_string(slot.folder.join("stamp")).is_ok_and(|it| it == stamp) {
        (project.progress)(&format!("installing {} in a private folder", file.display()));
        slot.write("stamp", "")?;
        let inner = project.inner(file).to_string_lossy();
        pip::install_into(&setup, Wanted::File(&inner), &slot, &slot.emptied("packages")?)
            .map_err(|cause| {
                let file = show::command(&[&*inner]);
                project.needs(
                    &cause.0,
                    &format!("python3 -m venv .venv && .venv/bin/pip install -r {file}"),
                )
            })?;
        slot.write("stamp", &stamp)?;
    }
    let environment = Environment::of(project, None, &[slot.folder.join("packages")])?;
    Ok(Environment { lock: Some(Arc::new(slot.lock)), ..environment })
}

pub(super) fn with_uv(project: &Project, file: &Path) -> Result<Environment> {
    let (setup, slot) = prepare(project, file)?;
    let folder = slot.folder.join("environment");
    let install = || {
        which::which("uv")
            .map_err(|_| error!("{} is not installed, and there is no uv", file.display()))?;
        (project.progress)(&format!("installing {} in a private folder", file.display()));
        let mut uv = setup.trusted("uv");
        uv.args(["sync", "--frozen", "--all-packages", "--no-install-workspace", "--no-build"]);
        uv.args(["--no-python-downloads", "--link-mode=copy"])
            .env("UV_PROJECT_ENVIRONMENT", &folder);
        uv.arg(if project.has_dev { "--all-groups" } else { "--no-default-groups" });
        // uv would start the Python of an environment that is there, and that runs code of its packages.
        slot.emptied("environment")?;
        slot.run(&format!("installing {} with uv", file.display()), &uv)
    };
    install().map_err(|cause| project.needs(&cause.0, "uv sync --frozen"))?;
    let environment = Environment::of_virtual(project, &folder)?;
    Ok(Environment { lock: Some(Arc::new(slot.lock)), ..environment })
}
