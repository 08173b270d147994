//! The facts about one encoding.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::alphabet::Alphabet;
use super::{Layer, Rule};

/// The way that bytes map onto symbols. Each family has one file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    /// A stream of bits, cut into symbols.
    Bits,
    /// Each few bytes are a number, with a fixed count of digits.
    Blocks(Block),
    /// All of the data is one number.
    Number,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Block {
    pub(super) bytes: usize,
    pub(super) digits: usize,
    /// The most significant digit comes first.
    pub(crate) is_big_endian: bool,
    /// The last block may be short. If not, data of other lengths has no text.
    pub(crate) may_be_short: bool,
    /// What to call a block that is too large.
    pub(super) overflow: &'static str,
    /// Blocks that are too large: the least, the greatest and some between, in the symbols of base45 or Z85.
    pub(super) overflows: &'static [&'static str],
}

/// The letter case of an alphabet.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LetterCase {
    /// The other case of a letter is another symbol, or none.
    Fixed,
    /// Upper case, unless an application chooses lower (RFC 4648 §3.4).
    Upper,
    /// Lower case. Upper case plainly stands for the same symbols.
    Lower,
}

/// What a format asks decoders to read, though no encoder writes it. That includes the other letter case.
#[derive(Clone, Copy)]
pub(super) struct Invited {
    /// Each byte in upper case, with the symbol that it stands for.
    pub(super) aliases: &'static [(u8, u8)],
    pub(super) ignored: &'static [u8],
}

/// Its name says all about it, so two of these are compared by that.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) name: &'static str,
    pub(super) family: Family,
    pub(super) layer: Option<Layer>,
    /// The alphabet, and the same in the other letter case.
    pub(super) alphabets: [Alphabet; 2],
    pub(super) letter_case: LetterCase,
    pub(super) has_padding: bool,
    pub(super) invited: Option<Invited>,
    /// Its text speaks of numbers, so some codecs put the spare bits first.
    pub(super) may_fill_left: bool,
    /// The text that defines the encoding, and its sections on single rules.
    pub(super) clause: &'static str,
    pub(super) clauses: &'static [(Rule, &'static str)],
}

impl Facts {
    /// An encoding with nothing but its symbols.
    pub(super) const fn new(
        name: &'static str,
        family: Family,
        symbols: &str,
        clause: &'static str,
    ) -> Self {
        let alphabet = Alphabet::new(symbols.as_bytes());
        Self {
            name,
            family,
            layer: None,
            alphabets: [alphabet, alphabet.in_other_case()],
            letter_case: LetterCase::Fixed,
            has_padding: false,
            invited: None,
            may_fill_left: false,
            clause,
            clauses: &[],
        }
    }

    pub(super) const fn under(self, layer: Layer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    pub(super) const fn padded(self) -> Self {
        Self { has_padding: true, ..self }
    }

    pub(super) const fn in_case(self, letter_case: LetterCase) -> Self {
        Self { letter_case, ..self }
    }

    pub(super) const fn inviting(
        self,
        aliases: &'static [(u8, u8)],
        ignored: &'static [u8],
    ) -> Self {
        Self { invited: Some(Invited { aliases, ignored }), ..self }
    }

    pub(super) const fn also_filled_left(self) -> Self {
        Self { may_fill_left: true, ..self }
    }

    pub(super) const fn citing(self, clauses: &'static [(Rule, &'static str)]) -> Self {
        Self { clauses, ..self }
    }
}

impl PartialEq for Facts {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Facts {}

impl Ord for Facts {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl PartialOrd for Facts {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Facts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
