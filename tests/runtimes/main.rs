//! The second tier: real runtimes, registries, and the examples of the docs. Run it with `cargo test --test runtimes`.

mod alphabets;
mod answers;
mod baseline;
mod builds;
mod calls;
mod catalogue;
mod commands;
mod compiled_calls;
mod confinement;
mod discovery;
mod docs;
mod export;
mod fuzz;
mod history;
mod languages;
mod matrix;
mod memory;
mod misbehaviour;
mod packages;
mod published;
mod reach;
mod registry;
mod released;
mod remedies;
mod replay;
mod reports;
mod scan_compiled;
mod scan_node;
mod scan_python;
mod sentences;
mod snippets;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod timeouts;
