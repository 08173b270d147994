//! The binary, end to end. One test crate, so that it is linked once.

mod baseline;
mod builds;
mod catalogue;
mod commands;
mod docs;
mod export;
mod files;
mod fuzz;
mod languages;
mod memory;
mod misbehaviour;
mod public_vectors;
mod published;
mod released;
mod replay;
mod reports;
mod support;
mod timeouts;
