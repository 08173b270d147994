//! Reads baseline format 1.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::audited::AuditedCodec;
use super::entry::Entry;
use super::stored_footprint::StoredFootprint;
use crate::engine::codec::Reply;
use crate::spec::case::{Call, Case, Prelude};
use crate::spec::reference::{Rule, Scheme};
use crate::support::{Error, Result, error, files, hex};

pub(super) const FORMAT: i64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Baseline {
    pub(super) entries: Vec<Entry>,
    pub(super) audited: Vec<AuditedCodec>,
    /// The file as it was read, so that an update keeps its comments.
    pub(super) text: String,
    name: String,
    is_in_use: bool,
}

#[derive(Deserialize)]
struct StoredEntry {
    codec: String,
    encoding: Option<Scheme>,
    rule: String,
    data: Option<String>,
    text: Option<String>,
    text_hex: Option<String>,
    #[serde(default)]
    splits: Vec<usize>,
    #[serde(default)]
    after: Vec<String>,
    rounds: Option<usize>,
    footprint: Option<StoredFootprint>,
    call: Option<String>,
    got: Option<String>,
    bytes: Option<String>,
    extent: Option<usize>,
    #[serde(default)]
    reason: String,
}

impl StoredEntry {
    fn into_entry(self) -> Result<Entry> {
        let unhex = |key: &str, value: &str| {
            hex::decode(value).map_err(|cause| error!("`{key}` is not hex: {cause}"))
        };
        let rule: Rule = self.rule.parse()?;
        let case = match (self.data, self.text, self.text_hex) {
            (Some(data), None, None) => Case::encode(unhex("data", &data)?),
            (None, Some(text), None) => Case::decode(text),
            (None, None, Some(text)) => Case::decode(unhex("text_hex", &text)?),
            _ => return Err(error!("an entry needs one witness: `data`, `text` or `text_hex`")),
        };
        if case.op != rule.op() {
            return Err(error!("the witness of {rule} cannot be given to {}", case.op));
        }
        if !self.splits.is_sorted() {
            return Err(error!("`splits` must be rising offsets"));
        }
        let got = |got: String| match got.as_str() {
            "reject" => Ok(Reply::Reject(String::new())),
            "crash" => Ok(Reply::crash(String::new())),
            "memory" => Ok(Reply::memory(String::new())),
            "hang" => Ok(Reply::Hang),
            output => unhex("got", output).map(Reply::Ok),
        };
        let range = |range: &str| match unhex("bytes", &range.replace('-', ""))?[..] {
            [first, last] if range.contains('-') => Ok((first..=last).collect()),
            ref single => Ok(single.to_vec()),
        };
        let bytes = |ranges: String| {
            ranges
                .split_whitespace()
                .map(range)
                .collect::<Result<Vec<Vec<u8>>>>()
                .map(|ranges| ranges.concat())
        };
        Ok(Entry {
            codec: self.codec,
            encoding: self.encoding,
            rule,
            case: Case {
                call: Call::parse(
                    case.split_at(self.splits).call.splits().to_vec(),
                    self.call.as_deref(),
                )
                .map_err(Error)?,
                ..case
            },
            got: self.got.map(got).transpose()?,
            bytes: self.bytes.map(bytes).transpose()?,
            extent: self.extent,
            footprint: self.footprint,
            prelude: Prelude::parse(&self.after, self.rounds).map_err(Error)?,
            reason: self.reason,
        })
    }
}

impl Baseline {
    /// A baseline that is yet to be written.
    pub(crate) fn empty_file() -> Self {
        Self { is_in_use: true, ..Self::default() }
    }

    /// Whether the user has named a baseline at all.
    pub(crate) fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// The name and the text of the file.
    pub(crate) fn source(&self) -> (&str, &str) {
        (&self.name, &self.text)
    }

    pub(crate) fn codec_names(&self) -> impl Iterator<Item = &str> {
        self.audited
            .iter()
            .map(|it| &it.codec[..])
            .chain(self.entries.iter().map(|it| &it.codec[..]))
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), files::read_text(path)?)
    }

    pub(crate) fn parse(name: &str, text: String) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: Spanned<i64>,
        }
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            finding: Vec<Spanned<StoredEntry>>,
            #[serde(default)]
            audited: Vec<AuditedCodec>,
        }

        if text.trim().is_empty() {
            return Ok(Self::empty_file());
        }
        let at = |offset: usize, cause: Error| {
            error!("{name}:{}: {cause}", files::line_at(text.as_bytes(), offset))
        };
        let format = files::parse_toml::<Head>(name, &text)?.format;
        if *format.get_ref() != FORMAT {
            return Err(at(
                format.span().start,
                error!("`format` is {}, and this basediff reads format {FORMAT}", format.get_ref()),
            ));
        }
        let entry = |record: Spanned<StoredEntry>| {
            let start = record.span().start;
            record.into_inner().into_entry().map_err(|cause| at(start, cause))
        };
        let File { finding, audited } = files::parse_toml(name, &text)?;
        let entries = finding.into_iter().map(entry).collect::<Result<_>>()?;
        Ok(Self { entries, audited, text, name: name.into(), is_in_use: true })
    }

    pub(crate) fn entries_for<'a>(
        &'a self,
        codec: &'a str,
        encoding: Scheme,
    ) -> impl Iterator<Item = (usize, &'a Entry)> {
        self.entries.iter().enumerate().filter(move |(_, entry)| {
            entry.codec == codec && entry.encoding.is_none_or(|own| own == encoding)
        })
    }
}
