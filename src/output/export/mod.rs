//! Vectors, written out as tests or as a corpus.

pub(crate) mod corpus;
mod literals;
mod plain;
pub(crate) mod source;
