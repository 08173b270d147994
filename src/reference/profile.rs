//! How strict a decoder must be.
//!
//! A profile holds no second decoder. It mends what it tolerates, and asks the strict one again.

use super::{Encoding, Format, Level, PAD, Rule};
use crate::support::names::named;

/// Which departures from the canonical text a decoder must refuse, may accept, or must accept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Profile {
    /// What the RFC forbids is an error; what it leaves open is a note.
    #[default]
    Rfc,
    /// Only the text that an encoder writes may be accepted.
    Canonical,
    /// WHATWG forgiving-base64: white space, missing padding and spare bits must be accepted.
    Whatwg,
    /// RFC 2045 §6.8: every byte outside the base64 alphabet must be ignored.
    Mime,
}

named!(Profile, "profile", { Rfc => "rfc", Canonical => "canonical", Whatwg => "whatwg", Mime => "mime" });

/// Whether a decoder must, may or must not accept a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Validity {
    Valid,
    Acceptable,
    Invalid,
}

named!(Validity, "result", { Valid => "valid", Acceptable => "acceptable", Invalid => "invalid" });

/// What a profile says of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub(crate) validity: Validity,
    /// The weightiest rule that keeps a text from being canonical.
    pub(crate) rule: Option<Rule>,
    /// The output that the input plainly stands for, if there is one.
    pub(crate) natural: Option<Vec<u8>>,
}

impl Reading {
    pub(crate) fn valid(output: Vec<u8>) -> Self {
        Self { validity: Validity::Valid, rule: None, natural: Some(output) }
    }

    fn invalid(rule: Rule) -> Self {
        Self { validity: Validity::Invalid, rule: Some(rule), natural: None }
    }

    fn weigh(&mut self, rule: Rule, validity: Validity) {
        if self.rule.is_none() || validity > self.validity {
            (self.rule, self.validity) = (Some(rule), validity);
        }
    }
}

impl Profile {
    pub(crate) fn applies_to(self, encoding: Encoding) -> bool {
        self.own_clause().is_none() || matches!(encoding, Encoding::Base64 | Encoding::Base64Url)
    }

    /// The document that defines decoding, where it is not the encoding's RFC.
    pub(crate) fn own_clause(self) -> Option<&'static str> {
        match self {
            Self::Whatwg => Some("WHATWG Infra, forgiving-base64 decode"),
            Self::Mime => Some("RFC 2045 §6.8"),
            Self::Rfc | Self::Canonical => None,
        }
    }

    /// The format that decoders are held to. `whatwg` and `mime` read every wire format alike.
    pub(crate) fn decoding(self, format: Format) -> Format {
        self.own_clause().map_or(format, |_| Format::new(format.encoding))
    }

    /// Whether a decoder must skip `byte` wherever it stands.
    pub(crate) fn ignores(self, format: Format, byte: u8) -> bool {
        match self {
            Self::Whatwg => byte.is_ascii_whitespace(),
            Self::Mime => byte != PAD && !format.is_symbol(byte),
            Self::Rfc | Self::Canonical => false,
        }
    }

    /// What a text is, if it breaks `rule` and nothing else.
    pub(crate) fn validity(self, rule: Rule) -> Validity {
        match (self, rule) {
            (Self::Whatwg, Rule::PaddingMissing | Rule::TrailingBits) => Validity::Valid,
            (Self::Mime, Rule::PaddingInside) => Validity::Acceptable,
            (Self::Rfc | Self::Mime, _) if rule.is_leniency() => Validity::Acceptable,
            _ => Validity::Invalid,
        }
    }

    pub(crate) fn level(self, rule: Rule) -> Level {
        match rule {
            Rule::Format | Rule::Slow(_) if self != Self::Canonical => Level::Note,
            _ if self.validity(rule) == Validity::Invalid => Level::Error,
            _ => Level::Note,
        }
    }

    pub(crate) fn read(self, format: Format, text: &[u8]) -> Reading {
        let format = self.decoding(format);
        match format.decode(text) {
            Ok(data) => Reading::valid(data),
            Err(error) if self.own_clause().is_none() && !error.rule.is_leniency() => {
                Reading::invalid(error.rule)
            }
            Err(_) => self.read_mending(format, text),
        }
    }

    #[inline(never)]
    fn read_mending(self, format: Format, original: &[u8]) -> Reading {
        let mut reading = Reading { validity: Validity::Valid, rule: None, natural: None };
        let mut text = original.to_vec();
        text.retain(|&byte| !self.ignores(format, byte));
        if text.len() < original.len() {
            reading.weigh(Rule::Symbol, Validity::Valid);
        }
        loop {
            let error = match format.decode(&text) {
                Ok(data) => return Reading { natural: Some(data), ..reading },
                Err(error) => error,
            };
            let validity = self.validity(error.rule);
            if validity == Validity::Invalid && !error.rule.is_leniency() {
                return Reading::invalid(error.rule);
            }
            reading.weigh(error.rule, validity);
            text = mend(format, text, error.position, error.rule);
        }
    }

    /// Under `mime`, the bytes that a decoder returns if it skips inner pads instead of stopping at
    /// the first. RFC 4648 §3.3 allows the one, and RFC 2045 §6.8 the other.
    pub(crate) fn second_reading(self, format: Format, text: &[u8]) -> Option<Vec<u8>> {
        let symbols =
            || text.iter().copied().filter(|&byte| format.is_symbol(byte)).collect::<Vec<_>>();
        (self == Self::Mime).then(|| self.read(format, &symbols()).natural).flatten()
    }
}

/// Changes `text` so that it no longer breaks `rule`, which it broke at `position`.
fn mend(format: Format, mut text: Vec<u8>, position: usize, rule: Rule) -> Vec<u8> {
    match rule {
        Rule::Case => text.iter().map(|&byte| format.other_case(byte).unwrap_or(byte)).collect(),
        Rule::TrailingBits => {
            let count = text.iter().filter(|&&byte| format.is_symbol(byte)).count();
            let spare = count * format.encoding.symbol_bits() % 8;
            let value = format.alphabet().value(text[position]).unwrap_or(0);
            text[position] = format.symbols()[usize::from(value >> spare << spare)];
            text
        }
        _ => {
            let mut symbols = format.without_line_ends(&text);
            symbols.truncate(symbols.iter().take_while(|&&byte| byte != PAD).count());
            if format.padded {
                symbols
                    .resize(symbols.len().next_multiple_of(format.encoding.group_symbols()), PAD);
            }
            format.add_line_ends(symbols)
        }
    }
}
