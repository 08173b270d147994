//! Vectors for every rule, made from the record of an encoding.

use super::{Vector, VectorFile};
use crate::spec::reference::{Format, PAD, Profile, Scheme};

/// What decoders often let through, beside the symbols of other alphabets and the neighbours of their own.
const FOREIGN: [&[u8]; 10] =
    [b" ", b"\n", b"\r\n", b"\t", b"\0", b"=", b"-", b"\x80", b"\xff", "é".as_bytes()];

pub(super) fn vectors(encoding: Scheme) -> Vec<Vector> {
    let format = Format::of(encoding);
    let kinds = [
        ("a short length, or an extreme value", valid(format)),
        ("a byte outside the alphabet", foreign(format)),
        ("a count of symbols and pads", counts(format)),
        ("the other letter case", other_case(format)),
        ("a block that is too large", encoding.overflows()),
    ];
    let vector = |comment: &str, text: &[u8]| {
        let reading = Profile::Rfc.read(format, text);
        let rules = reading.rule.iter().map(ToString::to_string).collect();
        Vector {
            rules,
            comment: comment.into(),
            ..Vector::of_text(format, Profile::Rfc, text, &reading)
        }
    };
    let all =
        kinds.iter().flat_map(|(comment, texts)| texts.iter().map(|text| vector(comment, text)));
    VectorFile::new("", all).vectors
}

fn text_of(format: Format, length: usize) -> Vec<u8> {
    format.encode(&format.fitted(b"foobar".iter().copied().cycle().take(length).collect()))
}

fn valid(format: Format) -> Vec<Vec<u8>> {
    let of_length = |length: usize| {
        let zeros_first = [vec![0; length / 2], vec![1; length.div_ceil(2)]].concat();
        let extremes = [vec![0; length], vec![0xff; length], zeros_first];
        extremes
            .into_iter()
            .map(move |data| format.encode(&format.fitted(data)))
            .chain([text_of(format, length)])
    };
    (0..=format.encoding.group_bytes() + 1).flat_map(of_length).collect()
}

fn foreign(format: Format) -> Vec<Vec<u8>> {
    let is_near = |byte: &u8| {
        let is_in_sibling =
            format.encoding.siblings().any(|sibling| Format::of(sibling).is_symbol(*byte));
        let is_beside = format.is_symbol(byte - 1) || format.is_symbol(byte + 1);
        let is_only_recased = format.other_case(*byte).is_some();
        (is_in_sibling || is_beside || format.invitation(*byte).is_some()) && !is_only_recased
    };
    let pieces = FOREIGN
        .map(<[u8]>::to_vec)
        .into_iter()
        .chain((b' '..=b'~').filter(is_near).map(|byte| vec![byte]));
    let text = text_of(format, format.encoding.group_bytes());
    let (middle, end) = (text.len() / 2, text.len());
    let placed = |piece: Vec<u8>| {
        [(middle, middle + 1), (middle, middle), (end, end)]
            .map(|(start, after)| [&text[..start], &piece, &text[after..]].concat())
    };
    pieces.filter(|piece| !format.is_symbol(piece[0])).flat_map(placed).collect()
}

/// Each count of symbols in a last group, with and without spare bits, and with pads after and inside it.
fn counts(format: Format) -> Vec<Vec<u8>> {
    let (symbols, group) = (format.symbols(), format.encoding.group_symbols());
    let whole = text_of(format, format.encoding.group_bytes());
    let mut texts = Vec::new();
    for count in 0..=group {
        let [clear, set] = [symbols[0], symbols[1]].map(|symbol| vec![symbol; count]);
        texts.extend([[&whole[..], &clear].concat(), clear.clone(), set.clone()]);
        if format.padded {
            let padded = |start: &[u8], pads: usize| [start, &vec![PAD; pads]].concat();
            let needed = group - count;
            texts.extend([1, needed, needed + 1].map(|pads| padded(&clear, pads)));
            texts.extend([padded(&set, needed), [padded(&clear, needed), whole.clone()].concat()]);
            texts.push(
                [&whole[..count], &[PAD], whole.get(count + 1..).unwrap_or_default()].concat(),
            );
        }
    }
    texts
}

fn other_case(format: Format) -> Vec<Vec<u8>> {
    let letters = (b'A'..=b'z').filter(|&byte| format.other_case(byte).is_some());
    let zeros = vec![format.symbols()[0]; format.encoding.group_symbols() - 1];
    letters.step_by(8).map(|letter| [&[letter], &zeros[..]].concat()).collect()
}
