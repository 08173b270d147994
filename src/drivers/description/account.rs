//! What discovery has found out about a package, as each of its codecs carries it to the report.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::spec::reference::Op;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Discovered {
    pub(crate) package: Arc<PackageAccount>,
    /// Of the part of the package that has this codec.
    pub(crate) version: String,
    /// The build that it is of, such as `browser`, unless that is the one that was searched.
    pub(crate) build: Option<String>,
    /// The function behind each of its expressions.
    pub(crate) functions: BTreeMap<Op, String>,
    /// Why a verdict on this codec would be none on its package.
    pub(crate) problems: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct PackageAccount {
    /// What stands before the variant in the names of its codecs.
    pub(crate) stem: String,
    pub(crate) name: String,
    pub(crate) version: String,
    /// Both its writes and its connections are held.
    pub(crate) is_confined: bool,
    /// Every function whose name suggests a codec.
    pub(crate) calls: Vec<CallAccount>,
    /// What was not checked, as a few words and a sentence.
    pub(crate) caveats: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct CallAccount {
    pub(crate) call: String,
    pub(crate) status: CallStatus,
    pub(crate) reason: String,
    /// Its name holds an encoding, or it is the plain encoder or decoder of an owner whose name does.
    #[serde(skip)]
    pub(crate) is_likely: bool,
    /// The variants that it is part of.
    #[serde(skip)]
    pub(crate) variants: Vec<String>,
}

/// A function that can be called in several ways has the first of these that any of them has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CallStatus {
    Audited,
    Skipped,
    /// It was seen to be something else than a codec of ours.
    Other,
    Uncalled,
}
