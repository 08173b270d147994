//! Finds the lock files, and picks the dependencies that suggest a codec. No registry is asked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::Glob;
use walkdir::WalkDir;

use super::{Application, Dependency, ScanState};
use crate::drivers::description::Provider;
use crate::drivers::description::{Package, Setup};
use crate::drivers::languages::LANGUAGES;
use crate::drivers::languages::export::pattern;
use crate::drivers::languages::lock_file::LockFile;
use crate::support::{Result, error, files};

/// How far below the folder lock files are looked for.
const DEEPEST: usize = 4;
/// Folders with other people's code, or with what is built.
const FOREIGN: [&str; 7] =
    ["node_modules", "target", "vendor", "venv", "site-packages", "dist", "build"];
const UNREAD: [&str; 9] = [
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "poetry.lock",
    "pdm.lock",
    "Pipfile.lock",
    "go.sum",
    "Gemfile.lock",
    "composer.lock",
];

/// In a name, also the words for a direction and for many encodings count.
const IN_NAME: &str = r"(?i)encod|decod|codec|base[-_]?(16|3[26]|45|58|6[24]|85)|(^|[^a-z])bs?(16|32|45|58|64|85)|hex|[az]85|ascii85|bech32|crockford|atob|btoa|rfc[-_]?4648|multibase|(^|/)bases?(-?[xn])?$";
const IN_KEYWORDS: &str = r"(?i)\b(z?base[-_ ]?(16|32|45|58|64|85)|hex\b|hexadecimal|z85|ascii85|bech32|rfc[-_ ]?4648|multibase)";

/// Anything else might tell a package manager to fetch from another place.
const VERSION: &str = r"^v?[0-9][\w.+!-]*$";

/// `root` is a folder, or one lock file.
pub(crate) fn read_application(root: &Path) -> Result<Application> {
    let paths = files_in(root)?;
    let is_unread = |path: &&PathBuf| UNREAD.iter().any(|name| path.ends_with(name));
    let unread = paths.iter().filter(is_unread).map(|path| path.display().to_string()).collect();
    let mut application = Application { unread, ..Application::default() };
    let in_name = pattern(IN_NAME);
    let in_keywords = pattern(IN_KEYWORDS);
    let version = pattern(VERSION);
    let mut seen = HashSet::new();
    for (&lang, registry) in
        LANGUAGES.iter().filter_map(|lang| Some((lang, lang.registry.as_ref()?)))
    {
        let globs = Vec::from_iter(
            registry
                .lock_files
                .names
                .iter()
                .flat_map(|it| Glob::new(it))
                .map(|it| it.compile_matcher()),
        );
        let is_its_own = |path: &&PathBuf| {
            globs.iter().any(|it| it.is_match(path.file_name().unwrap_or_default()))
        };
        for path in paths.iter().filter(is_its_own) {
            application.files.push(path.display().to_string());
            let cwd = Some(files::folder_of(path).display().to_string());
            let surroundings =
                Setup { cwd, provider: Provider::Registry, ..Setup::of(lang.traits()) };
            let file = LockFile::open(path)?;
            let all_locked = (registry.lock_files.read)(&file)?;
            application.inputs.push(path.clone());
            application.inputs.extend(file.included.take());
            for locked in all_locked {
                let title = format!("{}{}", registry.prefix, locked.name);
                if !seen.insert((title.clone(), locked.version.clone(), locked.exception.clone())) {
                    continue;
                }
                let has_keywords = || {
                    (registry.lock_files.about)(&surroundings, &locked)
                        .is_some_and(|it| in_keywords.is_match(&it))
                };
                let is_named = [Some(&locked.name), locked.exception.as_ref()]
                    .into_iter()
                    .flatten()
                    .any(|it| in_name.is_match(it));
                // Those of DefinitelyTyped hold no code.
                if locked.name.starts_with("@types/") || !(is_named || has_keywords()) {
                    application.passed_over += 1;
                    continue;
                }
                let version_in_lock = Some((lang.traits.before_version, locked.version.clone()));
                let package = Some(Package::Published {
                    name: locked.name.clone(),
                    version: version_in_lock,
                });
                let no_version =
                    || (!version.is_match(&locked.version)).then(|| "it has no version".into());
                let state = locked
                    .exception
                    .clone()
                    .or_else(no_version)
                    .map_or(ScanState::Open, ScanState::NotChecked);
                application.picked.push(Dependency {
                    title,
                    locked,
                    start: Setup { package, ..surroundings.clone() },
                    state,
                });
            }
        }
    }
    if application.files.is_empty() {
        let others =
            application.unread.iter().map(|file| format!("; {file} is of a kind that is not read"));
        return Err(error!(
            "{} has no package-lock.json, Cargo.lock, uv.lock or requirements.txt{}",
            root.display(),
            String::from_iter(others)
        ));
    }
    Ok(application)
}

/// The nearest come first.
fn files_in(root: &Path) -> Result<Vec<PathBuf>> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || FOREIGN.contains(&&*name))
    };
    let mut paths = Vec::new();
    for entry in
        WalkDir::new(root).max_depth(DEEPEST).sort_by_file_name().into_iter().filter_entry(is_own)
    {
        match entry {
            Ok(entry) => {
                paths.push(entry.path().strip_prefix("./").unwrap_or(entry.path()).to_owned())
            }
            Err(cause) if cause.depth() == 0 => return Err(error!("cannot scan: {cause}")),
            Err(_) => {}
        }
    }
    paths.sort_by_key(|path| path.components().count());
    Ok(paths)
}
