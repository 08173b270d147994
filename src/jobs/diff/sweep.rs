//! Runs the plan on every side, a batch at a time, and keeps the best candidate for each difference.

use std::collections::HashMap;

use super::compare::compare;
use super::comparison::EDITION_OF_DIGESTS;
use super::plan::{List, ListKind};
use super::witnesses::Candidates;
use super::{Comparison, Difference};
use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::findings::result_digest;
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// Cases that are held in memory at once, and the bytes that they may add up to.
const BATCH: usize = 8_192;
const BATCH_BYTES: usize = 2 << 20;

pub(super) struct Sweep<'a, 'c> {
    connections: &'a mut [Connection<'c>],
    result: &'a mut Comparison,
    pub(super) candidates: Candidates,
    /// The same, but for those that are built from the user's token.
    pub(super) without_sample: Candidates,
    /// For each side.
    pub(super) texts: Vec<TextCounts>,
}

/// How a decoder has answered.
#[derive(Clone, Copy, Default)]
pub(super) struct TextCounts {
    pub(super) answered: usize,
    pub(super) accepted: usize,
}

impl TextCounts {
    /// A strict decoder accepts a fifth of the plan or more. One that accepts next to none reads another format.
    pub(super) fn are_nearly_all_refused(self) -> bool {
        self.accepted * 100 < self.answered
    }
}

impl<'a, 'c> Sweep<'a, 'c> {
    pub(super) fn new(connections: &'a mut [Connection<'c>], result: &'a mut Comparison) -> Self {
        let texts = vec![TextCounts::default(); connections.len()];
        Self {
            connections,
            result,
            candidates: Candidates::default(),
            without_sample: Candidates::default(),
            texts,
        }
    }

    pub(super) fn run(&mut self, mut list: List) {
        let format = self.result.sides[0].format;
        let sides = self.connections.len();
        while !self.connections.iter().any(Connection::is_halted) {
            let batch = next_batch(&mut list.cases);
            if batch.is_empty() {
                break;
            }
            let mut found = Vec::new();
            let run = &mut |side: usize, cases: &[Case]| self.replies(side, cases);
            let compared = compare(format, sides, &batch, run, &mut |new| found.push(new));
            self.result.compared += compared;
            for difference in found {
                self.add(difference, list.source);
            }
        }
    }

    /// One side's reply to each case.
    fn replies(&mut self, side: usize, cases: &[Case]) -> Vec<Reply> {
        let mut answers = HashMap::with_capacity(cases.len());
        self.connections[side].sweep(cases.iter().cloned(), &mut |case, reply| {
            answers.insert(case, reply);
        });
        let mut replies = Vec::new();
        for case in cases {
            let reply = answers.get(case).cloned().unwrap_or(Reply::Skip);
            if case.op == Op::Decode {
                self.texts[side].answered += usize::from(reply != Reply::Skip);
                self.texts[side].accepted += usize::from(reply.is_acceptance());
            }
            replies.push(reply);
        }
        replies
    }

    fn add(&mut self, difference: Difference, source: ListKind) {
        let Comparison { sides, tallies, .. } = &mut *self.result;
        if let (Some(tallies), ListKind::Fixed(format, edition @ ..=EDITION_OF_DIGESTS)) =
            (tallies, source)
        {
            for &(a, b) in &difference.pairs {
                // Each pair is counted on one plan, whichever other codecs take part.
                if format == sides[a].format.min(sides[b].format) {
                    let tally = tallies.entry((difference.key, (a, b))).or_default();
                    tally.cases += usize::from(edition == 1);
                    for side in [a, b] {
                        tally.mark.add(result_digest(&difference.case, &difference.replies[side]));
                    }
                }
            }
        }
        if source == ListKind::Sample {
            self.candidates.add(Difference { is_from_sample: true, ..difference });
        } else {
            self.without_sample.add(difference.clone());
            self.candidates.add(difference);
        }
    }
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
