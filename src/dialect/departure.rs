//! The ways in which a dialect departs from the strict decoder. Each is one finding.

use super::model::Place;
use crate::reference::{Op, Rule};

pub(crate) type Departures = enumset::EnumSet<Departure>;

#[derive(enumset::EnumSetType, Debug, Hash, PartialOrd, Ord)]
pub(crate) enum Departure {
    SkipsAnywhere,
    SkipsOutsidePadding,
    SkipsBetweenGroups,
    SkipsAtEitherEnd,
    SkipsAtEnd,
    Alias,
    Stop,
    Garbage,
    LowByte,
    FailsSilently,
    SkipsPads,
    PadIsZero,
    IgnoresRest,
    Restarts,
    Length,
    TripletOverflow,
    PairOverflow,
    DropsUnpadded,
    MissingPadding,
    ShortPadding,
    ExcessPadding,
    SpareBits,
    Case,
    Layout,
}

impl Departure {
    pub(super) fn skipping(place: Place) -> Self {
        match place {
            Place::Anywhere => Self::SkipsAnywhere,
            Place::NotInPadding => Self::SkipsOutsidePadding,
            Place::BetweenGroups => Self::SkipsBetweenGroups,
            Place::AtEitherEnd => Self::SkipsAtEitherEnd,
            Place::AtEnd => Self::SkipsAtEnd,
        }
    }

    pub(crate) fn is_skipping(self) -> bool {
        Place::ALL.into_iter().any(|place| Self::skipping(place) == self)
    }

    pub(crate) fn rule(self) -> Rule {
        use Departure::*;
        match self {
            SkipsAnywhere | SkipsOutsidePadding | SkipsBetweenGroups | SkipsAtEitherEnd
            | SkipsAtEnd => Rule::Symbol,
            Alias | Stop | Garbage | LowByte | FailsSilently => Rule::Symbol,
            SkipsPads | PadIsZero | IgnoresRest | Restarts => Rule::PaddingInside,
            Length => Rule::Length,
            TripletOverflow => Rule::Overflow,
            PairOverflow => Rule::TailOverflow,
            DropsUnpadded => Rule::WrongOutput(Op::Decode),
            MissingPadding => Rule::PaddingMissing,
            ShortPadding => Rule::PaddingShort,
            ExcessPadding => Rule::PaddingExcess,
            SpareBits => Rule::TrailingBits,
            Case => Rule::Case,
            Layout => Rule::Layout,
        }
    }
}
