//! Picks the fewest witnesses that show every kind of difference of every pair of codecs.

use std::collections::{BTreeMap, BTreeSet};

use super::difference::{Difference, Key, Pair};

#[derive(Default)]
pub(super) struct Candidates {
    /// The best witness for each way in which the codecs have split.
    best: BTreeMap<(Key, BTreeSet<Pair>), Difference>,
}

impl Candidates {
    pub(super) fn add(&mut self, new: Difference) {
        let key = (new.key, new.pairs.clone());
        // The variants of a token come first, and in order of likelihood.
        let is_better = |known: &Difference| {
            !known.is_from_sample && new.case.input.len() < known.case.input.len()
        };
        if self.best.get(&key).is_none_or(is_better) {
            self.best.insert(key, new);
        }
    }

    pub(super) fn pairs(&self) -> BTreeSet<(Key, Pair)> {
        self.best.keys().flat_map(|(key, pairs)| pairs.iter().map(|&pair| (*key, pair))).collect()
    }

    /// The witness that shows most of `wanted`, and the pairs of `wanted` that it shows.
    pub(super) fn next(
        &self,
        wanted: &BTreeSet<(Key, Pair)>,
    ) -> Option<(&Difference, BTreeSet<Pair>)> {
        let news = |difference: &Difference| -> BTreeSet<Pair> {
            difference
                .pairs
                .iter()
                .copied()
                .filter(|&pair| wanted.contains(&(difference.key, pair)))
                .collect()
        };
        let useful =
            self.best.values().map(|it| (it, news(it))).filter(|(_, pairs)| !pairs.is_empty());
        useful.min_by_key(|(it, pairs)| {
            (it.key, !it.is_from_sample, std::cmp::Reverse(pairs.len()), it.case.input.len())
        })
    }
}
