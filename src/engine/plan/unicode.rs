//! Characters that a careless decoder of strings takes for ASCII.

use super::{Section, filler};
use crate::spec::reference::{Format, Op, PAD};

/// Letters that change case or normalize to ASCII, digits of other scripts, and spaces that `trim` knows.
const TRAPS: &str = "\u{17f}\u{131}\u{130}\u{212a}\u{df}\u{fb00}\u{fb01}\u{e0}\u{aa}\u{b2}\u{661}\u{967}\u{1d7cf}\
    \u{85}\u{a0}\u{ad}\u{1680}\u{2003}\u{200b}\u{2028}\u{2029}\u{3000}\u{feff}\u{fffd}\u{ffff}\u{2212}\u{1f600}";

/// Code points that turn into `byte` when they are cut to 7 or 8 bits, or lose their full width.
pub(super) fn lookalikes(byte: u8) -> impl Iterator<Item = char> {
    let low = u32::from(byte);
    // In the last one, both UTF-16 surrogates have `byte` as their low byte.
    let points = [
        0x80 + low,
        0x100 + low,
        0x2000 + low,
        0xfee0 + low,
        0x1_0000 + low,
        0x1_0000 + (low << 10) + low,
    ];
    points.into_iter().filter_map(char::from_u32)
}

pub(super) fn traps() -> impl Iterator<Item = char> {
    TRAPS.chars()
}

pub(super) fn section(format: Format) -> Section {
    let group = format.encoding.group_symbols();
    let whole = vec![format.symbols()[0]; 2 * group];
    let mut texts = Vec::new();
    let mut replace = |text: &[u8], at: usize, count: usize, with: &[u8]| {
        texts.extend(
            text.get(at + count..)
                .map(|rest| format.add_line_ends([&text[..at], with, rest].concat())),
        );
    };
    for &symbol in format.symbols() {
        for wide in lookalikes(symbol).map(String::from) {
            // It may count as one character, as two UTF-16 units, or as its UTF-8 bytes.
            for count in [1, 2, wide.len()] {
                replace(&whole[..group], 0, count, wide.as_bytes());
                replace(&whole, group - 1, count, wide.as_bytes());
            }
            replace(&whole[..group], 0, group, wide.repeat(group).as_bytes());
        }
    }
    let padded = format.without_line_ends(&format.encode(&filler(format, 1)));
    let odd = traps()
        .chain(lookalikes(PAD))
        .chain(lookalikes(b'\n'))
        .map(|wide| String::from(wide).into_bytes());
    // A lone surrogate and an overlong `A` are not UTF-8, but some decoders of it let them through.
    for wide in odd.chain([vec![0xed, 0xa1, 0x81], vec![0xc1, 0x81]]) {
        for text in [&whole[..group], &whole, &padded] {
            for (at, count) in [0, 1, group - 1, group, text.len() - 1, text.len()]
                .into_iter()
                .flat_map(|at| (0..3).map(move |count| (at, count)))
            {
                replace(text, at, count, &wide);
            }
        }
    }
    Section::list("Unicode", Op::Decode, 15, texts)
}
