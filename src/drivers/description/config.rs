//! Config files: `[[codec]]` tables whose keys are the flags of a description.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{Description, matrix};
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

#[derive(Deserialize)]
struct File<T> {
    defaults: Option<T>,
    #[serde(default = "Vec::new")]
    codec: Vec<T>,
}

/// The keys of a table, with their places in the file.
type Keys = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
struct WithMatrix {
    matrix: Option<Keys>,
}

/// Refuses a key that is not known: a misspelt `decode` would otherwise pass as a codec that only encodes.
fn check_keys(name: &str, text: &str) -> Result<()> {
    let check = |keys: &Keys, known: &[String]| {
        keys.keys().find(|key| !known.contains(key.get_ref())).map_or(Ok(()), |key| {
            let line = files::line_at(text.as_bytes(), key.span().start);
            Err(error!("{name}:{line}: {}", names::unknown("key", key.get_ref(), known)))
        })
    };
    let flags = Description::augment_args(clap::Command::new("codec"));
    let mut known: Vec<String> =
        flags.get_arguments().map(|flag| flag.get_id().as_str().replace('_', "-")).collect();
    check(&files::parse_toml(name, text)?, &["codec".into(), "defaults".into()])?;
    let File::<WithMatrix> { defaults, codec } = files::parse_toml(name, text)?;
    defaults
        .iter()
        .chain(&codec)
        .flat_map(|it| &it.matrix)
        .try_for_each(|keys| check(keys, &known))?;
    known.push("matrix".into());
    let File::<Keys> { defaults, codec } = files::parse_toml(name, text)?;
    defaults.iter().chain(&codec).try_for_each(|keys| check(keys, &known))?;
    // Only here does a value of the wrong type still have its line.
    files::parse_toml::<File<Description>>(name, text).map(drop)
}

/// The codecs that one table stands for.
fn expand(table: Table, matrix: Option<&Keys>) -> Result<Vec<Description>> {
    let mut keys: Vec<_> = matrix.into_iter().flatten().collect();
    keys.sort_by_key(|(key, _)| key.span().start);
    let keys: Vec<(&str, &Value)> =
        keys.into_iter().map(|(key, values)| (&key.get_ref()[..], values)).collect();
    let codec = |(table, labels): (Table, Vec<String>)| {
        let mut codec: Description = table
            .try_into()
            .map_err(|cause: toml::de::Error| error!("in the matrix: {}", cause.message()))?;
        codec.settle_alphabet()?;
        codec.validate()?;
        if !labels.is_empty() {
            codec.name = Some(format!("{}[{}]", codec.title(), labels.join(",")));
        }
        Ok(codec)
    };
    matrix::combinations(table, &keys)?.into_iter().map(codec).collect()
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Description>> {
    check_keys(name, text)?;
    let at = |offset: usize, cause: Error| {
        error!("{name}:{}: {cause}", files::line_at(text.as_bytes(), offset))
    };
    let tables: File<Spanned<Table>> = files::parse_toml(name, text)?;
    let matrices: File<WithMatrix> = files::parse_toml(name, text)?;
    let defaults = tables.defaults.map(Spanned::into_inner).unwrap_or_default();
    let default_matrix = matrices.defaults.and_then(|it| it.matrix);
    let mut expanded = Vec::new();
    for (table, own) in tables.codec.into_iter().zip(matrices.codec) {
        let (start, matrix) = (table.span().start, own.matrix.as_ref().or(default_matrix.as_ref()));
        let codecs = expand(matrix::overlaid(&defaults, table.into_inner()), matrix);
        expanded
            .extend(codecs.map_err(|cause| at(start, cause))?.into_iter().map(|it| (start, it)));
    }

    let mut codecs: Vec<Description> = Vec::new();
    for (start, mut codec) in expanded {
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

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULTS: &str = "[defaults]\nencoding = 'base64'\nlang = 'c'\ndecode = 'f(text)'\ncflags = '-I.'\nenv = { A = '1' }\n";

    #[test]
    fn a_codec_has_the_defaults_and_a_matrix_makes_one_for_each_combination() {
        let own = "[[codec]]\nname = 'simd'\nmatrix.env.B = ['x', 'y']\nmatrix.cflags = ['-mavx2', '']\n[[codec]]\nencoding = 'base32'";
        let codecs = parse("c.toml", &format!("{DEFAULTS}{own}")).unwrap();
        let titles: Vec<String> = codecs.iter().map(Description::title).collect();
        assert_eq!(
            titles,
            ["simd[B=x,-mavx2]", "simd[B=x,]", "simd[B=y,-mavx2]", "simd[B=y,]", "c/custom"]
        );
        assert_eq!(codecs[2].cflags.as_deref(), Some("-I. -mavx2"));
        assert_eq!(codecs[2].env, ["A=1", "B=y"]);
        assert_eq!(codecs[4].encoding.unwrap().name(), "base32");
    }

    #[test]
    fn a_bad_matrix_is_refused_with_its_line() {
        let many = format!("{:?}", Vec::from_iter((0..300).map(|it| it.to_string())));
        for (line, cause) in [
            ("matrix.cflag = ['a']", "c.toml:8: unknown key \"cflag\""),
            ("matrix.cflags = []", "c.toml:7: matrix.cflags takes a list"),
            ("matrix.cflags = 'a'", "c.toml:7: matrix.cflags takes a list"),
            ("matrix.cflags = [1]", "c.toml:7: in the matrix"),
            (&format!("matrix.cflags = {many}"), "more than 256"),
        ] {
            let error = parse("c.toml", &format!("{DEFAULTS}[[codec]]\n{line}")).unwrap_err();
            assert!(error.0.contains(cause), "{error}");
        }
    }
}
