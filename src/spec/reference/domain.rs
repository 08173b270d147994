//! The data that codecs of an encoding are asked to take.

use super::{Family, Format, Op, Scheme};

/// The time for one number grows with the square of its length, and some libraries refuse more on purpose.
/// Bech32 is meant for far less.
const LONGEST_NUMBER: usize = 1_024;

impl Scheme {
    /// The length of all data is a multiple of this.
    pub(crate) fn data_step(self) -> usize {
        self.block()
            .filter(|block| !block.may_be_short && self.layer().is_none())
            .map_or(1, |block| block.bytes)
    }

    pub(crate) fn longest_data(self) -> Option<usize> {
        (self.family() == Family::Number || self.has_checksum()).then_some(LONGEST_NUMBER)
    }

    pub(crate) fn takes_any_data(self) -> bool {
        self.data_step() == 1 && self.longest_data().is_none()
    }

    /// About how many bytes this many symbols stand for.
    pub(crate) fn bytes_in(self, symbols: usize) -> usize {
        match self.family() {
            Family::Number => (symbols as f64 * (self.radix() as f64).log2() / 8.0) as usize,
            _ => symbols * self.group_bytes() / self.group_symbols(),
        }
    }
}

impl Format {
    pub(crate) fn takes_any_data(self) -> bool {
        self.encoding.takes_any_data() && !self.is_for_strings
    }

    /// Whether a codec may be asked this.
    pub(crate) fn covers(self, op: Op, input: &[u8]) -> bool {
        let longest = self.encoding.longest_data();
        match op {
            Op::Encode => {
                input.len().is_multiple_of(self.encoding.data_step())
                    && longest.is_none_or(|longest| input.len() <= longest)
                    && (!self.is_for_strings || str::from_utf8(input).is_ok())
            }
            Op::Decode => longest.is_none_or(|longest| {
                let symbols =
                    || self.without_line_ends(input).len().saturating_sub(self.encode(&[]).len());
                input.len() <= longest
                    || self.encoding.bytes_in(symbols().saturating_sub(1)) <= longest
            }),
        }
    }

    /// A start of `input` that a codec may be asked.
    pub(crate) fn covered_start(self, op: Op, input: &[u8]) -> &[u8] {
        let step = if op == Op::Encode { self.encoding.data_step() } else { 1 };
        &input
            [..(input.len() / step * step).min(self.encoding.longest_data().unwrap_or(usize::MAX))]
    }

    /// The nearest data that a codec may be asked to encode: repeated up to whole blocks, cut short, or made a string.
    pub(crate) fn fitted(self, data: Vec<u8>) -> Vec<u8> {
        if self.covers(Op::Encode, &data) {
            return data;
        }
        let length = data.len().next_multiple_of(self.encoding.data_step());
        let length = length.min(self.encoding.longest_data().unwrap_or(length));
        self.stringified(data.iter().copied().cycle().take(length).collect())
    }
}
