//! Table-driven tests in the maintainer's language. They do not depend on basediff.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::literals;
use crate::codec::external::{Description, Lang, templates};
use crate::inputs::varied;
use crate::reference::{Format, Op, Validity};
use crate::support::{Result, error, files};
use crate::vectors::Vector;

/// Valid cases with every kind of final group, so that a decoder cannot pass by rejecting everything.
fn controls(format: Format) -> impl Iterator<Item = Vector> {
    (1..=format.encoding.group_bytes() + 1).map(move |length| {
        let (data, comment) = (varied(length), "control".into());
        Vector {
            comment,
            ..Vector::new(format, Validity::Valid, data.clone(), format.encode(&data))
        }
    })
}

/// One row of the table, unless the codec cannot be given this input.
fn row(lang: Lang, codec: Option<&Description>, vector: &Vector, op: Op) -> Option<Value> {
    let (one_shot, stream) = match (codec, op) {
        (None, _) => (true, false),
        (Some(codec), Op::Encode) => (codec.encode.is_some(), codec.encode_chunks.is_some()),
        (Some(codec), Op::Decode) => (codec.decode.is_some(), codec.decode_chunks.is_some()),
    };
    let splits = if stream { &vector.splits[..] } else { &[] };
    let as_str = op == Op::Decode
        && one_shot
        && splits.is_empty()
        && codec.is_some_and(Description::takes_str);
    if !(one_shot || stream) || (as_str && str::from_utf8(&vector.text).is_err()) {
        return None;
    }
    let (data, text) =
        (literals::bytes(lang, &vector.data, false), literals::bytes(lang, &vector.text, true));
    let (input, output) = if op == Op::Encode { (data, text) } else { (text, data) };
    Some(json!({
        "name": literals::label(lang, format!("{op} {} {}", vector.id(), vector.comment).trim_end()),
        "format": literals::label(lang, &vector.format.to_string()),
        "op": op,
        "result": vector.result,
        "input": input,
        "output": output,
        "splits": splits.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    }))
}

/// Writes the test file. `out` is where it will stand, which decides its package, class or module kind.
pub(crate) fn render(
    lang: Lang,
    codec: Option<&Description>,
    vectors: &[Vector],
    out: Option<&Path>,
) -> Result<String> {
    let template = match lang {
        Lang::Rust => "rust/test.rs",
        Lang::Go => "go/test.go",
        Lang::Python => "python/test.py",
        Lang::Node => "node/test.js",
        _ => "java/test.java",
    };
    let rows = |vector: &Vector| {
        vector.ops().filter_map(|op| row(lang, codec, vector, op)).collect::<Vec<_>>()
    };
    let mut cases: Vec<Value> = vectors.iter().flat_map(rows).collect();
    if cases.is_empty() {
        return Err(error!("the codec cannot be given any of the vectors"));
    }
    let formats: BTreeSet<Format> = vectors.iter().map(|vector| vector.format).collect();
    cases.extend(
        formats.iter().flat_map(|&format| controls(format)).flat_map(|vector| rows(&vector)),
    );

    let blank = Description::default();
    let description = codec.unwrap_or(&blank);
    let folder = out.map_or(Path::new("."), files::folder_of);
    let subject = match (codec, formats.first()) {
        (Some(codec), _) => codec.title(),
        (None, Some(format)) if formats.len() == 1 => format!("a {format} codec"),
        _ => "several codecs".into(),
    };
    let test = json!({
        "subject": literals::comment(&subject),
        "described": codec.is_some(),
        "mixed": formats.len() > 1,
        "cases": cases,
        "rejects": description.rejects.iter().map(|name| literals::label(lang, name)).collect::<Vec<_>>().join(", "),
        "container": if lang == Lang::Go { go_package(folder) } else { java_class(out) },
        "module": lang == Lang::Node && is_es_module(description, out, folder),
    });
    templates::render(template, description, test)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The external test package of the Go files in `folder`.
fn go_package(folder: &Path) -> String {
    let sources = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let package_of = |path: std::path::PathBuf| {
        let source = fs::read_to_string(&path)
            .ok()
            .filter(|source| !source.contains("//go:build ignore"))?;
        let name = source
            .lines()
            .find_map(|line| line.strip_prefix("package ")?.split_whitespace().next())?;
        Some(name.trim_end_matches("_test").to_owned()).filter(|name| is_identifier(name))
    };
    let name = sources
        .filter(|path| path.extension().is_some_and(|extension| extension == "go"))
        .filter_map(package_of)
        .min();
    format!("{}_test", name.as_deref().unwrap_or("codec"))
}

fn java_class(out: Option<&Path>) -> String {
    out.and_then(|path| path.file_stem()?.to_str())
        .filter(|name| is_identifier(name))
        .unwrap_or("CodecVectorsTest")
        .into()
}

/// Whether Node will load the file as an ES module, or has to because the description imports that way.
fn is_es_module(description: &Description, out: Option<&Path>, folder: &Path) -> bool {
    let package_says_so = || {
        let folder = std::path::absolute(folder).ok()?;
        let manifest =
            folder.ancestors().find_map(|folder| fs::read(folder.join("package.json")).ok())?;
        Some(serde_json::from_slice::<Value>(&manifest).ok()?["type"] == "module")
    };
    match out.and_then(|path| path.extension()?.to_str()) {
        Some("mjs") => true,
        Some("cjs") => false,
        _ => {
            description
                .import
                .iter()
                .any(|code| code.contains("import ") || code.contains("await "))
                || package_says_so() == Some(true)
        }
    }
}
