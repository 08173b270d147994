//! One witness, and who reads it which way.

use std::collections::BTreeSet;

use super::cause::TestedCause;
use crate::engine::codec::Reply;
use crate::spec::case::Case;
use crate::spec::reference::Rule;
use crate::support::names::named;

/// The kinds of disagreement, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Disagreement {
    /// One codec's text is read as other bytes by the other.
    Misread,
    /// One codec's text is refused by the other.
    Refused,
    DifferentBytes,
    OneAccepts,
    OneCrashes,
    /// The encoders differ. This is looked at only if one side cannot decode.
    DifferentText,
}

named!(Disagreement, "disagreement", {
    Misread => "misread", Refused => "refused", DifferentBytes => "different-bytes",
    OneAccepts => "one-accepts", OneCrashes => "one-crashes", DifferentText => "different-text",
});

impl Disagreement {
    /// Whether neither side has a role of its own in it.
    pub(crate) fn is_symmetric(self) -> bool {
        matches!(self, Self::DifferentBytes | Self::DifferentText)
    }
}

/// What two differences of one pair of codecs share if they are the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) kind: Disagreement,
    /// What the RFC has against the text.
    pub(crate) flaw: Option<Rule>,
}

/// The side that writes, accepts or crashes, and the other one.
pub(crate) type Pair = (usize, usize);

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub(crate) key: Key,
    pub(crate) case: Case,
    /// For `Misread` and `Refused`: the text that the first side of each pair writes for the data.
    pub(crate) written: Option<Vec<u8>>,
    /// What each side does with that text, or else with the case.
    pub(crate) replies: Vec<Reply>,
    pub(crate) pairs: BTreeSet<Pair>,
    pub(crate) cause: Option<TestedCause>,
    /// It is built from the user's own token.
    pub(crate) is_from_sample: bool,
    /// Set if the baseline waives it, to the reason given there.
    pub(crate) waived: Option<String>,
}

impl Difference {
    pub(crate) fn is_writer(&self, side: usize) -> bool {
        self.written.is_some() && self.pairs.iter().any(|pair| pair.0 == side)
    }
}
