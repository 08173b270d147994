//! The last step of an audit: marks the findings that are waived, and lists the entries that are stale.
//!
//! Grouping errs towards one finding, so the findings cannot tell whether there is a second bug. The errors can.

use std::collections::BTreeSet;

use super::Gate;
use super::entry::Entry;
use super::stored_footprint::StoredFootprint;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Report, Stale, result_digest};
use crate::engine::judge::Violation;
use crate::engine::plan::EDITION;
use crate::engine::reduce::{Shrunk, Witness, finding_of};
use crate::engine::session::Session;
use crate::spec::reference::{Level, Op, Rule};

const MOST_UNCOVERED: usize = 16;
const NOT_COVERED: &str = "it is not among the errors that were waived: a second bug, or one that now reaches more inputs";

/// How the errors of an operation compare with its stored footprint.
#[derive(Default)]
struct Comparison {
    /// The sections that have their stored digest.
    vouched: BTreeSet<&'static str>,
    /// How the others differ.
    change: Option<String>,
}

impl Gate {
    /// `shrunk` are the failures that the findings were made of.
    pub(crate) fn apply(
        &mut self,
        session: &mut Session,
        report: &mut Report,
        mut shrunk: Vec<Shrunk>,
    ) {
        for (index, entry) in &self.entries {
            apply_entry(*index, entry, session, report);
        }
        shrunk.retain(|it| it.witness.symptom.violation.level == Level::Error);
        for &op in Op::ALL {
            let mut is_disputed = true;
            let listed = errors_of(report, op).find_map(|finding| finding.entry);
            if let Some((_, entry)) = self.entries.iter().find(|(index, _)| Some(*index) == listed)
            {
                let reason = entry.reason.clone();
                let own: Vec<&Shrunk> =
                    shrunk.iter().filter(|it| it.witness.case.op == op).collect();
                is_disputed = self.hold_errors(session, report, op, &own, &reason);
            }
            let stored = self.stored_footprint(&session.judge, op);
            if let Some(now) = self.footprints.last().filter(|it| it.is_taken)
                && stored.is_none_or(|stored| stored.is_outdated_by(now, is_disputed))
            {
                report.footprints[op as usize] = Some(now.clone());
            }
        }
    }

    /// Holds all errors of an operation that has a waived one. Returns whether the baseline has to be updated.
    fn hold_errors(
        &mut self,
        session: &mut Session,
        report: &mut Report,
        op: Op,
        shrunk: &[&Shrunk],
        reason: &str,
    ) -> bool {
        session.raw.renew_allowance();
        let Comparison { vouched, change } =
            match self.stored_footprint(&session.judge, op).cloned() {
                Some(stored) => self.compare(session, op, &stored),
                None => {
                    session.raw.ledger.leave_unchecked(Unchecked::LooseWaivers);
                    Comparison::default()
                }
            };
        for finding in errors_of(report, op).filter(|finding| finding.is_waived()) {
            self.covered.insert(result_digest(&finding.case, &finding.actual));
        }
        self.cover_witnesses(session, op);
        let uncovered = self.all_uncovered(session, shrunk);

        for finding in errors_of(report, op).filter(|finding| finding.entry.is_none()) {
            let is_vouched_for = finding.section.is_some_and(|name| vouched.contains(name));
            if is_vouched_for || self.covers(&finding.case, &finding.actual) {
                finding.waived = Some(reason.into());
            }
        }
        for (witness, Shrunk { sample, .. }) in uncovered {
            let new = finding_of(session, &witness, &sample.witness.case);
            let tells_it = |it: &mut Finding| {
                !it.is_waived() && it.rule == new.rule && it.impact <= new.impact
            };
            if !errors_of(report, op).any(tells_it) {
                let (section, found_at) = (sample.origin.fixed_section(), sample.seen_at);
                report.findings.push(Finding {
                    section,
                    found_at,
                    outgrown: Some(NOT_COVERED.into()),
                    ..new
                });
            }
        }

        let is_told = report.stale.iter().any(|entry| entry.case.op == op)
            || errors_of(report, op).any(|finding| !finding.is_waived());
        if !is_told && let Some(change) = &change {
            let listed = errors_of(report, op).filter(|finding| finding.entry.is_some());
            if let Some(worst) = listed.min_by_key(|finding| finding.impact) {
                worst.waived = None;
                worst.outgrown = Some(change.clone());
            }
        }
        is_told || change.is_some()
    }

    /// Covers the errors of each section that has its stored digest.
    fn compare(&mut self, session: &mut Session, op: Op, stored: &StoredFootprint) -> Comparison {
        let mut comparison = Comparison::default();
        let mut is_whole = false;
        if let Some(now) = self.footprints.iter().find(|it| it.case_limit == stored.max_cases) {
            is_whole = stored.plan == EDITION;
            for (name, print) in now.sections(op) {
                match stored.mark_of(name, print) {
                    Some(mark) if mark == print.mark => {
                        comparison.vouched.insert(name);
                        self.covered.extend(&print.errors);
                    }
                    Some(_) => {}
                    None => is_whole &= print.edition.is_none(),
                }
            }
            comparison.change = stored.change(now, op);
        }
        if !is_whole {
            let sentence = "Part of the plan ran only now or only for the baseline, so a second bug could hide there behind a waived one.";
            session.raw.ledger.leave_unchecked(Unchecked::Other(
                "whether a second bug hides behind a waived one, in part of the cases",
                sentence.into(),
            ));
        }
        comparison
    }

    fn cover_witnesses(&mut self, session: &mut Session, op: Op) {
        for (_, entry) in self.entries.clone() {
            if entry.case.op == op
                && entry.can_be_shrunk()
                && let Some(witness) = Witness::find(session, entry.case.clone())
                && entry.is_for(&witness.case, &witness.reply)
            {
                self.cover(&witness);
            }
        }
    }

    /// What a fresh codec does not repeat cannot be shrunk, so only an entry for `unstable` can cover it.
    fn is_waived_as_unstable(&self, session: &mut Session, witness: &Witness) -> bool {
        self.entries.iter().any(|(_, entry)| entry.rule == Rule::Unstable(witness.case.op))
            && !session.raw.alone(&witness.case).same_as(&witness.reply)
    }

    /// The minimal witness of each failure that shrinks to nothing covered, the shortest first.
    fn all_uncovered<'a>(
        &mut self,
        session: &mut Session,
        shrunk: &[&'a Shrunk],
    ) -> Vec<(Witness, &'a Shrunk)> {
        let (known, others): (Vec<&Shrunk>, Vec<&Shrunk>) = shrunk
            .iter()
            .partition(|it| self.covers(&it.sample.witness.case, &it.sample.witness.reply));
        for failure in known {
            self.cover(&failure.witness);
        }
        let mut uncovered = Vec::new();
        for failure in others {
            match self.uncovered(session, failure.witness.clone()) {
                None => self.cover(&failure.witness),
                Some(witness) if self.is_waived_as_unstable(session, &witness) => {}
                Some(witness) => uncovered.push((witness, failure)),
            }
            // The gate fails by now, and more would only take time.
            if uncovered.len() == MOST_UNCOVERED {
                break;
            }
        }
        uncovered.sort_by_key(|(witness, _)| witness.case.input.len());
        uncovered
    }
}

fn errors_of(report: &mut Report, op: Op) -> impl Iterator<Item = &mut Finding> {
    report
        .findings
        .iter_mut()
        .filter(move |finding| finding.case.op == op && finding.level == Level::Error)
}

/// Waives the finding that an entry stands for, or notes that the entry is stale.
fn apply_entry(index: usize, entry: &Entry, session: &mut Session, report: &mut Report) {
    match finding_for(entry, session, &mut report.findings) {
        Some(finding) => {
            finding.entry = Some(index);
            if entry.reaches(&finding.bytes, finding.extent.map(|extent| extent.count)) {
                finding.waived = Some(entry.reason.clone());
            } else {
                finding.outgrown = Some("it now reaches more inputs than its entry allows".into());
            }
        }
        None if is_disproved(entry, session) => {
            let Entry { rule, case, reason, .. } = entry.clone();
            report.stale.push(Stale { index, rule, case, reason });
        }
        None => {}
    }
}

/// The finding with the entry's witness or its habit. If the entry still fails though there is none, one is added.
fn finding_for<'a>(
    entry: &Entry,
    session: &mut Session,
    findings: &'a mut Vec<Finding>,
) -> Option<&'a mut Finding> {
    if let Some(at) = findings.iter().position(|it| it.entry.is_none() && entry.names(it)) {
        return findings.get_mut(at);
    }
    if entry.lacks_witness() {
        return None;
    }
    let replay = entry.replay(session)?;
    let has_its_habit = |it: &Finding| {
        it.entry.is_none() && it.departure.is_some() && it.departure == replay.departure
    };
    if let Some(at) = findings.iter().position(has_its_habit) {
        return findings.get_mut(at);
    }
    let violation = Violation { rule: entry.rule, ..replay.violation };
    let summary = "still fails on a witness from the baseline".into();
    let finding =
        Finding::new(&session.judge, violation, summary, entry.case.clone(), replay.reply);
    findings.push(Finding { prelude: entry.prelude.clone(), ..finding });
    findings.last_mut()
}

/// Whether the run, which has no finding for an entry, shows that it no longer holds.
fn is_disproved(entry: &Entry, session: &Session) -> bool {
    let ran_all = session.raw.ledger.problems().is_empty() && session.raw.ledger.left_out == 0;
    // Whether a codec is slow depends on the machine.
    !session.raw.is_halted()
        && !matches!(entry.rule, Rule::Slow(_))
        && (ran_all || !entry.lacks_witness())
}
