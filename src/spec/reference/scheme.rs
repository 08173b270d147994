//! An encoding as a value, and all that the harness may ask of it.

use std::fmt;

use super::alphabet::Alphabet;
use super::encoding::{FACTS, RFC_4648};
use super::facts::{Block, Facts, Family, LetterCase};
use super::{Encoding, Layer, Rule};

/// One of the named encodings, or one of those with symbols of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Scheme {
    pub(super) base: Encoding,
    pub(super) own: Option<&'static Facts>,
}

impl Scheme {
    pub(crate) const fn of(base: Encoding) -> Self {
        Self { base, own: None }
    }

    /// Those that have a name of their own.
    pub(crate) fn named() -> impl Iterator<Item = Self> {
        Encoding::ALL.iter().copied().map(Self::of)
    }

    pub(super) const fn facts(self) -> &'static Facts {
        match self.own {
            Some(facts) => facts,
            None => &FACTS[self.base as usize],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.facts().name
    }

    pub(crate) fn family(self) -> Family {
        self.facts().family
    }

    pub(crate) fn layer(self) -> Option<Layer> {
        self.facts().layer
    }

    pub(crate) fn has_checksum(self) -> bool {
        matches!(self.layer(), Some(Layer::Base58Check | Layer::Bech32 { .. }))
    }

    pub(crate) fn block(self) -> Option<Block> {
        if let Family::Blocks(block) = self.family() { Some(block) } else { None }
    }

    /// Its own alphabet, or the one in the other letter case where that is a choice.
    pub(crate) fn alphabet(self, in_other_case: bool) -> &'static Alphabet {
        &self.facts().alphabets[usize::from(in_other_case && self.has_case())]
    }

    pub(crate) fn radix(self) -> usize {
        self.alphabet(false).symbols().len()
    }

    /// The bytes and the symbols in a whole group.
    fn group(self) -> (usize, usize) {
        match (self.family(), self.radix()) {
            (Family::Bits, 16) => (1, 2),
            (Family::Bits, 32) => (5, 8),
            (Family::Bits, _) => (3, 4),
            (Family::Blocks(block), _) => (block.bytes, block.digits),
            // A number has none. This is only the stride at which the plan and the shrinker cut it.
            (Family::Number, _) => (4, 4),
        }
    }

    pub(crate) fn group_bytes(self) -> usize {
        self.group().0
    }

    pub(crate) fn group_symbols(self) -> usize {
        self.group().1
    }

    /// The bits in a symbol, in the family that cuts a stream of them.
    pub(crate) fn symbol_bits(self) -> usize {
        self.radix().ilog2() as usize
    }

    pub(crate) const fn has_padding(self) -> bool {
        self.facts().has_padding
    }

    /// Whether a letter in its other case plainly stands for the same symbol.
    pub(crate) const fn has_case(self) -> bool {
        !matches!(self.facts().letter_case, LetterCase::Fixed)
    }

    /// Whether lower case is another wire format.
    pub(crate) const fn is_upper_case(self) -> bool {
        matches!(self.facts().letter_case, LetterCase::Upper)
    }

    pub(crate) const fn may_fill_left(self) -> bool {
        self.facts().may_fill_left
    }

    /// Whether some texts have bits that belong to no byte.
    pub(crate) fn has_spare_bits(self) -> bool {
        self.family() == Family::Bits && self.group_bytes() > 1 && !self.has_checksum()
    }

    /// Whether both cut data in the same way, and so differ at most in their symbols, padding and variant.
    pub(crate) fn is_sibling_of(self, other: Self) -> bool {
        let kind = |it: Self| (it.family(), it.radix(), it.layer().is_some());
        kind(self) == kind(other)
    }

    /// The siblings that have a name.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        Self::named().filter(move |other| other.is_sibling_of(self))
    }

    /// Texts of one block that is too large.
    pub(crate) fn overflows(self) -> Vec<Vec<u8>> {
        let named = Self::of(self.layer().map_or(self.base, |_| Encoding::Z85)).alphabet(false);
        let symbols = self.alphabet(false).symbols();
        let respell = |text: &&str| {
            text.bytes()
                .filter_map(|digit| named.value(digit))
                .map(|value| symbols[usize::from(value)])
                .collect()
        };
        self.block().iter().flat_map(|block| block.overflows).map(respell).collect()
    }

    /// The text that defines it.
    pub(crate) fn clause(self) -> &'static str {
        self.facts().clause
    }

    pub(crate) fn clause_on(self, rule: Rule) -> &'static str {
        let own = self.facts().clauses.iter().find(|(known, _)| *known == rule);
        own.map_or(self.clause(), |(_, clause)| clause)
    }

    /// Whether the general sections of RFC 4648 apply to it.
    pub(crate) fn follows_rfc_4648(self) -> bool {
        self.facts().clauses == RFC_4648
    }

    /// What `rule` forbids in this encoding, as a noun phrase.
    pub(crate) fn subject_of(self, rule: Rule) -> &'static str {
        self.block()
            .filter(|_| rule == Rule::Overflow)
            .map_or(rule.subject(), |block| block.overflow)
    }
}

impl From<Encoding> for Scheme {
    fn from(base: Encoding) -> Self {
        Self::of(base)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
