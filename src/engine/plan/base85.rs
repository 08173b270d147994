//! What is particular to Ascii85 and base85: last groups, `z`, white space and delimiters.

use super::{Section, filler};
use crate::spec::reference::{Format, Layer, Op, ZERO_GROUP};

pub(super) fn sections(format: Format) -> Vec<Section> {
    if !matches!(format.encoding.layer(), Some(Layer::Base85 { .. })) {
        return Vec::new();
    }
    let plain = format.on_one_line();
    let texts = [last_groups(plain), mixes(plain), delimited(plain)].concat();
    let texts = texts.into_iter().map(|text| format.add_line_ends(text)).collect();
    // A run of zeros at each alignment, as only a whole group of them is `z`.
    let zeros =
        |index: usize| [vec![1; index % 5], vec![0; index / 5 % 14], vec![1; index / 70]].concat();
    let mut sections = Vec::from(Section::both_ways(format, "zero groups", 20, 5 * 14 * 5, zeros));
    sections.push(Section::list("last groups and delimiters", Op::Decode, 150, texts));
    sections
}

/// Each start of a limit with every digit after it, alone and after a whole group.
fn last_groups(format: Format) -> Vec<Vec<u8>> {
    let (whole, mut texts) = (format.encode(&filler(format, 4)), Vec::new());
    for limit in [[0, 0, 0, 1], [0x80, 0, 0, 0], [0xff; 4]].map(|data| format.encode(&data)) {
        for (kept, &digit) in
            (0..4).flat_map(|kept| format.symbols().iter().map(move |it| (kept, it)))
        {
            let last = [&limit[..kept], &[digit]].concat();
            texts.extend([[&whole[..], &last].concat(), last]);
        }
    }
    texts
}

/// Every text of up to 7 zeros, ones, `z` and spaces.
fn mixes(format: Format) -> Vec<Vec<u8>> {
    let letters = [format.symbols()[0], format.symbols()[1], ZERO_GROUP, b' '];
    let of_length = |length: u32| {
        (0..4_usize.pow(length))
            .map(move |index| (0..length).map(|at| letters[index >> (2 * at) & 3]).collect())
    };
    (1..=7).flat_map(of_length).collect()
}

fn delimited(format: Format) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for data in [vec![], vec![0], vec![0; 8], filler(format, 4), filler(format, 6)] {
        for before in ["", "<~", " <~", "<~<~", "< ~", "~", "a<~"] {
            let afters = ["", "~>", "~>\n", "~>ab", "~>~>", "~\n>", "~", "~ab", "<~"];
            texts.extend(afters.map(|after| {
                [before.as_bytes(), &format.encode(&data), after.as_bytes()].concat()
            }));
        }
    }
    texts
}
