//! Gets a codec running. Only the built-in ones are there without the command.

#[cfg(feature = "cli")]
pub(crate) mod application;
pub(crate) mod builtin;
#[cfg(feature = "cli")]
pub(crate) mod description;
#[cfg(feature = "cli")]
pub(crate) mod discover;
#[cfg(feature = "cli")]
pub(crate) mod flags;
#[cfg(feature = "cli")]
pub(crate) mod languages;
#[cfg(feature = "cli")]
pub(crate) mod process;
