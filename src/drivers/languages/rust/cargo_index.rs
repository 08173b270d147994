//! The releases of a crate. Cargo has no command that lists them, so it is made to fetch the crate's
//! entry of the index, from wherever it is set to, and that is read from its cache.

use serde::Deserialize;

use super::cargo::Project;
use super::toolchain::cargo_home;
use crate::drivers::description::Setup;
use crate::drivers::languages::packages;
use crate::support::{Result, error};

#[derive(Deserialize)]
struct IndexEntry {
    vers: String,
    #[serde(default)]
    yanked: bool,
}

/// Yanked releases are left out, as Cargo would not choose them.
pub(super) fn releases(setup: &Setup, name: &str) -> Result<Vec<String>> {
    let (package, _) = Project::empty(&setup.at_version("latest"))?.packages()?;
    // A registry's sources and its index lie in folders of one name.
    let registry = package.manifest_path.ancestors().nth(2).and_then(|folder| folder.file_name());
    let index = cargo_home(setup).join("registry/index").join(registry.unwrap_or_default());
    let entry = std::fs::read(index.join(".cache").join(entry_path(&name.to_lowercase()))).ok();
    let entry = entry.ok_or_else(|| {
        error!("cargo keeps no list of the releases of {name}; name them with --versions")
    })?;
    let releases: Vec<IndexEntry> = entry
        .split(|&byte| byte == 0)
        .filter_map(|part| serde_json::from_slice(part).ok())
        .collect();
    Ok(packages::in_order(releases.iter().filter(|it| !it.yanked).map(|it| it.vers.as_str())))
}

/// Where an index has a crate.
fn entry_path(name: &str) -> String {
    let part = |range| name.get(range).unwrap_or_default();
    match name.len() {
        ..=2 => format!("{}/{name}", name.len()),
        3 => format!("3/{}/{name}", part(0..1)),
        _ => format!("{}/{}/{name}", part(0..2), part(2..4)),
    }
}
