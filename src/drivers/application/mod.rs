//! An application: its projects in each language, and what those have installed.

mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;

use crate::drivers::description::{Package, Provider, Setup};
use crate::drivers::languages::tree::{
    InstalledPackage, Mark, Project, Tree, Trees, is_for_development, plain,
};
use crate::drivers::languages::{self, LANGUAGES, Lang};
use crate::support::{Result, error, files, show};

/// The files by which other ecosystems show themselves.
const OTHER_ECOSYSTEMS: &[(&str, &[&str])] = &[
    ("Ruby", &["Gemfile", "Gemfile.lock"]),
    ("PHP", &["composer.json", "composer.lock"]),
    ("Java", &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"]),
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

    /// Gives each manifest and source file of a language to the nearest project around it.
    fn projects<'a>(
        &'a self,
        lang: Lang,
        trees: &Trees,
        scanned: &[PathBuf],
        all_files: &'a [PathBuf],
        inventory: &mut Inventory,
    ) -> Vec<Project<'a>> {
        let named = self.root.is_file().then(|| [plain(self.root)]);
        let mut marked = Vec::new();
        let mut for_development = Vec::new();
        for file in named.as_ref().map_or(scanned, |it| it) {
            let Some(mark) = (trees.mark)(file) else { continue };
            inventory.manifests.push(file.clone());
            if named.is_none() && !self.has_dev && is_for_development(self.inner(file)) {
                for_development.push((file, mark));
            } else {
                marked.push((file, mark));
            }
        }
        let mut projects: Vec<Project> = Vec::new();
        let add = |projects: &mut Vec<Project<'a>>, folder: &Path| {
            if projects.iter().all(|it| it.folder != folder) {
                projects.push(self.project(lang, folder, all_files));
            }
        };
        for (_, mark) in &marked {
            if let Mark::Root(folder) = mark {
                add(&mut projects, folder);
            }
        }
        // The nearest files come first, so a folder is a project before those below it are asked about.
        for (file, mark) in &marked {
            let folder = match mark {
                Mark::Root(folder) => folder,
                Mark::Member => files::folder_of(file),
            };
            if around(&mut projects, folder).is_none() {
                add(&mut projects, folder);
            }
            if let Some(project) = around(&mut projects, folder) {
                project.manifests.push((*file).clone());
            }
        }
        if !for_development.is_empty() {
            let names =
                Vec::from_iter(for_development.iter().map(|(file, _)| file.display().to_string()));
            inventory
                .unchecked
                .push(format!("{}: for development, which --dev adds", show::some_of(&names)));
        }
        for project in &mut projects {
            let beside = scanned.iter().filter(|file| files::folder_of(file) == project.folder);
            if named.is_some() {
                project.manifests.extend(
                    beside.filter(|file| matches!((trees.mark)(file), Some(Mark::Member))).cloned(),
                );
                project.manifests.dedup();
            }
            let dev_files = for_development
                .iter()
                .filter(|(_, mark)| matches!(mark, Mark::Root(it) if *it == project.folder));
            project.dev_manifests = dev_files.map(|(file, _)| (*file).clone()).collect();
        }
        for file in scanned.iter().filter(|file| lang.is_source(file)) {
            if named.is_none() && around(&mut projects, files::folder_of(file)).is_none() {
                add(&mut projects, &self.folder());
            }
            if let Some(project) = around(&mut projects, files::folder_of(file)) {
                project.sources.push(file.clone());
            }
        }
        projects
    }

    fn project<'a>(&'a self, lang: Lang, folder: &Path, all_files: &'a [PathBuf]) -> Project<'a> {
        let Setup { interpreter, env, no_confine, no_sanitize, .. } = self.surroundings.clone();
        // One flag names the interpreter of either language.
        let is_node =
            |path: &String| path.rsplit('/').next().is_some_and(|name| name.contains("node"));
        let is_its_own =
            |path: &String| lang.traits.name == if is_node(path) { "node" } else { "python" };
        let absolute = |path: String| match std::path::absolute(&path) {
            Ok(whole) if path.contains('/') => whole.display().to_string(),
            _ => path,
        };
        let setup = Setup {
            provider: Provider::Folder(folder.into()),
            cwd: Some(folder.display().to_string()),
            interpreter: interpreter.filter(is_its_own).map(absolute),
            env,
            no_confine,
            no_sanitize,
            ..Setup::of(lang.traits())
        };
        Project {
            folder: folder.into(),
            address: if self.root.is_file() { self.root.into() } else { folder.into() },
            manifests: Vec::new(),
            dev_manifests: Vec::new(),
            sources: Vec::new(),
            all_files,
            setup,
            has_dev: self.has_dev,
            progress: self.progress,
        }
    }
}

/// The innermost project that holds `folder`.
fn around<'p, 'a>(projects: &'p mut [Project<'a>], folder: &Path) -> Option<&'p mut Project<'a>> {
    let is_here = |it: &Project| it.folder == Path::new(".");
    let holding = projects.iter_mut().filter(|it| is_here(it) || folder.starts_with(&it.folder));
    holding.max_by_key(|it| (!is_here(it), it.folder.components().count()))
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
