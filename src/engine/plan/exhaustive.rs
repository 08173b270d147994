//! Spaces that are small enough to try whole.

use super::Section;
use crate::engine::findings::PADDING_MASKS;
use crate::spec::reference::{Format, Op, PAD};

/// The `index`th string of `length` letters, in lexicographic order.
fn nth_string(letters: &[u8], length: usize, index: usize) -> Vec<u8> {
    (0..length as u32)
        .rev()
        .map(|place| letters[index / letters.len().pow(place) % letters.len()])
        .collect()
}

fn strings(op: Op, share: usize, letters: &[u8], length: usize, what: &'static str) -> Section {
    let letters = letters.to_vec();
    let len = letters.len().pow(length as u32);
    Section::new(what, op, share, len, move |index| nth_string(&letters, length, index))
        .complete_for(length, what)
}

pub(super) fn sections(format: Format) -> Vec<Section> {
    let bytes: Vec<u8> = (0..=255).collect();
    let mut sections = vec![
        strings(Op::Encode, 110, &bytes, 1, "single bytes"),
        strings(Op::Encode, 30, &bytes, 2, "pairs"),
        Section::new("texts of one byte of data", Op::Decode, 110, 256, move |byte| {
            format.encode(&[byte as u8])
        }),
    ];
    let has_triplets = format.encoding.block().is_some() && format.encoding.group_symbols() == 3;
    if has_triplets {
        let names = [(1, 5, "one-symbol texts"), (2, 40, "two-symbol texts"), (3, 80, "triplets")];
        sections.extend(names.map(|(length, share, what)| {
            strings(Op::Decode, share, format.symbols(), length, what)
        }));
    } else {
        let text = move |index: usize| format.encode(&(index as u16).to_be_bytes());
        let pairs = Section::new("texts of two bytes of data", Op::Decode, 30, 65_536, text);
        sections.push(match format.takes_any_data() {
            true => pairs.complete_for(text(0).len(), "texts of two bytes of data"),
            false => pairs,
        });
    }
    if format.encoding.has_padding() {
        sections.extend([masks(format), longer_masks(format)]);
    }
    if format.encoding.has_spare_bits() {
        let group = format.encoding.group_bytes();
        let alone = spare_bits(format, "final groups", 1..group)
            .complete_for(format.encode(&[0]).len(), "final groups, with every last symbol");
        sections.extend([alone, spare_bits(format, "later final groups", group + 1..2 * group)]);
    }
    sections.push(strings(Op::Decode, 10, &bytes, 1, "one-byte texts"));
    sections.push(strings(Op::Decode, 20, &bytes, 2, "two-byte texts"));
    sections
}

/// Every way to fill one group with a symbol and the pad.
fn masks(format: Format) -> Section {
    strings(
        Op::Decode,
        20,
        &[format.symbols()[0], PAD],
        format.encoding.group_symbols(),
        PADDING_MASKS,
    )
}

/// The same for every length up to 11, and after a whole group. Set bits show how pads shift the rest.
fn longer_masks(format: Format) -> Section {
    let symbols = format.symbols();
    let group = format.encode(&super::filler(format, format.encoding.group_bytes()));
    let group = format.without_line_ends(&group);
    let all = |letters: [u8; 2], longest: usize| {
        (1..=longest).flat_map(move |length| {
            (0..1 << length).map(move |index| nth_string(&letters, length, index))
        })
    };
    let alone = all([symbols[0], PAD], 11).chain(all([symbols[symbols.len() / 2], PAD], 8));
    let after_group = all([symbols[0], PAD], 8).map(|mask| [group.clone(), mask].concat());
    Section::list(
        "longer padding masks",
        Op::Decode,
        40,
        alone.chain(after_group).map(|text| format.add_line_ends(text)).collect(),
    )
}

/// Every symbol in the place that holds the spare bits, in the text for each of these lengths of data.
fn spare_bits(format: Format, name: &'static str, lengths: std::ops::Range<usize>) -> Section {
    let mut texts = Vec::new();
    for length in lengths {
        let text = format.encode(&super::filler(format, length));
        let last = text
            .iter()
            .rposition(|&byte| format.is_symbol(byte))
            .filter(|_| !format.fill_left)
            .unwrap_or(0);
        texts.extend(
            format
                .symbols()
                .iter()
                .map(|&symbol| [&text[..last], &[symbol], &text[last + 1..]].concat()),
        );
    }
    Section::list(name, Op::Decode, 15, texts)
}
