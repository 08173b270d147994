//! The integers in the audited source, as lengths. A codec that works in blocks may fail only beside their size.

use std::collections::BTreeSet;

use crate::engine::codec::{Abilities, LONGEST_DATA};
use crate::engine::connection::Unchecked;
use crate::engine::plan::varied;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};
use crate::support::show;

/// The plan has every length below this.
const SHORTEST: u64 = 1_000;
const LONGEST: u64 = 4 << 20;
/// What the integers may add up to. Each is sent some twenty times.
const TOTAL: usize = 8 << 20;

pub(super) struct SourceLengths {
    lengths: Vec<usize>,
    /// How many more there were.
    left_out: usize,
}

impl SourceLengths {
    /// The smallest come first.
    pub(super) fn choose(integers: &BTreeSet<u64>, abilities: Abilities) -> Self {
        let all = Vec::from_iter(integers.range(SHORTEST..=LONGEST).map(|&value| value as usize));
        let mut total = 0;
        let fits = |&length: &usize| {
            total += length;
            total <= TOTAL && (abilities.large || 2 * length < LONGEST_DATA)
        };
        let lengths = Vec::from_iter(all.iter().copied().take_while(fits));
        Self { left_out: all.len() - lengths.len(), lengths }
    }

    /// Valid input whose data or text is about each length, or one byte more than twice that.
    pub(super) fn cases(&self, format: Format) -> impl Iterator<Item = Case> {
        let group = format.encoding.group_bytes();
        let around = |&length: &usize| {
            let in_text = format.encoding.bytes_in(length);
            (length - 1..=length + 1)
                .chain(in_text - group..=in_text + group)
                .chain([2 * length + 1])
        };
        let lengths: BTreeSet<usize> = self.lengths.iter().flat_map(around).collect();
        lengths.into_iter().flat_map(move |length| {
            let data = format.fitted(varied(length));
            Op::ALL.iter().map(move |&op| Case::valid(format, op, data.clone()))
        })
    }

    pub(super) fn unchecked(&self) -> Option<Unchecked> {
        let sentence = format!(
            "Of the integers in the source, the largest {} up to {} were not tried as lengths.",
            show::count(self.left_out),
            show::size(LONGEST as usize)
        );
        (self.left_out > 0).then_some(Unchecked::Other("some lengths from the source", sentence))
    }
}
