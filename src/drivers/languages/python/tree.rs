//! The tree of a Python project: the distributions of its environment, or else of a private install.

use std::path::{Path, PathBuf};

use super::environment::{Environment, is_virtual};
use super::packages::{add_distributions, own_file};
use super::requirements::{Requirement, Requirements};
use super::{normal, private_install};
use crate::drivers::description::InstalledCopy;
use crate::drivers::languages::tree::{Mark, Project, Tree, Trees, is_for_development};
use crate::support::{Result, files, show};

pub(super) const TREES: Trees = Trees { prefix: "pypi:", mark, read, inner_module };

/// The lock files that only their own tool installs, each with the command for that.
pub(super) const OTHER_LOCKS: &[(&str, &str)] = &[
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
pub(super) fn module_name(path: &Path) -> Option<String> {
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

pub(super) fn position(environment: &Environment, name: &str) -> Option<usize> {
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
