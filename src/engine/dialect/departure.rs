//! The ways in which a dialect departs from the strict decoder. Each is one finding.

use super::model::Place;
use crate::spec::reference::{Op, Rule};

pub(crate) type Departures = enumset::EnumSet<Departure>;

#[derive(enumset::EnumSetType, Debug, Hash, PartialOrd, Ord)]
pub(crate) enum Departure {
    SkipsAnywhere,
    SkipsOutsidePadding,
    SkipsBetweenGroups,
    SkipsAtEitherEnd,
    SkipsAtStart,
    SkipsAtEnd,
    SkipsLast,
    SkipsBeforeLineEnd,
    SkipsBeforeLineFeed,
    Prefix,
    Alias,
    Stop,
    Garbage,
    ParsesNumbers,
    LowByte,
    Recases,
    FailsSilently,
    SkipsPads,
    PadAsSymbol,
    IgnoresRest,
    Restarts,
    Length,
    Overflow,
    TailOverflow,
    MarksShortBlock,
    DropsUnpadded,
    IncompleteGroup,
    KeepsPads,
    SpareByte,
    SizedByLength,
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
            Place::AtStart => Self::SkipsAtStart,
            Place::AtEnd => Self::SkipsAtEnd,
            Place::Last => Self::SkipsLast,
            Place::BeforeLineEnd => Self::SkipsBeforeLineEnd,
            Place::BeforeLineFeed => Self::SkipsBeforeLineFeed,
        }
    }

    /// Where it skips bytes, if that is what it does.
    pub(super) fn place(self) -> Option<Place> {
        Place::ALL.into_iter().find(|&place| Self::skipping(place) == self)
    }

    pub(crate) fn is_skipping(self) -> bool {
        self.place().is_some()
    }

    /// Whether the decoder still returns just what the symbols of the text stand for.
    pub(crate) fn keeps_data(self) -> bool {
        self.is_skipping()
            || self.rule().is_leniency()
            || matches!(self, Self::Prefix | Self::SkipsPads | Self::Restarts)
    }

    /// Whether it takes bytes of output to tell it from other departures.
    pub(crate) fn shows_in_output(self) -> bool {
        use Departure::*;
        self.is_skipping()
            || matches!(
                self,
                Alias
                    | Stop
                    | Garbage
                    | ParsesNumbers
                    | LowByte
                    | Recases
                    | SkipsPads
                    | PadAsSymbol
                    | IgnoresRest
                    | Restarts
                    | SizedByLength
            )
    }

    pub(crate) fn rule(self) -> Rule {
        use Departure::*;
        match self {
            SkipsAnywhere | SkipsOutsidePadding | SkipsBetweenGroups | SkipsAtEitherEnd => {
                Rule::Symbol
            }
            SkipsAtStart | SkipsAtEnd | SkipsLast | SkipsBeforeLineEnd | SkipsBeforeLineFeed => {
                Rule::Symbol
            }
            Prefix | Alias | Stop | Garbage | ParsesNumbers | LowByte | Recases | FailsSilently => {
                Rule::Symbol
            }
            SkipsPads | PadAsSymbol | IgnoresRest | Restarts => Rule::PaddingInside,
            Length => Rule::Length,
            Overflow | MarksShortBlock => Rule::Overflow,
            TailOverflow => Rule::TailOverflow,
            DropsUnpadded | IncompleteGroup | KeepsPads | SpareByte | SizedByLength => {
                Rule::WrongOutput(Op::Decode)
            }
            MissingPadding => Rule::PaddingMissing,
            ShortPadding => Rule::PaddingShort,
            ExcessPadding => Rule::PaddingExcess,
            SpareBits => Rule::TrailingBits,
            Case => Rule::Case,
            Layout => Rule::Layout,
        }
    }
}
