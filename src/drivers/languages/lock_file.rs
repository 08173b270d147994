//! The dependencies that a package manager has written down.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::drivers::description::Setup;
use crate::support::{Result, files, secrets};

/// How the lock files of one registry are read.
pub(crate) struct LockFiles {
    /// Globs for their names.
    pub(crate) names: &'static [&'static str],
    pub(crate) read: fn(&LockFile) -> Result<Vec<Locked>>,
    /// The keywords and the description of a dependency, if it is on disk. The working folder is the lock file's.
    pub(crate) about: fn(&Setup, &Locked) -> Option<String>,
}

pub(crate) struct LockFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    line_ends: Vec<usize>,
    /// The other files that reading it has opened.
    pub(crate) included: RefCell<Vec<PathBuf>>,
}

#[derive(Clone, Default)]
pub(crate) struct Locked {
    pub(crate) name: String,
    pub(crate) version: String,
    /// Why its name and version do not stand for a package of the registry, if they do not.
    pub(crate) exception: Option<String>,
    /// Where the package manager puts it, from the lock file's folder, if the file says so.
    pub(crate) folder: String,
    pub(crate) file: PathBuf,
    pub(crate) line: usize,
}

impl LockFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // Nothing is fetched by a URL of the file, so their credentials can go at once.
        let text = secrets::redacted(&files::read_text(path)?).into_owned();
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self { path: path.into(), text, line_ends, included: RefCell::default() })
    }

    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// The dependency that stands at this offset of the file.
    pub(super) fn entry(&self, offset: usize, name: &str, version: &str) -> Locked {
        Locked {
            name: name.into(),
            version: version.into(),
            file: self.path.clone(),
            line: 1 + self.line_ends.partition_point(|&end| end < offset),
            ..Locked::default()
        }
    }
}

/// The exception for a dependency from this place.
pub(super) fn comes_from(place: &str) -> Option<String> {
    Some(format!("it comes from {place}"))
}
