//! What discovery has to know about a language.

use super::export::Listing;
use super::trial::{Attempt, Form};
use crate::description::Description;
use crate::support::{Result, error};

/// Exports, with the description, pinned to a release, that their calls start from.
pub(crate) type Part = (Description, Listing);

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
    /// Source files alone do not make a project.
    pub(crate) needs_manifest: bool,
    pub(crate) strings: Strings,
    pub(crate) list: fn(&Description) -> Result<Vec<Part>>,
    /// The likeliest comes first.
    pub(crate) forms: &'static [Form],
    /// The description of the one adapter behind which all attempts stand.
    pub(crate) dispatcher: fn(&Description, &[Attempt]) -> Result<Description>,
}

pub(crate) fn parse_listing(answer: &[u8]) -> Result<Listing> {
    serde_json::from_slice(answer).map_err(|cause| error!("the list of exports is broken: {cause}"))
}

impl Description {
    pub(crate) fn finder(&self) -> &'static Finder {
        self.language().finder.as_ref().expect("only such a language is searched")
    }
}
