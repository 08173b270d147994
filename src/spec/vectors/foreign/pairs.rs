//! Reads a JSON array of pairs, as in web-platform-tests: a text, and its bytes or null.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::spec::reference::{Encoding, Op, Profile, Validity};
use crate::spec::vectors::document::Document;
use crate::spec::vectors::{Assumed, Vector, VectorFile};
use crate::support::Result;

#[derive(Deserialize)]
#[serde(expecting = "a text, and then an array of bytes or null")]
struct TextAndData(String, Option<Vec<u8>>);

pub(super) fn is_meant(text: &str) -> bool {
    let starts_with_pair =
        text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('['));
    let has_string_as_bytes = |pairs: Vec<Value>| pairs.iter().any(|pair| pair[1].is_string());
    starts_with_pair && !serde_json::from_str(text).is_ok_and(has_string_as_bytes)
}

/// Such a file tests decoders. It names no encoding and no profile, so it gets the profile that fits it best.
pub(super) fn parse(document: &Document, assumed: Assumed) -> Result<VectorFile> {
    let raw: Vec<&RawValue> = document.parse(document.text)?;
    let pairs =
        raw.iter().map(|pair| document.parse(pair.get())).collect::<Result<Vec<TextAndData>>>()?;
    let format = assumed.wire.apply(assumed.encoding.unwrap_or(Encoding::Base64.into()));
    let disagreements = |profile: &Profile| {
        let disagrees = |TextAndData(text, data): &&TextAndData| {
            (profile.read(format, text.as_bytes()).validity == Validity::Valid) != data.is_some()
        };
        pairs.iter().filter(disagrees).count()
    };
    let profiles = [Profile::Rfc, Profile::Whatwg]
        .into_iter()
        .filter(|profile| profile.applies_to(format.encoding));
    let profile = profiles.min_by_key(disagreements).unwrap_or_default();
    let vector = |TextAndData(text, data): TextAndData| {
        let result = if data.is_some() { Validity::Valid } else { Validity::Invalid };
        Vector {
            profile: Some(profile).filter(|&profile| profile != Profile::Rfc),
            only: data.is_some().then_some(Op::Decode),
            ..Vector::new(format, result, data.unwrap_or_default(), text.into())
        }
    };
    let remark = format!(
        "{}: read as texts to decode, in {} under the profile `{profile}`",
        document.name, format.encoding
    );
    Ok(VectorFile {
        vectors: pairs.into_iter().map(vector).collect(),
        remark: Some(remark),
        ..VectorFile::default()
    })
}
