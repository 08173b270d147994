//! Divides the files of an application among its projects.

use std::path::{Path, PathBuf};

use super::{Inventory, Scope};
use crate::drivers::description::{Provider, Setup};
use crate::drivers::languages::Lang;
use crate::drivers::languages::tree::{Mark, Project, Trees, is_for_development, plain};
use crate::support::{files, show};

impl Scope<'_> {
    /// Gives each manifest and source file of a language to the nearest project around it.
    pub(super) fn projects<'a>(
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
        let Setup { interpreter, env, no_confine, no_sanitize, typed_cflags, .. } =
            self.surroundings.clone();
        let cflags = typed_cflags.filter(|_| lang.traits.takes("--cflags"));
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
            typed_cflags: cflags.clone(),
            cflags,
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
