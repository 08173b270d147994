//! The tree of a Python project: the distributions of its environment, or else of a private install.

use std::path::{Path, PathBuf};

use super::environment::{Distribution, Environment, is_virtual};
use super::requirements::{Requirement, Requirements};
use super::{normal, private_install};
use crate::drivers::description::InstalledCopy;
use crate::drivers::languages::graph::{Graph, Reach};
use crate::drivers::languages::tree::{
    InstalledPackage, Mark, Project, Tree, Trees, is_for_development,
};
use crate::support::{Result, files, show};

pub(super) const TREES: Trees = Trees { prefix: "pypi:", mark, read, inner_module };

/// The lock files that only their own tool installs, each with the command for that.
const OTHER_LOCKS: &[(&str, &str)] = &[
    ("poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"),
    ("pdm.lock", "pdm sync"),
    ("Pipfile.lock", "PIPENV_VENV_IN_PROJECT=1 pipenv sync"),
    ("Pipfile", "PIPENV_VENV_IN_PROJECT=1 pipenv install"),
    ("pylock.toml", "uv venv && uv pip sync pylock.toml"),
];

fn is_list(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".txt")
        && (name.contains("requirements") || files::folder_of(file).ends_with("requirements"))
}

fn mark(file: &Path) -> Option<Mark> {
    let folder = files::folder_of(file);
    if file.ends_with("pyvenv.cfg") || (is_list(file) && folder.ends_with("requirements")) {
        return Some(Mark::Root(files::folder_of(folder).into()));
    }
    if is_list(file)
        || file.ends_with("uv.lock")
        || OTHER_LOCKS.iter().any(|(name, _)| file.ends_with(name))
    {
        return Some(Mark::Root(folder.into()));
    }
    ["pyproject.toml", "setup.py", "setup.cfg"]
        .iter()
        .any(|name| file.ends_with(name))
        .then_some(Mark::Member)
}

fn inner_module(copy: &InstalledCopy, file: &Path) -> Option<String> {
    let (name, entry) = copy.links.iter().find(|(_, entry)| file.starts_with(entry))?;
    module_name(&name.join(file.strip_prefix(entry).ok()?))
}

/// `a.b` for `a/b.py`, if Python can spell that.
fn module_name(path: &Path) -> Option<String> {
    let path =
        path.to_str()?.trim_end_matches('/').strip_suffix(".py")?.trim_end_matches("/__init__");
    let is_name = |part: &str| {
        part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !part.starts_with(|c: char| c.is_ascii_digit())
    };
    path.split('/').all(is_name).then(|| path.replace('/', "."))
}

fn read(project: &Project) -> Result<Tree> {
    let lists = Vec::from_iter(project.manifests.iter().filter(|file| is_list(file)));
    let asked = requirements(project, &[&project.manifests[..], &project.dev_manifests].concat())?;
    let mut tree = Tree { files: asked.files.clone(), ..Tree::default() };
    let mut installs = Vec::new();
    if let Some(environment) = environment(project, &asked)? {
        let lacking = lacking(&environment, &asked);
        if !lacking.is_empty() {
            let why = format!(
                "the environment lacks what {} asks for: {}",
                asked.files[0].display(),
                show::some_of(&lacking)
            );
            tree.problems.push(project.needs(&why, &install_command(project)).0);
        }
        installs.push((environment, asked));
    } else {
        for &file in &lists {
            let own = requirements(project, std::slice::from_ref(file))?;
            if !is_included(project, file, &lists)? {
                match private_install::with_pip(project, file, &own) {
                    Ok(environment) => installs.push((environment, own)),
                    Err(cause) => tree.problems.push(cause.0),
                }
            }
        }
        let other_lock = OTHER_LOCKS.iter().find_map(|(name, _)| project.file(name));
        if let Some(file) = project.file("uv.lock") {
            match private_install::with_uv(project, &file) {
                Ok(environment) => installs.push((environment, asked)),
                Err(cause) => tree.problems.push(cause.0),
            }
        } else if let Some(file) =
            other_lock.or_else(|| uninstalled_manifest(project, &asked, &installs))
        {
            let why = format!(
                "{} is not installed in .venv, venv, $VIRTUAL_ENV or --interpreter",
                file.display()
            );
            tree.problems.push(project.needs(&why, &install_command(project)).0);
        }
    }
    for (environment, asked) in &installs {
        add_distributions(&mut tree, project, environment, asked);
    }
    let none = Environment::default();
    let environment = installs.first().map_or(&none, |(environment, _)| environment);
    tree.packages.extend(project.sources.iter().map(|file| own_file(project, file, environment)));
    Ok(tree)
}

/// What these files ask for. Those for development come last, as they may include the others.
fn requirements(project: &Project, manifests: &[PathBuf]) -> Result<Requirements> {
    let mut asked = Requirements::default();
    for is_dev in [false, true] {
        for file in
            manifests.iter().filter(|file| is_for_development(project.inner(file)) == is_dev)
        {
            if is_list(file) {
                asked.add_list(file, is_dev)?;
            } else if file.ends_with("pyproject.toml") {
                asked.add_pyproject(file)?;
            }
        }
    }
    Ok(asked)
}

/// Whether another of `lists` installs it. Of two that include each other, the first is installed.
fn is_included(project: &Project, file: &PathBuf, lists: &[&PathBuf]) -> Result<bool> {
    let includes = |outer: &PathBuf, inner: &PathBuf| -> Result<bool> {
        Ok(requirements(project, std::slice::from_ref(outer))?.files.contains(inner))
    };
    for &other in lists.iter().filter(|other| **other != file) {
        let is_alike =
            is_for_development(project.inner(other)) == is_for_development(project.inner(file));
        if is_alike && includes(other, file)? && (other < file || !includes(file, other)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A manifest that asks for something that no private install has.
fn uninstalled_manifest(
    project: &Project,
    asked: &Requirements,
    installs: &[(Environment, Requirements)],
) -> Option<PathBuf> {
    let is_installed = |name: &str| installs.iter().any(|(it, _)| position(it, name).is_some());
    let has_lists = project.manifests.iter().any(|file| is_list(file));
    let is_open = |file: &&PathBuf| {
        if file.ends_with("pyproject.toml") {
            let own = requirements(project, std::slice::from_ref(file)).unwrap_or_default();
            return own.shipped.iter().any(|it| !it.is_conditional && !is_installed(&it.name));
        }
        !has_lists
            && asked.shipped.is_empty()
            && files::read_text(file).is_ok_and(|it| it.contains("install_requires"))
    };
    project.manifests.iter().find(is_open).cloned()
}

fn install_command(project: &Project) -> String {
    if project.file("uv.lock").is_some() {
        return "uv sync --frozen".into();
    }
    if let Some((_, command)) = OTHER_LOCKS.iter().find(|(name, _)| project.file(name).is_some()) {
        return (*command).into();
    }
    let list = project.manifests.iter().find(|file| is_list(file));
    let wanted =
        list.map_or("-e .".into(), |file| format!("-r {}", show::command(&[project.inner(file)])));
    format!("python3 -m venv .venv && .venv/bin/pip install {wanted}")
}

/// The environment that the project runs in. One that is only active has to hold what the project asks for.
fn environment(project: &Project, asked: &Requirements) -> Result<Option<Environment>> {
    if let Some(interpreter) = &project.setup.interpreter {
        return Environment::of_interpreter(project, interpreter).map(Some);
    }
    if let Some(own) =
        [".venv", "venv"].map(|name| project.folder.join(name)).iter().find(|it| is_virtual(it))
    {
        return Environment::of_virtual(project, own).map(Some);
    }
    match project.setup.variable("VIRTUAL_ENV").map(PathBuf::from) {
        Some(active) if is_virtual(&active) && !project.manifests.is_empty() => {
            let environment = Environment::of_virtual(project, &active)?;
            Ok(lacking(&environment, asked).is_empty().then_some(environment))
        }
        _ => Ok(None),
    }
}

fn position(environment: &Environment, name: &str) -> Option<usize> {
    environment.distributions.iter().position(|it| normal(&it.name) == name)
}

/// The requirements that always hold, and that the environment does not meet.
fn lacking(environment: &Environment, asked: &Requirements) -> Vec<String> {
    let mut lacking = Vec::new();
    for Requirement { name, pin, .. } in asked.shipped.iter().filter(|it| !it.is_conditional) {
        let installed =
            position(environment, name).map(|at| &environment.distributions[at].version);
        let public_part = installed
            .and_then(|it| it.parse::<pep440_rs::Version>().ok())
            .map(|it| it.without_local());
        match pin {
            Some(pin) if public_part != Some(pin.clone().without_local()) => {
                lacking.push(format!("{name}=={pin}"))
            }
            None if installed.is_none() => lacking.push(name.clone()),
            _ => {}
        }
    }
    lacking
}

fn links_of(distribution: &Distribution) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    distribution.entries.iter().map(|entry| (entry.clone(), distribution.folder.join(entry)))
}

fn add_distributions(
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
fn own_file(project: &Project, file: &Path, environment: &Environment) -> InstalledPackage {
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
