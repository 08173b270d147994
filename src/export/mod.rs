//! Vectors, written out as data or as tests.

#[cfg(feature = "cli")]
pub(crate) mod corpus;
#[cfg(feature = "cli")]
mod literals;
#[cfg(feature = "cli")]
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod wycheproof;
