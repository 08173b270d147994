//! A dialect: a class for each byte outside the alphabet, and a choice for each step of the pipeline.

use super::steps::{Missing, Pads, Steps};
use crate::spec::reference::{Family, Format, PAD, Profile};

/// Where a skipped byte may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Place {
    Anywhere,
    NotInPadding,
    BetweenGroups,
    AtEitherEnd,
    AtStart,
    AtEnd,
    /// One, as the very last byte.
    Last,
    /// A run, before a line end or the end of the text.
    BeforeLineEnd,
    /// One, straight before a line feed.
    BeforeLineFeed,
}

impl Place {
    /// Where the probes cannot tell two places apart, the earlier one is taken.
    pub(super) const ALL: [Self; 9] = [
        Self::AtEnd,
        Self::AtEitherEnd,
        Self::BetweenGroups,
        Self::Anywhere,
        Self::NotInPadding,
        Self::AtStart,
        Self::Last,
        Self::BeforeLineEnd,
        Self::BeforeLineFeed,
    ];
}

/// What a byte is to a parser of numbers, such as `strtol` or `parseInt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numeral {
    Junk,
    Space,
    Plus,
    Minus,
}

impl Numeral {
    /// Whether some parser takes `byte` so. A sign that is passed over cannot be told from a space.
    pub(super) fn may_be(self, byte: u8) -> bool {
        let is_space = char::from(byte).is_whitespace() || (0x1c..=0x1f).contains(&byte);
        match self {
            Self::Junk => true,
            Self::Space | Self::Plus => is_space || byte == b'+',
            Self::Minus => byte == b'-',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Reject,
    /// Counts as a symbol with this value. A failed lookup may give one that no symbol has, such as -1.
    Symbol(i16),
    Pad,
    /// The text ends here.
    Stop,
    /// Counts as a symbol, with a value that the model does not know.
    Garbage,
    Skip(Place),
    /// Goes to a parser of numbers, with the other character of its pair.
    InNumber(Numeral),
}

/// How text that is not ASCII is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wide {
    /// Byte by byte, each with its own class.
    Bytes,
    /// Every UTF-16 unit has this class.
    Units(Class),
    /// Every code point has this class.
    Characters(Class),
    /// Any such character makes it reject the text, even where it would have stopped reading.
    RejectUpFront,
    /// Every UTF-16 unit is cut to its low byte.
    LowByte,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(crate) format: Format,
    /// The class of every byte. Symbols of the alphabet keep their own.
    pub(super) classes: [Class; 256],
    pub(super) wide: Wide,
    /// What is taken off the start of a text.
    pub(super) prefixes: Vec<&'static str>,
    pub(super) steps: Steps,
    /// Bytes that it is no departure to skip: line ends of the format, and what the profile ignores.
    pub(super) free: [bool; 256],
    /// It is no departure to read the bytes that the format invites as what they stand for.
    pub(super) takes_invitations: bool,
    /// Every letter is also read in its other case.
    pub(super) folds_case: bool,
    /// The decoder takes strings, and cannot be given invalid UTF-8.
    pub(crate) takes_str: bool,
}

impl Dialect {
    /// The dialect of a decoder that accepts only canonical text.
    pub(crate) fn strict(format: Format, profile: Profile) -> Self {
        let format = profile.decoding(format);
        let class = |byte: u8| match format.alphabet().value(byte) {
            Some(value) => Class::Symbol(value.into()),
            None if byte == PAD && format.encoding.has_padding() => Class::Pad,
            None => Class::Reject,
        };
        Self {
            format,
            classes: std::array::from_fn(|byte| class(byte as u8)),
            wide: Wide::Bytes,
            prefixes: Vec::new(),
            steps: strict_steps(format),
            free: std::array::from_fn(|byte| {
                format.line_end().contains(&(byte as u8)) || profile.ignores(format, byte as u8)
            }),
            takes_invitations: profile.takes_invitations(format),
            folds_case: false,
            takes_str: false,
        }
    }

    /// Whether `byte` is neither a symbol nor the pad.
    pub(super) fn is_foreign(&self, byte: u8) -> bool {
        !self.format.is_symbol_or_pad(byte)
    }

    pub(super) fn class(&self, byte: u8) -> Class {
        self.classes[usize::from(byte)]
    }

    /// The symbol or pad that a class is read as.
    pub(super) fn read_as(&self, class: Class) -> Option<u8> {
        match class {
            Class::Symbol(value) => {
                self.format.symbols().get(usize::try_from(value).ok()?).copied()
            }
            Class::Pad => Some(PAD),
            _ => None,
        }
    }

    /// Whether each group of its text, counted from the start, stands for bytes of its own.
    pub(super) fn has_groups(&self) -> bool {
        self.format.encoding.family() != Family::Number && !self.format.fill_left
    }

    /// Whether the format asks decoders to read `byte`, as this symbol or as nothing.
    pub(super) fn invited_as(&self, byte: u8) -> Option<Option<u8>> {
        self.format.invitation(byte).filter(|_| self.takes_invitations).map(|(_, symbol)| symbol)
    }

    pub(super) fn group(&self) -> usize {
        self.format.encoding.group_symbols()
    }

    /// How many bytes this many symbols fill.
    pub(super) fn bytes_in(&self, symbols: usize) -> usize {
        symbols * self.format.encoding.group_bytes() / self.group()
    }

    /// Whether some data has this many symbols.
    pub(super) fn is_possible(&self, symbols: usize) -> bool {
        let (bytes, encoding) = (self.bytes_in(symbols), self.format.encoding);
        (bytes * self.group()).div_ceil(encoding.group_bytes()) == symbols
            && bytes.is_multiple_of(encoding.data_step())
    }

    /// How many pads fill the group after this many symbols.
    pub(super) fn pads_after(&self, symbols: usize) -> usize {
        symbols.next_multiple_of(self.group()) - symbols
    }
}

pub(super) fn strict_steps(format: Format) -> Steps {
    match format.padded {
        true => Steps::STRICT,
        false => Steps { pads: Pads::Refused, missing: Missing::Accept, ..Steps::STRICT },
    }
}
