//! Looks for a call for each side, such that all of them agree.

use super::{Comparison, Options, compare};
use crate::drivers::description::Description;
use crate::engine::codec::Reply;
use crate::engine::findings::Status;
use crate::jobs::remedy::{Need, telling_cases};
use crate::jobs::selection::Selection;
use crate::jobs::starter::{Replies, Starter};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, Profile, Validity};
use crate::support::show;

/// Each is a whole comparison.
const MOST_TRIED: usize = 2;

/// What one side would call.
#[derive(Clone, serde::Serialize)]
pub(crate) struct AgreeingCall {
    pub(crate) codec: String,
    /// There is none if the side stays as it is.
    pub(crate) call: Option<String>,
    /// The words that name it on a command line.
    pub(crate) flags: Vec<String>,
}

struct Candidate {
    codec: Description,
    call: Option<String>,
    replies: Replies,
}

/// The calls that were compared in full and never differed, one for each side. There may be none.
pub(crate) fn agreeing_calls(
    comparison: &Comparison,
    codecs: &[Description],
    selection: &Selection,
    starter: Starter,
    options: &Options,
) -> Vec<AgreeingCall> {
    let format = comparison.sides[0].format;
    // Where the formats differ, to agree is to change what is stored or sent.
    if comparison.status() != Status::Fail || comparison.sides.iter().any(|it| it.format != format)
    {
        return Vec::new();
    }
    let open = Vec::from_iter(comparison.differences.iter().filter(|it| it.waived.is_none()));
    let has_difference = |op: &Op| open.iter().any(|it| it.case.op == *op || it.written.is_some());
    let ops = Vec::from_iter(Op::ALL.iter().copied().filter(has_difference));
    let mut cases = Vec::from_iter(open.iter().map(|it| it.case.whole()));
    cases.extend(telling_cases(format));

    let mut sides = Vec::new();
    for codec in codecs {
        let need = Need { codec, format, ops: ops.clone() };
        sides.push(candidates(&need, &selection.siblings(codec, &[]), starter, &cases));
    }
    let options = Options { waivers: &[], ..*options };
    for choice in choices(&sides).into_iter().take(MOST_TRIED) {
        let chosen = Vec::from_iter(choice.iter().map(|it| it.codec.clone()));
        if compare(&chosen, starter, &options).is_ok_and(|it| it.status() == Status::Pass) {
            let sides = comparison.sides.iter().zip(choice);
            return sides
                .map(|(side, it)| AgreeingCall {
                    codec: side.codec.clone(),
                    call: it.call.clone(),
                    flags: it.codec.words_with_terms(),
                })
                .collect();
        }
    }
    Vec::new()
}

/// The side itself and what could take its place, of those that are right for valid input.
fn candidates(
    need: &Need,
    siblings: &[Description],
    starter: Starter,
    cases: &[Case],
) -> Vec<Candidate> {
    let mut all = vec![(need.codec.clone(), None)];
    if !need.ops.is_empty() {
        for other in need.other_calls(siblings).into_iter().chain(need.guards()) {
            let call = show::lines(&need.code_of(&other)).join("\n");
            all.push((other, Some(call)));
        }
    }
    let mut sound = Vec::new();
    for (codec, call) in all {
        if let Some(replies) = starter.replies(&codec, cases)
            && replies.len() > cases.len() / 2
            && replies.iter().all(|(case, reply)| is_right_if_valid(need.format, case, reply))
        {
            sound.push(Candidate { codec, call, replies });
        }
    }
    sound
}

fn is_right_if_valid(format: Format, case: &Case, reply: &Reply) -> bool {
    let right = match case.op {
        Op::Encode if format.may_refuse(&case.input) => return true,
        Op::Encode => Some(format.encode(&case.input)),
        Op::Decode => {
            let reading = Profile::Rfc.read(format, &case.input);
            if reading.validity != Validity::Valid {
                return !reply.is_accident();
            }
            reading.natural
        }
    };
    *reply == Reply::Skip || reply.output() == right.as_deref()
}

fn agree(a: &Candidate, b: &Candidate) -> bool {
    a.replies.iter().all(|(case, own)| {
        b.replies
            .get(case)
            .is_none_or(|other| [own, other].contains(&&Reply::Skip) || own.same_as(other))
    })
}

/// For each candidate of the first side, the first of every other that agrees with it. Fewer changes come first.
fn choices(sides: &[Vec<Candidate>]) -> Vec<Vec<&Candidate>> {
    let mut choices = Vec::new();
    for first in &sides[0] {
        let others = sides[1..].iter().map(|side| side.iter().find(|it| agree(first, it)));
        choices.extend([Some(first)].into_iter().chain(others).collect::<Option<Vec<_>>>());
    }
    let changes = |choice: &Vec<&Candidate>| choice.iter().filter(|it| it.call.is_some()).count();
    choices.retain(|choice| changes(choice) > 0);
    choices.sort_by_key(changes);
    choices
}
