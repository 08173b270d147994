//! Where a result stands. GitHub takes only a file of the repository, by its path from the root.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::drivers::description::{Description, Provider};
use crate::engine::codec::Site;
use crate::jobs::run::{CodecReport, Run};
use crate::jobs::scan::line_naming;

const NOT_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@');

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "package.json", "pyproject.toml", "setup.py", "requirements.txt", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "Gemfile", "composer.json", "CMakeLists.txt", "Makefile",
];
#[rustfmt::skip]
const LOCK_FILES: &[&str] = &[
    "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock", "requirements.txt", "Cargo.lock",
];

pub(super) struct Repository<'a> {
    run: &'a Run,
    root: PathBuf,
}

impl<'a> Repository<'a> {
    /// The checkout around what was audited. Without one, the working folder stands for it if it can.
    pub(super) fn of(run: &'a Run) -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let audited =
            run.codecs.iter().find_map(|it| match &it.description.as_ref()?.setup.provider {
                Provider::Folder(folder) => Some(folder.as_path()),
                _ => None,
            });
        let audited = run.scan.as_ref().map(|it| Path::new(&it.name)).or(audited);
        let start = audited.and_then(|it| it.canonicalize().ok()).unwrap_or(here.clone());
        let root = match start.ancestors().find(|it| it.join(".git").exists()) {
            Some(checkout) => checkout,
            None if start.starts_with(&here) => &here,
            None => start.ancestors().find(|it| it.is_dir()).unwrap_or(&start),
        };
        Self { run, root: root.into() }
    }

    /// There is none for a file that is not the repository's own.
    fn location(&self, file: &Path, line: usize) -> Option<Value> {
        let real = file.canonicalize().ok().filter(|it| it.is_file())?;
        let inner = real.strip_prefix(&self.root).ok()?;
        if inner
            .iter()
            .any(|part| ["node_modules", "site-packages", ".git"].iter().any(|it| part == *it))
        {
            return None;
        }
        Some(physical(&inner.to_string_lossy(), line))
    }

    pub(super) fn site(&self, report: &CodecReport, site: &Site) -> Option<Value> {
        let file = report.description.as_ref()?.setup.path(&site.file);
        self.location(&file, site.line? as usize)
    }

    /// The line that brings a codec into the repository.
    pub(super) fn place_of(&self, report: &CodecReport) -> Value {
        let mut places = Vec::new();
        if let Some(picked) = self
            .run
            .scan
            .as_ref()
            .zip(report.package())
            .and_then(|(it, package)| it.picked_as(package))
        {
            places.push((picked.place.file.clone(), picked.place.line));
        }
        if let Some(config) = &self.run.config {
            places.extend(line_naming(config, &report.codec).map(|line| (config.clone(), line)));
        }
        places.extend(report.description.iter().flat_map(places_of));
        // GitHub refuses all results for one that has no file, so any file is better than none.
        let mut others = Vec::from_iter(self.run.config.clone());
        others.extend(MANIFESTS.iter().map(|name| self.root.join(name)));
        others.extend(visible_files(&self.root));
        places.extend(others.into_iter().map(|file| (file, 1)));
        places
            .iter()
            .find_map(|(file, line)| self.location(file, *line))
            .unwrap_or_else(|| physical(".", 1))
    }
}

/// The files of the codec's folder that may name it or hold it, the likeliest first.
fn places_of(codec: &Description) -> Vec<(PathBuf, usize)> {
    let mut places = Vec::new();
    if let Some(package) = codec.setup.published_package() {
        for file in LOCK_FILES.iter().chain(MANIFESTS).map(|name| codec.setup.path(name)) {
            places.extend(line_naming(&file, package).map(|line| (file, line)));
        }
    }
    if codec.discovered.is_some() {
        places.extend(MANIFESTS.iter().map(|name| (codec.setup.path(name), 1)));
    }
    places.extend(codec.files().into_iter().map(|file| (file, 1)));
    places
}

/// What git does not ignore, the nearest first. An empty file may be the one that the report is written to.
fn visible_files(root: &Path) -> Vec<PathBuf> {
    let walk =
        ignore::WalkBuilder::new(root).max_depth(Some(2)).sort_by_file_name(Ord::cmp).build();
    let has_content =
        |it: &ignore::DirEntry| it.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    let mut files = Vec::from_iter(
        walk.flatten().filter(has_content).take(100).map(ignore::DirEntry::into_path),
    );
    files.sort_by_key(|file| file.components().count());
    files
}

fn physical(path: &str, line: usize) -> Value {
    let uri = utf8_percent_encode(path, NOT_IN_PATHS).to_string();
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line.max(1)}}})
}
