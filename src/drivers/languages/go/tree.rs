//! The tree of a Go module, as `go list -deps` gives it. Its unit is a package, as only those imported are shipped.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::drivers::description::InstalledCopy;
use crate::drivers::languages::cache;
use crate::drivers::languages::graph::Graph;
use crate::drivers::languages::tree::{
    InstalledPackage, Mark, Project, Tree, Trees, is_for_development,
};
use crate::support::{Result, error, files};

pub(super) const TREES: Trees = Trees { prefix: "go:", mark, read, inner_module: |_, _| None };

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Listed {
    import_path: String,
    name: String,
    doc: String,
    dir: PathBuf,
    standard: bool,
    dep_only: bool,
    go_files: Vec<PathBuf>,
    cgo_files: Vec<PathBuf>,
    imports: Vec<String>,
    test_imports: Vec<String>,
    x_test_imports: Vec<String>,
    module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Module {
    path: String,
    version: String,
    replace: Option<Box<Module>>,
}

fn mark(file: &Path) -> Option<Mark> {
    (file.ends_with("go.mod") || file.ends_with("go.sum"))
        .then(|| Mark::Root(files::folder_of(file).into()))
}

/// What these patterns lead to outside the standard library.
fn list(project: &Project, patterns: &[&str]) -> Result<Vec<Listed>> {
    let mut go = project.setup.trusted("go");
    go.args(["list", "-buildvcs=false", "-deps", "-json", "--"]).args(patterns);
    let answer = cache::run("listing the packages", &go)
        .map_err(|cause| project.needs(&cause.0, "go mod tidy"))?;
    let all: Result<Vec<Listed>, _> =
        serde_json::Deserializer::from_str(&answer).into_iter().collect();
    let mut all = all.map_err(|cause| error!("go list: {cause}"))?;
    all.retain(|package| !package.standard);
    Ok(all)
}

fn read(project: &Project) -> Result<Tree> {
    let Some(first) = project.manifests.first() else { return Ok(Tree::default()) };
    let manifest = project
        .file("go.mod")
        .ok_or_else(|| error!("{} has no go.mod beside it", first.display()))?;
    (project.progress)(&format!("listing the packages of {}", manifest.display()));
    let mut all = list(project, &["./..."])?;
    let own = Vec::from_iter((0..all.len()).filter(|&at| !all[at].dep_only));
    let of_tests = Vec::from_iter(
        own.iter().flat_map(|&at| [&all[at].test_imports[..], &all[at].x_test_imports].concat()),
    );
    if project.has_dev && !of_tests.is_empty() {
        for package in list(project, &Vec::from_iter(of_tests.iter().map(String::as_str)))? {
            if all.iter().all(|known| known.import_path != package.import_path) {
                all.push(package);
            }
        }
    }
    let numbers = |paths: &[String]| {
        Vec::from_iter(
            paths.iter().filter_map(|path| all.iter().position(|it| it.import_path == *path)),
        )
    };
    let graph = Graph(all.iter().map(|it| numbers(&it.imports)).collect());
    let folder = project.folder.canonicalize().unwrap_or_default();
    let inner = |file: &PathBuf| {
        file.canonicalize().ok().and_then(|it| Some(it.strip_prefix(&folder).ok()?.to_owned()))
    };
    let (mut roots, mut dev_roots) = (Vec::new(), numbers(&of_tests));
    for &at in &own {
        let Some(first_file) = sources(&all[at]).first().and_then(inner) else { continue };
        if is_for_development(&first_file) {
            dev_roots.push(at);
        } else if project.sources.iter().any(|it| project.inner(it) == first_file) {
            roots.push(at);
        }
    }

    let mut tree = Tree { files: vec![manifest], ..Tree::default() };
    for (at, reach) in graph.reach(&roots, &dev_roots) {
        let Listed { import_path, module, name, doc, .. } = &all[at];
        let version = &module.replace.as_deref().unwrap_or(module).version;
        let copy = InstalledCopy {
            name: import_path.clone(),
            version: if version.is_empty() { "(devel)".into() } else { version.clone() },
            sources: sources(&all[at]),
            tree: graph.closure(at).into_iter().map(|it| all[it].dir.clone()).collect(),
            modules: vec![import_path.clone()],
            ..InstalledCopy::default()
        };
        let mut package = if own.contains(&at) {
            InstalledPackage { listed_in: copy.sources.clone(), ..project.package(copy) }
        } else {
            let route = reach.route.iter().filter(|it| !own.contains(it));
            let mut via = Vec::from_iter(route.map(|&it| all[it].module.path.clone()));
            via.dedup();
            InstalledPackage { via, listed_in: tree.files.clone(), ..project.dependency(copy) }
        };
        package.about.clone_from(doc);
        package.is_dev = reach.is_dev;
        if name == "main" {
            package.obstacle = Some("it is a program, which cannot be imported");
        } else if !package.is_own() && import_path.split('/').any(|part| part == "internal") {
            package.obstacle = Some("only its own module may import it");
        }
        tree.packages.push(package);
    }
    Ok(tree)
}

fn sources(package: &Listed) -> Vec<PathBuf> {
    package.go_files.iter().chain(&package.cgo_files).map(|file| package.dir.join(file)).collect()
}
