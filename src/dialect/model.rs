//! A dialect: a class for each byte outside the alphabet, and a value for each axis.

use crate::reference::{Format, PAD, Profile};

/// Where a skipped byte may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Place {
    Anywhere,
    NotInPadding,
    BetweenGroups,
    AtEitherEnd,
    AtEnd,
}

impl Place {
    pub(super) const ALL: [Self; 5] =
        [Self::AtEnd, Self::AtEitherEnd, Self::BetweenGroups, Self::Anywhere, Self::NotInPadding];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Reject,
    Symbol(u8),
    Pad,
    /// The text ends here.
    Stop,
    /// Counts as a symbol, with a value that the model does not know.
    Garbage,
    Skip(Place),
}

/// How text that is not ASCII is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wide {
    /// Byte by byte, each with its own class.
    Bytes,
    /// Every UTF-16 unit has this class.
    Units(Class),
    /// Any such character makes it reject the text, even where it would have stopped reading.
    RejectUpFront,
    /// Every UTF-16 unit is cut to its low byte.
    LowByte,
}

/// Declares the axes. The first value of each is the strict one.
macro_rules! axes {
    ($($(#[$doc:meta])* $field:ident: $type:ident { $($(#[$value_doc:meta])* $value:ident),+ $(,)? })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(super) enum $type { $($(#[$value_doc])* $value),+ }
        )+

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct Axes { $(pub(super) $field: $type),+ }

        impl Axes {
            pub(super) const STRICT: Self = Self { $($field: [$($type::$value),+][0]),+ };

            /// For each axis, a function for each value that sets it.
            pub(super) const SETTERS: &[&[fn(&mut Self)]] = &[$(&[$(|axes| axes.$field = $type::$value),+]),+];
        }
    };
}

axes! {
    /// What `=` is, in an encoding that has padding.
    pads: Pads { Padding, Refused, /** Final pads are cut off, and the others are the symbol 0. */ Zero }
    /// A pad where no group has begun.
    stray: Stray { Reject, AtEnd, Skip, Stop }
    /// A pad that begins the text.
    leading: Leading { LikeStray, Reject }
    /// A pad after a symbol count that no data produces.
    early: Early { Reject, Skip, Stop, Padding }
    /// Fewer pads than fill the group.
    short: Short { Reject, Accept, /** They are forgotten, and the group goes on. */ Skip }
    /// More pads than fill the group.
    excess: Excess { Reject, Accept }
    /// Text after the padding.
    after: After {
        Reject,
        Ignore,
        /** Ignored, while it and the padding are no longer than a group. */ IgnoreLittle,
        /** It is a new text. */ Restart,
        /** Its bits run on, as if there were no padding. */ Continue,
    }
    /// A short final group with no padding.
    missing: Missing { Reject, Accept, DropGroup }
    /// Spare bits that are not zero.
    spare: Spare { Reject, Ignore }
    /// A symbol count that no data produces.
    length: Length { Reject, DropSymbol, DropGroup, /** Zero bits complete the last byte. */ Fill, Garbage }
    /// A check, before all else, that the text is whole groups.
    total: Total { Unchecked, WholeGroups }
    /// The last line end, in a format that has one.
    end: End { Required, Optional }
    /// What it does with a text that it cannot decode.
    refusal: Refusal { Error, /** It returns no bytes, and no error. */ Silent }
    /// A base45 triplet above 65535.
    triplet: Triplet { Reject, Wrap, Garbage }
    /// A final base45 pair above 255.
    pair: Pair { Reject, Wrap, Garbage }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(super) format: Format,
    /// The class of every byte. Symbols of the alphabet keep their own.
    pub(super) classes: [Class; 256],
    pub(super) wide: Wide,
    pub(super) axes: Axes,
    /// Bytes that it is no departure to skip: line ends of the format, and what the profile ignores.
    pub(super) free: [bool; 256],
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
            Some(value) => Class::Symbol(value),
            None if byte == PAD && format.encoding.has_padding() => Class::Pad,
            None => Class::Reject,
        };
        let unpadded = Axes { pads: Pads::Refused, missing: Missing::Accept, ..Axes::STRICT };
        Self {
            format,
            classes: std::array::from_fn(|byte| class(byte as u8)),
            wide: Wide::Bytes,
            axes: if format.padded { Axes::STRICT } else { unpadded },
            free: std::array::from_fn(|byte| {
                format.line_end().contains(&(byte as u8)) || profile.ignores(format, byte as u8)
            }),
            folds_case: false,
            takes_str: false,
        }
    }

    /// Whether `byte` is neither a symbol nor the pad.
    pub(super) fn is_foreign(&self, byte: u8) -> bool {
        !self.format.is_symbol_or_pad(byte)
    }
}
