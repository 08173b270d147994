//! `Cargo.lock`.

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::toolchain::cargo_home;
use crate::drivers::description::Setup;
use crate::drivers::languages::lock_file::{LockFile, LockFiles, Locked, comes_from};
use crate::support::{Result, files};

pub(super) const LOCK_FILES: LockFiles = LockFiles { names: &["Cargo.lock"], read, about };

#[derive(Deserialize)]
struct Root {
    package: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: Spanned<String>,
    version: String,
    source: Option<String>,
}

fn read(file: &LockFile) -> Result<Vec<Locked>> {
    let locked = |entry: Entry| Locked {
        exception: match entry.source {
            None => comes_from("a path"),
            Some(source) if source.starts_with("git+") => comes_from("git"),
            Some(source) if source.contains("crates.io") => None,
            Some(_) => comes_from("another registry"),
        },
        ..file.entry(entry.name.span().start, entry.name.get_ref(), &entry.version)
    };
    Ok(files::parse_toml::<Root>(&file.name(), &file.text)?
        .package
        .into_iter()
        .map(locked)
        .collect())
}

fn about(setup: &Setup, Locked { name, version, .. }: &Locked) -> Option<String> {
    let registries =
        std::fs::read_dir(cargo_home(setup).join("registry/src")).into_iter().flatten().flatten();
    let mut folders = registries
        .map(|it| it.path().join(format!("{name}-{version}")))
        .chain([setup.path("vendor").join(name)]);
    let manifest: Value =
        toml::from_str(&folders.find_map(|it| files::read_text(&it.join("Cargo.toml")).ok())?)
            .ok()?;
    Some(format!("{} {}", manifest["package"]["keywords"], manifest["package"]["description"]))
}
