//! Baselines: findings that are known, each with a witness that is replayed on every run.

mod file;
#[cfg(feature = "cli")]
mod update;

pub(crate) use file::Baseline;
use file::Entry;

use crate::codec::Outcome;
use crate::dialect::{Departure, Departures};
use crate::findings::{Finding, Report, Stale};
use crate::judge::{Judge, Verdict, Violation};
use crate::reduce::size_class;
use crate::reference::{Op, Rule};
use crate::session::Session;

/// What the witness of an entry does today, if that is still what the entry says.
struct Replay {
    violation: Violation,
    outcome: Outcome,
    /// The departure that it is an instance of. Residue has none.
    departure: Option<Departure>,
}

impl Entry {
    fn replay(&self, session: &mut Session, judge: &Judge) -> Option<Replay> {
        let case = &self.case;
        let outcome = Some(session.alone(case))
            .filter(|outcome| self.got.as_ref().is_none_or(|got| got.same_as(outcome)))?;
        let (violation, departure) = if case.is_stream() {
            let differs =
                !outcome.same_as(&session.alone(&case.whole())) && outcome != Outcome::Skip;
            (differs.then_some(Violation::error(Rule::Chunking(case.op)))?, None)
        } else {
            match judge.verdict(case.op, &case.input, &judge.expect(case.op, &case.input), &outcome)
            {
                Verdict::Lawful => return None,
                Verdict::Residue(violation) => (violation, None),
                Verdict::Explained(violation, departures) => {
                    (violation, departures.iter().find(|departure| departure.rule() == self.rule))
                }
            }
        };
        (violation.rule == self.rule || departure.is_some()).then_some(Replay {
            violation,
            outcome,
            departure,
        })
    }

    /// Whether the entry names `finding` by its witness. Unstable results have no witness that lasts.
    fn names(&self, finding: &Finding) -> bool {
        let same_witness = self.case == finding.case
            && self.got.as_ref().is_none_or(|got| got.same_as(&finding.actual));
        self.rule == finding.rule
            && (same_witness || matches!(self.rule, Rule::Unstable(_) | Rule::Slow(_)))
    }

    /// Whether the entry has another witness for the cause of `finding`. A catch-all rule has no cause but its witness.
    fn shares_cause(&self, replay: &Replay, judge: &Judge, finding: &Finding) -> bool {
        let place = |case| (judge.layer(case), size_class(case.input.len()));
        self.rule == finding.rule
            && replay.departure == finding.departure
            && (replay.departure.is_some()
                || (!self.rule.is_catch_all() && place(&self.case) == place(&finding.case)))
    }

    /// Whether the fault has not spread since the entry was written.
    fn reaches(&self, bytes: &[u8], extent: Option<usize>) -> bool {
        self.bytes.as_ref().is_none_or(|known| bytes.iter().all(|byte| known.contains(byte)))
            && self.extent.zip(extent).is_none_or(|(known, now)| now <= known)
    }
}

impl Baseline {
    /// Marks the findings that are waived, and lists the entries that are stale.
    pub(crate) fn waive(&self, session: &mut Session, judge: &Judge, report: &mut Report) {
        for (index, entry) in self.entries_for(&report.codec.clone(), report.format.encoding) {
            let is_free = |finding: &Finding| finding.entry.is_none();
            let mut found =
                report.findings.iter().position(|finding| is_free(finding) && entry.names(finding));
            if found.is_none() && !matches!(entry.rule, Rule::Slow(_)) {
                let Some(replay) = entry.replay(session, judge) else {
                    if !session.is_halted()
                        && (session.ledger.problems().is_empty()
                            || !matches!(entry.rule, Rule::Unstable(_)))
                    {
                        let Entry { rule, case, reason, .. } = entry.clone();
                        report.stale.push(Stale { index, rule, case, reason });
                    }
                    continue;
                };
                found = report.findings.iter().position(|finding| {
                    is_free(finding) && entry.shares_cause(&replay, judge, finding)
                });
                if found.is_none() {
                    // It still fails, though this run did not come upon it by itself.
                    let violation = Violation { rule: entry.rule, ..replay.violation };
                    found = Some(report.findings.len());
                    report.findings.push(Finding::new(
                        judge,
                        violation,
                        "still fails on a witness from the baseline".into(),
                        entry.case.clone(),
                        replay.outcome,
                    ));
                }
            }
            if let Some(finding) = found.map(|at| &mut report.findings[at]) {
                finding.entry = Some(index);
                let is_within =
                    entry.reaches(&finding.bytes, finding.extent.map(|extent| extent.count));
                finding.waived = is_within.then(|| entry.reason.clone());
            }
        }
    }

    /// For the fuzzer: the departures that the entries of `codec` waive. `judge` knows its dialect.
    pub(crate) fn waived_departures(
        &self,
        codec: &str,
        session: &mut Session,
        judge: &Judge,
    ) -> Departures {
        let waived = |(_, entry): (usize, &Entry)| {
            let departure =
                entry.replay(session, judge).filter(|_| entry.case.op == Op::Decode)?.departure?;
            entry.reaches(&judge.dialect.as_ref()?.bytes_of(departure), None).then_some(departure)
        };
        self.entries_for(codec, judge.format.encoding).filter_map(waived).collect()
    }

    /// For the fuzzer: whether an entry has exactly this finding's witness and result.
    pub(crate) fn lists(&self, codec: &str, finding: &Finding) -> bool {
        self.entries_for(codec, finding.format.encoding).any(|(_, entry)| entry.names(finding))
    }
}
