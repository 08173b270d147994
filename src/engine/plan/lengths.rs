//! Every short length, and each side of the lengths at which buffers and lines end.

use super::{Section, filler, varied};
use crate::spec::reference::{Format, Op, PAD};

const SHORT: usize = 300;
const LONGEST: usize = 256 << 10;

/// Non-repeating, all-zero, all-ones, and valid multi-byte UTF-8.
const CONTENTS: usize = 4;

fn content(kind: usize, length: usize) -> Vec<u8> {
    match kind {
        0 => varied(length),
        1 => vec![0; length],
        2 => vec![0xff; length],
        _ => {
            let mut text = "é€😀a".repeat(length / 10 + 1);
            text.truncate(text.floor_char_boundary(length));
            [text.as_bytes(), &b"abc"[..length - text.len()]].concat()
        }
    }
}

pub(super) fn short(format: Format) -> Vec<Section> {
    let first = Section::both_ways(format, "short lengths", 130, SHORT + 1, varied);
    let others = move |index: usize| content(1 + index % (CONTENTS - 1), index / (CONTENTS - 1));
    let others = Section::both_ways(
        format,
        "short lengths, other content",
        15,
        (SHORT + 1) * (CONTENTS - 1),
        others,
    );
    first.into_iter().chain(others).collect()
}

fn powers_of_two(from: usize, to: usize) -> impl Iterator<Item = usize> {
    (from.ilog2()..=to.ilog2()).map(|power| 1 << power)
}

/// Rising, so that a quadratic codec times out on the smallest input that is too much for it.
pub(super) fn long(format: Format) -> Vec<Section> {
    if format.encoding.longest_data().is_some() {
        return Vec::new();
    }
    let (bytes, symbols) = (format.encoding.group_bytes(), format.encoding.group_symbols());
    // Data is filled up to whole blocks later, and has to stay within the plan's limit then.
    let step = format.encoding.data_step();
    let around = move |length: usize| {
        (length - 1..=length + 1).filter(move |length| length.next_multiple_of(step) <= LONGEST + 1)
    };
    // Buffers and lines are measured in text as often as in data.
    let lines = [60, 64, 72, 76, 80].into_iter().flat_map(|width| [width * 8, width * 16]);
    let in_text = powers_of_two(512, LONGEST / 4)
        .chain(lines)
        .chain([1000, 2000])
        .map(|length| length / symbols * bytes);
    let in_data = || powers_of_two(512, LONGEST);
    let mut lengths: Vec<usize> = in_data()
        .chain(in_text)
        .chain([1000, 3072, 10_000])
        .flat_map(around)
        .filter(|&length| length > SHORT)
        .collect();
    lengths.sort_unstable();
    lengths.dedup();
    let first = Section::both_ways(format, "long lengths", 50, lengths.len(), move |index| {
        varied(lengths[index])
    });

    let lengths: Vec<usize> = in_data().flat_map(around).collect();
    let len = lengths.len() * (CONTENTS - 1);
    let others =
        move |index: usize| content(1 + index % (CONTENTS - 1), lengths[index / (CONTENTS - 1)]);
    let others = Section::both_ways(format, "long lengths, other content", 5, len, others);
    let one_line = (format.wrap > 0).then(|| long_lines(format));
    first.into_iter().chain(one_line).chain([long_invalid(format)]).chain(others).collect()
}

/// The lengths that are not round: each one up to `DENSE`, and then one in every 3%.
pub(super) fn between(format: Format) -> Vec<Section> {
    const DENSE: usize = 1_100;
    let next = |&length: &usize| Some(length + if length < DENSE { 1 } else { length / 32 });
    let lengths: Vec<usize> = std::iter::successors(Some(SHORT + 1), next)
        .take_while(|&length| {
            length < format.encoding.longest_data().map_or(20_000, |longest| longest + 1)
        })
        .collect();
    Section::both_ways(format, "lengths between", 5, lengths.len(), move |index| {
        varied(lengths[index])
    })
    .into()
}

/// For a format that wraps: the same data on one line, which a decoder may refuse but must not misread.
fn long_lines(format: Format) -> Section {
    let lengths: Vec<usize> =
        powers_of_two(64, 64 << 10).flat_map(|length| [length, length * 3 / 2]).collect();
    Section::new("long lines", Op::Decode, 10, lengths.len(), move |index| {
        format.wrap(0).encode(&filler(format, lengths[index]))
    })
}

/// Long texts that go wrong at the end of a buffer, where a check may start afresh.
fn long_invalid(format: Format) -> Section {
    const FLAWS: usize = 7;
    let (bytes, symbols) = (format.encoding.group_bytes(), format.encoding.group_symbols());
    let ends: Vec<usize> = powers_of_two(16, 32 << 10).chain([76, 1000]).collect();
    let mut ends: Vec<usize> = ends.iter().flat_map(|&end| [end / symbols, end / bytes]).collect();
    ends.sort_unstable();
    ends.dedup();
    let plain = format.on_one_line();
    Section::new("long invalid texts", Op::Decode, 15, ends.len() * FLAWS, move |index| {
        let end = ends[index / FLAWS] * symbols;
        let mut text = plain.encode(&filler(format, (end / symbols + 2) * bytes));
        let highest = format.symbols()[format.symbols().len() - 1];
        match index % FLAWS {
            0 => text[end - 1] = b'!',
            1 => text[end] = 0x80,
            2 => text.insert(end, b'\n'),
            3 => text.truncate(end + 1),
            4 if format.encoding.has_padding() => {
                let short = Format { padded: true, ..plain }.encode(&[0]);
                text[end - symbols..end].copy_from_slice(&short);
            }
            4 => text[end - symbols..end].fill(highest),
            5 => drop(text.splice(end.., [highest, highest])),
            _ => drop(text.splice(end.., [PAD])),
        }
        format.add_line_ends(text)
    })
}

/// The longest texts of the plan with one flaw each, as a bulk path may leave out the checks.
pub(super) fn longest_invalid(format: Format) -> Option<Section> {
    if format.encoding.longest_data().is_some() {
        return None;
    }
    let (bytes, group) = (format.encoding.group_bytes(), format.encoding.group_symbols());
    let (plain, highest) = (format.on_one_line(), format.symbols()[format.symbols().len() - 1]);
    let foreign = |byte: &u8| !format.is_symbol(*byte);
    // A whole group of foreign bytes passes a check of the length, and leaves valid text if it is skipped.
    let mut pieces: Vec<Vec<u8>> =
        b"~\n\x80".iter().copied().filter(foreign).map(|byte| vec![byte; group]).collect();
    pieces.push(Format { padded: format.encoding.has_padding(), ..plain }.encode(&[0]));
    pieces.extend([vec![highest], vec![highest; group]]);
    let section =
        Section::new("longest invalid texts", Op::Decode, 1, 2 * pieces.len(), move |index| {
            let text = plain.encode(&filler(format, (LONGEST / bytes - 2) * bytes));
            let at = if index % 2 == 0 { text.len() / group / 2 * group } else { text.len() };
            format.add_line_ends([&text[..at], &pieces[index / 2], &text[at..]].concat())
        });
    Some(Section { since: 3, ..section })
}
