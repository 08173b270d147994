//! Gives a confined build its crates. It reads nothing of Cargo's home, which holds credentials and private code.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;

use super::toolchain::Cargo;
use crate::drivers::description::Setup;
use crate::drivers::languages::cache::Slot;
use crate::drivers::process::program::Program;
use crate::drivers::process::sandbox;
use crate::support::{Result, content_id};

/// Lets `cargo` build the project in `slot`, whose dependencies are `resolved`, with no network.
pub(super) fn prepare(
    setup: &Setup,
    slot: &Slot,
    resolved: &Metadata,
    cargo: &mut Program,
) -> Result<()> {
    let sources = vendor(setup, slot)?;
    cargo.arg("--offline").arg("--config").arg(sources).allow_reading(&slot.folder);
    for package in resolved.packages.iter().filter(|package| package.source.is_none()) {
        let folder = package.manifest_path.parent().map(PathBuf::from).unwrap_or_default();
        for path in files_of_crate(&folder) {
            cargo.allow_reading(path);
        }
    }
    Ok(())
}

/// Copies the crates of the lock file into the slot. Returns the configuration that leads Cargo there.
fn vendor(setup: &Setup, slot: &Slot) -> Result<PathBuf> {
    let lock = fs::read(slot.folder.join("Cargo.lock")).unwrap_or_default();
    let stamp = format!("# {}\n", content_id(&[&lock]));
    let sources = slot.folder.join("vendor.toml");
    if fs::read_to_string(&sources).is_ok_and(|text| text.starts_with(&stamp)) {
        return Ok(sources);
    }
    slot.write("vendor.toml", "")?;
    let mut cargo = Cargo::fetching(setup, &slot.folder)?;
    cargo.program.args(["vendor", "--versioned-dirs", "--respect-source-config"]);
    // A quiet Cargo would not print the configuration.
    cargo.program.env("CARGO_TERM_QUIET", "false").arg(slot.folder.join("vendor"));
    cargo.program.arg("--manifest-path").arg(slot.folder.join("Cargo.toml"));
    slot.write("vendor.toml", &(stamp + &slot.run("fetching the crate", &cargo.program)?))
}

/// A crate on disk, and what it may take from the workspace around it: its manifest, and its README.
fn files_of_crate(folder: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_owned()];
    paths.retain(|folder| !sandbox::is_home_or_above(folder));
    for above in folder.ancestors().skip(1).filter(|it| it.join("Cargo.toml").is_file()) {
        for entry in fs::read_dir(above).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_wanted = name == "Cargo.toml" || name == "README.md";
            if is_wanted && entry.file_type().is_ok_and(|kind| kind.is_file()) {
                paths.push(entry.path());
            }
        }
    }
    paths
}
