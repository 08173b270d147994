//! What a report is about.

use crate::spec::reference::{Format, Profile, Wire};

/// A codec, and what it is held to.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) codec: String,
    pub(crate) version: String,
    pub(crate) format: Format,
    /// The options of the format that the user spelt out.
    pub(crate) stated: Wire,
    /// No other wire format will do.
    pub(crate) is_exact: bool,
    /// The wire format is a guess, which is not held against the codec.
    pub(crate) is_guessed: bool,
    pub(crate) profile: Profile,
}

impl Subject {
    /// An unnamed codec under the `rfc` profile.
    pub(crate) fn new(format: impl Into<Format>) -> Self {
        let format = Wire::default().apply(format);
        Self {
            codec: "codec".into(),
            version: "unknown".into(),
            format,
            stated: format.wire(),
            is_exact: false,
            is_guessed: false,
            profile: Profile::Rfc,
        }
    }
}
