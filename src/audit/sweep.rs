//! The second step of an audit: runs the plan, and hands every outcome to the collector.

use std::collections::HashSet;
use std::time::Duration;

use super::search::search;
use crate::codec::{Case, Outcome};
use crate::findings::Fit;
use crate::inputs::{self, COSTLY_CASE_LIMIT, Section};
use crate::judge::Judge;
use crate::reduce::{Collector, ExhaustiveSet, Failures, Origin};
use crate::reference::Op;
use crate::session::Session;

/// Near-valid texts that test the dialect, and their share of a sampled plan in thousandths.
const FRESH: usize = 20_000;
const FRESH_SHARE: usize = 100;
/// Probes that are run again at the end, to see whether their results have changed.
const REPEATED: usize = 400;

/// How much to run.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) budget: Duration,
    pub(super) case_limit: Option<usize>,
}

pub(super) struct Swept {
    pub(super) failures: Failures,
    pub(super) fit: Option<Fit>,
}

/// `probes` are the calls that were made before there was a judge.
pub(super) fn sweep(
    session: &mut Session,
    judge: &Judge,
    plan: Plan,
    probes: Vec<(Case, Outcome)>,
) -> Swept {
    let abilities = session.abilities;
    let limit = plan.case_limit.or(abilities.costly.then_some(COSTLY_CASE_LIMIT));
    let fixed = inputs::fixed_plan(judge.format).into_iter().map(|section| (section, false));
    let seeded = inputs::random_data(judge.format, plan.seed).map(|section| (section, true));
    let sections: Vec<(Section, bool)> = (fixed.chain(seeded))
        .filter(|(section, _)| abilities.has(section.op) && (abilities.chunks || !section.streams))
        .collect();
    let all_fresh = if abilities.decode { FRESH } else { 0 };
    let fresh =
        limit.map_or(all_fresh, |limit| all_fresh.min(limit.saturating_mul(FRESH_SHARE) / 1000));
    let planned = fresh + sections.iter().map(|(section, _)| section.quota(limit)).sum::<usize>();
    session.ledger.left_out =
        all_fresh + sections.iter().map(|(section, _)| section.len).sum::<usize>() - planned;
    session.planned = session.ledger.run + planned;

    let mut collector = Collector::new(judge);
    for (case, outcome) in probes.iter().cloned() {
        collector.add(Origin::fixed("probes"), case, outcome);
    }
    for (section, seeded) in &sections {
        run_section(session, &mut collector, section, *seeded, section.quota(limit));
    }
    let fit = test_dialect(session, judge, &mut collector, &probes, plan.seed, fresh);
    search(session, judge, &mut collector, plan.seed, plan.budget);
    repeat_probes(session, &mut collector, &probes);
    Swept { failures: collector.finish(), fit }
}

fn run_section(
    session: &mut Session,
    collector: &mut Collector,
    section: &Section,
    seeded: bool,
    quota: usize,
) {
    let origin = Origin { seeded, name: section.name, counted: section.exhausts.is_some() };
    let mut answered = 0;
    session.sweep(section.cases(quota), &mut |case, outcome| {
        answered += usize::from(outcome != Outcome::Skip);
        collector.add(origin, case, outcome);
    });
    let ran_whole = quota == section.len && !session.ledger.is_cut_short();
    if let Some((length, what)) = section.exhausts.filter(|_| ran_whole) {
        collector.note_whole(ExhaustiveSet {
            section: section.name,
            length,
            what,
            total: answered,
        });
    }
}

/// Runs `count` near-valid texts that the dialect was not fitted on, and counts those that it predicts.
fn test_dialect(
    session: &mut Session,
    judge: &Judge,
    collector: &mut Collector,
    probes: &[(Case, Outcome)],
    seed: u64,
    count: usize,
) -> Option<Fit> {
    let takes_str = judge.dialect.as_ref()?.takes_str;
    let probed = probes.iter().filter(|(case, _)| case.op == Op::Decode);
    let mut taken: HashSet<Vec<u8>> = probed.map(|(case, _)| case.input.clone()).collect();
    let texts = inputs::random_texts(judge.format, takes_str, seed)
        .filter(|text| taken.insert(text.clone()));
    // A codec may skip some texts; they are made up for, within reason.
    let mut texts = texts.map(Case::decode).take(2 * count).peekable();
    let mut fit = Fit::default();
    while fit.fresh < count && texts.peek().is_some() {
        session.sweep(texts.by_ref().take(count - fit.fresh), &mut |case, outcome| {
            fit.fresh += usize::from(outcome != Outcome::Skip);
            fit.predicted += usize::from(judge.predicts(&case.input, &outcome));
            collector.add(Origin::seeded("near-valid texts"), case, outcome);
        });
        if session.ledger.is_cut_short() {
            break;
        }
    }
    Some(fit)
}

/// Catches a codec whose results change although each is lawful.
fn repeat_probes(session: &mut Session, collector: &mut Collector, probes: &[(Case, Outcome)]) {
    let count = if session.abilities.costly { REPEATED / 20 } else { REPEATED };
    let is_answer = |outcome: &Outcome| matches!(outcome, Outcome::Ok(_) | Outcome::Reject(_));
    let first: Vec<_> =
        probes.iter().filter(|(_, outcome)| is_answer(outcome)).take(count).collect();
    session.sweep(first.iter().map(|(case, _)| case.clone()), &mut |case, outcome| {
        if let Some((_, before)) = first.iter().find(|(known, _)| *known == case) {
            collector.add_repeat(case, before, outcome);
        }
    });
}
