//! Turns each departure of the dialect into one finding.

use super::collector::Failures;
use super::extents::Label;
use super::sample::Sample;
use super::{flawed_text, refute};
use crate::engine::codec::Reply;
use crate::engine::dialect::Departure;
use crate::engine::findings::{Extent, Finding};
use crate::engine::judge::{Assessment, Impact, Judge, Verdict, Violation};
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Level, Op, Reading, Rule, Validity};

/// Returns the findings, and the witnesses that a fresh codec did not repeat.
pub(super) fn departures(
    session: &mut Session,
    failures: &Failures,
) -> (Vec<Finding>, Vec<Sample>) {
    let (mut findings, mut unconfirmed) = (Vec::new(), Vec::new());
    let judge = session.judge();
    let Some(dialect) = &judge.dialect else { return (findings, unconfirmed) };
    let cases: Vec<Case> =
        failures.labelled.values().map(|labelled| labelled.sample.witness.case.clone()).collect();
    for ((&departure, labelled), again) in failures.labelled.iter().zip(session.raw.afresh(&cases))
    {
        let witness = &labelled.sample.witness;
        if again != Reply::Skip && !again.same_as(&witness.reply) {
            unconfirmed.push(labelled.sample.clone());
            continue;
        }
        let (case, reply, seen, is_alone) = showing(session, departure).unwrap_or_else(|| {
            let is_alone = labelled.rank.departures == 1;
            (witness.case.clone(), witness.reply.clone(), witness.symptom.violation, is_alone)
        });
        let level = session.judge.profile.level(departure.rule());
        // A witness that gives no bytes cannot show what becomes of a symbol.
        let is_mute = dialect.shows_in_output(departure) && reply.output() == Some(&[]);
        let sentence =
            if is_mute { None } else { refute::sentence(session, departure, &failures.residue) };
        let summary = sentence.unwrap_or_else(|| flawed_text::acceptance(session, &case, &reply));
        let rule = if is_alone && seen.level == level { seen.rule } else { departure.rule() };
        let mut finding =
            Finding::new(&session.judge, Violation { rule, level }, summary, case, reply);
        if level == Level::Error && seen.level == Level::Note {
            finding.expected =
                Reading { validity: Validity::Invalid, rule: Some(rule), natural: None };
        }
        if finding.impact != Impact::Corrupts {
            finding.impact =
                session.judge.impact_of_departures(&finding.expected, level, departure.into());
        }
        finding.section = labelled.sample.origin.fixed_section();
        finding.departure = Some(departure);
        finding.found_at = labelled.sample.seen_at;
        finding.bytes = dialect.bytes_of(departure);
        finding.extent = match finding.bytes.len() {
            0 if rule == Rule::Layout => None,
            0 => failures.extents.of(&witness.case, |label| *label == Label::Departure(departure)),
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

/// The text that is made to show a departure, if it does: its case, reply and violation, and whether it
/// takes no other departure.
fn showing(session: &mut Session, departure: Departure) -> Option<(Case, Reply, Violation, bool)> {
    let case = Case::decode(
        session.judge.format.add_affixes(session.judge.dialect.as_ref()?.showing(departure)?),
    );
    let Assessment { case, reply, verdict, .. } = session.try_case(case);
    let Verdict { violation, departures, .. } = verdict?;
    let shows_it =
        departures.contains(departure) && session.judge.is_evidence(violation, departure);
    shows_it.then_some((case, reply, violation, departures.len() == 1))
}

/// Whether a finding from residue is only one more text of a leniency in `known`: it gives the natural
/// bytes, or it skips bytes that are already reported as skipped.
pub(super) fn is_restated(judge: &Judge, finding: &Finding, known: &[Finding]) -> bool {
    // A decoder that returns nothing for all that it cannot decode has not accepted a text that stands for nothing.
    let fails_silently =
        known.iter().any(|known| known.departure == Some(Departure::FailsSilently));
    if fails_silently && finding.level == Level::Note && finding.actual.output() == Some(&[]) {
        return true;
    }
    let mut alike =
        known.iter().filter(|known| (known.rule, known.level) == (finding.rule, finding.level));
    alike.any(|known| {
        if known.case == finding.case {
            return true;
        }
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
