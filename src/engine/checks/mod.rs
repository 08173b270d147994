//! Checks beside the plan. Each has its own inputs, verdict and words.

pub(crate) mod growth;
pub(crate) mod large;
pub(crate) mod size_function;
pub(crate) mod threads;
