//! The files of an application. What git ignores is left out, so a working checkout has those of a fresh one.

use std::path::{Path, PathBuf};

use globset::GlobSet;
use ignore::{DirEntry, WalkBuilder};

use crate::drivers::languages::tree::plain;

#[derive(Default)]
pub(crate) struct Walk {
    /// The nearest come first.
    pub(crate) scanned: Vec<PathBuf>,
    /// The same, and those that are excluded.
    pub(crate) all: Vec<PathBuf>,
    pub(crate) unchecked: Vec<String>,
    pub(crate) problems: Vec<String>,
}

/// Whether a package manager has filled this folder.
fn is_installed(entry: &DirEntry) -> bool {
    const MARKS: [&str; 4] = ["pyvenv.cfg", "CACHEDIR.TAG", ".cargo-checksum.json", "conda-meta"];
    let (name, path) = (entry.file_name(), entry.path());
    let is_folder = entry.file_type().is_some_and(|it| !it.is_file());
    is_folder
        && (["node_modules", "site-packages"].iter().any(|it| name == *it)
            || (name == "vendor" && path.join("modules.txt").is_file())
            || MARKS.iter().any(|mark| path.join(mark).exists()))
}

pub(crate) fn files_in(root: &Path, excluded: &GlobSet) -> Walk {
    let mut builder = WalkBuilder::new(root);
    builder.require_git(false).parents(false).ignore(false).git_global(false).git_exclude(false);
    builder.sort_by_file_name(Ord::cmp).filter_entry(|entry| !is_installed(entry));
    let matches = |inner: &Path| {
        excluded.is_match(inner) || inner.file_name().is_some_and(|it| excluded.is_match(it))
    };
    let real_root = root.canonicalize().unwrap_or_default();
    let mut walk = Walk::default();
    for entry in builder.build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => {
                walk.problems.push(format!("part of the application cannot be read: {cause}"));
                continue;
            }
        };
        let path = plain(entry.path());
        let inner = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let is_in_excluded =
            inner.ancestors().skip(1).any(|it| !it.as_os_str().is_empty() && matches(it));
        let is_excluded = is_in_excluded || (entry.depth() > 0 && matches(inner));
        if is_excluded && !is_in_excluded {
            walk.unchecked.push(format!("{}: it matches --exclude", path.display()));
        }
        let mut found = Vec::new();
        if path.is_file() {
            found.push(path);
        } else if !entry.path_is_symlink() || entry.depth() == 0 {
            // git mostly ignores an environment, and yet it marks a project.
            let marks = [".venv", "venv"].map(|name| plain(&path.join(name).join("pyvenv.cfg")));
            found.extend(marks.into_iter().filter(|it| it.is_file()));
        } else if !is_excluded && path.canonicalize().is_ok_and(|it| !it.starts_with(&real_root)) {
            walk.unchecked.push(format!("{}: it is a link to a folder outside", path.display()));
        }
        if !is_excluded {
            walk.scanned.extend(found.iter().cloned());
        }
        walk.all.extend(found);
    }
    walk.scanned.sort_by_key(|path| path.components().count());
    walk
}
