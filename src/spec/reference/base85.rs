//! Ascii85 (PDF 32000 §7.4.3), and Python's base85, which has its arithmetic and none of its extras.
//!
//! Whole groups are those of Z85. A last group of n bytes is filled with zeros, and cut to n + 1 digits.

use super::encoding::FRAME;
use super::layer::{Layer, Oddity, Parsed};
use super::{Format, Rule, Validity, blocks};

/// In Ascii85, a whole group of zero bytes.
pub(crate) const ZERO_GROUP: u8 = b'z';
const OPEN: &[u8] = b"<~";
const CLOSE: &[u8] = b"~>";
pub(super) const WHITE_SPACE: &[u8] = b" \t\r\n";
/// Implementations differ on whether NUL, VT and FF are white space.
const DISPUTED: &[u8] = b"\0\x0b\x0c";

pub(super) fn encode(format: Format, has_zero_group: bool, data: &[u8]) -> Vec<u8> {
    let (digits, mut text) =
        (blocks::encode(format, FRAME, data), Vec::with_capacity(2 * data.len()));
    for (bytes, digits) in data.chunks(4).zip(digits.chunks(5)) {
        match bytes {
            [0, 0, 0, 0] if has_zero_group => text.push(ZERO_GROUP),
            _ => text.extend(&digits[..=bytes.len()]),
        }
    }
    text
}

/// Where the digits of a text start and end, if it has the delimiters of PostScript.
fn between_delimiters(text: &[u8]) -> (usize, usize) {
    let start =
        text.trim_ascii_start().strip_prefix(OPEN).map_or(0, |rest| text.len() - rest.len());
    let end = text[start..].windows(2).position(|pair| pair == CLOSE);
    (start, end.map_or(text.len(), |end| start + end))
}

pub(super) fn parse(format: Format, is_ascii85: bool, text: &[u8]) -> Parsed {
    use Validity::{Acceptable, Invalid, Valid};
    let (start, end) = if is_ascii85 { between_delimiters(text) } else { (0, text.len()) };
    let is_skipped =
        |byte: &u8| is_ascii85 && (WHITE_SPACE.contains(byte) || DISPUTED.contains(byte));
    let (mut data, mut oddities) = (Vec::with_capacity(text.len()), Vec::new());

    // The number and the count of the digits since the last whole group.
    let (mut number, mut count, mut zeros_at) = (0_u64, 0, None);
    for (at, &byte) in text.iter().enumerate().take(end).skip(start) {
        match format.alphabet().value(byte) {
            Some(digit) => (number, count) = (number * 85 + u64::from(digit), count + 1),
            None if is_ascii85 && byte == ZERO_GROUP && count == 0 => data.extend([0; 4]),
            None if is_ascii85 && byte == ZERO_GROUP => {
                return Err(Oddity::new(at, Rule::Symbol, Invalid, "\"z\" inside a group"));
            }
            None if is_skipped(&byte) => {}
            None => return Err((at, Rule::Symbol).into()),
        }
        if count == 5 {
            data.extend(u32::try_from(number).map_err(|_| (at - 4, Rule::Overflow))?.to_be_bytes());
            zeros_at = zeros_at.or((number == 0 && is_ascii85).then_some(at - 4));
            (number, count) = (0, 0);
        }
    }

    if count == 1 {
        return Err((end - 1, Rule::Length).into());
    } else if count > 1 {
        // The digits that were cut off were between the lowest and the highest.
        let scale = 85_u64.pow(5 - count);
        let lowest =
            u32::try_from(number * scale).map_err(|_| (end - count as usize, Rule::Overflow))?;
        let highest = lowest.saturating_add(scale as u32 - 1);
        let spare_bits = 8 * (5 - count);
        data.extend(&highest.to_be_bytes()[..count as usize - 1]);
        if highest >> spare_bits << spare_bits < lowest {
            oddities.push(Oddity::new(
                end - 1,
                Rule::TrailingBits,
                Acceptable,
                "a last group that no encoder writes",
            ));
        }
    }
    if (start, end) != (0, text.len()) {
        let at = if start > 0 { 0 } else { end };
        oddities.push(Oddity::new(at, Rule::Layout, Acceptable, "the delimiter \"<~\" or \"~>\""));
    }
    let space = text.iter().position(is_skipped);
    oddities.extend(space.map(|at| Oddity::new(at, Rule::Symbol, Acceptable, "white space")));
    oddities.extend(
        zeros_at
            .map(|at| Oddity::new(at, Rule::Layout, Valid, "five zero digits in place of \"z\"")),
    );
    Ok((data, oddities))
}

impl Format {
    pub(crate) fn is_ascii85(self) -> bool {
        self.encoding.layer() == Some(Layer::Base85 { is_ascii85: true })
    }

    /// For Ascii85 without affixes, the same format as it stands in a PDF stream, where `~>` ends it.
    pub(crate) fn with_end_marker(self) -> Option<Self> {
        if self.is_ascii85() && !self.has_affixes() {
            self.with_affixes("", "~>").ok()
        } else {
            None
        }
    }

    /// Whether a decoder may as well refuse `text` as skip one of its bytes.
    pub(crate) fn has_disputed_byte(self, text: &[u8]) -> bool {
        self.is_ascii85() && text.iter().any(|byte| DISPUTED.contains(byte))
    }

    /// Whether `text` is that of `data`, but for five zero digits in place of `z`.
    pub(crate) fn spells_zeros_out(self, data: &[u8], text: &[u8]) -> bool {
        let spelt_out = || self.add_affixes(self.add_line_ends(encode(self, false, data)));
        self.is_ascii85() && spelt_out() == text
    }

    /// What a decoder breaks that returns other bytes than the natural ones, for a text that breaks `rule`.
    pub(crate) fn rule_for_other_bytes(self, text: &[u8], rule: Rule) -> Option<(Rule, Validity)> {
        let text = self.without_affixes(text);
        match self.encoding.layer()? {
            // The specification does not say what such a last group stands for.
            Layer::Base85 { .. } if rule == Rule::TrailingBits => {
                Some((rule, Validity::Acceptable))
            }
            // It has not taken them for delimiters, so it has let `~` through.
            _ if self.is_ascii85() && between_delimiters(text) != (0, text.len()) => {
                Some((Rule::Symbol, Validity::Invalid))
            }
            _ => None,
        }
    }
}
