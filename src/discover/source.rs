//! The names that stand for a package or a project: `npm:NAME`, `pypi:NAME`, `crate:NAME`, or a folder.

use std::path::Path;

use crate::description::{Description, Lang};
use crate::support::{Result, error, show};

const REGISTRIES: [(&str, Lang); 3] =
    [("npm:", Lang::Node), ("pypi:", Lang::Python), ("crate:", Lang::Rust)];
const MANIFESTS: [(&str, Lang); 6] = [
    ("Cargo.toml", Lang::Rust),
    ("go.mod", Lang::Go),
    ("package.json", Lang::Node),
    ("pyproject.toml", Lang::Python),
    ("setup.py", Lang::Python),
    ("setup.cfg", Lang::Python),
];
/// For a folder without a manifest.
const ENDINGS: [(&str, Lang); 5] = [
    ("py", Lang::Python),
    ("js", Lang::Node),
    ("mjs", Lang::Node),
    ("cjs", Lang::Node),
    ("ts", Lang::Node),
];

#[derive(Clone)]
pub(crate) struct Source {
    /// The name without a version. The names of its codecs start with it.
    pub(crate) title: String,
    /// A description with no calls yet, for each language that it may be in.
    pub(crate) starts: Vec<Description>,
    /// What follows a `#`: one of its codecs.
    pub(crate) variant: Option<String>,
}

impl Source {
    /// Whether `name` can only be a package or a folder.
    pub(crate) fn is_meant_by(name: &str) -> bool {
        REGISTRIES.iter().any(|(prefix, _)| name.starts_with(prefix))
            || name.starts_with(['.', '/'])
    }

    pub(crate) fn parse(name: &str) -> Result<Self> {
        let parts = name.rsplit_once('#').filter(|_| !Path::new(name).is_dir());
        let (name, variant) =
            parts.map_or((name, None), |(name, variant)| (name, Some(variant.to_owned())));
        let Some((prefix, lang)) =
            REGISTRIES.into_iter().find(|(prefix, _)| name.starts_with(prefix))
        else {
            return Ok(Self { title: name.into(), starts: of_folder(name)?, variant });
        };
        let start = Description {
            lang: Some(lang),
            package: Some(name[prefix.len()..].into()),
            ..Description::default()
        };
        let (package, version) = start.package_parts().unwrap_or_default();
        let is_name = package.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@')
            && package.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c))
            && package.matches('/').count() == usize::from(package.starts_with('@'));
        if !is_name || version == Some("") {
            let separator = if lang == Lang::Python { "==" } else { "@" };
            return Err(error!(
                "{} is not {prefix}NAME or {prefix}NAME{separator}VERSION",
                show::text(name.as_bytes())
            ));
        }
        Ok(Self { title: format!("{prefix}{package}"), starts: vec![start], variant })
    }

    /// The same package at one release.
    pub(crate) fn at(&self, version: &str) -> Self {
        Self {
            starts: self.starts.iter().map(|start| start.at_version(version)).collect(),
            ..self.clone()
        }
    }
}

fn of_folder(name: &str) -> Result<Vec<Description>> {
    let entries = std::fs::read_dir(name)
        .map_err(|cause| error!("cannot read the folder {}: {cause}", show::line(name)))?;
    let files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    let has_manifest =
        |(manifest, _): &(&str, Lang)| files.iter().any(|file| file.ends_with(manifest));
    let has_source = |(ending, _): &(&str, Lang)| {
        files.iter().any(|file| file.extension().is_some_and(|it| it == *ending))
    };
    let mut langs: Vec<Lang> =
        MANIFESTS.into_iter().filter(has_manifest).map(|(_, lang)| lang).collect();
    if langs.is_empty() {
        langs = ENDINGS.into_iter().filter(has_source).map(|(_, lang)| lang).collect();
    }
    langs.dedup();
    if langs.is_empty() {
        return Err(error!(
            "{} has no Cargo.toml, go.mod, package.json or pyproject.toml; for other code, give --lang and expressions",
            show::line(name)
        ));
    }
    let cwd = (name != ".").then(|| name.to_owned());
    Ok(langs
        .into_iter()
        .map(|lang| Description { lang: Some(lang), cwd: cwd.clone(), ..Description::default() })
        .collect())
}
