//! What a report is about.

use crate::reference::{Format, Profile, Wire};

/// A codec, and what it is held to.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) codec: String,
    pub(crate) version: String,
    pub(crate) format: Format,
    pub(crate) profile: Profile,
}

impl Subject {
    /// An unnamed codec under the `rfc` profile.
    pub(crate) fn new(format: impl Into<Format>) -> Self {
        Self {
            codec: "codec".into(),
            version: "unknown".into(),
            format: Wire::default().apply(format),
            profile: Profile::Rfc,
        }
    }
}
