//! Long text of a format with a checksum that lacks the format's structure.
//!
//! Such a decoder splits or copies the text before it checks anything. Valid text, and text that is nearly valid, never
//! takes it down the path on which a separator is missing or a part is too long for its array.

use super::Section;
use crate::spec::reference::{Format, Op, bech32};

/// Beside every length up to `EVERY_LENGTH`.
const LONGER: [usize; 9] = [255, 256, 257, 511, 512, 1_023, 1_024, 1_025, 5_000];
const EVERY_LENGTH: usize = 130;

pub(super) fn section(format: Format) -> Option<Section> {
    if !format.encoding.has_checksum() {
        return None;
    }
    let symbols = format.symbols();
    let (lowest, highest) = (symbols[0], symbols[symbols.len() - 1]);
    let mut texts = Vec::new();
    for length in (1..=EVERY_LENGTH).chain(LONGER) {
        texts.push(vec![lowest; length]);
        texts.push(vec![highest; length]);
        if format.has_hrp() {
            texts.push(vec![lowest.to_ascii_uppercase(); length]);
            texts.push(vec![bech32::SEPARATOR; length]);
            // A separator at each end, and on both sides of where the checksum begins.
            for at in [0, 1, length.saturating_sub(7), length.saturating_sub(6), length - 1] {
                let mut text = vec![lowest; length];
                text[at.min(length - 1)] = bech32::SEPARATOR;
                texts.push(text);
            }
        }
    }
    let texts = texts.into_iter().map(|text| format.add_line_ends(text)).collect();
    Some(Section { since: 5, ..Section::list("runs of one symbol", Op::Decode, 70, texts) })
}
