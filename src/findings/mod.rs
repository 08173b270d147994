//! What a job found. `report` writes it out.

mod clause;
mod exploration;
mod finding;
mod footprint;
mod report;
mod subject;

#[cfg(feature = "cli")]
pub(crate) use exploration::Exploration;
pub(crate) use finding::Extent;
pub use finding::Finding;
pub(crate) use footprint::{Footprint, Mark, SectionPrint};
pub(crate) use report::{Address, Fit, Remedy, Stale};
pub use report::{Report, Status};
pub(crate) use subject::Subject;
