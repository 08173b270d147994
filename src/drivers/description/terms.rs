//! What a codec is held to.

use crate::spec::reference::{DataAs, Format, Profile, Scheme, Wire};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub(crate) encoding: Scheme,
    /// The options that were spelt out.
    pub(crate) wire: Wire,
    /// No other wire format will do.
    pub(crate) exact_format: bool,
    /// Discovery has seen the wire format in a few samples, and nobody has asked for it.
    pub(crate) is_guessed: bool,
    pub(crate) profile: Profile,
}

impl Terms {
    /// This format, under the default profile.
    pub(crate) fn of(format: impl Into<Format>) -> Self {
        let format = format.into();
        Self {
            encoding: format.encoding,
            wire: format.wire(),
            exact_format: false,
            is_guessed: false,
            profile: Profile::default(),
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.wire.apply(self.encoding)
    }

    pub(crate) fn is_for_strings(&self) -> bool {
        self.wire.data_as == Some(DataAs::Str)
    }

    /// Why the wire options or the profile do not go with the encoding, if they do not.
    pub(crate) fn conflict(&self) -> Option<String> {
        let Self { encoding, wire, profile, .. } = *self;
        if wire.no_padding && !encoding.has_padding() {
            Some(format!("--no-padding does not apply to {encoding}, which has no padding"))
        } else if wire.lowercase && !encoding.has_case() {
            Some(format!("--lowercase does not apply to {encoding}, whose letter case is fixed"))
        } else if wire.fill_left && !encoding.may_fill_left() {
            Some(format!("--fill-left is for base32-crockford, not {encoding}"))
        } else if wire.hrp.is_some() && !Format::of(encoding).has_hrp() {
            Some(format!("--hrp is for bech32 and bech32m, not {encoding}"))
        } else if wire.line_end.is_some() && !self.format().has_lines() {
            Some("--line-end needs --wrap or --final-newline".into())
        } else if wire.final_newline_if.is_some() && self.format().final_newline_if.is_none() {
            Some("--final-newline-if needs --wrap, and does not go with --final-newline".into())
        } else if !profile.applies_to(encoding) {
            Some(format!("the profile `{profile}` is for base64 and base64url, not {encoding}"))
        } else {
            None
        }
    }
}
