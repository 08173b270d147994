//! Vector file format 1.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::VectorFile;
use super::document::Document;
use super::extra::{Extra, Keys};
use super::stored_vector::{Assumed, StoredVector};
use super::vector::Vector;
use crate::spec::reference::{Scheme, Wire};
use crate::support::{Result, show};

const FORMAT: u64 = 1;

/// A vector of format 1, with the text of the keys that are unknown.
fn vector(document: &Document, raw: &RawValue, assumed: Assumed) -> Result<Vector> {
    let mut vector = document.vector::<StoredVector>(raw, assumed)?;
    if vector.extra.is_empty() && vector.found.iter().all(|sighting| sighting.extra.is_empty()) {
        return Ok(vector);
    }
    let keys: Keys = document.parse(raw.get())?;
    vector.extra.fill_from(&keys);
    if let Some(found) = keys.get("found").filter(|_| !vector.found.is_empty()) {
        for (sighting, keys) in
            vector.found.iter_mut().zip(document.parse::<Vec<Keys>>(found.get())?)
        {
            sighting.extra.fill_from(&keys);
        }
    }
    Ok(vector)
}

pub(super) fn top_level<'a>(document: &Document<'a>) -> Result<Keys<'a>> {
    let start = document.text.trim_start();
    if !start.starts_with('{') {
        let found = show::text(start.lines().next().unwrap_or_default().as_bytes());
        return Err(document.error(start, 0, &format!("a vector file is one JSON object, with `format` and `vectors`, and this starts with {found}")));
    }
    document.parse(document.text)
}

/// Reads format 1 and no other shape.
pub(super) fn parse_own(name: &str, text: &str, assumed: Assumed) -> Result<VectorFile> {
    let document = Document { name, text };
    own(&document, top_level(&document)?, assumed)
}

pub(super) fn own(document: &Document, mut keys: Keys, assumed: Assumed) -> Result<VectorFile> {
    #[derive(Deserialize)]
    struct Top<'a> {
        encoding: Option<Scheme>,
        wire: Option<Wire>,
        source: Option<String>,
        #[serde(borrow)]
        vectors: Vec<&'a RawValue>,
    }

    let Some(format) = keys.get("format").map(|raw| raw.get()) else {
        return Err(document.error(
            document.text,
            0,
            "`format` is missing; a vector file starts with \"format\": 1",
        ));
    };
    if document.parse::<Value>(format)?.as_f64() != Some(FORMAT as f64) {
        let cause =
            format!("`format` is {}, and this basediff reads format {FORMAT}", show::line(format));
        return Err(document.error(format, 0, &cause));
    }
    let top: Top = document.parse(document.text)?;
    let assumed =
        Assumed { encoding: top.encoding.or(assumed.encoding), wire: top.wire.unwrap_or_default() };
    keys.retain(|key, _| {
        !["format", "encoding", "wire", "source", "vectors"].contains(&key.as_str())
    });
    Ok(VectorFile {
        source: top.source,
        remark: None,
        left_out: None,
        encoding: top.encoding,
        vectors: top
            .vectors
            .iter()
            .map(|raw| vector(document, raw, assumed))
            .collect::<Result<_>>()?,
        extra: Extra(keys.into_iter().map(|(key, raw)| (key, raw.to_owned())).collect()),
    })
}

impl VectorFile {
    /// The file's text, with one vector a line, so that it reads well in a diff.
    pub(crate) fn to_json(&self) -> String {
        let encoding = self.encoding.or(self.vectors.first().map(|vector| vector.format.encoding));
        let string = |text: &str| Value::from(text).to_string();
        let mut head = vec![("format", FORMAT.to_string())];
        head.extend(encoding.map(|encoding| ("encoding", string(encoding.name()))));
        head.extend(self.source.as_deref().map(|source| ("source", string(source))));
        head.extend(self.extra.0.iter().map(|(key, value)| (key.as_str(), value.to_string())));
        let head: String =
            head.iter().map(|(key, value)| format!("  {}: {value},\n", string(key))).collect();
        let line = |vector: &Vector| {
            let record = serde_json::to_string(&StoredVector::of(vector, encoding))
                .expect("a record has only string keys");
            format!("\n    {record}")
        };
        let lines: Vec<String> = self.vectors.iter().map(line).collect();
        format!("{{\n{head}  \"vectors\": [{}\n  ]\n}}\n", lines.join(","))
    }
}
