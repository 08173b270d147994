//! Where codecs disagree with each other. None has to be right.

mod cause;
mod compare;
mod comparison;
mod difference;
mod plan;
#[cfg(test)]
mod tests;
mod waivers;
mod witnesses;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cause::{Agreement, TestedCause};
use compare::compare;
pub(crate) use comparison::{Comparison, Side};
pub(crate) use difference::{Difference, Disagreement};
use difference::{Key, Pair};
use plan::{List, ListKind};
pub(crate) use waivers::Waiver;
use witnesses::Candidates;

use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::plan::COSTLY_CASE_LIMIT;
use crate::engine::reduce::shrink_input;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};
use crate::support::show;

/// Cases that are held in memory at once, and the bytes that they may add up to.
const BATCH: usize = 8_192;
const BATCH_BYTES: usize = 2 << 20;

pub(crate) struct Options<'a> {
    pub(crate) seed: u64,
    pub(crate) case_limit: Option<usize>,
    /// A token of the user's, from which witnesses are built.
    pub(crate) sample: Option<&'a [u8]>,
    pub(crate) waivers: &'a [Waiver],
}

struct Job<'a, 's> {
    options: &'a Options<'a>,
    connections: Vec<Connection<'s>>,
    /// The format by which flaws are named.
    format: Format,
    candidates: Candidates,
    /// For each side, how its decoder has answered.
    texts: Vec<Texts>,
    result: Comparison,
}

#[derive(Clone, Default)]
struct Texts {
    answered: usize,
    accepted: usize,
}

impl Texts {
    /// A strict decoder accepts a fifth of the plan or more. One that accepts next to none reads another format.
    fn are_nearly_all_refused(&self) -> bool {
        self.accepted * 100 < self.answered
    }
}

pub(crate) fn diff(
    sides: Vec<Side>,
    connections: Vec<Connection>,
    options: &Options,
) -> Comparison {
    let format = sides[0].format;
    let texts = vec![Texts::default(); sides.len()];
    let result = Comparison { sides, seed: options.seed, ..Comparison::default() };
    let mut job =
        Job { options, connections, format, candidates: Candidates::default(), texts, result };
    for list in job.plan() {
        job.sweep(list);
    }
    job.reduce();
    job.finish()
}

fn run(connection: &mut Connection, cases: &[Case]) -> Vec<Reply> {
    let mut replies = HashMap::with_capacity(cases.len());
    connection.sweep(cases.iter().cloned(), &mut |case, reply| drop(replies.insert(case, reply)));
    cases.iter().map(|case| replies.get(case).cloned().unwrap_or(Reply::Skip)).collect()
}

fn next_batch(cases: &mut dyn Iterator<Item = Case>) -> Vec<Case> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while batch.len() < BATCH
        && bytes < BATCH_BYTES
        && let Some(case) = cases.next()
    {
        bytes += case.input.len();
        batch.push(case);
    }
    batch
}

impl Job<'_, '_> {
    fn is_halted(&self) -> bool {
        self.connections.iter().any(Connection::is_halted)
    }

    fn plan(&mut self) -> Vec<List> {
        let Options { seed, case_limit, sample, waivers } = *self.options;
        let mut seen = BTreeSet::new();
        let formats: Vec<Format> = self
            .result
            .sides
            .iter()
            .map(|side| side.format)
            .filter(|it| seen.insert(*it))
            .collect();
        let is_costly = self.connections.iter().any(|connection| connection.abilities.costly);
        let case_limit = case_limit.or(is_costly.then_some(COSTLY_CASE_LIMIT / formats.len()));
        self.result.counts = case_limit.is_none().then(BTreeMap::new);

        let mut lists =
            Vec::from_iter(sample.into_iter().flat_map(|sample| plan::of_sample(&formats, sample)));
        for &format in &formats {
            lists.extend(plan::of_format(format, seed, case_limit, &mut self.result.left_out));
        }
        let own = waivers.iter().filter(|waiver| waiver.subject(&self.result.sides).is_some());
        lists.extend(plan::lists(ListKind::Other, own.map(|waiver| waiver.case.clone()).collect()));
        lists
    }

    fn sweep(&mut self, mut list: List) {
        while !self.is_halted() {
            let batch = next_batch(&mut list.cases);
            if batch.is_empty() {
                break;
            }
            let Comparison { sides, counts, compared, .. } = &mut self.result;
            let run = &mut |side: usize, cases: &[Case]| {
                let replies = run(&mut self.connections[side], cases);
                for (_, reply) in
                    cases.iter().zip(&replies).filter(|(case, _)| case.op == Op::Decode)
                {
                    self.texts[side].answered += usize::from(*reply != Reply::Skip);
                    self.texts[side].accepted += usize::from(reply.is_acceptance());
                }
                replies
            };
            *compared += compare(self.format, sides.len(), &batch, run, &mut |new| {
                // Each pair is counted on one plan, whichever other codecs take part.
                let is_counted = |(a, b): &&Pair| {
                    list.source == ListKind::Fixed(sides[*a].format.min(sides[*b].format))
                };
                if let Some(counts) = counts {
                    new.pairs
                        .iter()
                        .filter(is_counted)
                        .for_each(|&pair| *counts.entry((new.key, pair)).or_default() += 1);
                }
                self.candidates
                    .add(Difference { is_from_sample: list.source == ListKind::Sample, ..new });
            });
        }
    }

    /// Finds witnesses, first for what is new and then for what the baseline waives.
    fn reduce(&mut self) {
        let (mut new, mut waived) = (self.candidates.pairs(), BTreeMap::new());
        let seen = new.clone();
        for waiver in self.options.waivers {
            let Some(subject) = waiver.subject(&self.result.sides) else { continue };
            let has_spread = self
                .result
                .count(subject)
                .zip(waiver.cases)
                .is_some_and(|(now, known)| now > known);
            if !seen.contains(&subject) && !self.is_halted() {
                self.result.stale.push(waiver.describe_stale());
            } else if !has_spread && new.remove(&subject) {
                waived.insert(subject, waiver.reason.clone());
            }
        }
        self.show(new, &|_| None);
        self.show(waived.keys().copied().collect(), &|subject| waived.get(&subject).cloned());
        self.result
            .differences
            .sort_by_key(|it| (it.waived.is_some(), it.key.kind, it.case.input.len()));
    }

    fn show(
        &mut self,
        mut wanted: BTreeSet<(Key, Pair)>,
        reason: &dyn Fn((Key, Pair)) -> Option<String>,
    ) {
        while let Some((found, pairs)) =
            self.candidates.next(&wanted).map(|(it, pairs)| (it.clone(), pairs))
        {
            let waived = pairs.first().and_then(|&pair| reason((found.key, pair)));
            let confirmed =
                self.confirmed(&found, &pairs).or_else(|| self.is_halted().then(|| found.clone()));
            let shown = confirmed.as_ref().map_or(&pairs, |difference| &difference.pairs);
            wanted.retain(|(key, pair)| *key != found.key || !shown.contains(pair));
            match confirmed {
                Some(difference) => {
                    let cause = self.cause(&difference);
                    self.result.differences.push(Difference { waived, cause, ..difference })
                }
                None => self.result.problems.push(format!(
                    "a difference on {} did not repeat; audit the codecs for unstable results",
                    found.case.describe()
                )),
            }
        }
    }

    /// The difference that `case` shows, if it is of this key and between all of these pairs.
    fn look(
        &mut self,
        case: Case,
        key: Key,
        pairs: &BTreeSet<Pair>,
        afresh: bool,
    ) -> Option<Difference> {
        let (sides, mut same) = (self.connections.len(), None);
        let call = |connection: &mut Connection, case: &Case| {
            if afresh { connection.alone(case) } else { connection.call(case) }
        };
        let run = &mut |side: usize, cases: &[Case]| {
            cases.iter().map(|case| call(&mut self.connections[side], case)).collect()
        };
        compare(self.format, sides, &[case], run, &mut |new| {
            if new.key == key && new.pairs.is_superset(pairs) {
                same = Some(new);
            }
        });
        same
    }

    fn cause(&mut self, difference: &Difference) -> Option<TestedCause> {
        difference.key.flaw?;
        let mut trial = |text: &[u8]| {
            let case = Case::decode(text.to_vec());
            let replies: Vec<Reply> =
                self.connections.iter_mut().map(|it| it.call(&case)).collect();
            let pairs = || difference.pairs.iter().map(|&(a, b)| (&replies[a], &replies[b]));
            let differs_as_before = |(a, b): (&Reply, &Reply)| match difference.key.kind {
                Disagreement::OneAccepts => a.is_acceptance() && matches!(b, Reply::Reject(_)),
                _ => a.is_acceptance() && b.is_acceptance() && !a.same_as(b),
            };
            if pairs().all(|(a, b)| a.is_acceptance() && a.same_as(b)) {
                Agreement::AcceptAlike
            } else if pairs().all(differs_as_before) {
                Agreement::Differ
            } else {
                Agreement::Other
            }
        };
        cause::find(self.format, &difference.case.input, &mut trial)
    }

    /// Shrinks a difference unless it is from the user's token, and sees it once more on fresh codecs.
    fn confirmed(&mut self, found: &Difference, pairs: &BTreeSet<Pair>) -> Option<Difference> {
        let (Difference { key, case, .. }, format) = (found, self.format);
        let mut witnesses = vec![case.clone()];
        if !found.is_from_sample {
            let shows_it = &mut |case| self.look(case, *key, pairs, false).is_some();
            let minimal = shrink_input(format, case, shows_it);
            let grafted =
                self.options.sample.and_then(|sample| plan::grafted(format, sample, &minimal));
            witnesses.splice(..0, grafted.into_iter().chain([minimal]));
        }
        witnesses.into_iter().find_map(|witness| self.look(witness, *key, pairs, true))
    }

    fn finish(self) -> Comparison {
        let mut result = self.result;
        for (at, mut connection) in self.connections.into_iter().enumerate() {
            connection.ledger.left_out = result.left_out;
            let name = show::line(&result.sides[at].codec);
            result.problems.extend(
                connection.ledger.problems().iter().map(|problem| format!("{name}: {problem}")),
            );
            if self.texts[at].are_nearly_all_refused() {
                let Texts { answered, accepted } = self.texts[at];
                result.problems.push(format!("{name} accepts only {} of {}, so agreement would show nothing; check that its encoding is {}, and whether its text has a checksum or a prefix", show::count(accepted), show::counted(answered, "text"), result.sides[at].format));
            }
            for item in connection.ledger.unchecked() {
                match result.unchecked.iter_mut().find(|(_, known)| *known == item) {
                    Some((sides, _)) => sides.push(at),
                    None => result.unchecked.push((vec![at], item)),
                }
            }
        }
        result.problems.extend(
            (result.compared == 0).then(|| "there is no case that two codecs can run".into()),
        );
        result
    }
}
