//! An application: its projects in each language, and what those have installed.

mod projects;
pub(crate) mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;

use crate::drivers::description::{Package, Setup};
use crate::drivers::languages::tree::{
    InstalledPackage, Project, Tree, Trees, is_for_development, plain,
};
use crate::drivers::languages::{self, LANGUAGES};
use crate::support::{Result, error, files};

/// The files by which other ecosystems show themselves.
const OTHER_ECOSYSTEMS: &[(&str, &[&str])] = &[
    ("Ruby", &["Gemfile", "Gemfile.lock"]),
    ("PHP", &["composer.json", "composer.lock"]),
    ("Java packages", &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"]),
    (".NET", &[".csproj", ".fsproj", "packages.lock.json"]),
    ("Swift", &["Package.swift", "Podfile"]),
    ("Dart", &["pubspec.yaml"]),
    ("Elixir", &["mix.exs"]),
    ("Perl", &["cpanfile"]),
    ("Deno", &["deno.json", "deno.lock"]),
    ("conda", &["environment.yml", "pixi.toml"]),
    ("C and C++ packages", &["conanfile.txt", "conanfile.py", "vcpkg.json"]),
];

/// What is to be scanned.
pub(crate) struct Scope<'a> {
    /// A folder, or one manifest or lock file.
    pub(crate) root: &'a Path,
    pub(crate) excluded: &'a GlobSet,
    pub(crate) has_dev: bool,
    /// The user's interpreter, variables and rights.
    pub(crate) surroundings: &'a Setup,
    pub(crate) progress: &'a (dyn Fn(&str) + Sync),
}

#[derive(Default)]
pub(crate) struct Inventory {
    pub(crate) tree: Tree,
    /// Every manifest and lock file.
    pub(crate) manifests: Vec<PathBuf>,
    /// A sentence for each part that was left out.
    pub(crate) unchecked: Vec<String>,
    /// The ecosystems that basediff lacks, each with a file of it.
    pub(crate) foreign: BTreeMap<&'static str, PathBuf>,
}

impl Scope<'_> {
    fn folder(&self) -> PathBuf {
        plain(if self.root.is_dir() { self.root } else { files::folder_of(self.root) })
    }

    fn inner<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.folder()).unwrap_or(path)
    }

    /// The packages of each project that `is_wanted`.
    pub(crate) fn read(&self, is_wanted: impl Fn(&Project) -> bool) -> Result<Inventory> {
        self.root
            .metadata()
            .map_err(|cause| error!("cannot scan {}: {cause}", self.root.display()))?;
        let walk = walk::files_in(&self.folder(), self.excluded);
        let mut inventory = Inventory { unchecked: walk.unchecked, ..Inventory::default() };
        inventory.tree.problems = walk.problems;
        for file in walk.scanned.iter().filter(|_| self.root.is_dir()) {
            for (name, endings) in OTHER_ECOSYSTEMS {
                if endings.iter().any(|it| file.to_string_lossy().ends_with(it)) {
                    inventory.foreign.entry(name).or_insert_with(|| file.clone());
                }
            }
        }
        for &lang in LANGUAGES {
            let Some(trees) = &lang.trees else { continue };
            for project in self.projects(lang, trees, &walk.scanned, &walk.all, &mut inventory) {
                if is_wanted(&project) {
                    self.add_tree(&mut inventory.tree, trees, &project);
                }
            }
        }
        Ok(inventory)
    }

    fn add_tree(&self, all: &mut Tree, trees: &Trees, project: &Project) {
        let read = || {
            if let (Some(manifest), Some(program)) =
                (project.manifests.first(), project.setup.missing_program())
            {
                return Err(error!(
                    "{} needs `{program}`, which was not found",
                    manifest.display()
                ));
            }
            (trees.read)(project)
        };
        let mut tree = match read() {
            Ok(tree) => tree,
            // Two projects may lack one toolchain.
            Err(cause) if all.problems.contains(&cause.0) => return,
            Err(cause) => return all.problems.push(cause.0),
        };
        for package in tree.packages.iter_mut().filter(|it| it.title.starts_with("./")) {
            let file = self.inner(&package.listed_in[0]);
            package.is_dev = is_for_development(file);
            package.title = format!("./{}", file.display());
        }
        all.packages.append(&mut tree.packages);
        all.files.append(&mut tree.files);
        all.problems.append(&mut tree.problems);
    }
}

/// What `--installed-in` finds for `npm:NAME@VERSION`, `go:PATH` or `./FILE`.
pub(crate) fn installed(
    project: &Path,
    name: &str,
    surroundings: &Setup,
) -> Result<InstalledPackage> {
    let (prefix, wanted) = match name.split_once(':') {
        Some((prefix, rest)) if !name.starts_with('.') => {
            (format!("{prefix}:"), Package::published(rest))
        }
        _ => (String::new(), Package::Path(name.into())),
    };
    let title = format!("{prefix}{}", wanted.name());
    let is_wanted = |it: &Project| {
        let lang = languages::of(&it.setup);
        let is_its_language = lang.trees.as_ref().is_some_and(|it| it.prefix == prefix)
            || lang.is_source(Path::new(name));
        is_its_language && (project.is_file() || it.folder == plain(project))
    };
    let is_it = |it: &InstalledPackage| {
        it.title == title
            && !it.copy().sources.is_empty()
            && wanted.version().is_none_or(|version| version == it.copy().version)
    };
    let mut problems = Vec::new();
    for has_dev in [false, true] {
        let scope = Scope {
            root: project,
            excluded: &GlobSet::empty(),
            has_dev,
            surroundings,
            progress: &|_| {},
        };
        let tree = scope.read(is_wanted)?.tree;
        if let Some(package) = tree.packages.into_iter().find(is_it) {
            return package
                .obstacle
                .map_or(Ok(package), |why| Err(error!("{name} cannot be called: {why}")));
        }
        problems = tree.problems;
    }
    problems.insert(0, format!("{} has no {name}", project.display()));
    Err(error!("{}", problems.join("\n  ")))
}
