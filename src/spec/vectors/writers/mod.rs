//! Vectors, written in other projects' shapes. Each reads back exactly.

pub(crate) mod table;
pub(crate) mod wycheproof;
