//! The packages that an application has installed. Package managers read their own files, and leave this tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::export::words;
use crate::drivers::description::{InstalledCopy, Package, Provider, Setup};
use crate::support::{Error, Result, error, show};

/// What a scan has to know about a language.
pub(crate) struct Trees {
    /// What stands before the name of a package.
    pub(crate) prefix: &'static str,
    /// What a file says of the project that it lies in, if anything.
    pub(crate) mark: fn(&Path) -> Option<Mark>,
    pub(crate) read: fn(&Project) -> Result<Tree>,
    /// The module that a file inside a dependency is, if that can be imported apart from its entry points.
    pub(crate) inner_module: fn(&InstalledCopy, &Path) -> Option<String>,
}

/// For a language of which only the application's own files are scanned, each by itself.
pub(super) const OWN_FILES: Trees =
    Trees { prefix: "", mark: |_| None, read: own_files, inner_module: |_, _| None };

fn own_files(project: &Project) -> Result<Tree> {
    let mut tree = Tree::default();
    for file in &project.sources {
        let mut package = project.own_file(file, String::new(), &InstalledCopy::default());
        package.start.file = Some(project.inner(file).into());
        tree.packages.push(package);
    }
    Ok(tree)
}

pub(crate) enum Mark {
    /// This folder has dependencies of its own, as a lock file or an environment shows.
    Root(PathBuf),
    /// The file's folder is a project, or a member of one above it.
    Member,
}

/// A folder with one tree of dependencies. Its paths are spelt from the working folder.
pub(crate) struct Project<'a> {
    pub(crate) folder: PathBuf,
    /// The same, or else the one file of it that was named.
    pub(crate) address: PathBuf,
    /// Its manifests and lock files, and those of its members.
    pub(crate) manifests: Vec<PathBuf>,
    /// Those that are left out, as they are for development.
    pub(crate) dev_manifests: Vec<PathBuf>,
    /// Its source files in this language.
    pub(crate) sources: Vec<PathBuf>,
    /// Every file of the application, whether or not it is scanned.
    pub(crate) all_files: &'a [PathBuf],
    /// Its language and its folder, with the user's variables and rights.
    pub(crate) setup: Setup,
    pub(crate) has_dev: bool,
    /// Says what is being waited for.
    pub(crate) progress: &'a (dyn Fn(&str) + Sync),
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) packages: Vec<InstalledPackage>,
    /// The files that say what is installed.
    pub(crate) files: Vec<PathBuf>,
    /// What is missing from it, each with what to do.
    pub(crate) problems: Vec<String>,
}

/// A dependency, or a part of the application's own code.
#[derive(Clone, Default)]
pub(crate) struct InstalledPackage {
    /// Its name in reports: `npm:NAME`, or the path of a file.
    pub(crate) title: String,
    pub(crate) start: Setup,
    /// Its keywords and its description.
    pub(crate) about: String,
    /// The names from a direct dependency down to itself. The application's own code has none.
    pub(crate) via: Vec<String>,
    pub(crate) is_dev: bool,
    /// The files that may name it, the likeliest first.
    pub(crate) listed_in: Vec<PathBuf>,
    /// Why nothing of it can be called, if that is so.
    pub(crate) obstacle: Option<&'static str>,
}

impl InstalledPackage {
    pub(crate) fn copy(&self) -> &InstalledCopy {
        self.start.installed.as_deref().expect("a tree holds only what is installed")
    }

    pub(crate) fn is_own(&self) -> bool {
        self.via.is_empty()
    }
}

impl Project<'_> {
    /// The file of this name in its folder, if there is one.
    pub(super) fn file(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.join(name);
        path.is_file().then(|| plain(&path))
    }

    /// The path of one of its files from its folder.
    pub(super) fn inner<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.folder).unwrap_or(path)
    }

    pub(super) fn dependency(&self, copy: InstalledCopy) -> InstalledPackage {
        let traits = self.setup.traits();
        let package = Package::Published {
            name: copy.name.clone(),
            version: Some((traits.before_version, copy.version.clone())),
        };
        let mut dependency = self.package(copy);
        dependency.start.provider = Provider::Registry;
        if traits.takes("--package") {
            dependency.start.package = Some(package);
        }
        dependency
    }

    /// A package that may read the project, as the application's own code does.
    pub(super) fn package(&self, copy: InstalledCopy) -> InstalledPackage {
        let prefix = super::of(&self.setup).trees.as_ref().map_or("", |it| it.prefix);
        let title = format!("{prefix}{}", copy.name);
        let installed = Some(Arc::new(InstalledCopy {
            project: self.address.clone(),
            interpreter: self.setup.interpreter.clone(),
            ..copy
        }));
        let start = Setup { installed, ..self.setup.clone() };
        InstalledPackage { title, start, ..InstalledPackage::default() }
    }

    /// One of its source files, which is imported as `module`.
    pub(super) fn own_file(
        &self,
        file: &Path,
        module: String,
        base: &InstalledCopy,
    ) -> InstalledPackage {
        let name = format!("./{}", self.inner(file).display());
        let copy = InstalledCopy {
            name: name.clone(),
            sources: vec![file.into()],
            modules: vec![module],
            ..base.clone()
        };
        InstalledPackage { title: name, listed_in: vec![file.into()], ..self.package(copy) }
    }

    /// Why it cannot be scanned, and the one command that would mend that.
    pub(super) fn needs(&self, why: &str, command: &str) -> Error {
        if self.folder == Path::new(".") {
            return error!("{why}\nrun this first: {command}");
        }
        error!("{why}\nrun this first: cd {} && {command}", show::command(&[&self.folder]))
    }
}

/// A path without a `./` before it.
pub(crate) fn plain(path: &Path) -> PathBuf {
    match path.strip_prefix(".") {
        Ok(rest) if !rest.as_os_str().is_empty() => rest.into(),
        _ => path.into(),
    }
}

/// Whether a path inside an application says that its file is not shipped: `tests/a.py`, `dev-requirements.txt`.
pub(crate) fn is_for_development(path: &Path) -> bool {
    #[rustfmt::skip]
    const FOLDERS: &[&str] = &[
        "test", "tests", "__tests__", "testdata", "fixtures", "e2e", "fuzz",
        "example", "examples", "doc", "docs", "bench", "benches", "benchmarks",
    ];
    const OF_CODE: &[&str] = &["test", "tests", "spec", "conftest"];
    const OF_LISTS: &[&str] =
        &["dev", "development", "test", "tests", "testing", "lint", "doc", "docs"];
    let mut folders = path.parent().into_iter().flatten();
    let is_list = path.extension().is_some_and(|it| it == "txt");
    let telling = if is_list { OF_LISTS } else { OF_CODE };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    folders.any(|folder| FOLDERS.iter().any(|known| folder == *known))
        || words(&name).iter().any(|word| telling.contains(&word.as_str()))
}

#[test]
fn a_path_tells_what_is_not_shipped() {
    for path in ["a/tests/b.py", "b.spec.ts", "requirements/dev.txt", "docs/package.json"] {
        assert!(is_for_development(Path::new(path)), "{path}");
    }
    for path in ["attest/latest.py", "src/doc.js", "dev/package.json", "requirements/prod.txt"] {
        assert!(!is_for_development(Path::new(path)), "{path}");
    }
}
