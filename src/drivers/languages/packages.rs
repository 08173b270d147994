//! What the package managers of interpreted languages share.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::cache::Slot;
use crate::drivers::description::{InstalledCopy, Setup};
use crate::drivers::process::sandbox;
use crate::support::{Result, error, files};

pub(crate) struct Installed {
    pub(crate) folder: PathBuf,
    pub(crate) version: Option<String>,
    pub(crate) lock: Option<File>,
}

impl Installed {
    /// A folder of links in which an interpreter finds `copy`, and nothing else of its application.
    pub(super) fn view_of(copy: &InstalledCopy) -> Result<Self> {
        let slot = Slot::wait_for("views", &[format!("{:?}", copy.links).as_bytes()])?;
        let folder = slot.subfolder("packages")?;
        for (name, target) in &copy.links {
            let link = folder.join(name);
            if !link.is_symlink() {
                std::fs::create_dir_all(files::folder_of(&link))
                    .and_then(|()| std::os::unix::fs::symlink(target, &link))
                    .map_err(|cause| error!("cannot write {}: {cause}", link.display()))?;
            }
        }
        Ok(Self { folder, version: Some(copy.version.clone()), lock: None })
    }
}

/// One way to install a package.
pub(crate) struct Installer<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) registry: &'static str,
    /// What the package manager is asked for.
    pub(crate) requirement: &'a str,
    /// The version that is asked for, if it is not a range or a tag.
    pub(crate) pinned: Option<&'a str>,
    /// What else the installed files depend on: where they come from, and any runtime that they are built for.
    pub(crate) origin: &'a str,
    pub(crate) install: &'a dyn Fn(&Slot, &Path) -> Result<()>,
    /// Reads the version of the package in a folder.
    pub(crate) version_in: &'a dyn Fn(&Path) -> Option<String>,
}

impl Installer<'_> {
    /// A pinned version is installed once. Anything else may mean another release by now, so it is installed again.
    pub(crate) fn run(&self) -> Result<Installed> {
        if self.requirement.starts_with(['.', '/', '~']) {
            return Err(error!(
                "only --lang rust takes a path as --package; to audit code on disk, run basediff in its folder"
            ));
        }
        if self.setup.is_confined() {
            sandbox::check()?;
        }
        // What was built with the user's rights may hold anything of theirs.
        let rights = [self.setup.is_confined().into()];
        let key = [self.requirement.as_bytes(), self.origin.as_bytes(), &rights];
        let open = if self.pinned.is_some() { Slot::wait_for } else { Slot::claim };
        let slot = open(self.registry, &key)?;
        let folder = slot.folder.join("packages");
        let is_kept = self.pinned.is_some() && folder.join(".done").exists();
        if !is_kept || (self.version_in)(&folder).is_none() {
            (self.install)(&slot, &slot.emptied("packages")?)?;
            slot.write("packages/.done", "")?;
        }
        let lock = self.pinned.is_none().then_some(slot.lock);
        Ok(Installed { version: (self.version_in)(&folder), folder, lock })
    }
}

/// Those of `words` that are semantic versions and no pre-releases, oldest first.
pub(crate) fn in_order<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let versions: std::collections::BTreeSet<semver::Version> =
        words.filter_map(|word| word.parse().ok()).collect();
    versions.iter().filter(|version| version.pre.is_empty()).map(ToString::to_string).collect()
}

pub(super) fn semantic_order(a: &str, b: &str) -> std::cmp::Ordering {
    let key = |version| (semver::Version::parse(version).ok(), version);
    key(a).cmp(&key(b))
}
