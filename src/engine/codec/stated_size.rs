//! What a size function of a bare length gives.

use super::Reply;
use crate::spec::case::Case;

/// An adapter sends it as the text `SIZE/LARGEST`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StatedSize {
    pub(crate) size: i128,
    /// The largest value of the result's type.
    pub(crate) largest: u64,
}

impl StatedSize {
    pub(crate) fn of(reply: &Reply) -> Option<Self> {
        let (size, largest) = str::from_utf8(reply.output()?).ok()?.split_once('/')?;
        Some(Self { size: size.parse().ok()?, largest: largest.parse().ok()? })
    }

    /// Whether it is −1, also as an unsigned type has that.
    pub(crate) fn is_refusal(self) -> bool {
        let is_unsigned = self.largest.count_ones().is_multiple_of(8);
        self.size == -1 || (is_unsigned && self.size == self.largest.into())
    }
}

impl Reply {
    /// For people. The reply to a size function is shown as its number.
    pub(crate) fn describe_for(&self, case: &Case) -> String {
        match StatedSize::of(self) {
            Some(stated) if case.call.length().is_some() => stated.size.to_string(),
            _ => self.describe(case.op),
        }
    }
}
