//! Child processes: the adapter protocol, fuzzing engines, confinement, and the watchdog.

pub(crate) mod adapter;
pub(crate) mod child;
pub(crate) mod engine;
pub(crate) mod launch;
pub(crate) mod program;
pub(crate) mod sandbox;
pub(crate) mod serve;
mod stopwatch;
mod two_builds;
mod watchdog;

use crate::engine::codec::Runner;

/// A codec that is ready for cases.
pub(crate) struct Started {
    pub(crate) runner: Box<dyn Runner + Send>,
    pub(crate) version: String,
    /// That version is the one of its language.
    pub(crate) has_runtime_version: bool,
}
