//! The tree of a Node project: `node_modules`, walked from `package.json` as Node resolves it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::modules::manifest;
use super::private_copy;
use crate::drivers::description::{InstalledCopy, Provider};
use crate::drivers::languages::graph::Graph;
use crate::drivers::languages::tree::{InstalledPackage, Mark, Project, Tree, Trees};
use crate::drivers::process::sandbox;
use crate::support::{Result, error, files, show};

pub(super) const TREES: Trees = Trees { prefix: "npm:", mark, read, inner_module };

const NPM_CI: &str = "npm ci";
/// Each lock file, with the command that installs what it locks.
const LOCK_FILES: &[(&str, &str)] = &[
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun install --frozen-lockfile"),
    ("bun.lockb", "bun install --frozen-lockfile"),
    ("npm-shrinkwrap.json", NPM_CI),
    ("package-lock.json", NPM_CI),
];

fn mark(file: &Path) -> Option<Mark> {
    if LOCK_FILES.iter().any(|(name, _)| file.ends_with(name)) {
        return Some(Mark::Root(files::folder_of(file).into()));
    }
    file.ends_with("package.json").then_some(Mark::Member)
}

/// A package with `exports` lets no other file be imported.
fn inner_module(copy: &InstalledCopy, file: &Path) -> Option<String> {
    let folder = copy.sources.first()?;
    let inner = file.strip_prefix(folder).ok()?.to_str()?;
    let is_open = manifest(folder)["exports"].is_null() && !inner.ends_with(".ts");
    is_open.then(|| format!("{}/{inner}", copy.name))
}

fn read(project: &Project) -> Result<Tree> {
    let mut manifests = project.manifests.clone();
    manifests.retain(|file| file.ends_with("package.json"));
    let mut has_dependencies = false;
    for file in &manifests {
        let stated: Value = serde_json::from_str(&files::read_text(file)?)
            .map_err(|cause| error!("{}: {cause}", file.display()))?;
        has_dependencies |=
            !needs(&stated).is_empty() || (project.has_dev && !dev_needs(&stated).is_empty());
    }
    let lock = LOCK_FILES.iter().find_map(|&(name, command)| Some((project.file(name)?, command)));
    let command = lock.as_ref().map_or("npm install", |(_, command)| command);

    let mut root = project.folder.clone();
    let mut base = InstalledCopy::default();
    match &lock {
        Some((file, _)) if project.file("package.json").is_none() => {
            return Err(error!(
                "{} has no package.json beside it, so nothing can install it",
                file.display()
            ));
        }
        Some(_)
            if has_dependencies
                && project.file(".pnp.cjs").or(project.file(".pnp.js")).is_some() =>
        {
            let why = "Yarn's Plug'n'Play leaves no node_modules to scan";
            return Err(
                project.needs(why, "YARN_NODE_LINKER=node-modules yarn install --immutable")
            );
        }
        Some((file, _)) if has_dependencies && !project.folder.join("node_modules").is_dir() => {
            if command != NPM_CI {
                return Err(project.needs(&format!("{} is not installed", file.display()), command));
            }
            let copy = private_copy::install(project, file)
                .map_err(|cause| project.needs(&cause.0, command))?;
            root = copy.folder;
            base._lock = Some(Arc::new(copy.lock));
        }
        _ => {}
    }

    let mut tree = Tree::default();
    let lock_file = lock.as_ref().map(|(file, _)| file.clone());
    tree.files.extend(lock_file.clone().or(manifests.first().cloned()));
    let members = manifests.iter().map(|file| root.join(project.inner(file)));
    let walk = Walk::from(&Vec::from_iter(members.map(|it| files::folder_of(&it).to_owned())));
    let mut missing = BTreeSet::from_iter(&walk.missing);
    if project.has_dev {
        missing.extend(&walk.missing_for_dev);
    }
    for (at, reach) in walk.graph.reach(&walk.roots, &walk.dev_roots) {
        if !reach.is_dev || project.has_dev {
            missing.extend(&walk.packages[at].missing);
        }
        tree.packages.push(InstalledPackage {
            via: reach.route.iter().map(|&it| walk.packages[it].name.clone()).collect(),
            is_dev: reach.is_dev,
            listed_in: lock_file.iter().chain(&manifests).cloned().collect(),
            ..walk.dependency(project, at, &base)
        });
    }
    if !project.has_dev {
        // They are counted, whether or not they are installed.
        for name in walk.missing_for_dev.iter().collect::<BTreeSet<_>>() {
            let absent = project.dependency(InstalledCopy { name: name.clone(), ..base.clone() });
            tree.packages.push(InstalledPackage {
                via: vec![name.clone()],
                is_dev: true,
                ..absent
            });
        }
    }
    if let Some(first) = manifests.first()
        && !missing.is_empty()
    {
        let names = Vec::from_iter(missing);
        let why = format!(
            "not all that {} needs is installed: {}",
            first.display(),
            show::some_of(&names)
        );
        tree.problems.push(project.needs(&why, command).0);
    }
    for file in &project.sources {
        let mut own = project.own_file(file, format!("./{}", project.inner(file).display()), &base);
        own.start.cwd = Some(root.display().to_string());
        own.start.provider = Provider::Folder(root.clone());
        tree.packages.push(own);
    }
    Ok(tree)
}

/// The names that a package depends on, each with whether it has to be there.
fn needs(manifest: &Value) -> Vec<(String, bool)> {
    let mut names = Vec::new();
    for table in ["dependencies", "optionalDependencies", "peerDependencies"] {
        for name in manifest[table].as_object().into_iter().flat_map(|it| it.keys()) {
            let is_required =
                table == "dependencies" && manifest["optionalDependencies"][name].is_null();
            names.push((name.clone(), is_required));
        }
    }
    names
}

fn dev_needs(manifest: &Value) -> Vec<(String, bool)> {
    let names = manifest["devDependencies"].as_object().into_iter().flat_map(|it| it.keys());
    names.map(|name| (name.clone(), true)).collect()
}

struct Found {
    folder: PathBuf,
    name: String,
    manifest: Value,
    missing: Vec<String>,
}

struct Walk {
    /// The real folders of the project and its members.
    members: Vec<PathBuf>,
    packages: Vec<Found>,
    graph: Graph,
    roots: Vec<usize>,
    dev_roots: Vec<usize>,
    missing: Vec<String>,
    missing_for_dev: Vec<String>,
}

impl Walk {
    fn from(members: &[PathBuf]) -> Self {
        let mut walk = Self {
            members: members.iter().flat_map(|it| it.canonicalize()).collect(),
            packages: Vec::new(),
            graph: Graph(Vec::new()),
            roots: Vec::new(),
            dev_roots: Vec::new(),
            missing: Vec::new(),
            missing_for_dev: Vec::new(),
        };
        for member in walk.members.clone() {
            let stated = manifest(&member);
            let (found, missing) = walk.resolve(&member, needs(&stated));
            walk.roots.extend(found);
            walk.missing.extend(missing);
            let (found, missing) = walk.resolve(&member, dev_needs(&stated));
            walk.dev_roots.extend(found);
            walk.missing_for_dev.extend(missing);
        }
        while let Some(next) = walk.packages.get(walk.graph.0.len()) {
            let (found, missing) = walk.resolve(&next.folder.clone(), needs(&next.manifest));
            walk.packages[walk.graph.0.len()].missing = missing;
            walk.graph.0.push(found);
        }
        walk
    }

    /// The packages that these names lead to from `folder`, and the required names that lead to none.
    fn resolve(&mut self, folder: &Path, names: Vec<(String, bool)>) -> (Vec<usize>, Vec<String>) {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for (name, is_required) in names {
            match locate(folder, &name) {
                // A member is the application's own code, and its dependencies are roots already.
                Some(real) if self.members.iter().any(|member| member.starts_with(&real)) => {}
                Some(real) => found.push(self.number_of(real, name)),
                None if is_required => missing.push(name),
                None => {}
            }
        }
        (found, missing)
    }

    fn number_of(&mut self, folder: PathBuf, alias: String) -> usize {
        if let Some(known) = self.position(&folder) {
            return known;
        }
        let manifest = manifest(&folder);
        let name =
            manifest["name"].as_str().filter(|name| is_name(name)).map_or(alias, String::from);
        self.packages.push(Found { folder, name, manifest, missing: Vec::new() });
        self.packages.len() - 1
    }

    /// The folders of a package and of all that it needs. It may load a package that it names only for
    /// development, such as the driver of a database, where the application has installed that.
    fn readable_by(&self, at: usize) -> Vec<PathBuf> {
        let Found { folder, manifest, .. } = &self.packages[at];
        let mut roots = vec![at];
        for (name, _) in dev_needs(manifest) {
            roots.extend(locate(folder, &name).and_then(|real| self.position(&real)));
        }
        let reached = self.graph.routes(&roots).into_keys();
        reached.map(|it| self.packages[it].folder.clone()).collect()
    }

    fn position(&self, folder: &Path) -> Option<usize> {
        self.packages.iter().position(|it| it.folder.as_os_str() == folder.as_os_str())
    }

    fn dependency(&self, project: &Project, at: usize, base: &InstalledCopy) -> InstalledPackage {
        let Found { folder, name, manifest, .. } = &self.packages[at];
        let copy = InstalledCopy {
            name: name.clone(),
            version: manifest["version"].as_str().unwrap_or("unknown").into(),
            sources: vec![folder.clone()],
            tree: self.readable_by(at),
            links: vec![(Path::new("node_modules").join(name), folder.clone())],
            is_published: folder.iter().any(|part| part == "node_modules"),
            ..base.clone()
        };
        let about = format!("{} {}", manifest["keywords"], manifest["description"]);
        InstalledPackage { about, ..project.dependency(copy) }
    }
}

/// A manifest may hold any text, and a name becomes part of a path.
fn is_name(name: &str) -> bool {
    let parts = Vec::from_iter(name.split('/'));
    parts.len() == 1 + usize::from(name.starts_with('@'))
        && parts.iter().all(|part| !part.is_empty() && !part.starts_with('.'))
}

/// The real folder of the package that Node loads by this name from `folder`.
fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut places = folder.ancestors().map(|above| above.join("node_modules").join(name));
    let real = places.find(|it| it.join("package.json").is_file())?.canonicalize().ok()?;
    (is_name(name) && !sandbox::is_home_or_above(&real)).then_some(real)
}
