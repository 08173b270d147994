//! Runs many cases, pipelined, and goes on past those that break the codec.

use std::collections::{HashSet, VecDeque};

use super::ledger::Ledger;
use super::restarts::Restarts;
use super::{Connection, Progress};
use crate::engine::codec::{Break, Fault, Feed, Reply};
use crate::spec::case::{Call, Case};

/// How many answered cases are remembered, in case a hang depends on them, and how long each may be.
const RECENT: usize = 16;
const RECENT_LENGTH: usize = 4_096;

/// A place is reported once by each process.
const MOST_REMARKS: usize = 256;

/// The part of a sweep between two breaks.
struct Stretch<'a> {
    cases: &'a mut dyn Iterator<Item = Case>,
    sink: &'a mut dyn FnMut(Case, Reply),
    /// For each operation, whether it may still be called.
    open: [bool; 2],
    ledger: &'a mut Ledger,
    hangs: &'a HashSet<Case>,
    recent: &'a mut VecDeque<Case>,
    remarks: &'a mut Vec<(Case, Fault)>,
    progress: Progress<'a>,
    /// How many cases pass between two reports of progress.
    progress_step: usize,
    planned: usize,
}

impl Feed for Stretch<'_> {
    fn next_case(&mut self) -> Option<Case> {
        loop {
            let case = self.cases.next()?;
            let record = self.ledger.of(case.op);
            let is_too_large = record.size_limit.is_some_and(|limit| case.input.len() > limit);
            if is_too_large {
                self.ledger.too_large += 1;
            } else if !self.hangs.is_empty() && self.hangs.contains(&case) {
                self.ledger.hung_before += 1;
            } else if self.open[case.op as usize] {
                return Some(case);
            } else {
                record.given_up += 1;
            }
        }
    }

    fn answer(&mut self, case: Case, reply: Reply) {
        self.ledger.record(&case, &reply);
        let restarts = &mut self.ledger.of(case.op).restarts;
        restarts.in_a_row = 0;
        restarts.has_answered |= reply != Reply::Skip;
        if case.input.len() <= RECENT_LENGTH {
            self.recent.drain(..(self.recent.len() + 1).saturating_sub(RECENT));
            self.recent.push_back(case.clone());
        }
        if self.ledger.run.is_multiple_of(self.progress_step) {
            (self.progress)(self.ledger.run + self.ledger.skipped(), self.planned);
        }
        (self.sink)(case, reply);
    }

    fn remark(&mut self, case: &Case, fault: Fault) {
        if self.remarks.len() < MOST_REMARKS {
            self.remarks.push((case.clone(), fault));
        }
    }
}

impl Connection<'_> {
    /// Runs cases in order. Those that are not run never reach `sink`.
    pub(crate) fn sweep(
        &mut self,
        cases: impl IntoIterator<Item = Case>,
        sink: &mut dyn FnMut(Case, Reply),
    ) {
        let (abilities, domain) = (self.abilities, self.domain);
        let sink = &mut |case: Case, reply: Reply| {
            let reply = super::unless_meaningless(domain, &case, reply);
            sink(case, reply);
        };
        let mut cases = cases.into_iter().filter(self.can_run()).fuse();
        let mut again = VecDeque::new();
        self.ledger.ops.iter_mut().for_each(|record| record.restarts.in_a_row = 0);
        let start: [Restarts; 2] = self.ledger.ops.each_ref().map(|record| record.restarts);
        while self.ledger.halt.is_none() {
            let hangs_allowed = self.hangs_allowed();
            let mut stretch = Stretch {
                cases: &mut std::iter::from_fn(|| again.pop_front().or_else(|| cases.next())),
                sink,
                open: [0, 1]
                    .map(|op| self.ledger.ops[op].restarts.allow_more(start[op], hangs_allowed)),
                ledger: &mut self.ledger,
                hangs: &self.hangs,
                recent: &mut self.recent,
                remarks: &mut self.remarks,
                progress: self.progress,
                progress_step: if abilities.costly { 1 } else { 1024 },
                planned: self.planned,
            };
            match self.exact_buffers.stream(self.runner, &mut stretch) {
                Ok(None) => return,
                Ok(Some(Break { case, reply, unanswered })) => {
                    unanswered.into_iter().rev().for_each(|case| again.push_front(case));
                    if let Some(reply) = self.after_break(&case, reply) {
                        self.ledger.record(&case, &reply);
                        sink(case, reply);
                    }
                }
                Err(cause) => self.ledger.halt = Some(cause),
            }
        }
    }

    fn after_break(&mut self, case: &Case, reply: Reply) -> Option<Reply> {
        // To abort is one way to refuse a buffer.
        let may_be_refusal = matches!((&case.call, &reply), (Call::Buffer(_), Reply::Crash(_)));
        let restarts = &mut self.ledger.of(case.op).restarts;
        restarts.in_a_row += usize::from(!may_be_refusal);
        restarts.deaths += usize::from(reply != Reply::Hang && !may_be_refusal);
        let reply = if reply == Reply::Hang { self.after_timeout(case) } else { Some(reply) };
        self.recent.clear();
        reply
    }
}
