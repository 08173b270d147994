//! What a job found. `report` writes it out.

mod clause;
mod finding;
mod report;
mod subject;

pub(crate) use finding::Extent;
pub use finding::Finding;
pub(crate) use report::{Address, Fit, Stale};
pub use report::{Report, Status};
pub(crate) use subject::Subject;
