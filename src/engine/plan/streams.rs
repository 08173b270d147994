//! Inputs in several writes. Each comes whole first, as that is what its splits are compared with.

use super::{Section, filler, varied, vector_cases};
use crate::engine::codec::Offer;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};

/// Up to this length, every split is tried.
const SHORT: usize = 8;

/// How many ways `case` is run: whole, and then split.
fn variants(case: &Case) -> usize {
    match case.input.len() {
        0 => 1,
        length @ ..=SHORT => 1 << (length - 1),
        length => 1 + SIZES.len() + (length - 1).min(CUTS),
    }
}

const SIZES: &[usize] = &[1, 2, 3, 4, 5, 7, 8, 57, 511, 1023, 1024, 1025];
/// How many single cuts a longer input gets, from its end.
const CUTS: usize = 32;

fn variant(case: &Case, index: usize) -> Case {
    let length = case.input.len();
    match index.checked_sub(1) {
        None => case.clone(),
        Some(_) if length <= SHORT => {
            case.split_at((1..length).filter(|at| index >> (at - 1) & 1 == 1))
        }
        Some(nth) if nth < SIZES.len() => case.in_chunks_of(SIZES[nth].min(length - 1)),
        Some(nth) => case.split_at([length - 1 - (nth - SIZES.len())]),
    }
}

pub(super) fn sections(format: Format) -> Vec<Section> {
    let data: Vec<Vec<u8>> = (2..=16)
        .chain([57, 58, 115, 769, 1025, 3073])
        .map(|length| format.fitted(varied(length)))
        .collect();
    let mut texts: Vec<Case> = [filler(format, 1)]
        .iter()
        .chain(&data)
        .map(|data| Case::decode(format.encode(data)))
        .collect();
    let is_odd = |case: &Case| {
        case.op == Op::Decode && case.input.len() <= 32 && format.decode(&case.input).is_err()
    };
    texts.extend(vector_cases(format).into_iter().filter(is_odd).take(100));
    // Two texts joined, so that padding or a short group stands in the middle.
    for length in 1..format.encoding.group_bytes() {
        texts.push(Case::decode(
            [
                format.encode(&filler(format, length)),
                format.encode(&filler(format, format.encoding.group_bytes())),
            ]
            .concat(),
        ));
    }
    let with_variants = |op: Op, wholes: Vec<Case>| {
        let cases =
            wholes.iter().flat_map(|case| (0..variants(case)).map(|index| variant(case, index)));
        section("streams", op, cases.collect())
    };
    vec![
        with_variants(Op::Encode, data.into_iter().map(Case::encode).collect()),
        with_variants(Op::Decode, texts),
    ]
}

/// An empty chunk first, last, and at each place inside the first groups.
pub(super) fn with_empty_chunks(format: Format) -> Vec<Section> {
    let with_variants = |whole: Case| {
        let end = whole.input.len();
        let mut cases = vec![whole.clone(), whole.split_at([0]), whole.split_at([end])];
        cases.extend(
            (1..end).filter(|&at| at.min(end - at) <= CUTS).map(|at| whole.split_at([at, at])),
        );
        cases.push(whole.between_empty_chunks());
        cases
    };
    let of = |&op: &Op| {
        let data = (0..=11).chain([58, 115]).map(|length| format.fitted(varied(length)));
        let cases = data.map(|data| Case::valid(format, op, data)).flat_map(with_variants);
        Section {
            since: 4,
            needs: Some(Offer::EmptyChunks),
            ..section("streams with empty chunks", op, cases.collect())
        }
    };
    Op::ALL.iter().map(of).collect()
}

fn section(name: &'static str, op: Op, cases: Vec<Case>) -> Section {
    Section {
        streams: true,
        ..Section::of_cases(name, op, 0, cases.len(), move |index| cases[index].clone())
    }
}
