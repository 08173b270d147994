//! Puts a minimal witness of residue into words.

use std::cmp::Ordering;

use super::flawed_text;
use super::shrink_bytes::size_class;
use super::witness::Witness;
use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::session::Session;
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Level, Op, Rule};
use crate::support::show;

/// The finding for a minimal witness that was shrunk from `original`.
pub(crate) fn finding_of(session: &mut Session, witness: &Witness, original: &Case) -> Finding {
    let is_bare = witness.case.input.is_empty() && witness.case.call.is_plain();
    let is_always = is_bare && witness.fails_at_every_length(session);
    // To refuse empty input alone is common, so that would be a poor witness.
    let longer = (is_always && matches!(witness.reply, Reply::Reject(_)))
        .then(|| witness.with_data(session, &session.judge.format.fitted(vec![0])));
    let witness = longer.as_ref().and_then(Option::as_ref).unwrap_or(witness);
    let Witness { case, reply, plain, symptom } = witness;
    let mut summary = summary(session, witness, is_always);
    if let (Call::Char { .. }, Some(build)) = (&case.call, case.call.describe()) {
        summary += &format!(", only {build}");
    }
    let mut finding =
        Finding::new(&session.judge, symptom.violation, summary, case.clone(), reply.clone());
    finding.unsplit = plain.clone();
    finding.original = Some(original.input.clone());
    if let (Rule::WrongOutput(Op::Encode), Some(text)) = (finding.rule, reply.output()) {
        finding.read_back =
            Some(session.raw.call(&Case::decode(text))).filter(|reply| *reply != Reply::Skip);
    }
    finding
}

/// The words for the rules `memory` and `buffer`.
fn about_memory(witness: &Witness) -> Option<String> {
    let Witness { case, reply, symptom, .. } = witness;
    let failure = match reply {
        Reply::Ok(_) => "reports success without the right output",
        Reply::Reject(_) => "refuses valid input",
        Reply::Hang => "hangs",
        _ => "crashes",
    };
    Some(match (symptom.violation.rule, reply, &case.call) {
        (Rule::Memory(_), Reply::Memory(fault), _) => show::line(&fault.words),
        (Rule::Memory(_), ..) => {
            "gives another result when its input is part of a larger block of memory".into()
        }
        (Rule::Buffer(_), Reply::Ok(_) | Reply::Reject(_), Call::InPlace) => {
            "gives another result when it decodes in place".into()
        }
        (Rule::Buffer(_), _, Call::InPlace) => {
            format!("{failure} when it decodes in place")
        }
        (Rule::Buffer(_), _, Call::WriteSize(_)) => {
            format!("{failure} when its writer takes a little at a time")
        }
        (Rule::Buffer(_), _, Call::Buffer(size)) => {
            match size.cmp(&witness.plain.as_ref()?.output().map_or(0, <[u8]>::len)) {
                Ordering::Less => format!("{failure} in a buffer that is too small"),
                Ordering::Equal => format!("{failure} in a buffer of the exact size"),
                Ordering::Greater => format!("{failure} in a buffer with room to spare"),
            }
        }
        (Rule::Buffer(_), ..) => format!("{failure} in a buffer of the size that it states"),
        _ => return None,
    })
}

fn summary(session: &mut Session, witness: &Witness, is_always: bool) -> String {
    let judge = &session.judge();
    let Witness { case, symptom, .. } = witness;
    if symptom.drops
        && let Some(dropped) = judge.dropped
    {
        return dropped.summary();
    }
    if let Some(summary) = about_memory(witness) {
        return summary;
    }
    let expected = judge.expect(case.op, &case.input);
    let lengths = witness.reply.output().zip(expected.natural.as_ref());
    if case.op == Op::Decode
        && lengths.is_some_and(|(got, right)| judge.format.drops_bom(right, got))
    {
        return "drops a leading byte order mark, as the Encoding Standard's decoder does".into();
    }
    let flaw = expected.rule.map(|rule| flawed_text::flaw(judge.format, &case.input, rule));
    let input = match (case.op, flaw) {
        (Op::Encode, _) if is_always => "data of any length".into(),
        (Op::Decode, _) if is_always => "valid text of any length".into(),
        (Op::Encode, _) if case.input.is_empty() => "empty data".into(),
        (Op::Encode, _) => "data".into(),
        (Op::Decode, Some(flaw)) => format!("text with {flaw}"),
        (Op::Decode, None) if judge.format.is_no_string(&case.input) => {
            "text whose bytes are not UTF-8".into()
        }
        (Op::Decode, None) if case.input.is_empty() => "empty text".into(),
        (Op::Decode, None) => "valid text".into(),
    };
    let size = if size_class(case.input.len()) > 0 && !symptom.is_flawed_under_layer {
        format!(" (in {} bytes of input)", show::count(case.input.len()))
    } else {
        String::new()
    };
    let what =
        match (symptom.violation.rule, lengths.map(|(got, right)| got.len().cmp(&right.len()))) {
            (Rule::WrongOutput(Op::Encode), Some(Ordering::Less)) => {
                "writes text that is too short".into()
            }
            (Rule::WrongOutput(Op::Encode), Some(Ordering::Greater)) => {
                "writes text that is too long".into()
            }
            (Rule::WrongOutput(Op::Encode), _) => "writes the wrong symbols".into(),
            (Rule::WrongOutput(_), Some(Ordering::Less)) => {
                format!("returns too few bytes for {input}")
            }
            (Rule::WrongOutput(_), Some(Ordering::Greater)) => {
                format!("returns too many bytes for {input}")
            }
            (Rule::WrongOutput(_), _) => format!("returns the wrong bytes for {input}"),
            (Rule::RejectsValid(_), _)
                if symptom.violation.level == Level::Note && flaw.is_some() =>
            {
                flawed_text::refusal(judge.format, &case.input)
            }
            (Rule::RejectsValid(op), _) => format!("refuses to {op} {input}"),
            (Rule::Crash(_), _) if witness.reply.is_not_bytes() => {
                format!("returns values that are not bytes for {input}")
            }
            (Rule::Crash(op), _) => format!("crashes when it {op}s {input}"),
            (Rule::Hang(op), _) => format!("hangs when it {op}s {input}"),
            (Rule::Chunking(op), _) if !case.is_stream() => {
                format!("{op}s {input} differently when the stream is read out in small pieces")
            }
            (Rule::Chunking(op), _) if case.has_empty_chunk() => {
                format!("{op}s {input} differently when the stream has an empty chunk")
            }
            (Rule::Chunking(op), _) => {
                format!("{op}s {input} differently when the stream is split")
            }
            (Rule::Format, _) => {
                return "writes five zero digits for a group of zeros, in place of \"z\"".into();
            }
            (Rule::Unstable(op), _) => format!("{op}s {input} differently"),
            _ => return flawed_text::acceptance(session, case, &witness.reply),
        };
    let again = if case.call == Call::Again { ", if a second call follows" } else { "" };
    what + again + &size
}
