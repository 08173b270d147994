//! What the package managers of interpreted languages share.

use std::path::PathBuf;

use super::cache;
use crate::codec::external::description::Description;
use crate::support::{Result, error};

pub(super) struct Installed {
    pub(super) folder: PathBuf,
    pub(super) version: Option<String>,
}

/// `install` gets a key for the cache, the package's name, and its version.
pub(super) fn install(
    description: &Description,
    install: fn(&str, &str, Option<&str>) -> Result<Installed>,
) -> Result<Option<Installed>> {
    let Some((name, version)) = description.package_parts() else { return Ok(None) };
    if name.starts_with(['.', '/', '~']) {
        return Err(error!(
            "only --lang rust takes a path as --package; to audit code on disk, run basediff in its folder"
        ));
    }
    let key = format!("{name} {}", version.map_or_else(cache::today, String::from));
    install(&key, name, version).map(Some)
}
