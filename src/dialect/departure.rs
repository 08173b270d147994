//! The ways in which a dialect departs from the strict decoder. Each is one finding.

use super::model::Place;
use crate::reference::{Op, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 24] = {
        use Departure::*;
        [
            SkipsAnywhere, SkipsOutsidePadding, SkipsBetweenGroups, SkipsAtEitherEnd, SkipsAtEnd, Alias, Stop, Garbage,
            LowByte, FailsSilently, SkipsPads, PadIsZero, IgnoresRest, Restarts, Length, TripletOverflow, PairOverflow, DropsUnpadded,
            MissingPadding, ShortPadding, ExcessPadding, SpareBits, Case, Layout,
        ]
    };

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
        self <= Self::SkipsAtEnd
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Departures(u32);

impl Departures {
    pub(crate) fn add(&mut self, departure: Departure) {
        self.0 |= 1 << departure as u32;
    }

    pub(crate) fn has(self, departure: Departure) -> bool {
        self.0 >> departure as u32 & 1 == 1
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn is_within(self, others: Self) -> bool {
        self.0 & !others.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Departure> {
        let without_lowest = |bits: &u32| Some(bits & bits.wrapping_sub(1));
        let remaining =
            std::iter::successors(Some(self.0), without_lowest).take_while(|&bits| bits != 0);
        remaining.map(|bits| Departure::ALL[bits.trailing_zeros() as usize])
    }
}

impl FromIterator<Departure> for Departures {
    fn from_iter<I: IntoIterator<Item = Departure>>(departures: I) -> Self {
        let mut set = Self::default();
        departures.into_iter().for_each(|departure| set.add(departure));
        set
    }
}

#[test]
fn a_set_gives_back_what_was_put_in() {
    for departure in Departure::ALL {
        assert_eq!(Departures::from_iter([departure]).iter().collect::<Vec<_>>(), [departure]);
    }
}
