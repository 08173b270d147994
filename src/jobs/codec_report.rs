//! A report, together with the description of its codec.

use std::ops::{Deref, DerefMut};

use crate::drivers::description::Description;
use crate::engine::findings::Report;

#[derive(Clone)]
pub(crate) struct CodecReport {
    /// The reference has none, nor has a codec that only a baseline still lists.
    pub(crate) description: Option<Description>,
    pub(crate) report: Report,
}

impl From<Report> for CodecReport {
    fn from(report: Report) -> Self {
        Self { description: None, report }
    }
}

impl Deref for CodecReport {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

impl DerefMut for CodecReport {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.report
    }
}
