//! What discovery has to know about a language.

use std::collections::BTreeSet;
use std::path::Path;

use globset::GlobSet;

use super::export::Listing;
use super::trial::{Attempt, Form};
use crate::drivers::description::{Code, Setup};
use crate::support::{Result, error};

/// One package of a project, or the part of it that one adapter can reach.
pub(crate) struct Part {
    /// What its calls start from, pinned to a release.
    pub(crate) start: Setup,
    /// What its manifest calls it.
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) listing: Listing,
}

/// The one adapter behind which all attempts stand.
pub(crate) struct Dispatcher {
    pub(crate) code: Code,
    /// The numbers of the attempts that do not compile.
    pub(crate) unusable: BTreeSet<usize>,
}

impl From<Code> for Dispatcher {
    fn from(code: Code) -> Self {
        Self { code, unusable: BTreeSet::new() }
    }
}

/// How a language's strings stand to its bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strings {
    /// A function may treat each in its own way, so both are audited.
    Distinct,
    /// A function that takes both converts the one to the other.
    Converted,
    /// A string holds any bytes.
    AnyBytes,
}

pub(crate) struct Finder {
    /// The files that mark a project's folder.
    pub(crate) manifests: &'static [&'static str],
    /// Whether the source files in a folder without a manifest are searched together. It gets a real path.
    pub(crate) takes_sources_in: fn(&Path) -> bool,
    pub(crate) strings: Strings,
    /// A call with the wrong arguments fails only when it is made, so guesses cost little.
    pub(crate) is_dynamic: bool,
    /// It calls no function whose path matches.
    pub(crate) list: fn(&Setup, &GlobSet) -> Result<Vec<Part>>,
    /// The likeliest comes first.
    pub(crate) forms: &'static [Form],
    pub(crate) dispatcher: fn(&Setup, &[Attempt]) -> Result<Dispatcher>,
}

pub(crate) fn parse_listing(answer: &[u8]) -> Result<Listing> {
    serde_json::from_slice(answer).map_err(|cause| error!("the list of exports is broken: {cause}"))
}
