//! The strict codec, which is the only oracle. It shares no code with a peer.

mod affix;
mod alphabet;
pub(crate) mod base58check;
mod base85;
pub(crate) mod bech32;
mod bits;
mod blocks;
mod domain;
mod encoding;
mod facts;
mod filled_left;
mod format;
mod hrp;
mod invited_byte;
mod layer;
mod lines;
mod number;
mod own_alphabet;
mod profile;
mod room;
mod rule;
mod scheme;
mod spelling;
mod strings;
#[cfg(test)]
mod tests;
mod wire;

pub(crate) use affix::Affix;
pub(crate) use base85::ZERO_GROUP;
pub use encoding::Encoding;
pub(crate) use facts::Family;
pub use format::Format;
pub(crate) use hrp::Hrp;
pub(crate) use invited_byte::InvitedByte;
pub(crate) use layer::Layer;
pub use profile::Profile;
pub(crate) use profile::{Reading, Validity};
pub use rule::{Level, Op, Rule};
pub(crate) use scheme::Scheme;
pub(crate) use wire::{DataAs, FullLine, LineEnd, Wire};

pub(crate) const PAD: u8 = b'=';

/// Why a text is not the encoding of any data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject} at {position} ({rule})")]
#[non_exhaustive]
pub struct DecodeError {
    /// The byte offset at which the text goes wrong. It is the text's length if something is missing.
    pub position: usize,
    /// The rule that forbids the text.
    pub rule: Rule,
    subject: &'static str,
}

/// The position and the rule of a [`DecodeError`].
type Flaw = (usize, Rule);

/// Encodes `data` exactly as the encoding and the wire format say.
///
/// Z85 is defined only for whole blocks of 4 bytes. Other data is filled up with zero bytes, and
/// [`decode`] returns those too.
///
/// ```
/// use basediff::{Encoding, Format};
///
/// assert_eq!(basediff::encode(Encoding::Base45, [0x00, 0x10]), "G00");
/// assert_eq!(basediff::encode(Format::new(Encoding::Base32).no_padding().lowercase(), "f"), "my");
/// ```
pub fn encode(format: impl Into<Format>, data: impl AsRef<[u8]>) -> String {
    String::from_utf8(format.into().encode(data.as_ref())).expect("every alphabet is ASCII")
}

/// Decodes `text` if [`encode`] writes it for some data. The only other texts that it takes are those which a
/// specification calls valid too: Bech32 in upper case, and `!!!!!` for the `z` of Ascii85.
///
/// ```
/// use basediff::{Encoding, Rule};
///
/// assert_eq!(basediff::decode(Encoding::Base45, "G00"), Ok(vec![0x00, 0x10]));
/// let error = basediff::decode(Encoding::Base45, "BB8V5").unwrap_err();
/// assert_eq!((error.position, error.rule), (3, Rule::TailOverflow));
/// ```
pub fn decode(format: impl Into<Format>, text: impl AsRef<[u8]>) -> Result<Vec<u8>, DecodeError> {
    let (format, text) = (format.into(), text.as_ref());
    format.decode(text).or_else(|error| {
        let reading = format.encoding.layer().map(|_| Profile::Rfc.read(format, text));
        reading.filter(|it| it.validity == Validity::Valid).and_then(|it| it.natural).ok_or(error)
    })
}

impl Format {
    pub(crate) fn encode(self, data: &[u8]) -> Vec<u8> {
        self.add_affixes(self.add_line_ends(match self.encoding.family() {
            _ if let Some(layer) = self.encoding.layer() => layer.encode(self, data),
            Family::Bits if self.fill_left => filled_left::encode(self, data),
            Family::Bits => bits::encode(self, data),
            Family::Number => number::encode(self, data),
            Family::Blocks(block) => blocks::encode(self, block, data),
        }))
    }

    pub(crate) fn decode(self, text: &[u8]) -> Result<Vec<u8>, DecodeError> {
        let decode = |symbols: &[u8]| match self.encoding.family() {
            _ if let Some(layer) = self.encoding.layer() => layer.decode(self, symbols),
            Family::Bits if self.fill_left => filled_left::decode(self, symbols),
            Family::Bits => bits::decode(self, symbols),
            Family::Number => number::decode(self, symbols),
            Family::Blocks(block) => blocks::decode(self, block, symbols),
        };
        let in_lines = |text: &[u8]| {
            if self.has_lines() { lines::decode(self, text, decode) } else { decode(text) }
        };
        let result =
            if self.has_affixes() { affix::decode(self, text, in_lines) } else { in_lines(text) };
        result.map_err(|(position, rule)| DecodeError {
            position,
            rule,
            subject: self.flaw_in(text, rule),
        })
    }

    /// How `text` breaks `rule`, as a noun phrase.
    pub(crate) fn flaw_in(self, text: &[u8], rule: Rule) -> &'static str {
        let of_layer =
            || self.encoding.layer()?.flaw_in(self.bare(), self.without_affixes(text), rule);
        self.missing_affix(text)
            .filter(|_| rule == Rule::Layout)
            .or_else(of_layer)
            .unwrap_or(self.encoding.subject_of(rule))
    }
}
