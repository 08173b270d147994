//! Asks a size function about bare lengths, up to the limits of its type. Nothing of such a length is ever made.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::codec::{Offer, Reply, Site};
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Footprint, Origin};
use crate::engine::judge::{Assessment, Judge, Violation};
use crate::engine::session::Session;
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Format, Level, Op, Profile, Rule};

pub(crate) const SECTION: Origin = Origin::fixed("lengths for a size function", 4);

/// Every length up to this one is asked.
const SHORT: u64 = 160;
/// The bits of the usual integer types, with and without a sign.
const WIDTHS: [u32; 6] = [15, 16, 31, 32, 63, 64];
/// What a length is multiplied by on its way to a size.
const FACTORS: [u128; 5] = [3, 4, 5, 6, 8];
/// On each side of a limit, this takes in a whole group of any encoding.
const REACH: u128 = 9;

/// What a size function gives. An adapter sends it as the text `SIZE/LARGEST`.
#[derive(Clone, Copy)]
struct StatedSize {
    size: i128,
    /// The largest value of the result's type.
    largest: u64,
}

impl StatedSize {
    fn of(reply: &Reply) -> Option<Self> {
        let (size, largest) = str::from_utf8(reply.output()?).ok()?.split_once('/')?;
        Some(Self { size: size.parse().ok()?, largest: largest.parse().ok()? })
    }

    /// Whether it is −1, also as an unsigned type has that.
    fn is_refusal(self) -> bool {
        let is_unsigned = self.largest.count_ones().is_multiple_of(8);
        self.size == -1 || (is_unsigned && self.size == self.largest.into())
    }
}

/// The plain call of empty input, and then each length that valid input can have, in rising order.
pub(crate) fn cases(format: Format, op: Op) -> Vec<Case> {
    let mut limits: Vec<u128> = (8..=64).map(|power| 1 << power).collect();
    for bits in WIDTHS {
        limits.extend(FACTORS.map(|factor| (1 << bits) / factor));
    }
    let mut lengths: BTreeSet<u64> = (0..=SHORT).collect();
    for limit in limits {
        lengths.extend((limit - REACH..=limit + REACH).flat_map(u64::try_from));
    }
    lengths.retain(|&length| format.room_needed(op, length).is_some());

    let plain = Case::valid(format, op, Vec::new());
    let mut cases = vec![plain.clone()];
    cases.extend(lengths.into_iter().map(|length| plain.with(Call::Length(length))));
    cases
}

/// A size function may refuse, also by a panic or an exception. What it states has to be enough.
pub(crate) fn violation(judge: &Judge, op: Op, length: u64, reply: &Reply) -> Option<Violation> {
    let stated = match reply {
        Reply::Memory(_) => return Some(Violation::error(Rule::Memory(op))),
        Reply::Hang => return Some(Violation::error(Rule::Hang(op))),
        _ => StatedSize::of(reply)?,
    };
    let needed = judge.format.room_needed(op, length)?;
    if stated.is_refusal() || length > stated.largest || stated.size >= needed as i128 {
        return None;
    }
    let is_error = needed <= stated.largest.into() || judge.profile == Profile::Canonical;
    let level = if is_error { Level::Error } else { Level::Note };
    Some(Violation { rule: Rule::Buffer(op), level })
}

/// One for each way in which a size function fails, at the least length that shows it.
pub(crate) fn findings(session: &mut Session, footprint: &mut Footprint) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &op in Op::ALL {
        if !session.raw.abilities.offers(op, Offer::Length) {
            continue;
        }
        let mut answers = Vec::new();
        session.sweep(cases(session.judge.format, op), &mut |call| {
            footprint.add(SECTION, call);
            if let Some(length) = call.case.call.length() {
                answers.push((length, call.clone()));
            }
        });
        if session.raw.ledger.is_cut_short() {
            footprint.mark_partial(SECTION, op);
        } else {
            note_refusals(session, op, &answers);
        }

        let mut first_failures = BTreeMap::new();
        for (length, call) in answers {
            if let Some(failure) = failure_of(&call) {
                first_failures.entry(failure).or_insert((length, call));
            }
        }
        // One that is wrong where the size fits its type is wrong beyond that too.
        if first_failures.contains_key(&(Violation::error(Rule::Buffer(op)), None)) {
            first_failures.retain(|(violation, _), _| violation.level == Level::Error);
        }
        for ((violation, _), (length, call)) in first_failures {
            let (length, Assessment { case, reply, .. }) = least_failing(session, length, call);
            let summary = summary(session.judge.format, op, length, &reply);
            findings.push(Finding {
                section: Some(SECTION.name),
                found_at: session.raw.ledger.run,
                ..Finding::new(&session.judge, violation, summary, case, reply)
            });
        }
    }
    findings
}

fn failure_of(call: &Assessment) -> Option<(Violation, Option<Site>)> {
    Some((call.verdict.as_ref()?.violation, call.reply.site().cloned()))
}

/// Bisects the length. Not every length is that of a valid input, or fails, so each step tries a few.
fn least_failing(
    session: &mut Session,
    mut failing: u64,
    mut best: Assessment,
) -> (u64, Assessment) {
    let mut passing = 0;
    'bisect: while passing < failing {
        let middle = passing.midpoint(failing);
        for length in middle..failing.min(middle.saturating_add(8)) {
            let call = session.try_case(best.case.with(Call::Length(length)));
            if failure_of(&call) == failure_of(&best) {
                failing = length;
                best = call;
                continue 'bisect;
            }
        }
        passing = middle + 1;
    }
    (failing, best)
}

/// A refusal is no finding, but it shows nothing either. To refuse most short lengths leaves the run incomplete.
fn note_refusals(session: &mut Session, op: Op, answers: &[(u64, Assessment)]) {
    let states_size =
        |call: &Assessment| StatedSize::of(&call.reply).is_some_and(|it| !it.is_refusal());
    let short: Vec<_> = answers.iter().filter(|(length, _)| *length <= SHORT).collect();
    let stated = short.iter().filter(|(_, call)| states_size(call)).count();
    if 2 * stated < short.len() {
        return session.raw.ledger.add_problem(format!(
            "the size function of {op} gives an integer for only {stated} of the {} shortest lengths, so it was not checked",
            short.len()
        ));
    }
    let Some((longest, call)) = answers.iter().rfind(|(_, call)| states_size(call)) else { return };
    let is_near_its_limit =
        StatedSize::of(&call.reply).is_some_and(|it| *longest >= it.largest / 16);
    if !is_near_its_limit {
        let sentence = format!(
            "The size function of {op} refuses each length above {longest} that it was asked."
        );
        session
            .raw
            .ledger
            .leave_unchecked(Unchecked::Other("lengths that a size function refuses", sentence));
    }
}

fn summary(format: Format, op: Op, length: u64, reply: &Reply) -> String {
    let (Some(stated), Some(needed)) = (StatedSize::of(reply), format.room_needed(op, length))
    else {
        return format!("fails in its size function for a length of {length}");
    };
    let fit = if needed > stated.largest.into() { ", more than its type holds" } else { "" };
    format!("states a size of {} for a length of {length}, which needs {needed}{fit}", stated.size)
}

/// What is right for a length, for people.
pub(crate) fn expectation(format: Format, op: Op, length: u64) -> String {
    match format.room_needed(op, length) {
        Some(needed) => format!("at least {needed}, or a refusal"),
        None => "anything, as no valid input has that length".into(),
    }
}

impl Reply {
    /// For people. The reply to a size function is shown as its number.
    pub(crate) fn describe_for(&self, case: &Case) -> String {
        match (StatedSize::of(self), &case.call) {
            (Some(stated), Call::Length(_)) => stated.size.to_string(),
            _ => self.describe(case.op),
        }
    }
}
