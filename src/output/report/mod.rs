//! Findings, written out. A codec's name, output and messages are hostile text in every format.

#[cfg(feature = "cli")]
pub(crate) mod application;
#[cfg(feature = "cli")]
pub(crate) mod brief;
#[cfg(feature = "cli")]
pub(crate) mod diff;
#[cfg(feature = "cli")]
pub(crate) mod history;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod json;
#[cfg(feature = "cli")]
pub(crate) mod junit;
#[cfg(feature = "cli")]
pub(crate) mod layout;
#[cfg(feature = "cli")]
pub(crate) mod markdown;
#[cfg(feature = "cli")]
mod packages;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
pub(crate) mod verbose;
