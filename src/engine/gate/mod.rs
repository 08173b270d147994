//! Baselines: findings that are known, each with a witness that is replayed on every run.

mod audited;
mod entry;
mod file;
mod footprint_check;
mod older_release;
mod stored_footprint;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod update;

use entry::Entry;
pub(crate) use file::Baseline;
use footprint_check::{FootprintCheck, Retake};
#[cfg(feature = "cli")]
pub(crate) use update::{set_key, wire_table};

use crate::engine::dialect::Departures;
use crate::engine::findings::{Finding, Footprint, Report, Stale, Subject};
use crate::engine::judge::Violation;
use crate::engine::session::Session;
use crate::spec::reference::{Op, Rule, Scheme};

impl Baseline {
    /// The last step of an audit: marks the findings that are waived, and lists the entries that are stale.
    pub(crate) fn waive(
        &self,
        session: &mut Session,

        report: &mut Report,
        footprints: [Footprint; 2],
        retake: Retake,
    ) {
        for (index, entry) in self.entries_for(&report.codec.clone(), report.format.encoding) {
            match finding_for(entry, session, &mut report.findings) {
                Some(finding) => {
                    finding.entry = Some(index);
                    match entry.reaches(&finding.bytes, finding.extent.map(|extent| extent.count)) {
                        true => finding.waived = Some(entry.reason.clone()),
                        false => {
                            finding.outgrown =
                                Some("it now reaches more inputs than its entry allows".into())
                        }
                    }
                }
                None if is_disproved(entry, session) => {
                    let Entry { rule, case, reason, .. } = entry.clone();
                    report.stale.push(Stale { index, rule, case, reason });
                }
                None => {}
            }
        }
        if self.is_in_use() {
            let mut check = FootprintCheck { session, entries: &self.entries, retake };
            Op::ALL.iter().zip(footprints).for_each(|(&op, now)| check.run(report, op, now));
        }
    }

    /// Adds to a finished report how its codec has changed since the baseline was written.
    pub(crate) fn compare_codec(&self, report: Report) -> Report {
        let known = self.audited.iter().find(|known| known.is_of(&report));
        // A codec that was cut short has shown no wire format.
        let known = known.filter(|_| report.problems.is_empty());
        Report { changes: known.map(|known| known.changes(&report)).unwrap_or_default(), ..report }
    }

    /// A failing report for each codec that `is_expected`, and that is not among those `present`.
    pub(crate) fn vanished(
        &self,
        is_expected: impl Fn(&str, Scheme) -> bool,
        present: &[&Report],
    ) -> Vec<Report> {
        let is_gone = |known: &&audited::AuditedCodec| {
            is_expected(&known.codec, known.encoding) && !present.iter().any(|it| known.is_of(it))
        };
        let report = |known: &audited::AuditedCodec| Report {
            changes: vec!["the baseline has this codec, and its package no longer does".into()],
            ..Report::new(&Subject {
                codec: known.codec.clone(),
                ..Subject::new(known.wire.apply(known.encoding))
            })
        };
        self.audited.iter().filter(is_gone).map(report).collect()
    }

    /// For the fuzzer: the departures that the entries of `codec` waive. The session knows its dialect.
    pub(crate) fn waived_departures(&self, codec: &str, session: &mut Session) -> Departures {
        let judge = session.judge();
        let mut waived = Departures::empty();
        for (_, entry) in self.entries_for(codec, judge.format.encoding) {
            let departure = entry.replay(session).and_then(|replay| replay.departure);
            if let (Some(departure), Some(dialect)) = (departure, &judge.dialect)
                && entry.case.op == Op::Decode
                && entry.reaches(&dialect.bytes_of(departure), None)
            {
                waived |= departure;
            }
        }
        waived
    }

    /// For the fuzzer: whether an entry has exactly this finding's witness and result.
    pub(crate) fn lists(&self, codec: &str, finding: &Finding) -> bool {
        self.entries_for(codec, finding.format.encoding).any(|(_, entry)| entry.names(finding))
    }
}

/// The finding that an entry stands for. If the entry still fails though no finding has its cause, one is added.
fn finding_for<'a>(
    entry: &Entry,
    session: &mut Session,

    findings: &'a mut Vec<Finding>,
) -> Option<&'a mut Finding> {
    let free = |findings: &[Finding], fits: &dyn Fn(&Finding) -> bool| {
        findings.iter().position(|finding| finding.entry.is_none() && fits(finding))
    };
    if let Some(at) = free(findings, &|finding| entry.names(finding)) {
        return findings.get_mut(at);
    }
    let replay = Some(entry).filter(|entry| !entry.lacks_witness())?.replay(session)?;
    let at = free(findings, &|finding| entry.shares_cause(&replay, &session.judge, finding))
        .unwrap_or(findings.len());
    if at == findings.len() {
        let violation = Violation { rule: entry.rule, ..replay.violation };
        let summary = "still fails on a witness from the baseline".into();
        let finding =
            Finding::new(&session.judge, violation, summary, entry.case.clone(), replay.reply);
        findings.push(Finding { prelude: entry.prelude.clone(), ..finding });
    }
    findings.get_mut(at)
}

/// Whether the run, which has no finding for an entry, shows that it no longer holds.
fn is_disproved(entry: &Entry, session: &Session) -> bool {
    let ran_all = session.raw.ledger.problems().is_empty() && session.raw.ledger.left_out == 0;
    // Whether a codec is slow depends on the machine.
    !session.raw.is_halted()
        && !matches!(entry.rule, Rule::Slow(_))
        && (ran_all || !entry.lacks_witness())
}
