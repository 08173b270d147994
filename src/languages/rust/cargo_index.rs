//! The releases of a crate. Cargo has no command that lists them, so it is made to fetch the crate's
//! entry of the index, from wherever it is set to, and that is read from its cache.

use std::path::PathBuf;

use serde::Deserialize;

use crate::description::Description;
use crate::languages::cache::{self, Slot};
use crate::languages::packages;
use crate::support::{Result, error};

#[derive(Deserialize)]
struct IndexEntry {
    vers: String,
    #[serde(default)]
    yanked: bool,
}

/// Yanked releases are left out, as Cargo would not choose them.
pub(super) fn releases(description: &Description, name: &str) -> Result<Vec<String>> {
    let slot = Slot::claim("rust", &[b"releases"])?;
    slot.write("src/lib.rs", "")?;
    let dependency = serde_json::Value::from(name);
    let manifest = slot.write("Cargo.toml", &format!("[package]\nname = 'basediff-releases'\nversion = '0.0.0'\n[workspace]\n[dependencies]\n{dependency} = '*'\n"))?;
    let mut cargo = description.command("cargo");
    cargo.args(["generate-lockfile", "--quiet", "--manifest-path"]).arg(manifest).current_dir("/");
    cache::run(&format!("asking cargo for the releases of {name}"), &mut cargo)?;

    let home = description
        .variable("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    let indexes = std::fs::read_dir(home.unwrap_or_default().join("registry/index"))
        .into_iter()
        .flatten()
        .flatten();
    let entries =
        indexes.map(|index| index.path().join(".cache").join(entry_path(&name.to_lowercase())));
    let newest = entries.max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    let entry = newest.and_then(|path| std::fs::read(path).ok());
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
