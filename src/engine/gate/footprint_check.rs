//! Whether the waived errors of an operation are still all that is wrong with it.
//!
//! Grouping errs towards one finding, so a witness cannot tell. The footprint can.

use super::entry::Entry;
use super::stored_footprint::{StoredFootprint, terms};
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Footprint, Report, SectionPrint};
use crate::engine::plan::EDITION;
use crate::engine::reduce::needs_rare_input;
use crate::engine::session::Session;
use crate::spec::reference::{Level, Op};

/// Runs the fixed plan again under a case limit, for its footprints.
pub(crate) type Retake<'a> = &'a dyn Fn(&mut Session, Option<usize>) -> [Footprint; 2];

pub(super) struct FootprintCheck<'a, 's> {
    pub(super) session: &'a mut Session<'s>,
    pub(super) entries: &'a [Entry],
    pub(super) retake: Retake<'a>,
}

fn size(case_limit: Option<usize>) -> usize {
    case_limit.unwrap_or(usize::MAX)
}

impl FootprintCheck<'_, '_> {
    /// Holds the errors of `op` to the footprint of their entries. `now` is this run's.
    pub(super) fn run(&mut self, report: &mut Report, op: Op, now: Footprint) {
        let has_stale = report.stale.iter().any(|entry| entry.case.op == op);
        let errors = report
            .findings
            .iter_mut()
            .filter(|finding| (finding.case.op, finding.level) == (op, Level::Error));
        let (mut listed, mut unlisted): (Vec<&mut Finding>, Vec<_>) =
            errors.partition(|finding| finding.entry.is_some());
        let entries: Vec<&Entry> =
            listed.iter().filter_map(|finding| self.entries.get(finding.entry?)).collect();
        let terms = terms(self.session.judge.format, self.session.judge.profile);
        let usable =
            |entry: &&Entry| entry.footprint.clone().filter(|stored| stored.terms == terms);
        let stored: Option<Vec<StoredFootprint>> = entries.iter().map(usable).collect();
        // Entries are added at the end, so after a merge by hand the last footprint is the newest.
        let Some(stored) = stored.and_then(|mut all| all.pop()) else {
            if !entries.is_empty() {
                self.leave_unchecked(Unchecked::LooseWaivers);
            }
            report.footprints[op as usize] = Some(now);
            return;
        };

        let is_sample = size(now.case_limit) < size(stored.max_cases);
        // In a codec with state, a sample can fail where the whole plan does not.
        let can_wait = is_sample && unlisted.is_empty() && stored.change(&now).is_none();
        let retaken = (now.case_limit != stored.max_cases && !can_wait)
            .then(|| (self.retake)(self.session, stored.max_cases)[op as usize].clone());
        let compared = retaken.as_ref().unwrap_or(&now);
        let is_lost = |(name, print): (&&str, &SectionPrint)| {
            stored.mark_of(name, print).is_none() && print.since <= stored.plan
        };
        if can_wait || compared.sections.iter().any(is_lost) {
            let sentence = "Part of the plan ran only now or only for the baseline, so a second bug could hide there behind a waived one.";
            self.leave_unchecked(Unchecked::Other(
                "part of the waivers' footprint",
                sentence.into(),
            ));
        }

        let change = stored.change(compared);
        let is_told = has_stale
            || listed.iter().any(|it| !it.is_waived())
            || unlisted.iter().any(|it| it.section.is_some());
        match &change {
            Some(change) if !is_told => {
                (listed[0].waived, listed[0].outgrown) = (None, Some(change.clone()))
            }
            Some(_) => {}
            None => {
                let is_vouched_for = |finding: &Finding| {
                    let section =
                        finding.section.and_then(|name| compared.sections.get_key_value(name));
                    let has_all_cases =
                        stored.max_cases.is_none() || stored.max_cases == now.case_limit;
                    has_all_cases
                        && section
                            .is_some_and(|(name, print)| stored.mark_of(name, print).is_some())
                };
                for finding in &mut unlisted {
                    self.waive_if_known(finding, &entries, is_vouched_for(finding));
                }
            }
        }
        let is_outdated =
            !is_sample && (stored.plan < EDITION || now.case_limit != stored.max_cases);
        let is_disputed = change.is_some() || unlisted.iter().any(|finding| !finding.is_waived());
        if is_outdated || is_disputed {
            report.footprints[op as usize] = Some(retaken.filter(|_| is_sample).unwrap_or(now));
        }
    }

    /// With the footprint unchanged, a finding from its cases is a waived bug under another witness. One from
    /// other cases is taken for that if it breaks the same rule, unless no sweep could have met it.
    fn waive_if_known(&mut self, finding: &mut Finding, entries: &[&Entry], is_vouched_for: bool) {
        let same_rule = entries.iter().find(|entry| entry.rule == finding.rule);
        if is_vouched_for {
            finding.waived = same_rule.or(entries.first()).map(|entry| entry.reason.clone());
        } else if let Some(entry) =
            same_rule.filter(|_| !needs_rare_input(self.session, &finding.case))
        {
            finding.waived = Some(entry.reason.clone());
            let sentence = format!(
                "The {} for {} is outside the baseline's footprint, and was taken for the waived one.",
                finding.rule,
                finding.case.describe()
            );
            self.leave_unchecked(Unchecked::Other("a failure taken for a waived one", sentence));
        }
    }

    fn leave_unchecked(&mut self, item: Unchecked) {
        if !self.session.raw.ledger.more.contains(&item) {
            self.session.raw.ledger.more.push(item);
        }
    }
}
