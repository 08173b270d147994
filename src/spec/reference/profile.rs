//! How strict a decoder must be.
//!
//! A profile holds no second decoder. It mends what it tolerates, and asks the strict one again.

use super::{Encoding, Format, InvitedByte, Level, Op, PAD, Rule, Scheme};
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
    /// RFC 2045 §6.8: white space must be ignored, and so should every other byte outside the alphabet.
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

    pub(super) fn invalid(rule: Rule) -> Self {
        Self { validity: Validity::Invalid, rule: Some(rule), natural: None }
    }

    fn weigh(&mut self, rule: Rule, validity: Validity) {
        if self.rule.is_none() || validity > self.validity {
            (self.rule, self.validity) = (Some(rule), validity);
        }
    }
}

impl Profile {
    pub(crate) fn applies_to(self, encoding: Scheme) -> bool {
        self.own_clause().is_none()
            || matches!(encoding.base, Encoding::Base64 | Encoding::Base64Url)
    }

    /// The document that defines decoding, where it is not the encoding's RFC.
    pub(crate) fn own_clause(self) -> Option<&'static str> {
        match self {
            Self::Whatwg => Some("WHATWG Infra, forgiving-base64 decode"),
            Self::Mime => Some("RFC 2045 §6.8"),
            Self::Rfc | Self::Canonical => None,
        }
    }

    /// The clause that speaks of `rule` under this profile.
    pub(crate) fn clause(self, rule: Rule, encoding: Scheme) -> &'static str {
        self.own_clause().filter(|_| rule.op() == Op::Decode).unwrap_or(encoding.clause_on(rule))
    }

    /// The format that decoders are held to. `whatwg` and `mime` read every wire format alike.
    pub(crate) fn decoding(self, format: Format) -> Format {
        let Format { prefix, suffix, is_for_strings, .. } = format;
        self.own_clause().map_or(format, |_| Format {
            prefix,
            suffix,
            is_for_strings,
            ..Format::of(format.encoding)
        })
    }

    /// Whether a decoder is to skip `byte` wherever it stands.
    pub(crate) fn ignores(self, format: Format, byte: u8) -> bool {
        match self {
            Self::Whatwg => byte.is_ascii_whitespace(),
            Self::Mime => byte != PAD && !format.is_symbol(byte),
            Self::Rfc | Self::Canonical => false,
        }
    }

    /// Whether a decoder is to read the bytes that its format invites.
    pub(crate) fn takes_invitations(self, format: Format) -> bool {
        self == Self::Rfc && format.has_invitations()
    }

    /// Whether a decoder should accept a text with this reading. It is then a note to refuse it, and not to accept it.
    pub(crate) fn invites(self, format: Format, reading: &Reading) -> bool {
        reading.validity == Validity::Acceptable
            && match reading.rule {
                Some(Rule::Symbol) if self == Self::Mime => true,
                Some(Rule::Symbol | Rule::Case) => self.takes_invitations(format),
                _ => false,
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
            Rule::Format | Rule::DecodeFormat | Rule::Slow(_) | Rule::Undefined(_) | Rule::Leak
                if self != Self::Canonical =>
            {
                Level::Note
            }
            _ if self.validity(rule) == Validity::Invalid => Level::Error,
            _ => Level::Note,
        }
    }

    pub(crate) fn read(self, format: Format, text: &[u8]) -> Reading {
        if format.is_for_strings {
            return super::strings::read(self, format, text);
        }
        if format.has_affixes() {
            return super::affix::read(self, format, text);
        }
        if let Some(layer) = format.encoding.layer() {
            return layer.read(self, format, text);
        }
        let format = self.decoding(format);
        match format.decode(text) {
            Ok(data) => Reading::valid(data),
            Err(_) if self.takes_invitations(format) && format.without_invited(text) != text => {
                let mut reading = self.read(format, &format.without_invited(text));
                let is_only_case = |&byte: &u8| {
                    format.invitation(byte).is_none_or(|(kind, _)| kind == InvitedByte::OtherCase)
                };
                reading.weigh(
                    if text.iter().all(is_only_case) { Rule::Case } else { Rule::Symbol },
                    Validity::Acceptable,
                );
                reading
            }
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
                Ok(data) => {
                    if self.may_refuse(format, original) {
                        reading.weigh(Rule::Symbol, Validity::Acceptable);
                    }
                    return Reading { natural: Some(data), ..reading };
                }
                Err(error) => error,
            };
            let validity = self.validity(error.rule);
            if validity == Validity::Invalid && !error.rule.is_leniency() {
                return Reading::invalid(error.rule);
            }
            reading.weigh(error.rule, validity);
            if error.rule == Rule::PaddingInside && !has_possible_length(format, error.position) {
                // A decoder cannot stop at this pad, so it can only skip it.
                text = without_early_pads(format, &text);
                continue;
            }
            text = mend(format, text, error.position, error.rule);
        }
    }

    /// Whether `text` has a stray character: under `mime` it is to be skipped, but may be taken for a
    /// transmission error.
    fn may_refuse(self, format: Format, text: &[u8]) -> bool {
        self == Self::Mime
            && text.iter().any(|byte| self.ignores(format, *byte) && !b" \t\r\n".contains(byte))
    }

    /// Under `mime`, whether a decoder returns `data` if it skips some inner pads, and stops at the next or
    /// at the end. RFC 4648 §3.3 allows the one, and RFC 2045 §6.8 the other.
    pub(crate) fn allows_at_inner_pad(self, format: Format, text: &[u8], data: &[u8]) -> bool {
        let count = format.on_one_line().no_padding().encode(data).len();
        let mut symbols = Vec::new();
        for piece in text.split(|&byte| byte == PAD) {
            if symbols.len() < count {
                symbols.extend(piece.iter().filter(|&&byte| format.is_symbol(byte)));
            }
        }
        let may_stop =
            count > 0 || text.iter().find(|&&byte| format.is_symbol_or_pad(byte)) == Some(&PAD);
        self == Self::Mime
            && may_stop
            && self.read(format, &symbols).natural.as_deref() == Some(data)
    }
}

/// Whether some data has this many symbols.
fn has_possible_length(format: Format, symbols: usize) -> bool {
    symbols * format.encoding.symbol_bits() % 8 < format.encoding.symbol_bits()
}

/// A text of symbols and pads, without the pads before the first place where it could end.
fn without_early_pads(format: Format, text: &[u8]) -> Vec<u8> {
    let mut symbols = Vec::new();
    for (at, &byte) in text.iter().enumerate() {
        if byte != PAD {
            symbols.push(byte);
        } else if has_possible_length(format, symbols.len()) {
            return [&symbols, &text[at..]].concat();
        }
    }
    symbols
}

/// Changes `text` so that it no longer breaks `rule`, which it broke at `position`.
fn mend(format: Format, mut text: Vec<u8>, position: usize, rule: Rule) -> Vec<u8> {
    match rule {
        Rule::Case => text.iter().map(|&byte| format.other_case(byte).unwrap_or(byte)).collect(),
        Rule::TrailingBits => {
            let count = text.iter().filter(|&&byte| format.is_symbol(byte)).count();
            let spare = count * format.encoding.symbol_bits() % 8;
            let value = format.alphabet().value(text[position]).unwrap_or(0);
            let kept = if format.fill_left {
                value % (1 << (format.encoding.symbol_bits() - spare))
            } else {
                value >> spare << spare
            };
            text[position] = format.symbols()[usize::from(kept)];
            text
        }
        _ => {
            let mut symbols = format.without_line_ends(&text);
            symbols.truncate(symbols.iter().take_while(|&&byte| !format.is_pad(byte)).count());
            if format.padded {
                symbols
                    .resize(symbols.len().next_multiple_of(format.encoding.group_symbols()), PAD);
            }
            format.add_line_ends(symbols)
        }
    }
}
