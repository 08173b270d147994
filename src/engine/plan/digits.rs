//! Numbers at which a digit, a byte or a machine word carries, where they are too many to try them all.

use super::{Section, varied};
use crate::spec::reference::{Family, Format, Op};

/// The most digits of a round number, and the most leading zeros.
const PLACES: usize = 130;

pub(super) fn sections(format: Format) -> Vec<Section> {
    let plain = format.on_one_line();
    let (data, texts) = match format.encoding.family() {
        Family::Number => (
            [leading_zeros(), round_in_bits(PLACES * 8)].concat(),
            [round_in_digits(plain), inner_runs(plain)].concat(),
        ),
        Family::Blocks(_) if format.encoding.group_symbols() > 3 => {
            (Vec::new(), near_limits(plain))
        }
        _ => return Vec::new(),
    };
    let (valid, invalid): (Vec<_>, Vec<_>) =
        texts.into_iter().partition(|text| plain.decode(text).is_ok());
    let data: Vec<Vec<u8>> =
        data.into_iter().chain(valid.iter().flat_map(|text| plain.decode(text))).collect();
    let invalid = invalid.into_iter().map(|text| format.add_line_ends(text)).collect();
    let mut sections =
        Vec::from(Section::both_ways(format, "carries", 100, data.len(), move |index| {
            data[index].clone()
        }));
    sections.push(Section::list("overflows", Op::Decode, 40, invalid));
    sections
}

fn leading_zeros() -> Vec<Vec<u8>> {
    let rests = [vec![1], vec![0xff], vec![0x80, 0], vec![1, 0, 0, 1], varied(20), varied(33)];
    (1..=PLACES)
        .flat_map(|count| rests.clone().map(|rest| [vec![0; count], rest].concat()))
        .collect()
}

/// Each power of two, and the numbers beside it.
fn round_in_bits(most: usize) -> Vec<Vec<u8>> {
    let around = |power: usize| {
        let (top, bytes) = (1 << (power % 8), power / 8);
        let below = if top > 1 { vec![top - 1] } else { Vec::new() };
        [
            [vec![top], vec![0; bytes]].concat(),
            [vec![top], vec![0; bytes - 1], vec![1]].concat(),
            [below, vec![0xff; bytes]].concat(),
        ]
    };
    (8..=most).flat_map(around).collect()
}

/// Each power of the radix, the numbers beside it, and its greatest multiple with as many digits.
fn round_in_digits(format: Format) -> Vec<Vec<u8>> {
    let symbols = format.symbols();
    let (zero, one, highest) = (symbols[0], symbols[1], symbols[symbols.len() - 1]);
    let around = |places: usize| {
        let zeros = vec![zero; places - 1];
        [
            [&[one], &zeros[..], &[zero]].concat(),
            [&[one], &zeros[..], &[one]].concat(),
            [&[highest], &zeros[..]].concat(),
            vec![highest; places],
        ]
    };
    (1..=PLACES).flat_map(around).collect()
}

/// Runs of the lowest and the highest digit inside a number. A codec that converts several digits at a time
/// may lose the leading zeros of each piece, or the carry out of it.
fn inner_runs(format: Format) -> Vec<Vec<u8>> {
    let (symbols, text) = (format.symbols(), format.encode(&varied(48)));
    let mut texts = Vec::new();
    for digit in [symbols[0], symbols[symbols.len() - 1]] {
        for (length, before) in
            (1..=22).flat_map(|length| (1..=24).map(move |before| (length, before)))
        {
            texts.push([&text[..before], &vec![digit; length], &text[before + length..]].concat());
        }
    }
    texts
}

/// The blocks that differ from a limit in one digit, also with the lowest and the highest digits after that one.
fn near_limits(format: Format) -> Vec<Vec<u8>> {
    let (symbols, bytes) = (format.symbols(), format.encoding.group_bytes());
    let sign = [vec![0x80], vec![0; bytes - 1]].concat();
    let mut texts = Vec::new();
    for limit in [vec![0; bytes], sign, vec![0xff; bytes]].map(|data| format.encode(&data)) {
        for (at, &symbol) in
            (0..limit.len()).flat_map(|at| symbols.iter().map(move |symbol| (at, symbol)))
        {
            let after = &limit[at + 1..];
            let rests = [
                after.to_vec(),
                vec![symbols[0]; after.len()],
                vec![symbols[symbols.len() - 1]; after.len()],
            ];
            texts.extend(rests.map(|rest| [&limit[..at], &[symbol], &rest].concat()));
        }
    }
    texts.dedup();
    texts
}
