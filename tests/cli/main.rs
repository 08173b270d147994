//! The binary, end to end. One test crate, so that it is linked once.

mod alphabets;
mod baseline;
mod builds;
mod catalogue;
mod commands;
mod confinement;
mod diff;
mod discovery;
mod docs;
mod export;
mod files;
mod fuzz;
mod history;
mod languages;
mod memory;
mod misbehaviour;
mod packages;
mod public_vectors;
mod published;
mod released;
mod replay;
mod reports;
mod sentences;
mod snippets;
mod support;
mod timeouts;
