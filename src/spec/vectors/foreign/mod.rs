//! Vector files in the shapes that other projects keep.

mod case;
mod lists;
mod multibase;
mod pairs;
mod records;
mod table;
mod wycheproof;

pub(crate) use multibase::multibase_names;
pub(crate) use wycheproof::one_way_flag;

use super::document::Document;
use super::extra::Keys;
use super::{Assumed, Vector, VectorFile, json};
use crate::spec::reference::{Profile, Validity};
use crate::support::{Result, error, files};

const SHAPES: &str = "basediff reads its own JSON, Wycheproof's, JSON lists or maps of cases, `Key = value` records, multibase's CSV, and a table whose header row names a hex column (`hex` or `data`) and a text column (`text`, `encoded` or the encoding's name)";
const AS_TEXT: &str =
    "the data is read as plain text, and not as hex, as that is what the encoded side stands for";

impl VectorFile {
    /// Reads any of the `SHAPES`. The content tells which it is.
    pub(crate) fn parse(name: &str, bytes: Vec<u8>, assumed: Assumed) -> Result<Self> {
        let bytes = files::without_bom(name, bytes)?;
        let Some(first) = bytes.trim_ascii_start().first() else {
            return Err(error!("{name}:1: the file is empty"));
        };
        let has_records = str::from_utf8(&bytes).is_ok_and(records::is_meant);
        if !has_records && (b"{[".contains(first) || name.ends_with(".json")) {
            parse_json(name, &files::utf8(name, bytes)?, assumed)
        } else if table::has_header(&bytes) {
            table::parse(name, &bytes, assumed)
        } else if has_records {
            let document = Document { name, text: &files::utf8(name, bytes)? };
            lists::parse(&document, &records::lists(&document, assumed.encoding)?, assumed)
        } else if multibase::is_meant(&bytes) {
            multibase::parse(name, &files::utf8(name, bytes)?)
        } else {
            Err(error!("{name}:1: this is not JSON, and has no header row; {SHAPES}"))
        }
    }
}

/// How many vectors have data that the reference reads their text as.
fn agreements<'a>(vectors: impl IntoIterator<Item = &'a Vector>) -> usize {
    let agrees = |vector: &&Vector| {
        vector.result != Validity::Invalid
            && Profile::Rfc.read(vector.format, &vector.text).natural.as_ref() == Some(&vector.data)
    };
    vectors.into_iter().filter(agrees).count()
}

fn parse_json(name: &str, text: &str, assumed: Assumed) -> Result<VectorFile> {
    let document = Document { name, text };
    if pairs::is_meant(text) {
        return pairs::parse(&document, assumed);
    }
    let keys = json::top_level(&document);
    let is_known =
        |keys: &Keys| ["format", "vectors", "testGroups"].iter().any(|key| keys.contains_key(*key));
    if !keys.as_ref().is_ok_and(is_known) {
        if let Some(lists) = lists::in_json(text) {
            return lists::parse(&document, &lists, assumed);
        }
        let cause = keys.and_then(|keys| json::own(&document, keys, assumed));
        return cause.map_err(|cause| error!("{cause}\n  {SHAPES}"));
    }
    let keys = keys?;
    if keys.contains_key("testGroups") && !keys.contains_key("vectors") {
        let vectors = wycheproof::parse(&document, assumed)?;
        return Ok(VectorFile { vectors, ..VectorFile::default() });
    }
    json::own(&document, keys, assumed)
}
