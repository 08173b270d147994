//! The distributions of an environment, and the files of a project, as the packages of a tree.

use std::path::{Path, PathBuf};

use super::environment::{Distribution, Environment};
use super::normal;
use super::requirements::{Requirement, Requirements};
use super::tree::{OTHER_LOCKS, module_name, position};
use crate::drivers::description::InstalledCopy;
use crate::drivers::languages::graph::{Graph, Reach};
use crate::drivers::languages::tree::{InstalledPackage, Project, Tree};

fn links_of(distribution: &Distribution) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    distribution.entries.iter().map(|entry| (entry.clone(), distribution.folder.join(entry)))
}

pub(super) fn add_distributions(
    tree: &mut Tree,
    project: &Project,
    environment: &Environment,
    asked: &Requirements,
) {
    let all = &environment.distributions;
    let numbers = |wanted: &mut dyn Iterator<Item = &Requirement>| {
        Vec::from_iter(wanted.filter_map(|it| position(environment, &it.name)))
    };
    let graph = |has_extras: bool| {
        let needs = |distribution: &Distribution| {
            let needs = Vec::from_iter(
                distribution.requires.iter().filter_map(|it| Requirement::parse(it)),
            );
            numbers(&mut needs.iter().filter(|it| has_extras || !it.is_of_an_extra))
        };
        Graph(all.iter().map(needs).collect())
    };
    let (with_extras, without_extras) = (graph(true), graph(false));
    let (roots, dev_roots) =
        (numbers(&mut asked.shipped.iter()), numbers(&mut asked.for_development.iter()));
    // Nothing records which extras were asked for, so what only an extra leads to counts as shipped.
    let mut reach = with_extras.reach(&roots, &dev_roots);
    for (at, sure) in without_extras.reach(&roots, &dev_roots) {
        if !sure.is_dev || sure.route.len() == 1 {
            reach.insert(at, sure);
        }
    }
    let locks = ["uv.lock"].into_iter().chain(OTHER_LOCKS.iter().map(|(name, _)| *name));
    let mut listed_in = Vec::from_iter(locks.filter_map(|name| project.file(name)));
    listed_in.extend(asked.files.iter().cloned());
    tree.files.extend(listed_in.first().cloned());
    let own_folder = project.folder.canonicalize().unwrap_or_default();
    for (at, distribution) in all.iter().enumerate() {
        if distribution.source.as_ref().is_some_and(|it| it.starts_with(&own_folder)) {
            continue;
        }
        let links =
            Vec::from_iter(with_extras.closure(at).into_iter().flat_map(|it| links_of(&all[it])));
        let own_files = distribution.files.iter().map(|file| distribution.folder.join(file));
        let copy = InstalledCopy {
            name: normal(&distribution.name),
            version: distribution.version.clone(),
            sources: distribution.source.iter().cloned().chain(own_files).collect(),
            tree: links.iter().map(|(_, entry)| entry.clone()).collect(),
            links,
            is_published: distribution.is_published && !asked.has_own_index,
            _lock: environment.lock.clone(),
            ..InstalledCopy::default()
        };
        // What nothing is known to ask for is there all the same.
        let Reach { route, is_dev } =
            reach.remove(&at).unwrap_or(Reach { route: vec![at], is_dev: false });
        let mut package = InstalledPackage {
            about: distribution.about.clone(),
            via: route.iter().map(|&it| normal(&all[it].name)).collect(),
            is_dev,
            listed_in: listed_in.iter().chain(&project.manifests).cloned().collect(),
            ..project.dependency(copy)
        };
        package.start.interpreter.clone_from(&environment.interpreter);
        if distribution.source.is_some() {
            package.obstacle =
                Some("it is a link to a folder outside the project; audit that folder");
        }
        tree.packages.push(package);
    }
}

/// It is imported from the folder above its topmost package, or else from the project's.
pub(super) fn own_file(
    project: &Project,
    file: &Path,
    environment: &Environment,
) -> InstalledPackage {
    let folder = project.folder.canonicalize().unwrap_or_default();
    let real = folder.join(project.inner(file));
    let is_package = |it: &&Path| *it != folder && it.join("__init__.py").is_file();
    let top =
        real.ancestors().skip(1).take_while(|it| it.starts_with(&folder)).filter(is_package).last();
    let roots =
        [top.and_then(Path::parent), Some(&folder.join("src")), Some(&folder), real.parent()]
            .map(|it| it.map(PathBuf::from));
    let named = roots
        .into_iter()
        .flatten()
        .find_map(|root| Some((module_name(real.strip_prefix(&root).ok()?)?, root)));
    let (module, root) = named.clone().unwrap_or_default();

    let entries = std::fs::read_dir(&root).into_iter().flatten().flatten();
    let mut links = Vec::from_iter(entries.map(|entry| (entry.file_name().into(), entry.path())));
    links.sort();
    links.extend(environment.distributions.iter().flat_map(links_of));
    let mut tree = Vec::from_iter(environment.distributions.iter().map(|it| it.folder.clone()));
    tree.dedup();
    let base =
        InstalledCopy { links, tree, _lock: environment.lock.clone(), ..InstalledCopy::default() };
    let mut own = project.own_file(file, module, &base);
    own.start.interpreter.clone_from(&environment.interpreter);
    match named {
        Some(_) => own.start.cwd = Some(root.display().to_string()),
        None => own.obstacle = Some("Python cannot import a file of this name"),
    }
    own
}
