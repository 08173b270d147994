//! Config files: `[[codec]]` tables whose keys are the flags of a description.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Args;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{CodecFlags, matrix};
use crate::drivers::description::Description;
use crate::support::{Result, error, files, names};

pub(crate) fn read_config(path: &Path) -> Result<Vec<Description>> {
    let name = path.display().to_string();
    let mut codecs = parse(&name, &files::read_text(path)?, files::folder_of(path))?;
    for codec in &mut codecs {
        codec.address = vec!["--config".into(), name.clone(), codec.name.clone()];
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
    let flags = CodecFlags::augment_args(clap::Command::new("codec"));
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
    files::parse_toml::<File<CodecFlags>>(name, text).map(drop)
}

/// The codecs that one table stands for, each with whether it has a name of its own.
fn expand(table: Table, matrix: Option<&Keys>, folder: &Path) -> Result<Vec<(Description, bool)>> {
    let mut keys: Vec<_> = matrix.into_iter().flatten().collect();
    keys.sort_by_key(|(key, _)| key.span().start);
    let keys: Vec<(&str, &Value)> =
        keys.into_iter().map(|(key, values)| (&key.get_ref()[..], values)).collect();
    let mut codecs = Vec::new();
    for (table, labels) in matrix::combinations(table, &keys)? {
        let mut flags: CodecFlags = table
            .try_into()
            .map_err(|cause: toml::de::Error| error!("in the matrix: {}", cause.message()))?;
        flags.settle_alphabet()?;
        // A config means the same from whichever folder it is named.
        flags.cwd = flags.cwd.map(|cwd| folder.join(cwd).to_string_lossy().into_owned());
        flags.installed_in =
            flags.installed_in.map(|it| folder.join(it).to_string_lossy().into_owned());
        let codec = flags.resolve()?;
        if labels.is_empty() {
            codecs.push((codec, flags.name.is_some()));
        } else {
            let name = format!("{}[{}]", codec.name, labels.join(","));
            codecs.push((codec.named(name), true));
        }
    }
    Ok(codecs)
}

/// `folder` is where the file lies.
pub(super) fn parse(name: &str, text: &str, folder: &Path) -> Result<Vec<Description>> {
    check_keys(name, text)?;
    let tables: File<Spanned<Table>> = files::parse_toml(name, text)?;
    let matrices: File<WithMatrix> = files::parse_toml(name, text)?;
    let defaults = tables.defaults.map(Spanned::into_inner).unwrap_or_default();
    let default_matrix = matrices.defaults.and_then(|it| it.matrix);
    let mut codecs: Vec<Description> = Vec::new();
    for (table, own) in tables.codec.into_iter().zip(matrices.codec) {
        let line = files::line_at(text.as_bytes(), table.span().start);
        let matrix = own.matrix.as_ref().or(default_matrix.as_ref());
        let table = matrix::overlaid(&defaults, table.into_inner());
        let expanded =
            expand(table, matrix, folder).map_err(|cause| error!("{name}:{line}: {cause}"))?;
        for (codec, is_named) in expanded {
            // Baselines and `diff` tell codecs apart by name.
            let unique =
                names::numbered(&codec.name, |it| codecs.iter().any(|other| other.name == it));
            if unique == codec.name {
                codecs.push(codec);
            } else if is_named {
                return Err(error!("{name}:{line}: two codecs are called `{}`", codec.name));
            } else {
                codecs.push(codec.named(unique));
            }
        }
    }
    if codecs.is_empty() {
        return Err(error!("{name}:1: there is no [[codec]] table"));
    }
    Ok(codecs)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULTS: &str = "[defaults]\nencoding = 'base64'\nlang = 'c'\ndecode = 'f(text)'\ncflags = '-I.'\nenv = { A = '1' }\n";

    #[test]
    fn a_codec_has_the_defaults_and_a_matrix_makes_one_for_each_combination() {
        let own = "[[codec]]\nname = 'simd'\nmatrix.env.B = ['x', 'y']\nmatrix.cflags = ['-mavx2', '']\n[[codec]]\nencoding = 'base32'";
        let codecs = parse("c.toml", &format!("{DEFAULTS}{own}"), Path::new(".")).unwrap();
        let titles: Vec<&str> = codecs.iter().map(|codec| &codec.name[..]).collect();
        assert_eq!(
            titles,
            ["simd[B=x,-mavx2]", "simd[B=x,]", "simd[B=y,-mavx2]", "simd[B=y,]", "c/custom"]
        );
        assert_eq!(codecs[2].setup.cflags.as_deref(), Some("-I. -mavx2"));
        assert_eq!(codecs[2].setup.env, [("A".into(), "1".into()), ("B".into(), "y".into())]);
        assert_eq!(codecs[4].terms.encoding.name(), "base32");
    }

    #[test]
    fn a_secret_in_a_matrix_is_named_by_its_number() {
        let own = "[[codec]]\nname = 'c'\nmatrix.env.API_KEY = ['dummy-a', 'dummy-b']";
        let codecs = parse("c.toml", &format!("{DEFAULTS}{own}"), Path::new(".")).unwrap();
        assert_eq!([&codecs[0].name, &codecs[1].name], ["c[API_KEY=1]", "c[API_KEY=2]"]);
        assert!(codecs[1].setup.variable("API_KEY").is_some_and(|it| it == "dummy-b"));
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
            let error = parse("c.toml", &format!("{DEFAULTS}[[codec]]\n{line}"), Path::new("."))
                .unwrap_err();
            assert!(error.0.contains(cause), "{error}");
        }
    }
}
