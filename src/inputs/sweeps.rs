//! Every byte value at every position, far enough to cross 16-, 32- and 64-byte vector blocks.

use super::{Section, varied};
use crate::reference::{Format, Op};

/// Two 64-byte blocks and a scalar tail, in whole groups of every encoding.
const TEXT: usize = 144;
/// The data behind two 64-byte blocks of base64, and a tail.
const DATA: usize = 104;

pub(super) fn sections(format: Format) -> Vec<Section> {
    let substitute = |base: Vec<u8>| {
        move |index: usize| {
            let mut input = base.clone();
            input[index / 256] = index as u8;
            input
        }
    };
    let text = format
        .encode(&varied(TEXT / format.encoding.group_symbols() * format.encoding.group_bytes()));
    // A second text, whose short final group takes another path through most decoders.
    let tail = format.encode(&varied(format.encoding.group_bytes() + 1));
    let (places, base) = (tail.len() + 1, tail.clone());
    let insert =
        move |index: usize| [&base[..index / 256], &[index as u8], &base[index / 256..]].concat();
    vec![
        Section::new(
            "byte sweep of a final group",
            Op::Decode,
            20,
            tail.len() * 256,
            substitute(tail),
        ),
        Section::new("byte insertions", Op::Decode, 20, places * 256, insert),
        Section::new(
            "byte sweep of text",
            Op::Decode,
            30,
            text.len().min(TEXT + 8) * 256,
            substitute(text),
        ),
        Section::new("byte sweep of data", Op::Encode, 15, DATA * 256, substitute(varied(DATA))),
        affixes(format),
    ]
}

/// What number parsers, URL handling and armour put in or around a text.
fn affixes(format: Format) -> Section {
    const AFFIXES: &[&str] = &[
        "0x",
        "0X",
        "\\x",
        "0b",
        "0o",
        "%3D",
        "%2B",
        "%20",
        "\\n",
        "\r\n",
        "  ",
        "--",
        "__",
        "\0\0",
        "data:;base64,",
        "-----",
    ];
    let mut texts = Vec::new();
    for length in [0, 1, 2 * format.encoding.group_bytes()] {
        let text = format.encode(&varied(length));
        for affix in AFFIXES.iter().map(|affix| affix.as_bytes()) {
            texts.extend(
                [0, text.len() / 2, text.len()]
                    .map(|at| [&text[..at], affix, &text[at..]].concat()),
            );
            texts.push([affix, text.get(affix.len()..).unwrap_or_default()].concat());
        }
        texts.extend([b"\"", b"'", b" "].map(|quote| [quote, &text[..], quote].concat()));
    }
    Section::list("affixes", Op::Decode, 20, texts)
}
