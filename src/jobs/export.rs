//! Chooses the vectors of an exported test, and fits them to the codec that it calls.

use super::check::{cases, is_one_plain_call};
use super::spelling;
use super::starter::{Starter, subject_of};
use crate::drivers::description::Description;
use crate::engine::audit::Audit;
use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::gate::Baseline;
use crate::engine::judge::Judge;
use crate::engine::probe::probe;
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Op, Profile, Rule, Validity};
use crate::spec::vectors::{Sighting, Vector};
use crate::support::{Result, hex, show};

/// Drops each vector that the codec fails in a way that its baseline waives. That takes an audit, as a gate does.
pub(crate) fn drop_waived(
    codec: &Description,
    mut baseline: Baseline,
    starter: Starter,
    vectors: &mut Vec<Vector>,
) -> Result<()> {
    let mut named = [codec.clone()];
    spelling::match_names(&mut named, &mut baseline);
    let subject = subject_of(&named[0]);
    let (format, profile) = (subject.format, subject.profile);
    let audit = Audit { subject, baseline, is_quick: true, ..Audit::new(format) };
    let mut started = starter.start(codec)?;
    let runner = &mut *started.runner;
    let (mut session, probed) = probe(Connection::new(runner, format, profile), &audit.subject);
    let (_, mut gate) = audit.run_in(&mut session, probed, &mut |_, _| {});
    let mut session = session.asking_anything();
    let abilities = session.raw.abilities;
    let mut is_waived = |vector: &Vector, case: Case| {
        let call = if is_one_plain_call(vector, &case) {
            let reply = session.raw.timed(case.clone()).map_or(Reply::Skip, |(_, reply, _)| reply);
            session.assess(case, reply, None)
        } else {
            session.confirm(&vector.prelude, &case)
        };
        gate.waives(&mut session, &call)
    };
    vectors.retain(|vector| !cases(vector, abilities).any(|case| is_waived(vector, case)));
    session.raw.ledger.halt.take().map_or(Ok(()), Err)
}

/// A codec is called in place or from threads only if it is described so. If a vector of such a call was found in
/// this very codec, it is. Returns a sentence on the vectors whose call it still lacks.
pub(crate) fn offer_calls(codec: &mut Description, vectors: &[Vector]) -> Option<String> {
    for vector in vectors {
        let mut promising = codec.clone();
        match vector.call {
            Call::InPlace => promising.code.promises.in_place = true,
            Call::Threads { count, .. } => _ = promising.code.promises.threads.get_or_insert(count),
            _ => continue,
        }
        if vector.found.iter().any(|it| it.codec == codec.name) && promising.conflict().is_none() {
            *codec = promising;
        }
    }
    let abilities = codec.abilities();
    let lacks_call =
        |vector: &&Vector| cases(vector, abilities).any(|case| case.call != vector.call);
    let lacking: Vec<&Vector> = vectors.iter().filter(lacks_call).collect();
    let flag = lacking.iter().find_map(|vector| vector.call.own_flag());
    let advice = flag.map(|flag| format!("; describe it with {flag}")).unwrap_or_default();
    let count = show::counted(lacking.len(), "vector");
    let sentence = format!(
        "{} lacks the call of {count}, so the test makes the plain call, and may pass on the bug{advice}",
        codec.name
    );
    (!lacking.is_empty()).then_some(sentence)
}

/// A row of a test has one right output, and a note fails no test. So a vector takes the result that was only a note
/// when it was found. Returns a sentence on those that are dropped, as several outputs are lawful and none was seen.
pub(crate) fn allow_notes(vectors: &mut Vec<Vector>) -> Option<String> {
    let before = vectors.len();
    vectors.retain(|vector| !vector.found.is_empty() || !has_several_outputs(vector));
    for vector in
        vectors.iter_mut().filter(|vector| vector.call.is_plain() && vector.prelude.is_empty())
    {
        for reply in Vec::from_iter(vector.found.iter().filter_map(reply_of)) {
            if vector.ops().eq([Op::Decode]) && is_lawful(vector, &reply) {
                match reply {
                    Reply::Ok(data) if vector.result == Validity::Acceptable => vector.data = data,
                    Reply::Reject(_) => vector.result = vector.result.max(Validity::Acceptable),
                    _ => {}
                }
            }
        }
    }
    let count = show::counted(before - vectors.len(), "vector");
    (vectors.len() < before)
        .then(|| format!("left out {count} whose text has more than one lawful reading"))
}

fn reply_of(sighting: &Sighting) -> Option<Reply> {
    match &sighting.output {
        Some(output) => hex::decode(output).ok().map(Reply::Ok),
        None => (sighting.outcome == "reject").then(|| Reply::Reject(String::new())),
    }
}

fn is_lawful(vector: &Vector, reply: &Reply) -> bool {
    let judge = Judge::new(vector.format, vector.profile.unwrap_or_default());
    judge
        .assess(&Case::decode(vector.text.clone()), reply, None)
        .is_none_or(|verdict| !verdict.is_error())
}

fn has_several_outputs(vector: &Vector) -> bool {
    let profile = vector.profile.unwrap_or_default();
    // Under `mime`, a decoder may stop at an inner pad, or read on.
    let may_read_on = profile == Profile::Mime
        && profile.read(vector.format, &vector.text).rule == Some(Rule::PaddingInside);
    let other_output = Reply::Ok([&vector.data[..], b"?"].concat());
    vector.result == Validity::Acceptable && (may_read_on || is_lawful(vector, &other_output))
}
