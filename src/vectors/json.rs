//! Vector file format 1.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Assumed, Sighting, Vector, VectorFile, wycheproof};
use crate::reference::{Encoding, Op, Profile, Validity, Wire};
use crate::support::{Error, Result, error, files, hex, show};

pub(super) type Extra = serde_json::Map<String, Value>;

const FORMAT: u64 = 1;

/// A vector as it is written down. The other file shapes are read into this one.
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a vector, which is an object")]
pub(super) struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) encoding: Option<Encoding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) wire: Option<Wire>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) profile: Option<Profile>,
    pub(super) result: Option<Validity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) data: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text_hex: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) only: Option<Op>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) splits: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) found: Option<Vec<Sighting>>,
    #[serde(flatten)]
    pub(super) extra: Extra,
}

impl Record {
    /// Checks the record. The error is the cause alone; the caller knows the place.
    pub(super) fn into_vector(self, assumed: Assumed) -> Result<Vector, String> {
        let unhex = |key: &str, value: String| {
            hex::decode(value).map_err(|cause| format!("`{key}` is not hex: {cause}"))
        };
        let encoding = self
            .encoding
            .or(assumed.encoding)
            .ok_or("no encoding is named; add `encoding`, or pass -e")?;
        if let Some(profile) = self.profile.filter(|profile| !profile.applies_to(encoding)) {
            return Err(format!("the profile `{profile}` does not apply to {encoding}"));
        }
        let result =
            self.result.ok_or("the vector has no `result` (valid, acceptable or invalid)")?;
        let text_hex = self.text_hex.map(|text| unhex("text_hex", text)).transpose()?;
        let text = match (self.text.map(String::into_bytes), text_hex) {
            (Some(text), Some(other)) if text != other => {
                return Err("`text` and `text_hex` differ; keep one".into());
            }
            (Some(text), _) | (None, Some(text)) => text,
            (None, None) => return Err("the vector has neither `text` nor `text_hex`".into()),
        };
        let data = match self.data {
            Some(data) => unhex("data", data)?,
            None if result == Validity::Invalid => Vec::new(),
            None => return Err(format!("a vector that is {result} needs `data`")),
        };
        if self.only == Some(Op::Encode) && result != Validity::Valid {
            return Err("only a valid vector can be limited to `encode`".into());
        }
        let vector = Vector {
            given_id: self.id,
            profile: self.profile,
            only: self.only,
            splits: self.splits.unwrap_or_default(),
            rules: self.rules.unwrap_or_default(),
            comment: self.comment.unwrap_or_default(),
            found: self.found.unwrap_or_default(),
            extra: self.extra,
            ..Vector::new(self.wire.unwrap_or(assumed.wire).apply(encoding), result, data, text)
        };
        let inside = |op: Op| vector.splits.iter().all(|&at| at <= vector.input(op).len());
        if !vector.splits.is_sorted() || !vector.ops().all(inside) {
            return Err("`splits` must be rising offsets within the input".into());
        }
        Ok(vector)
    }

    fn of(vector: &Vector, file_encoding: Option<Encoding>) -> Self {
        let printable = show::is_printable(&vector.text);
        Self {
            id: Some(vector.id()),
            encoding: Some(vector.format.encoding).filter(|&own| Some(own) != file_encoding),
            wire: Some(vector.format.wire()).filter(|wire| !wire.is_default()),
            profile: vector.profile,
            result: Some(vector.result),
            data: (vector.result != Validity::Invalid).then(|| hex::encode(&vector.data)),
            text: printable.then(|| String::from_utf8_lossy(&vector.text).into_owned()),
            text_hex: (!printable).then(|| hex::encode(&vector.text)),
            only: vector.only,
            splits: Some(vector.splits.clone()).filter(|splits| !splits.is_empty()),
            rules: Some(vector.rules.clone()).filter(|rules| !rules.is_empty()),
            comment: Some(vector.comment.clone()).filter(|comment| !comment.is_empty()),
            found: Some(vector.found.clone()).filter(|found| !found.is_empty()),
            extra: vector.extra.clone(),
        }
    }
}

/// A JSON file, which can say on which line a part of it stands.
pub(super) struct Document<'a> {
    name: &'a str,
    pub(super) text: &'a str,
}

impl Document<'_> {
    /// An error about `part`, which is a slice of the text.
    pub(super) fn error(&self, part: &str, lines_in: usize, cause: &str) -> Error {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        error!("{}:{}: {cause}", self.name, files::line_at(self.text.as_bytes(), offset) + lines_in)
    }

    pub(super) fn parse<'p, T: Deserialize<'p>>(&self, part: &'p str) -> Result<T> {
        serde_json::from_str(part).map_err(|cause| {
            let message = cause.to_string();
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            self.error(part, cause.line().saturating_sub(1), message)
        })
    }

    pub(super) fn vector<T: DeserializeOwned + Into<Record>>(
        &self,
        raw: &RawValue,
        assumed: Assumed,
    ) -> Result<Vector> {
        let record: Record = self.parse::<T>(raw.get())?.into();
        record.into_vector(assumed).map_err(|cause| self.error(raw.get(), 0, &cause))
    }
}

type Keys<'a> = std::collections::BTreeMap<String, &'a RawValue>;

fn top_level<'a>(document: &Document<'a>) -> Result<Keys<'a>> {
    let start = document.text.trim_start();
    if !start.starts_with('{') {
        let found = show::text(start.lines().next().unwrap_or_default().as_bytes());
        return Err(document.error(start, 0, &format!("a vector file is one JSON object, with `format` and `vectors`, and this starts with {found}")));
    }
    document.parse(document.text)
}

pub(super) fn parse(name: &str, text: &str, assumed: Assumed) -> Result<VectorFile> {
    let document = Document { name, text };
    let keys = top_level(&document)?;
    if keys.contains_key("testGroups") && !keys.contains_key("vectors") {
        let vectors = wycheproof::parse(&document, assumed)?;
        return Ok(VectorFile { vectors, ..VectorFile::default() });
    }
    own(&document, keys, assumed)
}

/// Reads format 1 and no other shape.
pub(super) fn parse_own(name: &str, text: &str, assumed: Assumed) -> Result<VectorFile> {
    let document = Document { name, text };
    own(&document, top_level(&document)?, assumed)
}

fn own(document: &Document, mut keys: Keys, assumed: Assumed) -> Result<VectorFile> {
    #[derive(Deserialize)]
    struct Top<'a> {
        encoding: Option<Encoding>,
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
        encoding: top.encoding,
        vectors: top
            .vectors
            .iter()
            .map(|raw| document.vector::<Record>(raw, assumed))
            .collect::<Result<_>>()?,
        extra: keys
            .into_iter()
            .map(|(key, raw)| Ok((key, document.parse(raw.get())?)))
            .collect::<Result<_>>()?,
    })
}

impl VectorFile {
    /// The file's text, with one vector a line, so that it reads well in a diff.
    pub(crate) fn to_json(&self) -> String {
        let encoding = self.encoding.or(self.vectors.first().map(|vector| vector.format.encoding));
        let mut head = vec![("format", Value::from(FORMAT))];
        head.extend(encoding.map(|encoding| ("encoding", encoding.name().into())));
        head.extend(self.source.as_deref().map(|source| ("source", source.into())));
        head.extend(self.extra.iter().map(|(key, value)| (key.as_str(), value.clone())));
        let head: String = head
            .iter()
            .map(|(key, value)| format!("  {}: {value},\n", Value::from(*key)))
            .collect();
        let line = |vector: &Vector| {
            let record = serde_json::to_string(&Record::of(vector, encoding))
                .expect("a record has only string keys");
            format!("\n    {record}")
        };
        let lines: Vec<String> = self.vectors.iter().map(line).collect();
        format!("{{\n{head}  \"vectors\": [{}\n  ]\n}}\n", lines.join(","))
    }
}
