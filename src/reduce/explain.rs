//! Turns each departure of the dialect into one finding, and counts how far findings reach.

use super::collect::{Cause, Collector, Sample};
use crate::codec::{Case, Outcome};
use crate::dialect::Departure;
use crate::findings::{Extent, Finding};
use crate::judge::{Judge, Violation};
use crate::reference::{Level, Op, Reading, Rule, Validity};
use crate::session::Session;

/// A section that was run whole, and holds every input of a kind.
pub(crate) struct Universe {
    pub(crate) name: &'static str,
    pub(crate) length: usize,
    pub(crate) what: &'static str,
    pub(crate) total: usize,
}

/// The share of the first universe that has inputs as long as the witness, and that `is_cause` fails in.
pub(crate) fn extent(
    collector: &Collector,
    universes: &[Universe],
    witness: &Case,
    is_cause: impl Fn(&Cause) -> bool,
) -> Option<Extent> {
    universes.iter().filter(|universe| universe.length == witness.input.len()).find_map(
        |universe| {
            let counts = collector
                .counts
                .iter()
                .filter(|((name, cause), _)| *name == universe.name && is_cause(cause));
            let count = counts.map(|(_, count)| count).sum();
            (count > 0).then_some(Extent { count, total: universe.total, what: universe.what })
        },
    )
}

/// Returns the findings, and the witnesses that a fresh codec did not repeat.
pub(crate) fn departures(
    session: &mut Session,
    judge: &Judge,
    collector: &Collector,
    universes: &[Universe],
) -> (Vec<Finding>, Vec<Sample>) {
    let (mut findings, mut unconfirmed) = (Vec::new(), Vec::new());
    let Some(dialect) = &judge.dialect else { return (findings, unconfirmed) };
    let cases: Vec<Case> =
        collector.labelled.values().map(|labelled| labelled.sample.witness.case.clone()).collect();
    for ((&departure, labelled), again) in collector.labelled.iter().zip(session.afresh(&cases)) {
        let witness = &labelled.sample.witness;
        if again != Outcome::Skip && !again.same_as(&witness.outcome) {
            unconfirmed.push(labelled.sample.clone());
            continue;
        }
        let (seen, level) = (witness.symptom.violation, judge.profile.level(departure.rule()));
        let rule = if labelled.alone && seen.level == level { seen.rule } else { departure.rule() };
        let mut finding = Finding::new(
            judge,
            Violation { rule, level },
            dialect.describe(departure),
            witness.case.clone(),
            witness.outcome.clone(),
        );
        if level == Level::Error && seen.level == Level::Note {
            finding.expected =
                Reading { validity: Validity::Invalid, rule: Some(rule), natural: None };
        }
        finding.departure = Some(departure);
        finding.found_at = labelled.sample.seen_at;
        finding.bytes = dialect.bytes_of(departure);
        finding.extent = match finding.bytes.len() {
            0 if rule == Rule::Layout => None,
            0 => extent(collector, universes, &witness.case, |cause| {
                *cause == Cause::Departure(departure)
            }),
            count => Some(Extent {
                count,
                total: dialect.foreign_count(),
                what: if dialect.takes_str {
                    "ASCII characters outside the alphabet"
                } else {
                    "bytes outside the alphabet"
                },
            }),
        };
        findings.push(finding);
    }
    (findings, unconfirmed)
}

/// Whether a finding from residue is only one more text of a leniency in `known`: it gives the natural
/// bytes, or it skips bytes that are already reported as skipped.
pub(crate) fn is_restated(judge: &Judge, finding: &Finding, known: &[Finding]) -> bool {
    let mut alike =
        known.iter().filter(|known| (known.rule, known.level) == (finding.rule, finding.level));
    alike.any(|known| {
        let skipped: &[u8] =
            if known.departure.is_some_and(Departure::is_skipping) { &known.bytes } else { &[] };
        let rest: Vec<u8> =
            finding.case.input.iter().copied().filter(|byte| !skipped.contains(byte)).collect();
        let skips_them = rest.len() < finding.case.input.len()
            && judge
                .expect(Op::Decode, &rest)
                .natural
                .is_some_and(|data| finding.actual.output() == Some(&data));
        finding.rule.is_leniency() || (finding.rule == Rule::Symbol && skips_them)
    })
}
