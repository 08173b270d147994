//! The symbols of an encoding in order of value, and the way back.

/// Printable ASCII has no more.
pub(super) const MOST_SYMBOLS: usize = 95;

#[derive(Clone, Copy)]
pub(crate) struct Alphabet {
    symbols: [u8; MOST_SYMBOLS],
    count: usize,
    values: [Option<u8>; 256],
}

impl Alphabet {
    pub(super) const fn new(symbols: &[u8]) -> Self {
        let mut alphabet =
            Self { symbols: [0; MOST_SYMBOLS], count: symbols.len(), values: [None; 256] };
        let mut value = 0;
        while value < symbols.len() {
            alphabet.symbols[value] = symbols[value];
            alphabet.values[symbols[value] as usize] = Some(value as u8);
            value += 1;
        }
        alphabet
    }

    /// The same alphabet with each letter in its other case.
    pub(super) const fn in_other_case(&self) -> Self {
        let (mut symbols, mut value) = (self.symbols, 0);
        while value < self.count {
            if symbols[value].is_ascii_alphabetic() {
                symbols[value] ^= 0x20;
            }
            value += 1;
        }
        Self::new(symbols.split_at(self.count).0)
    }

    pub(crate) const fn symbols(&self) -> &[u8] {
        self.symbols.split_at(self.count).0
    }

    pub(crate) fn value(&self, symbol: u8) -> Option<u8> {
        self.values[usize::from(symbol)]
    }
}
