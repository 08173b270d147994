//! A layer wraps a family: it adds a checksum, or a rule for the last group.
//!
//! Each layer has one parser, which lists what is odd about a text. The strict decoder, the profiles and the
//! words of a report all go by that list.

use std::cmp::Reverse;

use super::{Flaw, Format, Profile, Reading, Rule, Validity, base58check, base85, bech32};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    Base58Check,
    /// What the checksum's polynomial must come to tells the variants apart.
    Bech32 {
        constant: u32,
    },
    Base85 {
        is_ascii85: bool,
    },
}

/// One way in which a text is not what an encoder writes.
#[derive(Clone, Copy)]
pub(super) struct Oddity {
    position: usize,
    rule: Rule,
    /// What the text is for that, under the `rfc` profile.
    validity: Validity,
    /// A noun phrase, where the rule's own would not be true.
    words: Option<&'static str>,
}

impl Oddity {
    pub(super) fn new(
        position: usize,
        rule: Rule,
        validity: Validity,
        words: &'static str,
    ) -> Self {
        Self { position, rule, validity, words: Some(words) }
    }
}

impl From<Flaw> for Oddity {
    fn from((position, rule): Flaw) -> Self {
        Self { position, rule, validity: Validity::Invalid, words: None }
    }
}

/// The bytes that a text stands for, with what is odd about it; or else why it stands for none.
pub(super) type Parsed = Result<(Vec<u8>, Vec<Oddity>), Oddity>;

/// The first of those that weigh most.
fn weightiest(oddities: &[Oddity]) -> Option<Oddity> {
    oddities.iter().copied().min_by_key(|it| Reverse(it.validity))
}

impl Layer {
    pub(super) fn encode(self, format: Format, data: &[u8]) -> Vec<u8> {
        match self {
            Self::Base58Check => base58check::encode(format, data),
            Self::Bech32 { constant } => bech32::encode(format, constant, data),
            Self::Base85 { is_ascii85 } => base85::encode(format, is_ascii85, data),
        }
    }

    fn parse(self, format: Format, text: &[u8]) -> Parsed {
        match self {
            Self::Base58Check => base58check::parse(format, text),
            Self::Bech32 { constant } => bech32::parse(format, constant, text),
            Self::Base85 { is_ascii85 } => base85::parse(format, is_ascii85, text),
        }
    }

    pub(super) fn decode(self, format: Format, text: &[u8]) -> Result<Vec<u8>, Flaw> {
        let flaw = |it: Oddity| (it.position, it.rule);
        let (data, oddities) = self.parse(format, text).map_err(flaw)?;
        weightiest(&oddities).map_or(Ok(data), |it| Err(flaw(it)))
    }

    /// The same as `parse`, for a text that may have line ends.
    fn parse_lines(self, format: Format, text: &[u8]) -> Parsed {
        let symbols = format.without_line_ends(text);
        let (data, mut oddities) = self.parse(format, &symbols)?;
        // Where white space is invited, no line end is out of place.
        if format.has_lines() && format.add_line_ends(symbols) != text {
            let rule = if format.has_invitations() { Rule::Symbol } else { Rule::Layout };
            oddities.push(Oddity::new(0, rule, Validity::Acceptable, Rule::Layout.subject()));
        }
        Ok((data, oddities))
    }

    pub(super) fn read(self, profile: Profile, format: Format, text: &[u8]) -> Reading {
        let (data, oddities) = match self.parse_lines(format, text) {
            Ok(parsed) => parsed,
            Err(flaw) => return Reading::invalid(flaw.rule),
        };
        let (validity, rule) = match weightiest(&oddities) {
            Some(it) if profile == Profile::Canonical => (Validity::Invalid, Some(it.rule)),
            Some(it) if it.validity != Validity::Valid || !format.may_refuse(&data) => {
                (it.validity, Some(it.rule))
            }
            _ if format.is_too_long(&data) => (Validity::Acceptable, Some(Rule::Length)),
            _ if format.may_refuse(&data) => (Validity::Acceptable, None),
            _ => (Validity::Valid, None),
        };
        Reading { validity, rule, natural: Some(data) }
    }

    /// How `text` breaks `rule`, if that takes other words than the rule's own.
    pub(super) fn flaw_in(self, format: Format, text: &[u8], rule: Rule) -> Option<&'static str> {
        match self.parse_lines(format, text) {
            Ok(_) if rule == Rule::Length => Some("more than 90 characters"),
            Ok((_, oddities)) => {
                weightiest(&Vec::from_iter(oddities.into_iter().filter(|it| it.rule == rule)))?
                    .words
            }
            Err(flaw) => flaw.words.filter(|_| flaw.rule == rule),
        }
    }
}

impl Format {
    /// Whether a codec may refuse this data and its text: Base58Check's lacks a version byte, or Bech32's is long.
    pub(crate) fn may_refuse(self, data: &[u8]) -> bool {
        (self.encoding.layer() == Some(Layer::Base58Check) && data.is_empty())
            || self.is_too_long(data)
    }
}
