//! The first tier: the binary, end to end, on the built-in codecs. One test crate, so that it is linked once.

mod alphabets;
mod answers;
mod baseline;
mod calls;
mod commands;
mod diff;
mod discovery;
mod docs;
mod export;
mod files;
mod fuzz;
mod misbehaviour;
mod public_vectors;
mod released;
mod replay;
mod reports;
mod scan;
mod secrets;
mod sentences;
mod smoke;
#[path = "../support/mod.rs"]
mod support;
mod timeouts;
