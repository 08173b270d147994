//! Limits and flaws further into an input. The first group, a block and the tail often have code of their own.

use super::{Section, filler, vector_cases};
use crate::spec::reference::{Format, Op};

/// How many whole groups stand before a piece. It is then last, or has `AFTER` groups behind it.
const BEFORE: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 15, 16, 17, 24, 31, 32, 64, 128, 256];
const AFTER: usize = 17;

/// Makes the `index`th placement of `pieces` in `filler`, whose groups have `unit` bytes.
fn placer(pieces: Vec<Vec<u8>>, filler: Vec<u8>, unit: usize) -> impl Fn(usize) -> Vec<u8> + Clone {
    move |index| {
        let (piece, place) = (&pieces[index % pieces.len()], index / pieces.len());
        let (before, after) = filler.split_at(BEFORE[place / 2] * unit);
        [before, piece, &after[..place % 2 * AFTER * unit]].concat()
    }
}

pub(super) fn sections(format: Format) -> Vec<Section> {
    let (bytes, symbols) = (format.encoding.group_bytes(), format.encoding.group_symbols());
    let places = 2 * BEFORE.len();
    let around = filler(format, (BEFORE[BEFORE.len() - 1] + AFTER) * bytes);

    let plain = format.on_one_line();
    let flaws: Vec<Vec<u8>> = vector_cases(plain)
        .into_iter()
        .filter(|case| case.op == Op::Decode && case.input.len() <= 2 * symbols)
        .map(|case| case.input)
        .filter(|text| plain.decode(text).is_err())
        .collect();
    let (len, place) = (flaws.len() * places, placer(flaws, plain.encode(&around), symbols));
    let texts = Section::new("flaws further in", Op::Decode, 20, len, move |index| {
        format.add_line_ends(place(index))
    });

    let limits = limits(bytes);
    let (len, place) = (limits.len() * places, placer(limits, around, bytes));
    Section::both_ways(format, "limits further in", 5, len, place)
        .into_iter()
        .chain([texts])
        .collect()
}

/// Each side of the values at which a base45 digit, a byte or a sign carries; and groups of `00` and `ff`.
fn limits(group: usize) -> Vec<Vec<u8>> {
    let carries = [1, 45, 256, 45 * 45, 0x8000, u16::MAX].into_iter().flat_map(|n| [n - 1, n]);
    let extremes = (0..1 << group)
        .map(|mask| (0..group).map(|at| if mask >> at & 1 == 1 { 0xff } else { 0 }).collect());
    carries.map(|n| n.to_be_bytes().to_vec()).chain(extremes).collect()
}
