//! The order of an audit.

use std::collections::HashSet;

use crate::audit::{Audit, DEFAULT_RATION, search};
use crate::codec::{Case, Outcome, Runner};
use crate::dialect::{self, Observations};
use crate::findings::{Finding, Fit, Report};
use crate::inputs::{self, Section};
use crate::judge::dropped::Dropped;
use crate::judge::{Judge, Violation};
use crate::probe::wire;
use crate::reduce::collect::{Cause, Collector, Origin, Sample};
use crate::reduce::explain::{self, Universe};
use crate::reduce::shrink_witness::{Symptom, Witness};
use crate::reduce::{group, unstable};
use crate::reference::{Op, Rule};
use crate::session::{Progress, Session};
use crate::support::show;

/// Near-valid texts that test the dialect, and their share of a rationed plan in thousandths.
const FRESH: usize = 20_000;
const FRESH_SHARE: usize = 100;
/// Opening cases that are run again at the end, to see whether their results have changed.
const REPEATED: usize = 400;

impl Judge {
    /// Infers the decoder's dialect, and adds the probes to `log`.
    pub(crate) fn learn_dialect(
        &mut self,
        session: &mut Session,
        log: &mut Vec<(Case, Outcome)>,
    ) -> Observations {
        if !session.abilities.decode {
            return Observations::new();
        }
        let (dialect, probes) = dialect::infer(self.format, self.profile, &mut |texts, seen| {
            session.sweep(texts.into_iter().map(Case::decode), &mut |case, outcome| {
                seen.insert(case.input.clone(), outcome.clone());
                log.push((case, outcome));
            });
        });
        self.dialect = Some(dialect);
        probes
    }
}

impl Audit {
    pub(crate) fn run_on(&self, runner: &mut dyn Runner, progress: Progress) -> Report {
        let mut report = Report::new(self);
        let session = &mut Session::new(runner, progress);
        if !self.profile.applies_to(self.format.encoding) {
            return report
                .because(format!("the profile `{}` is for base64 and base64url", self.profile));
        }
        if !session.abilities.encode && !session.abilities.decode {
            return report.because("the codec skips everything".into());
        }

        let (mut judge, mut opening) = (Judge::new(self.format, self.profile), Vec::new());
        if let Some((used, finding)) = wire::detect(session, &judge, &mut opening) {
            (judge.format, report.used) = (used, used);
            report.findings.push(finding);
        }
        session.sweep(inputs::vector_cases(judge.format), &mut |case, outcome| {
            opening.push((case, outcome))
        });
        let probes = judge.learn_dialect(session, &mut opening);
        judge.dropped = Dropped::learn(session, judge.decoding(), &mut opening);

        let mut collector = Collector::new(&judge);
        opening
            .iter()
            .cloned()
            .for_each(|(case, outcome)| collector.add(Origin::fixed("opening"), case, outcome));
        let universes = self.run_plan(session, &judge, &mut collector, &probes, &mut report);
        search::search(self, session, &judge, &mut collector);
        let changed = changed_results(session, &judge, opening);

        let (mut findings, mut unconfirmed) =
            explain::departures(session, &judge, &collector, &universes);
        let (groups, more_unconfirmed) = group::groups(session, &judge, collector.take_residue());
        for group in groups {
            let mut finding = group.finding(session, &judge);
            if explain::is_restated(&judge, &finding, &findings) {
                continue;
            }
            let is_cause = |cause: &Cause| matches!(cause, Cause::Residue(symptom) if group.symptoms.contains(symptom));
            finding.extent = explain::extent(&collector, &universes, &finding.case, is_cause);
            findings.push(finding);
        }
        unconfirmed.extend(more_unconfirmed.into_iter().chain(changed));
        findings.extend(unstable::findings(session, &judge, unconfirmed));
        findings.extend(slow_findings(session, &judge));
        report.findings.extend(findings);

        report.problems = collector.problems();
        self.baseline.apply(session, &judge, &mut report);
        report.finish(session)
    }

    /// Runs the fixed sections and then the seeded ones. Returns the universes that ran whole.
    fn run_plan(
        &self,
        session: &mut Session,
        judge: &Judge,
        collector: &mut Collector,
        probes: &Observations,
        report: &mut Report,
    ) -> Vec<Universe> {
        let abilities = session.abilities;
        let ration = self.ration.or(abilities.costly.then_some(DEFAULT_RATION));
        let fixed = inputs::fixed_plan(judge.format).into_iter().map(|section| (section, false));
        let seeded = inputs::random_data(judge.format, self.seed).map(|section| (section, true));
        let applies = |(section, _): &(Section, bool)| {
            abilities.has(section.op) && (abilities.chunks || !section.streams)
        };
        let sections: Vec<(Section, bool)> = fixed.chain(seeded).filter(applies).collect();
        let all_fresh = if abilities.decode { FRESH } else { 0 };
        let fresh = ration
            .map_or(all_fresh, |ration| all_fresh.min(ration.saturating_mul(FRESH_SHARE) / 1000));
        let planned =
            fresh + sections.iter().map(|(section, _)| section.quota(ration)).sum::<usize>();
        session.planned = session.run + planned;
        report.left_out =
            all_fresh + sections.iter().map(|(section, _)| section.len).sum::<usize>() - planned;

        let mut universes = Vec::new();
        for (section, seeded) in &sections {
            let (quota, mut answered) = (section.quota(ration), 0);
            let origin =
                Origin { seeded: *seeded, name: section.name, counted: section.universe.is_some() };
            session.sweep(section.cases(quota), &mut |case, outcome| {
                answered += usize::from(outcome != Outcome::Skip);
                collector.add(origin, case, outcome);
            });
            let is_whole = quota == section.len && session.problems().is_empty();
            universes.extend(section.universe.filter(|_| is_whole).map(|(length, what)| {
                Universe { name: section.name, length, what, total: answered }
            }));
        }

        if let Some(dialect) = &judge.dialect {
            let (mut fit, mut taken) = (Fit::default(), HashSet::new());
            let texts = inputs::random_texts(judge.format, dialect.takes_str, self.seed);
            let texts = texts
                .filter(|text| !probes.contains_key(text) && taken.insert(text.clone()))
                .map(Case::decode);
            // A codec may skip some texts; they are made up for, within reason.
            let mut texts = texts.take(2 * fresh).peekable();
            while fit.fresh < fresh && texts.peek().is_some() && session.halt.is_none() {
                session.sweep(texts.by_ref().take(fresh - fit.fresh), &mut |case, outcome| {
                    fit.fresh += usize::from(outcome != Outcome::Skip);
                    fit.predicted += usize::from(collector.predicts(&case.input, &outcome));
                    collector.add(Origin::seeded("near-valid texts"), case, outcome);
                });
                if !session.problems().is_empty() {
                    break;
                }
            }
            report.fit = Some(fit);
        }
        universes
    }
}

/// Repeats opening cases. This catches a codec whose results change although each is lawful.
fn changed_results(
    session: &mut Session,
    judge: &Judge,
    opening: Vec<(Case, Outcome)>,
) -> Option<Sample> {
    let count = if session.abilities.costly { REPEATED / 20 } else { REPEATED };
    let is_answer = |outcome: &Outcome| matches!(outcome, Outcome::Ok(_) | Outcome::Reject(_));
    let first: Vec<(Case, Outcome)> =
        opening.into_iter().filter(|(_, outcome)| is_answer(outcome)).take(count).collect();
    let (mut changed, seen_at) = (None, session.run);
    session.sweep(first.iter().map(|(case, _)| case.clone()), &mut |case, outcome| {
        if changed.is_none()
            && outcome != Outcome::Skip
            && first.iter().any(|(known, before)| *known == case && !before.same_as(&outcome))
        {
            let symptom = Symptom::new(
                judge,
                &case,
                &judge.expect(case.op, &case.input),
                &outcome,
                Violation::error(Rule::Unstable(case.op)),
            );
            changed = Some(Sample {
                witness: Witness { case, outcome, whole: None, symptom },
                seeded: false,
                seen_at,
                earlier: Vec::new(),
            });
        }
    });
    changed
}

fn slow_findings(session: &Session, judge: &Judge) -> Vec<Finding> {
    let finding = |&op: &Op| {
        let case = session.tallies[op as usize].slow.clone()?;
        let summary = format!(
            "does not {op} {} bytes within the time allowed; input of about that size and above was skipped",
            show::count(case.input.len())
        );
        let violation =
            Violation { rule: Rule::Slow(op), level: judge.profile.level(Rule::Slow(op)) };
        Some(Finding::new(judge, violation, summary, case, Outcome::Hang))
    };
    Op::ALL.iter().filter_map(finding).collect()
}
