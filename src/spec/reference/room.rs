//! How much room the output of valid input can need, for lengths that are far too large to try.

use super::{Family, Format, Layer, Op};

/// The bytes that Base58Check adds, and the fewest symbols that they take.
const HASH_BYTES: u128 = 4;
const HASH_SYMBOLS: u128 = 6;

impl Format {
    /// The longest output for a valid input of this length. `None` if no valid input has it.
    pub(crate) fn room_needed(self, op: Op, length: u64) -> Option<u128> {
        let (length, step) = (u128::from(length), self.encoding.data_step() as u128);
        if op == Op::Encode {
            return length
                .is_multiple_of(step)
                .then(|| self.text_length(self.most_symbols(length)));
        }
        // The most data whose shortest text is no longer. No symbol stands for more than 4 bytes.
        let shortest_text = |bytes: u128| self.text_length(self.fewest_symbols(bytes));
        let (mut fits, mut too_much) = (0, 4 * length + 1);
        while fits + 1 < too_much {
            let middle = fits.midpoint(too_much);
            *if shortest_text(middle) <= length { &mut fits } else { &mut too_much } = middle;
        }
        (shortest_text(fits) == length).then_some(fits)
    }

    fn most_symbols(self, bytes: u128) -> u128 {
        let (group_bytes, group_symbols) =
            (self.encoding.group_bytes() as u128, self.encoding.group_symbols() as u128);
        match self.encoding.family() {
            Family::Number => {
                let bytes = bytes + if self.encoding.has_checksum() { HASH_BYTES } else { 0 };
                // It is rounded down by more than the error of a float.
                let digits = bytes as f64 * 8.0 / (self.encoding.radix() as f64).log2();
                (digits * (1.0 - 1e-12)).ceil() as u128
            }
            _ if self.padded || self.encoding.data_step() > 1 => {
                bytes.div_ceil(group_bytes) * group_symbols
            }
            // The human-readable part, its separator and the checksum.
            _ if self.has_hrp() => (bytes * 8).div_ceil(5) + self.hrp().len() as u128 + 7,
            _ => (bytes * group_symbols).div_ceil(group_bytes),
        }
    }

    /// Zeros have the shortest text.
    fn fewest_symbols(self, bytes: u128) -> u128 {
        match (self.encoding.family(), self.encoding.layer()) {
            (_, Some(Layer::Base58Check)) => bytes + HASH_SYMBOLS,
            (Family::Number, _) => bytes,
            _ if self.is_ascii85() => bytes.div_ceil(4),
            _ => self.most_symbols(bytes),
        }
    }

    /// With line ends and affixes.
    fn text_length(self, symbols: u128) -> u128 {
        let lines =
            if self.wrap == 0 { symbols.min(1) } else { symbols.div_ceil(self.wrap as u128) };
        let line_ends = if self.final_newline { lines } else { lines.saturating_sub(1) };
        symbols
            + line_ends * self.line_end().len() as u128
            + (self.prefix().len() + self.suffix().len()) as u128
    }
}

#[test]
fn the_room_is_that_of_the_reference() {
    for &encoding in super::Encoding::ALL {
        let own = Format::new(encoding);
        for format in [
            own,
            own.no_padding().wrap(7).crlf(),
            own.final_newline().with_affixes("0x", ";").unwrap(),
        ] {
            for length in (1..100).filter(|length| length % format.encoding.data_step() == 0) {
                let longest = format.encode(&vec![0xff; length]).len() as u128;
                assert_eq!(
                    format.room_needed(Op::Encode, length as u64),
                    Some(longest),
                    "{format} {length}"
                );
                let shortest = format.encode(&vec![0; length / 4 * 4]).len() as u64;
                let room = format.room_needed(Op::Decode, shortest);
                let is_enough = room
                    .is_some_and(|room| (length / 4 * 4..length + 5).contains(&(room as usize)));
                assert!(
                    is_enough || encoding == super::Encoding::Base58Check,
                    "{format} {shortest} {room:?}"
                );
            }
        }
    }
    assert_eq!(Format::new(super::Encoding::Base64).room_needed(Op::Decode, 5), None);
}
