//! A vector as files have it, and its checks.

use serde::{Deserialize, Serialize};

use super::extra::Extra;
use super::vector::{Sighting, Vector};
use crate::spec::case::{Call, Prelude};
use crate::spec::reference::{Op, Profile, Scheme, Validity, Wire};
use crate::support::{hex, show};

/// The format of vectors whose file does not name one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Assumed {
    pub(crate) encoding: Option<Scheme>,
    pub(crate) wire: Wire,
}

/// A vector as it is written down. The other file shapes are read into this one.
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a vector, which is an object")]
pub(super) struct StoredVector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) encoding: Option<Scheme>,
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
    pub(super) call: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) after: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rounds: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) found: Option<Vec<Sighting>>,
    #[serde(flatten)]
    pub(super) extra: Extra,
}

impl StoredVector {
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
        // Older files have the requests only where a codec failed the vector.
        let sighted = || {
            self.found.iter().flatten().map(|it| it.after.clone()).find(|after| !after.is_empty())
        };
        let prelude =
            Prelude::parse(&self.after.or_else(sighted).unwrap_or_default(), self.rounds)?;
        let vector = Vector {
            prelude,
            given_id: self.id,
            profile: self.profile,
            only: self.only,
            call: Call::parse(self.splits.unwrap_or_default(), self.call.as_deref())?,
            rules: self.rules.unwrap_or_default(),
            comment: self.comment.unwrap_or_default(),
            found: self.found.unwrap_or_default(),
            extra: self.extra,
            ..Vector::new(self.wire.unwrap_or(assumed.wire).apply(encoding), result, data, text)
        };
        let inside = |op: Op| vector.call.splits().iter().all(|&at| at <= vector.input(op).len());
        if !vector.call.splits().is_sorted() || !vector.ops().all(inside) {
            return Err("`splits` must be rising offsets within the input".into());
        }
        Ok(vector)
    }

    pub(super) fn of(vector: &Vector, file_encoding: Option<Scheme>) -> Self {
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
            splits: Some(vector.call.splits().to_vec()).filter(|splits| !splits.is_empty()),
            call: vector.call.word(),
            after: Some(vector.prelude.requests()).filter(|after| !after.is_empty()),
            rounds: vector.prelude.stated_rounds(),
            rules: Some(vector.rules.clone()).filter(|rules| !rules.is_empty()),
            comment: Some(vector.comment.clone()).filter(|comment| !comment.is_empty()),
            found: Some(vector.found.clone()).filter(|found| !found.is_empty()),
            extra: vector.extra.clone(),
        }
    }
}
