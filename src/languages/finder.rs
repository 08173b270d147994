//! What discovery has to know about a language.

use super::export::Listing;
use super::trial::{Attempt, Form};
use crate::description::Description;
use crate::support::{Result, error};

/// Exports, with the description, pinned to a release, that their calls start from.
pub(crate) type Part = (Description, Listing);

/// What discovery has to know about a language.
pub(crate) struct Finder {
    pub(crate) list: fn(&Description) -> Result<Vec<Part>>,
    /// The likeliest comes first.
    pub(crate) forms: &'static [Form],
    /// The description of the one adapter behind which all attempts stand.
    pub(crate) dispatcher: fn(&Description, &[Attempt]) -> Result<Description>,
}

pub(crate) fn parse_listing(answer: &[u8]) -> Result<Listing> {
    serde_json::from_slice(answer).map_err(|cause| error!("the list of exports is broken: {cause}"))
}
