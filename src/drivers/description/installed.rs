//! Code as an application has it installed. Nothing is fetched for it.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct InstalledCopy {
    /// What `--installed-in` takes to find it again.
    pub(crate) project: PathBuf,
    /// What `--interpreter` takes for that.
    pub(crate) interpreter: Option<String>,
    /// What its package manager calls it, or else its path from the project.
    pub(crate) name: String,
    pub(crate) version: String,
    /// Its own files and folders.
    pub(crate) sources: Vec<PathBuf>,
    /// Those of itself and of all that it depends on. A dependency reads nothing else of the application.
    pub(crate) tree: Vec<PathBuf>,
    /// For an interpreter: the names by which it is imported, each with what that leads to.
    pub(crate) links: Vec<(PathBuf, PathBuf)>,
    /// The modules that are searched, if those are not its entry points.
    pub(crate) modules: Vec<String>,
    /// The registry that its project is set to may have other releases of it.
    pub(crate) is_published: bool,
    /// Keeps a private install from being replaced while it is in use.
    pub(crate) _lock: Option<Arc<File>>,
}
