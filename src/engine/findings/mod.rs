//! What a job found. With the words for it that the library and every format share.

mod clause;
pub(crate) mod details;
mod exploration;
mod finding;
mod footprint;
mod remedy;
mod report;
pub(crate) mod reproduce;
pub(crate) mod rows;
mod subject;
mod tally;
pub(crate) mod text;

pub(crate) use exploration::Exploration;
pub use finding::Finding;
pub(crate) use finding::{Extent, PADDING_MASKS};
pub(crate) use footprint::{Footprint, Mark, Origin, SectionPrint, result_digest};
pub(crate) use remedy::{Remedy, RemedyKind};
pub(crate) use report::{Address, Fit, Stale};
pub use report::{Report, Status};
pub(crate) use subject::Subject;
pub(crate) use tally::{Weight, tally};
