//! A way to do a codec's job that was audited, and has no errors.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RemedyKind {
    Release,
    Call,
    Guard,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Remedy {
    pub(crate) kind: RemedyKind,
    /// The claim and the caveat.
    pub(crate) summary: String,
    /// The sentence with the code. Its lines must stay as they are.
    #[serde(skip)]
    pub(crate) claim: String,
    /// What it refuses that the codec took. It may be empty.
    #[serde(skip)]
    pub(crate) caveat: String,
    /// The arguments after `basediff audit` that show it.
    pub(crate) flags: Vec<String>,
}

impl Remedy {
    pub(crate) fn new(kind: RemedyKind, claim: String, caveat: String, flags: Vec<String>) -> Self {
        let summary = format!("{claim} {caveat}").trim_end().to_owned();
        Self { kind, summary, claim, caveat, flags }
    }
}
