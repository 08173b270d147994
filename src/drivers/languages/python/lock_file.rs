//! `uv.lock`, and files of requirements.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::normal;
use crate::drivers::description::Setup;
use crate::drivers::languages::export::pattern;
use crate::drivers::languages::lock_file::{LockFile, LockFiles, Locked, comes_from};
use crate::support::{Result, error, files, show};

pub(super) const LOCK_FILES: LockFiles = LockFiles {
    names: &["uv.lock", "requirements*.txt"],
    read: |file| {
        if file.path.ends_with("uv.lock") {
            of_uv(file)
        } else {
            of_requirements(file, &mut file.included.borrow_mut())
        }
    },
    about,
};

/// A line, with those that a backslash joins to it.
const LINE: &str = r"(?:[^\n]*\\\r?\n)*[^\n]+";
const INCLUDE: &str = r"^(?:-r\s*|--requirement[\s=]+)(\S+)";
/// A name, its extras, and what follows up to a marker or an option.
const REQUIREMENT: &str =
    r"^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([=<>~!@(].*?)?\s*(?:;.*|\s--.*)?$";
const PINNED: &str = r"^\(?===?\s*([\w.!+-]+)\s*\)?$";
/// A URL or a path, which may be editable.
const PLACE: &str = r"^(?:(?:-e|--editable)[\s=]*\S|[\w+]+://|file:|[./~$]|[\w.-]+/|\S+\.(?:whl|tar\.gz|zip)(?:\s|$))";

#[derive(Deserialize)]
struct UvRoot {
    package: Vec<UvEntry>,
}

#[derive(Deserialize)]
struct UvEntry {
    name: Spanned<String>,
    #[serde(default)]
    version: String,
    source: BTreeMap<String, String>,
}

fn of_uv(file: &LockFile) -> Result<Vec<Locked>> {
    let locked = |UvEntry { name, version, source }| Locked {
        exception: match source.contains_key("registry") {
            true => None,
            false if source.contains_key("git") => comes_from("git"),
            false => comes_from(if source.contains_key("url") { "a URL" } else { "a path" }),
        },
        ..file.entry(name.span().start, name.get_ref(), &version)
    };
    Ok(files::parse_toml::<UvRoot>(&file.name(), &file.text)?
        .package
        .into_iter()
        .map(locked)
        .collect())
}

/// `opened` holds the files that are read already, as they may include each other.
fn of_requirements(file: &LockFile, opened: &mut Vec<PathBuf>) -> Result<Vec<Locked>> {
    let real_path = file.path.canonicalize().unwrap_or_default();
    if opened.contains(&real_path) {
        return Ok(Vec::new());
    }
    opened.push(real_path);
    let [lines, include, requirement, pinned, place, comment] =
        [LINE, INCLUDE, REQUIREMENT, PINNED, PLACE, r"(^|\s)#[^\n]*"].map(pattern);
    let mut all = Vec::new();
    for found in lines.find_iter(&file.text) {
        let line = comment.replace_all(found.as_str(), "").replace(['\\', '\r', '\n'], " ");
        let (line, entry) =
            (line.trim(), |name: &str, version: &str| file.entry(found.start(), name, version));
        let at = format!("{}:{}", file.name(), entry("", "").line);
        let origin = || {
            comes_from(if line.contains("git+") {
                "git"
            } else if line.contains("://") {
                "a URL"
            } else {
                "a path"
            })
        };
        if let Some(parts) = include.captures(line) {
            let included = LockFile::open(&file.path.with_file_name(&parts[1]))
                .map_err(|cause| error!("{at}: {cause}"))?;
            all.extend(of_requirements(&included, opened)?);
        } else if place.is_match(line) {
            let name = line.rsplit(['/', '=', ' ']).find(|part| !part.is_empty()).unwrap_or(line);
            all.push(Locked { exception: origin(), ..entry(name, "") });
        } else if let Some(parts) = requirement.captures(line) {
            let rest = parts.get(2).map_or("", |it| it.as_str());
            all.push(match pinned.captures(rest) {
                Some(version) => entry(&normal(&parts[1]), &version[1]),
                None if rest.starts_with('@') => {
                    Locked { exception: origin(), ..entry(&parts[1], "") }
                }
                None => Locked {
                    exception: Some("it is not pinned to one version".into()),
                    ..entry(&parts[1], "")
                },
            });
        } else if !line.is_empty() && !line.starts_with('-') {
            return Err(error!("{at}: {} is not a requirement", show::text(line.as_bytes())));
        }
    }
    Ok(all)
}

fn about(setup: &Setup, locked: &Locked) -> Option<String> {
    let environments = [".venv", "venv"]
        .map(|name| setup.path(name))
        .into_iter()
        .chain(setup.variable("VIRTUAL_ENV").map(PathBuf::from));
    let inside = |folder: PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path())
    };
    let own = normal(&format!("{}-{}.dist-info", locked.name, locked.version));
    let mut installed = environments
        .flat_map(|it| inside(it.join("lib")))
        .flat_map(|it| inside(it.join("site-packages")));
    let folder = installed
        .find(|it| it.file_name().is_some_and(|name| normal(&name.to_string_lossy()) == own))?;
    let metadata = files::read_text(&folder.join("METADATA")).ok()?;
    let head = metadata.lines().take_while(|line| !line.is_empty());
    Some(
        Vec::from_iter(
            head.filter(|line| line.starts_with("Summary:") || line.starts_with("Keywords:")),
        )
        .join(" "),
    )
}
