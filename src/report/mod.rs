//! Findings, written out. A codec's name, output and messages are hostile text in every format.

#[cfg(feature = "cli")]
pub(crate) mod application;
#[cfg(feature = "cli")]
pub(crate) mod brief;
mod details;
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
mod reproduce;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
#[cfg(all(test, feature = "cli"))]
mod tests;
pub(crate) mod text;

use std::fmt;

#[cfg(feature = "cli")]
pub(crate) use details::expectation;

use crate::findings::{Report, Status};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::audit(self, false))
    }
}

impl Report {
    /// For tests: does nothing if the status is [`Status::Pass`].
    ///
    /// # Panics
    ///
    /// Otherwise, with the text report as the message.
    #[track_caller]
    pub fn assert_pass(&self) {
        assert!(self.status() == Status::Pass, "\n{self}");
    }
}
