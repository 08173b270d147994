//! The second step of an audit: runs the plan, and hands every reply to the collector.

use std::collections::HashSet;

use super::fixed_part::FixedPart;
use crate::engine::checks::{growth, large, size_function};
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, Fit, Origin};
use crate::engine::plan;
use crate::engine::reduce::Collector;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// Near-valid texts that test the dialect, and their share of a sampled plan in thousandths.
const FRESH: usize = 20_000;
const FRESH_SHARE: usize = 100;

/// A case limit below this leaves out the largest inputs.
pub(super) const WHOLE_PLAN: usize = 100_000;

/// Runs more cases after the plan's.
pub(super) type Search<'a> = &'a mut dyn FnMut(&mut Session, &mut Collector);

/// What one pass through the plan gives, beside what the collector has.
#[derive(Default)]
pub(super) struct Pass {
    /// Those of the checks beside the plan.
    pub(super) findings: Vec<Finding>,
    pub(super) fit: Option<Fit>,
}

/// Runs the fixed part, and then what the seed and the budget add.
pub(super) fn run_plan(
    session: &mut Session,
    collector: &mut Collector,
    fixed: &FixedPart,
    seed: u64,
    search: Search,
) -> Pass {
    let FixedPart { probes, case_limit } = *fixed;
    let format = session.judge.format;
    let mut seeded = Vec::from(plan::random_data(format, seed));
    seeded.retain(|section| section.suits(session.raw.abilities));
    let all_fresh = if session.raw.abilities.decode { FRESH } else { 0 };
    let fresh = case_limit
        .map_or(all_fresh, |limit| all_fresh.min(limit.saturating_mul(FRESH_SHARE) / 1000));
    session.raw.planned = session.raw.ledger.run + fresh;
    session.raw.ledger.left_out = all_fresh - fresh;
    for section in fixed.sections(session).iter().chain(&seeded) {
        session.raw.planned += section.quota(case_limit);
        session.raw.ledger.left_out += section.len - section.quota(case_limit);
    }

    fixed.run(session, collector);
    let mut findings = size_function::findings(session, &mut collector.footprint);
    for section in seeded {
        collector.sweep(
            session,
            Origin::seeded(section.name),
            section.cases(section.quota(case_limit)),
        );
    }
    let fit = test_dialect(session, collector, probes, seed, fresh);
    search(session, collector);
    fixed.repeat_probes(session, collector);
    let tries_size = case_limit.is_none_or(|limit| limit >= WHOLE_PLAN);
    if tries_size
        && !session.has_ended()
        && format.encoding.longest_data().is_none()
        && session.raw.timing().is_some()
    {
        if collector.footprint.is_taken {
            // What follows has a digest, which must not depend on how long the search was.
            session.raw.restart();
        }
        if session.raw.abilities.large {
            findings.extend(large::findings(session, collector));
        }
        let growth = growth::finding(session, collector);
        // A time-out makes its own note of the decoder's speed.
        if session.raw.ledger.slow(Op::Decode).is_none() {
            findings.extend(growth);
        }
    }
    Pass { findings, fit }
}

/// Runs `count` near-valid texts that the dialect was not fitted on, and counts those that it predicts.
fn test_dialect(
    session: &mut Session,
    collector: &mut Collector,
    probes: &[(Case, Reply)],
    seed: u64,
    count: usize,
) -> Option<Fit> {
    let judge = session.judge();
    let takes_str = judge.dialect.as_ref().is_some_and(|dialect| dialect.takes_str);
    let probed = probes.iter().filter(|(case, _)| case.op == Op::Decode);
    let mut taken: HashSet<Vec<u8>> = probed.map(|(case, _)| case.input.clone()).collect();
    let texts =
        plan::random_texts(judge.format, takes_str, seed).filter(|text| taken.insert(text.clone()));
    // A codec may skip some texts; they are made up for, within reason.
    let mut texts = texts.map(Case::decode).take(2 * count).peekable();
    let mut fit = Fit::default();
    while fit.fresh < count && texts.peek().is_some() {
        session.sweep(texts.by_ref().take(count - fit.fresh), &mut |call| {
            if call.reply != Reply::Skip {
                fit.fresh += 1;
                fit.predicted += usize::from(judge.predicts(&call.case.input, &call.reply));
            }
            collector.add(Origin::seeded("near-valid texts"), call);
        });
        if session.raw.ledger.is_cut_short() || session.has_ended() {
            break;
        }
    }
    judge.dialect.as_ref().map(|_| fit)
}
