//! Writes results out: reports, and exported tests.

pub(crate) mod export;
pub(crate) mod report;
