//! Vector files in the shapes that other projects keep.

mod cases;
mod multibase;
mod pairs;
mod table;
mod wycheproof;

pub(crate) use multibase::multibase_names;
pub(crate) use wycheproof::one_way_flag;

use super::document::Document;
use super::extra::Keys;
use super::{Assumed, VectorFile, json};
use crate::support::{Result, error, files};

impl VectorFile {
    /// Reads our JSON, Wycheproof-shaped JSON, lists of cases, a table, or multibase's CSV. The content tells which it is.
    pub(crate) fn parse(name: &str, bytes: Vec<u8>, assumed: Assumed) -> Result<Self> {
        let bytes = files::without_bom(name, bytes)?;
        match bytes.trim_ascii_start().first() {
            None => Err(error!("{name}:1: the file is empty")),
            Some(first) if !b"{[".contains(first) && !name.ends_with(".json") => {
                if !table::has_header(&bytes) && multibase::is_meant(&bytes) {
                    return multibase::parse(name, &files::utf8(name, bytes)?);
                }
                table::parse(name, &bytes, assumed)
                    .map(|vectors| Self { vectors, ..Self::default() })
            }
            Some(_) => parse_json(name, &files::utf8(name, bytes)?, assumed),
        }
    }
}

fn parse_json(name: &str, text: &str, assumed: Assumed) -> Result<VectorFile> {
    let document = Document { name, text };
    if pairs::is_meant(text) {
        return pairs::parse(&document, assumed);
    }
    let keys = json::top_level(&document);
    let is_known =
        |keys: &Keys| ["format", "vectors", "testGroups"].iter().any(|key| keys.contains_key(*key));
    if !keys.as_ref().is_ok_and(is_known) && cases::is_meant(text) {
        return cases::parse(&document, assumed);
    }
    let keys = keys?;
    if keys.contains_key("testGroups") && !keys.contains_key("vectors") {
        let vectors = wycheproof::parse(&document, assumed)?;
        return Ok(VectorFile { vectors, ..VectorFile::default() });
    }
    json::own(&document, keys, assumed)
}
