//! Failures that do not show when the input is run alone.

use super::sample::Sample;
use crate::codec::{Case, Outcome};
use crate::findings::Finding;
use crate::judge::{Judge, Violation};
use crate::reference::{Op, Rule};
use crate::session::Session;
use crate::support::show;

/// How many samples are tried, for one whose earlier requests bring the failure back.
const TRIES: usize = 3;

/// One finding for each operation that has such samples.
pub(super) fn findings(
    session: &mut Session,
    judge: &Judge,
    mut samples: Vec<Sample>,
) -> Vec<Finding> {
    samples.sort_by_key(|sample| sample.seen_at);
    let finding = |&op: &Op| {
        let own: Vec<&Sample> =
            samples.iter().filter(|sample| sample.witness.case.op == op).collect();
        let first = *own.first()?;
        let replayed = own
            .iter()
            .take(TRIES)
            .find_map(|&sample| Some((sample, needed_requests(session, sample)?)));
        let (sample, after, summary) = match replayed {
            Some((sample, after)) => {
                (sample, after, format!("{op}s differently after other requests"))
            }
            None => {
                let summary = format!(
                    "{op}s one input in different ways (first at case {}; the last requests alone do not repeat it)",
                    show::count(first.seen_at)
                );
                (first, first.earlier.iter().map(|case| Case::clone(case)).collect(), summary)
            }
        };
        let (case, outcome) = (&sample.witness.case, &sample.witness.outcome);
        let finding = Finding::new(
            judge,
            Violation::error(Rule::Unstable(op)),
            summary,
            case.clone(),
            outcome.clone(),
        );
        let alone = Some(session.alone(case)).filter(|alone| *alone != Outcome::Skip);
        Some(Finding { after, alone, found_at: first.seen_at, ..finding })
    };
    Op::ALL.iter().filter_map(finding).collect()
}

/// The fewest of the last requests that bring the failure back in a fresh codec.
fn needed_requests(session: &mut Session, sample: &Sample) -> Option<Vec<Case>> {
    let mut fails_after = |requests: &[Case]| {
        let cases = [requests, std::slice::from_ref(&sample.witness.case)].concat();
        session.may_shrink()
            && session
                .afresh(&cases)
                .pop()
                .is_some_and(|outcome| outcome.same_as(&sample.witness.outcome))
    };
    let mut requests: Vec<Case> = sample.earlier.iter().map(|case| Case::clone(case)).collect();
    if !fails_after(&requests) {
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
