//! npm's lock file, in its versions 1 to 3.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::modules::manifest;
use crate::drivers::languages::lock_file::{LockFile, LockFiles, Locked, comes_from};
use crate::support::{Result, error};

pub(super) const LOCK_FILES: LockFiles = LockFiles {
    names: &["package-lock.json", "npm-shrinkwrap.json"],
    read,
    about: |setup, locked| {
        let manifest = manifest(&setup.folder().join(&locked.folder));
        Some(format!(
            "{} {}",
            manifest.get("name").map(|_| &manifest["keywords"])?,
            manifest["description"]
        ))
    },
};

/// Each entry is kept as its text, which tells where in the file it stands.
type Entries<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct Root<'a> {
    #[serde(rename = "lockfileVersion")]
    format: u32,
    /// By their folders, from version 2 on.
    #[serde(borrow)]
    packages: Option<Entries<'a>>,
    /// By their names, with those that they hold inside.
    #[serde(borrow, default)]
    dependencies: Entries<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    /// Set if it is installed under another name than its own.
    name: Option<String>,
    version: String,
    resolved: serde_json::Value,
    link: bool,
    #[serde(borrow)]
    dependencies: Entries<'a>,
}

fn read(file: &LockFile) -> Result<Vec<Locked>> {
    let root: Root = serde_json::from_str(&file.text)
        .map_err(|cause| error!("{}: this is not npm's lock file: {cause}", file.name()))?;
    if root.format > 3 {
        return Err(error!(
            "{}: lockfileVersion is {}, and basediff reads 1 to 3",
            file.name(),
            root.format
        ));
    }
    let is_nested = root.packages.is_none();
    let mut queue = root.packages.map_or_else(|| inside("", root.dependencies), Vec::from_iter);
    let mut all = Vec::new();
    while let Some((folder, raw)) = queue.pop() {
        // The other entries are the application's own.
        let Some((_, name)) = folder.rsplit_once("node_modules/") else { continue };
        let locked = file.entry(raw.get().as_ptr().addr() - file.text.as_ptr().addr(), name, "");
        let entry: Entry = serde_json::from_str(raw.get()).map_err(|cause| {
            error!("{}:{}: the entry for {name} is broken: {cause}", file.name(), locked.line)
        })?;
        all.push(Locked {
            exception: entry.exception(name),
            version: entry.version,
            folder: folder.clone(),
            ..locked
        });
        if is_nested {
            queue.extend(inside(&format!("{folder}/"), entry.dependencies));
        }
    }
    all.sort_by_key(|locked| locked.line);
    Ok(all)
}

fn inside<'a>(folder: &str, entries: Entries<'a>) -> Vec<(String, &'a RawValue)> {
    entries.into_iter().map(|(name, raw)| (format!("{folder}node_modules/{name}"), raw)).collect()
}

impl Entry<'_> {
    fn exception(&self, name: &str) -> Option<String> {
        let own_name = self.version.strip_prefix("npm:").or(self.name.as_deref());
        // Version 1 has the place where the others have the version.
        let is_version = semver::Version::parse(&self.version).is_ok();
        let place =
            if is_version { self.resolved.as_str().unwrap_or_default() } else { &self.version };
        let is_in_registry =
            [format!("/{name}/-/"), format!("/{name}/{}/", self.version)].iter().any(|part| {
                place.starts_with("http")
                    && place.replace("%2f", "/").replace("%2F", "/").contains(part)
            });
        match own_name.filter(|own| *own != name) {
            Some(own) => Some(format!("it is an alias of {own}")),
            None if place.starts_with("git") => comes_from("git"),
            None if is_version && (place.is_empty() || is_in_registry) => None,
            None if place.starts_with("http") => comes_from("a URL"),
            None if self.link || !place.is_empty() => comes_from("a path"),
            None => Some("it has no version".into()),
        }
    }
}
