//! Vectors, written out as tests or as a corpus.

#[cfg(feature = "cli")]
pub(crate) mod corpus;
#[cfg(feature = "cli")]
mod literals;
#[cfg(feature = "cli")]
pub(crate) mod source;
