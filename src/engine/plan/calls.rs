//! The calls beside the plain one: buffers, offsets, second calls, decoding in place, the pace of a stream's output, and the other kind of `char`.
//!
//! Each input comes plain first, as that is what its other calls are compared with.

use std::rc::Rc;

use super::{OtherCalls, Section, filler, varied, vector_cases};
use crate::engine::codec::Offer;
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::{Format, Op, PAD};

/// Each side of the alignments of words and vectors.
const OFFSETS: &[usize] = &[0, 1, 2, 3, 4, 7, 8, 15, 31];
const PACES: &[usize] = &[1, 2, 3, 4, 5, 7, 64, 1023];

fn valid(format: Format, op: Op, lengths: impl Iterator<Item = usize>) -> Vec<Vec<u8>> {
    lengths
        .map(|length| format.fitted(varied(length)))
        .map(|data| if op == Op::Encode { data } else { format.encode(&data) })
        .collect()
}

/// Valid input of every short length and some long ones, and for a decoder the short flawed texts.
fn mixed(format: Format, op: Op) -> Vec<Vec<u8>> {
    let mut inputs = valid(format, op, (0..=130).chain([255, 256, 257, 767, 768, 769, 1024, 4097]));
    for data in (1..=16).flat_map(|length| [vec![0; length], vec![0xff; length]]) {
        inputs.push(if op == Op::Encode { data } else { format.encode(&data) });
    }
    if op == Op::Decode {
        let flawed = vector_cases(format)
            .into_iter()
            .filter(|case| case.op == op && format.decode(&case.input).is_err());
        inputs.extend(flawed.map(|case| case.input).filter(|text| text.len() <= 32));
        let text = format.on_one_line().encode(&filler(format, 100));
        for length in 0..=66 {
            let most_pads = if length < 18 { format.encoding.group_symbols() } else { 0 };
            inputs.extend((0..=most_pads).map(|pads| [&text[..length], &vec![PAD; pads]].concat()));
            inputs.extend([b' ', b'\n'].map(|space| [&text[..length], &[space]].concat()));
        }
    }
    inputs
}

/// No room, a little too little, just enough, a little more, and plenty.
fn sizes(format: Format, case: &Case) -> Vec<Call> {
    let exact = case.exact_size(format);
    let mut sizes: Vec<usize> = (exact.saturating_sub(4)..=exact + 3)
        .chain([0, exact / 2, roomy(case.input.len())])
        .collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes.into_iter().map(Call::Buffer).collect()
}

pub(super) fn sections(format: Format) -> Vec<Section> {
    let of = |op: Op| {
        let section = |name, needs, inputs: Vec<Vec<u8>>, other_calls: OtherCalls| Section {
            since: 2,
            needs: Some(needs),
            other_calls: Some(other_calls),
            ..Section::list(name, op, 60, inputs)
        };
        let each = |values: &'static [usize], call: fn(usize) -> Call| {
            Rc::new(move |_: &Case| values.iter().copied().map(call).collect::<Vec<_>>())
        };
        let paced = || valid(format, op, (1..=16).chain([57, 58, 769, 1025, 3073, 9001]));
        [
            section(
                "buffer sizes",
                Offer::Into,
                mixed(format, op),
                Rc::new(move |case| sizes(format, case)),
            ),
            section(
                "stated sizes",
                Offer::Size,
                mixed(format, op),
                Rc::new(|_| vec![Call::StatedBuffer]),
            ),
            section("offsets", Offer::Offset, mixed(format, op), each(OFFSETS, Call::Offset)),
            section(
                "second calls",
                Offer::Again,
                valid(format, op, (2..=40).chain([300, 5_000, 70_000])),
                Rc::new(|_| vec![Call::Again]),
            ),
            section("small writes", Offer::Write, paced(), each(PACES, Call::WriteSize)),
            section("small reads", Offer::Read, paced(), each(PACES, Call::ReadSize)),
        ]
    };
    let in_place = Section {
        since: 4,
        needs: Some(Offer::InPlace),
        other_calls: Some(Rc::new(|_| vec![Call::InPlace])),
        ..Section::list(
            "texts in place",
            Op::Decode,
            60,
            [mixed(format, Op::Decode), valid(format, Op::Decode, [20_000, 70_000].into_iter())]
                .concat(),
        )
    };
    Op::ALL.iter().flat_map(|&op| of(op)).chain([in_place]).collect()
}

/// The mixed input, and each byte at the start, in the middle and at the end of a short one.
fn with_every_byte(format: Format, op: Op) -> Vec<Vec<u8>> {
    let mut inputs = mixed(format, op);
    let short = valid(format, op, [2 * format.encoding.group_bytes()].into_iter()).remove(0);
    for at in [0, short.len() / 2, short.len() - 1] {
        for byte in 0..=u8::MAX {
            let mut input = short.clone();
            input[at] = byte;
            inputs.push(input);
        }
    }
    inputs
}

/// For a codec in C that has a second build.
pub(super) fn other_chars(format: Format) -> Vec<Section> {
    let mut sections = Vec::new();
    for &op in Op::ALL {
        for (name, needs, is_signed) in [
            ("signed char", Offer::SignedChar, true),
            ("unsigned char", Offer::UnsignedChar, false),
        ] {
            sections.push(Section {
                since: 5,
                needs: Some(needs),
                other_calls: Some(Rc::new(move |_| vec![Call::Char { is_signed }])),
                ..Section::list(name, op, 60, with_every_byte(format, op))
            });
        }
    }
    sections
}
