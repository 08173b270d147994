//! The names that stand for a package or a project: `npm:NAME`, `pypi:NAME`, `crate:NAME`, a folder, or a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::evidence;
use crate::drivers::description::{CodecName, Package, Promises, Provider, Setup, words};
use crate::drivers::languages::tree::{InstalledPackage, plain};
use crate::drivers::languages::{self, LANGUAGES, Lang, Registry};
use crate::support::{Result, error, secrets, show};

/// The language whose registry `name` starts with.
fn registry_of(name: &str) -> Option<(Lang, &'static Registry)> {
    let mut all = LANGUAGES.iter().filter_map(|lang| Some((*lang, lang.registry.as_ref()?)));
    all.find(|(_, registry)| name.starts_with(registry.prefix))
}

#[derive(Clone)]
pub(crate) struct Source {
    /// The name without a version.
    pub(crate) title: String,
    /// Its setup in each language that it may be in.
    pub(crate) starts: Vec<Setup>,
    /// What the user says of all its codecs.
    pub(crate) promises: Promises,
    /// What follows a `#`: one of its codecs.
    pub(crate) variant: Option<String>,
    /// What stands before the `#` in the names of its codecs. That is its title, but for a second copy in a scan.
    pub(crate) stem: String,
}

impl Source {
    /// Whether `name` can only be a package, a folder or a file.
    pub(crate) fn is_meant_by(name: &str) -> bool {
        let file = Path::new(CodecName::parse(name).source);
        let is_file = LANGUAGES.iter().any(|lang| lang.is_single_file(file));
        registry_of(name).is_some() || name.starts_with(['.', '/']) || is_file
    }

    pub(crate) fn parse(name: &str) -> Result<Self> {
        let CodecName { source: name, variant } = if Path::new(name).exists() {
            CodecName { source: name, variant: None }
        } else {
            CodecName::parse(name)
        };
        let variant = variant.map(String::from);
        let Some((lang, Registry { prefix, .. })) = registry_of(name) else {
            return Ok(Self {
                title: name.into(),
                starts: super::on_disk::starts(name)?,
                variant,
                stem: name.into(),
                promises: Promises::default(),
            });
        };
        let published = Package::published(&name[prefix.len()..]);
        let (package, version) = (published.name(), published.version());
        let is_name = package.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@')
            && package.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c))
            && package.matches('/').count() == usize::from(package.starts_with('@'));
        if !is_name || version == Some("") {
            let before_version = lang.traits.before_version;
            return Err(error!(
                "{} is not {prefix}NAME or {prefix}NAME{before_version}VERSION",
                show::text(name.as_bytes())
            ));
        }
        let start = Setup {
            package: Some(published.clone()),
            provider: Provider::Registry,
            ..Setup::of(lang.traits())
        };
        let starts = vec![start.at_version(version.unwrap_or("latest"))];
        Ok(Self {
            title: format!("{prefix}{package}"),
            starts,
            variant,
            stem: format!("{prefix}{package}"),
            promises: Promises::default(),
        })
    }

    pub(crate) fn installed(package: &InstalledPackage) -> Self {
        Self {
            title: package.title.clone(),
            stem: package.title.clone(),
            starts: vec![package.start.clone()],
            promises: Promises::default(),
            variant: None,
        }
    }

    /// The same dependency, searched in the files that suggest a codec and not in its entry points.
    pub(super) fn inner_modules(&self) -> Option<Self> {
        const MOST: usize = 8;
        let start = &self.starts[0];
        let mut copy = start.installed.as_deref().filter(|copy| copy.modules.is_empty())?.clone();
        let module_of = languages::of(start).trees.as_ref()?.inner_module;
        let files = evidence::telling_files(start);
        copy.modules = files.iter().filter_map(|file| module_of(&copy, file)).take(MOST).collect();
        if copy.modules.is_empty() {
            return None;
        }
        Some(Self {
            starts: vec![Setup { installed: Some(Arc::new(copy)), ..start.clone() }],
            ..self.clone()
        })
    }

    /// Its name with the release of `start`, if it is a package.
    fn pinned(&self, start: &Setup) -> Option<String> {
        start.published_package()?;
        Some(format!("{}{}", registry_of(&self.title)?.1.prefix, start.package.as_ref()?))
    }

    /// The folder that it is, however its path is spelt.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        registry_of(&self.title).is_none().then(|| Path::new(&self.title).canonicalize().ok())?
    }

    /// The path from its folder to the file of `start`, if it is a folder of such files.
    pub(super) fn inner_file<'a>(&self, start: &'a Setup) -> Option<&'a Path> {
        let file = start
            .file
            .as_deref()
            .filter(|_| start.installed.is_none() && Path::new(&self.title).is_dir())?;
        Some(file.strip_prefix(plain(Path::new(&self.title))).unwrap_or(file))
    }

    /// The name of the package, or the last part of the folder's path.
    pub(super) fn own_name(&self) -> String {
        if let Some(copy) = &self.starts[0].installed {
            return copy.name.trim_start_matches("./").into();
        }
        let of_folder = || Some(self.folder()?.file_name()?.to_string_lossy().into_owned());
        self.starts[0].published_package().map(String::from).or_else(of_folder).unwrap_or_default()
    }

    /// The words that name one of its codecs, at the release that `start` is pinned to.
    pub(super) fn address(&self, start: &Setup, variant: &str) -> Vec<String> {
        let name = match &start.installed {
            Some(copy) if copy.name.starts_with("./") => copy.name.clone(),
            _ => self.pinned(start).unwrap_or_else(|| self.title.clone()),
        };
        let mut words = vec![CodecName::new(&name, variant).to_string()];
        if let Some(copy) = &start.installed {
            words.extend(["--installed-in".into(), copy.project.display().to_string()]);
            words.extend(
                copy.interpreter.iter().flat_map(|it| ["--interpreter".into(), it.clone()]),
            );
        }
        words.extend(self.promises.words());
        words.extend(start.no_confine.then(|| "--no-confine".into()));
        words.extend(
            start.typed_cflags.iter().map(|flags| format!("--cflags={}", secrets::redacted(flags))),
        );
        // Discovery may have added to those of `start`.
        words.extend(
            words::variables(&self.starts[0])
                .into_iter()
                .flat_map(|variable| ["--env".into(), variable]),
        );
        words
    }

    /// The same package at one release.
    pub(crate) fn at(&self, version: &str) -> Self {
        Self {
            starts: self.starts.iter().map(|start| start.at_version(version)).collect(),
            ..self.clone()
        }
    }
}
