//! Counts how many inputs of a kind fail for each cause.

use std::collections::HashMap;

use super::symptom::Symptom;
use crate::engine::dialect::Departure;
use crate::engine::findings::Extent;
use crate::spec::case::Case;

/// A section that holds every input of a kind, and was run whole.
pub(crate) struct ExhaustiveSet {
    pub(crate) section: &'static str,
    /// The length of each input.
    pub(crate) length: usize,
    pub(crate) what: &'static str,
    pub(crate) total: usize,
}

/// What failures are counted by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Departure(Departure),
    Residue(Symptom),
}

#[derive(Default)]
pub(super) struct Extents {
    pub(super) sets: Vec<ExhaustiveSet>,
    counts: HashMap<(&'static str, Label), usize>,
}

impl Extents {
    pub(super) fn count(&mut self, section: &'static str, label: Label) {
        *self.counts.entry((section, label)).or_default() += 1;
    }

    /// The failures with such a label, in the first set that has some and has inputs as long as the witness.
    pub(super) fn of(&self, witness: &Case, is_counted: impl Fn(&Label) -> bool) -> Option<Extent> {
        self.sets.iter().filter(|set| set.length == witness.input.len()).find_map(|set| {
            let own = (self.counts.iter())
                .filter(|((section, label), _)| *section == set.section && is_counted(label));
            let count = own.map(|(_, count)| count).sum();
            (count > 0).then_some(Extent { count, total: set.total, what: set.what })
        })
    }
}
