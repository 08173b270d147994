//! What a job found. `report` writes it out.

mod finding;
mod report;

pub(crate) use finding::Extent;
pub use finding::Finding;
pub(crate) use report::Fit;
pub use report::{Report, Status};
