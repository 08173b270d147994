//! Failures that do not show when the input is run alone.

use super::sample::Sample;
use super::witness::Witness;
use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::judge::{Judge, Violation};
use crate::engine::session::Session;
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Op, Rule};
use crate::support::show;

/// How many samples are tried, for one whose earlier requests bring the failure back.
const TRIES: usize = 3;

/// Bounds on the search for a number of rounds.
const MOST_CALLS: usize = 800_000;
const COSTLY_CALLS: usize = 100;
const MOST_BYTES: usize = 32 << 20;
/// A failure that comes by chance may take longer the next time, so more rounds are recorded than it took.
const MARGIN: usize = 4;
const LEAST_ROUNDS: usize = 32;

/// One finding for each operation that has such samples, from those that do most harm.
pub(super) fn findings(session: &mut Session, mut samples: Vec<Sample>) -> Vec<Finding> {
    let judge = session.judge();
    let impact = |sample: &Sample| {
        let Witness { case, reply, .. } = &sample.witness;
        judge.verdict(case, reply, Violation::error(Rule::Unstable(case.op))).impact
    };
    samples.sort_by_cached_key(|it| (impact(it), !it.witness.case.call.is_plain(), it.seen_at));
    let finding = |&op: &Op| {
        let own: Vec<&Sample> =
            samples.iter().filter(|sample| sample.witness.case.op == op).collect();
        let first = *own.first()?;
        let explained = own
            .iter()
            .take_while(|it| impact(it) == impact(first))
            .take(TRIES)
            .find_map(|sample| explained(session, sample));
        let finding = explained.unwrap_or_else(|| {
            let summary = format!(
                "{op}s one input in different ways (first at case {}; the last requests alone do not repeat it)",
                show::count(first.seen_at)
            );
            finding_of(&session.judge, first, summary, first.witness.reply.clone())
        });
        let alone = Some(session.raw.alone(&finding.case))
            .filter(|alone| !alone.same_as(&finding.actual) && *alone != Reply::Skip);
        Some(Finding {
            alone,
            section: first.origin.fixed_section(),
            found_at: first.seen_at,
            ..finding
        })
    };
    Op::ALL.iter().filter_map(finding).collect()
}

fn finding_of(judge: &Judge, sample: &Sample, summary: String, reply: Reply) -> Finding {
    let case = sample.witness.case.clone();
    Finding::new(judge, Violation::error(Rule::Unstable(case.op)), summary, case, reply)
}

/// The finding for a sample, if a prelude can be found that brings it back.
fn explained(session: &mut Session, sample: &Sample) -> Option<Finding> {
    let Witness { case, reply, .. } = &sample.witness;
    if let Some(after) = needed_requests(session, sample) {
        let summary = format!("{}s differently after other requests", case.op);
        let finding = finding_of(&session.judge, sample, summary, reply.clone());
        return Some(Finding { prelude: Prelude { after, rounds: 1 }, ..finding });
    }
    // A counter, a leak or chance: as many calls as the sweep had made may do it again.
    let calls = if session.raw.abilities.costly {
        COSTLY_CALLS
    } else {
        (2 * sample.seen_at + 2_000).min(MOST_CALLS)
    };
    let earlier: Vec<Case> = sample.earlier.iter().map(|case| Case::clone(case)).collect();
    [Vec::new(), earlier].into_iter().find_map(|after| {
        let bytes: usize = after.iter().chain([case]).map(|case| case.input.len()).sum();
        let rounds = (calls / (after.len() + 1)).min(MOST_BYTES / bytes.max(1));
        let (round, reply) =
            session.raw.replay(&Prelude { after: after.clone(), rounds }, case).change?;
        let finding = finding_of(
            &session.judge,
            sample,
            format!("{}s one input in different ways when it is repeated", case.op),
            reply,
        );
        Some(Finding {
            prelude: Prelude { after, rounds: round * MARGIN + LEAST_ROUNDS },
            ..finding
        })
    })
}

/// The fewest of the last requests that bring the failure back in a fresh codec.
fn needed_requests(session: &mut Session, sample: &Sample) -> Option<Vec<Case>> {
    let mut fails_after = |requests: &[Case]| {
        let cases = [requests, std::slice::from_ref(&sample.witness.case)].concat();
        session.raw.may_shrink()
            && session
                .raw
                .afresh(&cases)
                .pop()
                .is_some_and(|reply| reply.same_as(&sample.witness.reply))
    };
    let mut requests: Vec<Case> = sample.earlier.iter().map(|case| Case::clone(case)).collect();
    if fails_after(&[]) || !fails_after(&requests) {
        return None;
    }
    for at in (0..requests.len()).rev().take(2) {
        if fails_after(&requests[at..=at]) {
            return Some(requests[at..=at].to_vec());
        }
    }
    for at in (0..requests.len()).rev() {
        let fewer = [&requests[..at], &requests[at + 1..]].concat();
        if fails_after(&fewer) {
            requests = fewer;
        }
    }
    Some(requests)
}
