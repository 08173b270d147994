//! The binary, end to end. One test crate, so that it is linked once.

mod baseline;
mod catalogue;
mod commands;
mod docs;
mod export;
mod languages;
mod misbehaviour;
mod public_vectors;
mod published;
mod reports;
mod support;
