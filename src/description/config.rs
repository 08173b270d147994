//! Config files: `[[codec]]` tables whose keys are the flags of a description.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use serde::Deserialize;
use toml::Spanned;

use super::Description;
use crate::support::{Error, Result, error, files, names};

pub(crate) fn read_config(path: &Path) -> Result<Vec<Description>> {
    let name = path.display().to_string();
    let mut codecs = parse(&name, &files::read_text(path)?)?;
    for codec in &mut codecs {
        // A config means the same from whichever folder it is named.
        let beside = |cwd: &String| files::folder_of(path).join(cwd).to_string_lossy().into_owned();
        codec.cwd = codec.cwd.as_ref().map(beside);
        codec.address = vec!["--config".into(), name.clone(), codec.title()];
    }
    Ok(codecs)
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Description>> {
    #[derive(Deserialize)]
    struct File<T> {
        #[serde(default = "Vec::new")]
        codec: Vec<T>,
    }
    type Keys = BTreeMap<Spanned<String>, serde::de::IgnoredAny>;

    let at = |offset: usize, cause: Error| {
        error!("{name}:{}: {cause}", files::line_at(text.as_bytes(), offset))
    };
    let known_keys = |keys: &Keys, known: &[String]| match keys
        .keys()
        .find(|key| !known.contains(key.get_ref()))
    {
        // A misspelt `decode` would otherwise pass as a codec that only encodes.
        Some(key) => Err(at(key.span().start, names::unknown("key", key.get_ref(), known))),
        None => Ok(()),
    };
    let flags = Description::augment_args(clap::Command::new("codec"));
    let flags: Vec<String> =
        flags.get_arguments().map(|flag| flag.get_id().as_str().replace('_', "-")).collect();
    known_keys(&files::parse_toml(name, text)?, &["codec".into()])?;
    for table in files::parse_toml::<File<Keys>>(name, text)?.codec {
        known_keys(&table, &flags)?;
    }

    let mut codecs: Vec<Description> = Vec::new();
    for codec in files::parse_toml::<File<Spanned<Description>>>(name, text)?.codec {
        let start = codec.span().start;
        let mut codec = codec.into_inner();
        codec
            .settle_alphabet()
            .and_then(|()| codec.validate())
            .map_err(|cause| at(start, cause))?;
        // Baselines and `diff` tell codecs apart by name.
        let (title, taken) =
            (codec.title(), |title: &String| codecs.iter().any(|other| other.title() == *title));
        if taken(&title) {
            if codec.name.is_some() {
                return Err(at(start, error!("two codecs are called `{title}`")));
            }
            codec.name =
                (2..).map(|number| format!("{title}-{number}")).find(|title| !taken(title));
        }
        codecs.push(codec);
    }
    if codecs.is_empty() {
        Err(error!("{name}:1: there is no [[codec]] table"))
    } else {
        Ok(codecs)
    }
}
