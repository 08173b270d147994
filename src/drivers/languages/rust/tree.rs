//! The tree of a Cargo workspace, as `cargo metadata --locked` gives it.

use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, Node, Package as Crate};

use super::cargo::{CRATES_IO, host, library_of, workspace};
use super::toolchain::Cargo;
use crate::drivers::description::{InstalledCopy, Package};
use crate::drivers::languages::cache;
use crate::drivers::languages::graph::Graph;
use crate::drivers::languages::tree::{InstalledPackage, Mark, Project, Tree, Trees};
use crate::support::{Result, error, files, show};

pub(super) const TREES: Trees = Trees { prefix: "crate:", mark, read, inner_module: |_, _| None };

fn mark(file: &Path) -> Option<Mark> {
    if file.ends_with("Cargo.lock") {
        return Some(Mark::Root(files::folder_of(file).into()));
    }
    file.ends_with("Cargo.toml").then_some(Mark::Member)
}

fn read(project: &Project) -> Result<Tree> {
    let mut tree = Tree::default();
    let mut manifests = project.manifests.clone();
    manifests.retain(|file| file.ends_with("Cargo.toml"));
    let Some(first) = project.manifests.first() else { return Ok(tree) };
    if project.file("Cargo.toml").is_none() {
        return Err(error!(
            "{} has no Cargo.toml beside it, so Cargo cannot read it",
            first.display()
        ));
    }
    let folder = project.folder.canonicalize().unwrap_or_default();
    let mut metadata = workspace(&project.setup, &folder)?;
    let lock = project
        .file("Cargo.lock")
        .unwrap_or_else(|| metadata.workspace_root.join("Cargo.lock").into());
    if lock.is_file() {
        (project.progress)(&format!("fetching the crates of {}", lock.display()));
        metadata =
            resolved(project, &folder).map_err(|cause| project.needs(&cause.0, "cargo fetch"))?;
        tree.files.push(lock);
    } else {
        if metadata.packages.iter().any(|it| it.dependencies.iter().any(|it| it.path.is_none())) {
            let why = format!("{} has no Cargo.lock", first.display());
            tree.problems.push(project.needs(&why, "cargo generate-lockfile").0);
        }
        tree.files.push(first.clone());
    }

    let is_scanned = |it: &Crate| {
        manifests.iter().any(|file| file.canonicalize().is_ok_and(|file| file == it.manifest_path))
    };
    let all = &metadata.packages;
    let node = |at: usize| metadata.resolve.as_ref().map(|graph| &graph[&all[at].id]);
    let members = Vec::from_iter(
        (0..all.len()).filter(|&at| metadata.workspace_members.contains(&all[at].id)),
    );
    let needs = |at: usize, is_shipped: bool| {
        let mut numbers = Vec::from_iter(
            node(at).into_iter().flat_map(|node| dependencies(all, node, is_shipped)),
        );
        numbers.retain(|it| !members.contains(it));
        numbers
    };
    let graph = Graph((0..all.len()).map(|at| needs(at, true)).collect());
    let (mut roots, mut dev_roots) = (Vec::new(), Vec::new());
    for &member in &members {
        if is_scanned(&all[member]) {
            roots.extend(needs(member, true));
            dev_roots.extend(needs(member, false));
            tree.packages.extend(own_crate(project, &all[member], node(member)));
        } else if !project.has_dev {
            dev_roots.extend(needs(member, false));
        }
    }
    for (at, reach) in graph.reach(&roots, &dev_roots) {
        let folders = graph.closure(at).into_iter().map(|it| folder_of(&all[it]));
        let copy = InstalledCopy { tree: folders.collect(), ..copy_of(&all[at]) };
        let mut package = InstalledPackage {
            about: format!("{:?} {:?}", all[at].keywords, all[at].description),
            via: reach.route.iter().map(|&it| all[it].name.to_string()).collect(),
            is_dev: reach.is_dev,
            listed_in: tree.files.clone(),
            ..project.dependency(copy)
        };
        package.start.features = features(node(at));
        tree.packages.push(package);
    }
    for file in &manifests {
        let is_known =
            all.iter().any(|it| file.canonicalize().is_ok_and(|file| file == it.manifest_path));
        if !is_known && files::folder_of(file) != project.folder {
            let why = format!(
                "{} is no part of the workspace around it, and has no Cargo.lock",
                file.display()
            );
            let path = show::command(&[project.inner(file)]);
            tree.problems.push(
                project.needs(&why, &format!("cargo generate-lockfile --manifest-path {path}")).0,
            );
        }
    }
    Ok(tree)
}

fn resolved(project: &Project, folder: &Path) -> Result<Metadata> {
    let mut cargo = Cargo::fetching(&project.setup, folder)?;
    cargo.program.args([
        "metadata",
        "--quiet",
        "--locked",
        "--format-version=1",
        "--filter-platform",
    ]);
    cargo.program.arg(host(&project.setup, folder)?);
    cargo.program.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    let answer = cache::run("fetching the crates", &cargo.program)?;
    serde_json::from_str(&answer).map_err(|cause| error!("cargo metadata: {cause}"))
}

/// What a crate depends on: all of it, or only what is linked into the program.
fn dependencies(all: &[Crate], node: &Node, is_shipped: bool) -> Vec<usize> {
    let mut numbers = Vec::new();
    for dependency in &node.deps {
        let Some(at) = all.iter().position(|it| it.id == dependency.pkg) else { continue };
        let is_normal = dependency.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal);
        if !is_shipped || (is_normal && library_of(&all[at]).is_some()) {
            numbers.push(at);
        }
    }
    numbers
}

fn folder_of(package: &Crate) -> PathBuf {
    files::folder_of(package.manifest_path.as_std_path()).into()
}

fn features(node: Option<&Node>) -> Vec<String> {
    node.map_or(vec!["default".into()], |node| {
        node.features.iter().map(ToString::to_string).collect()
    })
}

fn copy_of(package: &Crate) -> InstalledCopy {
    InstalledCopy {
        name: package.name.to_string(),
        version: package.version.to_string(),
        sources: vec![folder_of(package)],
        is_published: package.source.as_ref().is_some_and(|it| it.repr == CRATES_IO),
        ..InstalledCopy::default()
    }
}

/// A member's library. Nothing can call into a program, so each file of one is only named.
fn own_crate(project: &Project, package: &Crate, node: Option<&Node>) -> Vec<InstalledPackage> {
    let folder = folder_of(package);
    let mut sources = project.sources.clone();
    sources.retain(|file| file.canonicalize().is_ok_and(|it| it.starts_with(folder.join("src"))));
    if library_of(package).is_none() {
        let file = |file: &PathBuf| InstalledPackage {
            obstacle: Some("it is part of a program, and of no library"),
            ..project.own_file(file, String::new(), &InstalledCopy::default())
        };
        return sources.iter().map(file).collect();
    }
    let mut own = project.package(copy_of(package));
    own.start.package = Some(Package::Path(folder.display().to_string()));
    own.start.features = features(node);
    own.start.features.retain(|it| package.features.contains_key(it));
    own.listed_in = vec![package.manifest_path.clone().into()];
    vec![own]
}
