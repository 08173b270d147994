//! Installs what a project locks in a copy of it, so that its own folder stays as it is.

use std::fs;
use std::path::{Path, PathBuf};

use super::modules::manifest;
use super::npm;
use crate::drivers::languages::cache::Slot;
use crate::drivers::languages::tree::Project;
use crate::support::{Result, content_id, error, store};

/// The files that decide what is installed.
const DECISIVE: &[&str] = &["json", "tgz"];
/// Those of its own code, which has to find the dependencies too.
const CODE: &[&str] = &["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx", "wasm"];

pub(super) struct PrivateCopy {
    pub(super) folder: PathBuf,
    pub(super) lock: fs::File,
}

pub(super) fn install(project: &Project, lock_file: &Path) -> Result<PrivateCopy> {
    if is_patched_by_a_script(&project.folder) {
        return Err(error!(
            "a script patches the dependencies of {}, and basediff runs none",
            lock_file.display()
        ));
    }
    let real = project.folder.canonicalize().unwrap_or_default();
    let slot = Slot::claim("applications", &[b"npm", real.as_os_str().as_encoded_bytes()])?;
    let mut files = vec![lock_file.to_owned()];
    for file in project.all_files {
        let is_inside = project.folder == Path::new(".") || file.starts_with(&project.folder);
        if is_inside && !file.is_symlink() && (has_ending(file, DECISIVE) || has_ending(file, CODE))
        {
            files.push(file.clone());
        }
    }
    let read = |file: &Path| {
        fs::read(file).map_err(|cause| error!("cannot read {}: {cause}", file.display()))
    };
    let mut stamp = format!("{} {} {files:?}", project.has_dev, project.setup.is_confined());
    for file in files.iter().filter(|file| has_ending(file, DECISIVE)) {
        stamp = content_id(&[stamp.as_bytes(), &read(file)?]);
    }
    let is_current = fs::read_to_string(slot.folder.join("stamp")).is_ok_and(|it| it == stamp);
    if !is_current {
        slot.write("stamp", "")?;
        slot.emptied("copy")?;
    }
    let folder = slot.subfolder("copy")?;
    for file in &files {
        let (copy, content) = (folder.join(project.inner(file)), read(file)?);
        if !fs::read(&copy).is_ok_and(|old| old == content) {
            store::write(&copy, &content)?;
        }
    }
    if !is_current {
        let what = lock_file.display().to_string();
        (project.progress)(&format!("installing {what} in a private copy"));
        let dev = if project.has_dev { "--include=dev" } else { "--omit=dev" };
        npm::run_in(&project.setup, &slot, &folder, &what, &["ci", dev])?;
        slot.write("stamp", &stamp)?;
    }
    Ok(PrivateCopy { folder, lock: slot.lock })
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|it| own == *it))
}

fn is_patched_by_a_script(folder: &Path) -> bool {
    let scripts = &manifest(folder)["scripts"];
    let mut after_install =
        ["install", "postinstall", "prepare"].into_iter().filter_map(|it| scripts[it].as_str());
    after_install.any(|script| script.contains("patch") || folder.join("patches").is_dir())
}
