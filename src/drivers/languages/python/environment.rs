//! The distributions that a Python has.
//!
//! A virtual environment runs code of its packages as it starts. So it is read, and later run, by the Python that
//! it was made from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::drivers::description::Setup;
use crate::drivers::languages::cache;
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::tree::Project;
use crate::drivers::languages::version_files;
use crate::support::{Result, error, files};

/// What `distributions.py` says of each.
#[derive(Deserialize)]
pub(super) struct Distribution {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) about: String,
    pub(super) requires: Vec<String>,
    pub(super) folder: PathBuf,
    /// Its files and folders at the top of `folder`.
    pub(super) entries: Vec<PathBuf>,
    /// Its code.
    pub(super) files: Vec<PathBuf>,
    pub(super) is_published: bool,
    /// Where its code lies, if it is installed as a link to that.
    pub(super) source: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Environment {
    /// What runs it, if that is not the `python3` of the path.
    pub(super) interpreter: Option<String>,
    pub(super) distributions: Vec<Distribution>,
    pub(super) lock: Option<Arc<fs::File>>,
}

pub(super) fn is_virtual(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file()
}

impl Environment {
    /// With no `folders`, it has those of the interpreter itself.
    pub(super) fn of(
        project: &Project,
        interpreter: Option<String>,
        folders: &[PathBuf],
    ) -> Result<Self> {
        let setup = Setup { interpreter: interpreter.clone(), ..project.setup.clone() };
        if setup.is_confined() {
            version_files::check(&setup)?;
        }
        let mut python = setup.trusted(setup.program());
        python.args(["-BIS", "-c", adapter_file!("python/distributions.py")]).args(folders);
        let answer = cache::run("listing the distributions", &python)?;
        let distributions = serde_json::from_str(answer.lines().last().unwrap_or_default())
            .map_err(|cause| error!("the list of distributions is broken: {cause}"))?;
        Ok(Self { interpreter, distributions, lock: None })
    }

    pub(super) fn of_interpreter(project: &Project, interpreter: &str) -> Result<Self> {
        let file = which::which(interpreter)
            .map_err(|_| error!("`{interpreter}` was not found, or is not executable"))?;
        let file = std::path::absolute(&file).unwrap_or(file);
        match file.ancestors().nth(2).filter(|folder| is_virtual(folder)) {
            Some(folder) => Self::of_virtual(project, folder),
            None => Self::of(project, Some(file.display().to_string()), &[]),
        }
    }

    pub(super) fn of_virtual(project: &Project, folder: &Path) -> Result<Self> {
        let real = folder
            .canonicalize()
            .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
        let versions = fs::read_dir(real.join("lib")).into_iter().flatten().flatten();
        let mut versions = versions.map(|entry| entry.path());
        let library = versions.find(|it| it.join("site-packages").is_dir());
        let library = library
            .ok_or_else(|| error!("{} has no site-packages; make it again", folder.display()))?;

        let settings = files::read_text(&real.join("pyvenv.cfg"))?;
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        let home =
            pairs.find(|(key, _)| key.trim() == "home").map(|(_, home)| Path::new(home.trim()));
        let name = library.file_name().unwrap_or_default();
        let own_folder = project.folder.canonicalize().unwrap_or_default();
        // The scanned folder must not choose a program of its own, as that is started with the user's rights.
        let is_python = |file: &PathBuf| {
            let is_named_so =
                file.file_name().is_some_and(|it| it.to_string_lossy().starts_with("py"));
            is_named_so && !file.starts_with(&own_folder) && !file.starts_with(&real)
        };
        let candidates = [Some(real.join("bin/python")), home.map(|home| home.join(name))];
        let base = candidates.iter().flatten().flat_map(|it| it.canonicalize()).find(is_python);
        let base = base.ok_or_else(|| {
            error!("the Python that {} was made from is gone, or lies inside the project; make it again", folder.display())
        })?;
        Self::of(project, Some(base.display().to_string()), &[library.join("site-packages")])
    }
}
