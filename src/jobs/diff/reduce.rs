//! Turns the candidates of a sweep into differences: each is shrunk, confirmed, and given its cause.

use std::collections::{BTreeMap, BTreeSet};

use super::cause::{self, Agreement, TestedCause};
use super::compare::compare;
use super::difference::{Key, Pair};
use super::witnesses::Candidates;
use super::{Comparison, Difference, Disagreement, Options, plan};
use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::reduce::shrink_input;
use crate::spec::case::Case;
use crate::spec::reference::Format;

/// One kind of difference between two codecs. A waiver is about one.
type Subject = (Key, Pair);

/// How one side is asked about one case.
type Ask<'c> = fn(&mut Connection<'c>, &Case) -> Reply;

pub(super) struct Reducer<'a, 'c> {
    pub(super) options: &'a Options<'a>,
    pub(super) connections: &'a mut [Connection<'c>],
    pub(super) candidates: Candidates,
    pub(super) result: &'a mut Comparison,
}

impl<'c> Reducer<'_, 'c> {
    /// Finds witnesses, first for what is new and then for what the baseline waives.
    pub(super) fn run(mut self) {
        let mut new = self.candidates.pairs();
        let reasons = self.waived(&new);
        new.retain(|subject| !reasons.contains_key(subject));
        self.add_witnesses(new, &reasons);
        self.add_witnesses(reasons.keys().copied().collect(), &reasons);
        self.result
            .differences
            .sort_by_key(|it| (it.waived.is_some(), it.key.kind, it.case.input.len()));
    }

    /// The format by which flaws are named.
    fn format(&self) -> Format {
        self.result.sides[0].format
    }

    fn is_halted(&self) -> bool {
        self.connections.iter().any(Connection::is_halted)
    }

    /// Those of `seen` that the baseline waives, each with its reason. An entry that was not seen is stale.
    fn waived(&mut self, seen: &BTreeSet<Subject>) -> BTreeMap<Subject, String> {
        let mut reasons = BTreeMap::new();
        for waiver in self.options.waivers {
            let Some(subject) = waiver.subject(&self.result.sides) else { continue };
            let has_spread = self.result.tally(subject).is_some_and(|now| !waiver.allows(now));
            if !seen.contains(&subject) {
                let could_show = !waiver.needs_sample || self.options.sample.is_some();
                if could_show && !self.is_halted() {
                    self.result.stale.push(waiver.describe_stale());
                }
            } else if !has_spread {
                reasons.entry(subject).or_insert(waiver.reason.clone());
            }
        }
        reasons
    }

    /// Adds differences to the result until all that is `wanted` is shown by one.
    fn add_witnesses(
        &mut self,
        mut wanted: BTreeSet<Subject>,
        reasons: &BTreeMap<Subject, String>,
    ) {
        while let Some((candidate, pairs)) = self.candidates.next(&wanted) {
            let candidate = candidate.clone();
            let mut confirmed = self.confirmed(&candidate, &pairs);
            if confirmed.is_none() && self.is_halted() {
                confirmed = Some(candidate.clone());
            }
            let shown = confirmed.as_ref().map_or(&pairs, |difference| &difference.pairs);
            wanted.retain(|(key, pair)| *key != candidate.key || !shown.contains(pair));

            let Some(mut difference) = confirmed else {
                self.result.problems.push(format!(
                    "a difference on {} did not repeat; audit the codecs for unstable results",
                    candidate.case.describe()
                ));
                continue;
            };
            difference.cause = self.cause(&difference);
            difference.waived =
                pairs.first().and_then(|&pair| reasons.get(&(candidate.key, pair))).cloned();
            self.result.differences.push(difference);
        }
    }

    /// Shrinks a difference unless it is from the user's token, and sees it once more on fresh codecs.
    fn confirmed(&mut self, found: &Difference, pairs: &BTreeSet<Pair>) -> Option<Difference> {
        let format = self.format();
        let mut witnesses = Vec::new();
        if !found.is_from_sample {
            let shows_it =
                &mut |case| self.shown_by(case, found.key, pairs, Connection::call).is_some();
            let minimal = shrink_input(format, &found.case, shows_it);
            if let Some(sample) = self.options.sample {
                witnesses.extend(plan::grafted(format, sample, &minimal));
            }
            witnesses.push(minimal);
        }
        witnesses.push(found.case.clone());
        witnesses
            .into_iter()
            .find_map(|case| self.shown_by(case, found.key, pairs, Connection::alone))
    }

    /// The difference that `case` shows, if it is of this key and between all of these pairs.
    fn shown_by(
        &mut self,
        case: Case,
        key: Key,
        pairs: &BTreeSet<Pair>,
        ask: Ask<'c>,
    ) -> Option<Difference> {
        let format = self.format();
        let sides = self.connections.len();
        let run = &mut |side: usize, cases: &[Case]| {
            cases.iter().map(|case| ask(&mut self.connections[side], case)).collect()
        };
        let mut shown = None;
        compare(format, sides, &[case], run, &mut |new| {
            if new.key == key && new.pairs.is_superset(pairs) {
                shown = Some(new);
            }
        });
        shown
    }

    fn cause(&mut self, difference: &Difference) -> Option<TestedCause> {
        difference.key.flaw?;
        cause::find(self.format(), &difference.case.input, &mut |text| {
            self.agreement(difference, text)
        })
    }

    /// What the pairs of `difference` make of another text.
    fn agreement(&mut self, difference: &Difference, text: &[u8]) -> Agreement {
        let case = Case::decode(text);
        let replies: Vec<Reply> = self.connections.iter_mut().map(|it| it.call(&case)).collect();
        let mut are_all_alike = true;
        let mut all_differ_as_before = true;
        for &(a, b) in &difference.pairs {
            let (a, b) = (&replies[a], &replies[b]);
            are_all_alike &= a.is_acceptance() && a.same_as(b);
            all_differ_as_before &= match difference.key.kind {
                Disagreement::OneAccepts => a.is_acceptance() && matches!(b, Reply::Reject(_)),
                _ => a.is_acceptance() && b.is_acceptance() && !a.same_as(b),
            };
        }
        if are_all_alike {
            Agreement::AcceptAlike
        } else if all_differ_as_before {
            Agreement::Differ
        } else {
            Agreement::Other
        }
    }
}
