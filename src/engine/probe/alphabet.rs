//! Learns the symbols of a codec that cuts data as an encoding does, and spells it with others.

use std::collections::BTreeSet;

use crate::engine::plan::varied;
use crate::spec::reference::{Family, Format, PAD, Scheme};

/// One direction of a codec. It gives no output for what it refuses.
pub(crate) type Function<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Vec<u8>>;

/// Each sample is whole groups of every encoding, so no rule for a last group has a say.
const SAMPLE_BYTES: usize = 60;
const SAMPLES: usize = 16;

/// Data, each with the text that an encoder writes for it, less its line ends.
pub(crate) struct Written(Vec<(Vec<u8>, Vec<u8>)>);

fn printable() -> Vec<u8> {
    (b' '..=b'~').collect()
}

impl Written {
    pub(crate) fn by(encode: Function, declared: Format) -> Self {
        let mut sample = |data: &[u8]| {
            let data = declared.stringified(data.to_vec());
            let mut text = encode(&data)?;
            text.retain(|byte| !b"\r\n".contains(byte));
            Some((data, text))
        };
        Self(varied(SAMPLES * SAMPLE_BYTES).chunks(SAMPLE_BYTES).map_while(&mut sample).collect())
    }

    /// The encoding that is like `shape`, and gives most of these texts. A number may have any radix.
    pub(crate) fn encoding(&self, shape: Scheme) -> Option<Scheme> {
        let used: BTreeSet<u8> = self.0.iter().flat_map(|(_, text)| text).copied().collect();
        let shape = match shape.family() {
            Family::Number if !shape.has_checksum() => {
                Scheme::RADIX.with_symbols(&Vec::from_iter(used)).ok()?
            }
            _ => shape,
        };
        let format = Format::of(shape);
        let mut votes = vec![[0_usize; 256]; shape.radix()];
        for (data, text) in &self.0 {
            for (&symbol, &written) in format.encode(data).iter().zip(text) {
                votes[usize::from(format.alphabet().value(symbol)?)][usize::from(written)] += 1;
            }
        }
        let winner = |votes: &[usize; 256]| (0..=255).max_by_key(|&byte| votes[usize::from(byte)]);
        let learnt = spelt(shape, &Vec::from_iter(votes.iter().filter_map(winner)))?;
        let right = self.0.iter().filter(|(data, text)| Format::of(learnt).encode(data) == *text);
        (2 * right.count() > SAMPLES).then_some(learnt)
    }
}

fn spelt(shape: Scheme, symbols: &[u8]) -> Option<Scheme> {
    let unpadded = shape.siblings().find(|sibling| !sibling.has_padding());
    let stem = if shape.has_padding() && symbols.contains(&PAD) { unpadded? } else { shape };
    stem.with_symbols(symbols).ok()
}

/// The encoding that is like `format`, and has the symbols that a decoder reads. Each printable byte is tried
/// as the least significant digit of a group of zeros.
pub(super) fn read_by(decode: Function, format: Format) -> Option<Scheme> {
    if format.encoding.has_checksum() {
        return None;
    }
    let is_number = format.encoding.family() == Family::Number;
    let shape =
        if is_number { Scheme::RADIX.with_symbols(&printable()).ok()? } else { format.encoding };
    let (known, group) = (Format::of(shape), shape.group_symbols());
    let lowest =
        if shape.block().is_some_and(|block| !block.is_big_endian) { 0 } else { group - 1 };
    let text = |zero: u8, digit: u8| {
        Vec::from_iter((0..group).map(|at| if at == lowest { digit } else { zero }))
    };
    let data: Vec<Vec<u8>> = known
        .symbols()
        .iter()
        .flat_map(|&digit| known.decode(&text(known.symbols()[0], digit)))
        .collect();
    let mut value = |zero: u8, digit: u8| {
        let output = decode(&format.add_line_ends(text(zero, digit)))?;
        data.iter().position(|known| *known == output)
    };
    // A lenient decoder reads several bytes as one value. The likeliest to be its symbol comes first.
    let mut bytes = printable();
    bytes.sort_by_key(|byte| !byte.is_ascii_alphanumeric());
    let zero = bytes.iter().copied().find(|&byte| value(byte, byte) == Some(0))?;
    let values: Vec<_> = bytes.iter().map(|&byte| (value(zero, byte), byte)).collect();
    let symbol = |wanted: usize| {
        let alike = || {
            values.iter().filter(move |(value, _)| *value == Some(wanted)).map(|&(_, byte)| byte)
        };
        alike().find(|byte| format.symbols().get(wanted) == Some(byte)).or(alike().next())
    };
    spelt(shape, &Vec::from_iter((0..data.len()).map_while(symbol)))
}
