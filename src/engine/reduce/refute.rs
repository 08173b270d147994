//! Tests the sentence of a departure before it is printed.

use super::sample::Sample;
use crate::engine::codec::Reply;
use crate::engine::dialect::{Claim, ClaimTest, Departure, Prediction};
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Op;
use crate::support::show;

/// The most trials of one sentence, for a fast codec and for one that costs a process a call.
const TRIALS: [usize; 2] = [400, 16];

/// The departure's sentence, or a weaker one if a text refutes that. There is none if a third of the trials do.
pub(super) fn sentence(
    session: &mut Session,

    departure: Departure,
    residue: &[Sample],
) -> Option<String> {
    let judge = session.judge();
    let dialect = judge.dialect.as_ref()?;
    let trials = dialect.trials(departure);
    let stride = trials.len().div_ceil(TRIALS[usize::from(session.raw.abilities.costly)]).max(1);
    let results: Vec<_> = trials
        .into_iter()
        .step_by(stride)
        .map(|trial| refutes(session, trial).filter(|(_, reply)| contradicts(departure, reply)))
        .collect();
    // A leniency says no more than its rule does, however rare it is.
    if 3 * results.iter().flatten().count() > results.len() && !departure.rule().is_leniency() {
        return None;
    }
    let refutation =
        results.into_iter().flatten().next().or_else(|| refutation_in(session, residue, departure));
    let sentence = dialect.describe(departure);
    let Some((text, reply)) = refutation else { return Some(sentence) };
    let result = match reply {
        Reply::Ok(_) => format!("gives {}", reply.describe(Op::Decode)),
        Reply::Reject(_) => "is refused".into(),
        _ if reply.is_not_bytes() => "gives values that are not bytes".into(),
        _ => "makes it fail".into(),
    };
    Some(format!("{sentence}, though not always: {} {result}", show::text(&text)))
}

/// A sentence that only says "accepts" is true of a text that gives wrong bytes. Those are another finding.
fn contradicts(departure: Departure, reply: &Reply) -> bool {
    let only_says_accepts = departure.rule().is_leniency() && departure != Departure::SpareBits;
    !(only_says_accepts && reply.is_acceptance())
}

fn refutes(
    session: &mut Session,

    ClaimTest { text, claim }: ClaimTest,
) -> Option<(Vec<u8>, Reply)> {
    let judge = session.judge();
    let text = judge.format.add_affixes(text);
    let reply = session.raw.call(&Case::decode(text.clone()));
    let holds = match claim {
        _ if reply == Reply::Skip
            || judge.has_read_no_string(&Case::decode(text.clone()), &reply) =>
        {
            true
        }
        // What is wrong with the valid text is another finding.
        Claim::ReadsAs(twin) => session
            .raw
            .call(&Case::decode(judge.format.add_affixes(twin)))
            .output()
            .is_none_or(|data| reply.output() == Some(data)),
        Claim::Predicted(prediction) => Prediction::holds(Some(&prediction), &reply),
    };
    (!holds).then_some((text, reply))
}

/// The shortest text of the plan that the departure alone should have explained, and did not.
fn refutation_in(
    session: &mut Session,
    residue: &[Sample],

    departure: Departure,
) -> Option<(Vec<u8>, Reply)> {
    const LONGEST: usize = 24;
    let short_texts =
        residue.iter().filter(|sample| !sample.origin.seeded).map(|sample| &sample.witness).filter(
            |witness| {
                witness.case.op == Op::Decode
                    && witness.case.call.is_plain()
                    && witness.case.input.len() <= LONGEST
            },
        );
    let refuting = short_texts.filter(|witness| {
        let prediction =
            session.judge.prediction(&witness.case.input).filter(|it| it.departures == departure);
        let Some(data) = prediction.and_then(Prediction::into_bytes) else { return false };
        contradicts(departure, &witness.reply)
            && witness.reply.output() != Some(&data)
            && session.raw.call(&Case::decode(session.judge.decoding().encode(&data))).output()
                == Some(&data)
    });
    let shortest = refuting.min_by_key(|witness| witness.case.input.len())?;
    Some((shortest.case.input.clone(), shortest.reply.clone()))
}
