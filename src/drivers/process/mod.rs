//! Child processes: the adapter protocol, fuzzing engines, and the watchdog.

#[cfg(feature = "cli")]
pub(crate) mod adapter;
#[cfg(feature = "cli")]
pub(crate) mod child;
#[cfg(feature = "cli")]
pub(crate) mod confinement;
#[cfg(feature = "cli")]
pub(crate) mod engine;
#[cfg(feature = "cli")]
pub(crate) mod launch;
#[cfg(feature = "cli")]
pub(crate) mod serve;
#[cfg(feature = "cli")]
mod stopwatch;
#[cfg(feature = "cli")]
mod watchdog;

#[cfg(feature = "cli")]
use crate::engine::codec::Runner;

/// A codec that is ready for cases.
#[cfg(feature = "cli")]
pub(crate) struct Started {
    pub(crate) runner: Box<dyn Runner + Send>,
    pub(crate) version: String,
}
