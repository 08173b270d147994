//! Valid text in the prefixes, quotes and rows that it often travels in, which a decoder may take off unasked.

use super::{Section, filler};
use crate::spec::reference::{Format, Op};

/// What number parsers, URL handling and armour put in or around a text.
#[rustfmt::skip]
const AFFIXES: &[&str] = &[
    "0x", "0X", "\\x", "0b", "0o", "%3D", "%2B", "%20", "\\n", "\r\n", "  ", "--", "__", "\0\0", "-----", "HC1:",
    "base64:", "data:;base64,", "data:image/png;base64,", "data:text/plain;charset=utf-8;base64,",
];

#[rustfmt::skip]
const BRACKETS: &[[&str; 2]] = &[
    ["\"", "\""], ["'", "'"], [" ", " "], ["b'", "'"], ["<", ">"], ["{", "}"],
    ["-----BEGIN DATA-----\n", "\n-----END DATA-----\n"],
];

/// Lines of mail, PEM and dumps, and the groups in which keys and fingerprints are shown.
const LAYOUTS: &[(&[usize], &[&str])] =
    &[(&[60, 64, 72, 76, 80], &["\n", "\r\n", "\r", "\r\n "]), (&[2, 4, 5, 8], &[" ", "-", ":"])];

pub(super) fn section(format: Format) -> Section {
    let mut texts = Vec::new();
    for length in [0, 1, 2 * format.encoding.group_bytes()] {
        let text = format.encode(&filler(format, length));
        for affix in AFFIXES.iter().map(|affix| affix.as_bytes()) {
            texts.extend(
                [0, text.len() / 2, text.len()]
                    .map(|at| [&text[..at], affix, &text[at..]].concat()),
            );
            texts.push([affix, text.get(affix.len()..).unwrap_or_default()].concat());
        }
        texts.extend(
            BRACKETS
                .iter()
                .map(|[open, close]| [open.as_bytes(), &text, close.as_bytes()].concat()),
        );
    }
    for (widths, separators) in LAYOUTS {
        for &width in *widths {
            texts.extend(separators.iter().flat_map(|separator| in_rows(format, width, separator)));
        }
    }
    Section::list("wrapped texts", Op::Decode, 20, texts)
}

/// Texts of a few rows, with and without a separator after the last.
fn in_rows(format: Format, width: usize, separator: &str) -> impl Iterator<Item = Vec<u8>> {
    [width + 1, 2 * width, 3 * width].into_iter().flat_map(move |symbols| {
        let groups = symbols.div_ceil(format.encoding.group_symbols());
        let text = format.encode(&filler(format, groups * format.encoding.group_bytes()));
        let text = format.without_line_ends(&text);
        let rows = text.chunks(width).collect::<Vec<_>>().join(separator.as_bytes());
        [[&rows, separator.as_bytes()].concat(), rows]
    })
}
