//! Vectors, written out as data or as tests.

pub(crate) mod corpus;
mod literals;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod wycheproof;
