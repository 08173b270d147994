//! Input that looks like something else, which a codec may wrongly convert, guess at or take a short cut for.

use super::{Section, unicode, varied};
use crate::spec::reference::{Format, Op};

/// What a trip through a string type, a text file or an escaping layer changes, and common file headers.
#[rustfmt::skip]
const DATA: &[&[u8]] = &[
    b"\xff\xfe", b"\xfe\xff", b"\r\n", b"\x1a", b"e\xcc\x81", b"\xe2\x84\xab", b"\xc0\x80", b"\xed\xa0\x80",
    b"\xed\xa0\xbd\xed\xb8\x80", b"\xf4\x90\x80\x80", b"%41", b"%zz", b"%s", b"\\n", b"\\u0041", b"&amp;", b"$&",
    b"0x41", b"\x1f\x8b\x08", b"\x78\x9c", b"\x89PNG\r\n\x1a\n",
];

/// What a dynamic language reads as a value, or finds on every object.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "null", "NULL", "None", "NONE", "nil", "true", "TRUE", "false", "NaN", "Infinity", "undefined", "1e10",
    "1E10", "0E00", "0000", "1.50", "12345678", "23456723", "123456789012", "toString", "__proto__",
];

pub(super) fn sections(format: Format) -> Vec<Section> {
    let data = data(format);
    let data = Section::both_ways(format, "suggestive data", 10, data.len(), move |index| {
        data[index].clone()
    });
    let group = format.encoding.group_symbols();
    let runs = format
        .symbols()
        .iter()
        .flat_map(|&symbol| [1, 2, 4, 16, 40].map(|groups| vec![symbol; groups * group]));
    let words = WORDS.iter().map(|word| word.as_bytes().to_vec());
    let texts = words.chain(runs).map(|text| format.add_line_ends(text)).collect();
    data.into_iter().chain([Section::list("suggestive texts", Op::Decode, 5, texts)]).collect()
}

fn data(format: Format) -> Vec<Vec<u8>> {
    let pieces = (DATA.iter().map(|piece| piece.to_vec()))
        .chain(WORDS.iter().map(|&word| word.into()))
        .chain(unicode::traps().map(|trap| String::from(trap).into()));
    let in_text = pieces.flat_map(|piece| {
        [["", ""], ["", "text"], ["text", ""], ["text", "text"]]
            .map(|[before, after]| [before.as_bytes(), &piece, after.as_bytes()].concat())
    });
    let encoded = (1..=16).chain([48]).map(|length| format.encode(&varied(length)));
    let runs = (0..=255).flat_map(|byte| [5, 16, 67].map(|length| vec![byte; length]));
    let ascii = (3..=12)
        .flat_map(|power| (1 << power) - 1..=(1 << power) + 1)
        .map(|length| varied(length).into_iter().map(|byte| b' ' + byte % 95).collect());
    in_text.chain(encoded).chain(runs).chain(ascii).collect()
}
