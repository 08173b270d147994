//! From failures to findings.

pub(crate) mod collect;
pub(crate) mod explain;
pub(crate) mod group;
pub(crate) mod shrink_bytes;
pub(crate) mod shrink_witness;
pub(crate) mod signature;
pub(crate) mod summary;
pub(crate) mod unstable;

pub(crate) use shrink_witness::{Witness, minimize};
pub(crate) use summary::finding_of;
