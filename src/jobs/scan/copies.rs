//! An application may have several copies of a package. Identical ones are audited once, and the others by name.

use std::collections::BTreeSet;

use walkdir::WalkDir;

use super::Picked;
use crate::drivers::description::CodecName;
use crate::drivers::languages::tree::InstalledPackage;
use crate::engine::gate::Baseline;
use crate::support::digest;
use crate::support::names::numbered;

/// Whether both have the same code, down to their last dependency.
pub(super) fn are_identical(a: &InstalledPackage, b: &InstalledPackage) -> bool {
    a.title == b.title
        && a.copy().version == b.copy().version
        && a.start.features == b.start.features
        && a.start.interpreter == b.start.interpreter
        && (a.copy().tree == b.copy().tree || content(a) == content(b))
}

fn content(package: &InstalledPackage) -> BTreeSet<[u8; 32]> {
    let is_code = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !["node_modules", "__pycache__"].contains(&&*name) && !name.ends_with(".dist-info")
    };
    let mut files = BTreeSet::new();
    for folder in &package.copy().tree {
        for entry in WalkDir::new(folder).into_iter().filter_entry(is_code).flatten() {
            if entry.file_type().is_file() {
                let content = std::fs::read(entry.path()).unwrap_or_default();
                files.insert(digest(&[entry.file_name().as_encoded_bytes(), &content]));
            }
        }
    }
    files
}

/// Whether `stem` is the title of a package, with or without a version.
pub(super) fn is_stem_of(stem: &str, title: &str) -> bool {
    stem.strip_prefix(title).is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '=']))
}

/// One copy of a package keeps its title, and the others add their version. A copy keeps the name that the
/// baseline has for it. `picked` is sorted by title.
pub(super) fn name(picked: &mut [Picked], baseline: &Baseline, listed: &BTreeSet<&str>) {
    for copies in picked.chunk_by_mut(|a, b| a.package.title == b.package.title) {
        let title = copies[0].package.title.clone();
        let with_version = |it: &Picked| {
            format!(
                "{title}{}{}",
                it.package.start.traits().before_version,
                it.package.copy().version
            )
        };
        let stored = baseline.version_of(|codec| CodecName::parse(codec).package() == Some(&title));
        let is_stored = |it: &Picked| stored == Some(&it.package.copy().version);
        let is_free = |it: &Picked| !listed.contains(with_version(it).as_str());
        let holder = copies.iter().position(is_stored).or_else(|| copies.iter().position(is_free));
        let mut taken = Vec::new();
        for (at, copy) in copies.iter_mut().enumerate() {
            if Some(at) != holder {
                copy.stem = numbered(&with_version(copy), |it| taken.iter().any(|name| name == it));
                taken.push(copy.stem.clone());
            }
        }
    }
}
