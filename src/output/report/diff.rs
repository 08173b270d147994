//! The result of `basediff diff`, as text and as JSON. Two codecs are also called A and B.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use super::json::{reply, to_text, without_nulls};
use super::layout::paint;
use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::jobs::diff::{AgreeingCall, Comparison, Difference, Disagreement, Side};
use crate::spec::reference::Op;
use crate::support::{hex, show};

fn names(comparison: &Comparison, sides: impl IntoIterator<Item = usize>) -> String {
    sides
        .into_iter()
        .map(|side| show::line(&comparison.sides[side].codec))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn summary(comparison: &Comparison, difference: &Difference) -> String {
    let input = match (difference.case.op, &difference.cause, difference.key.flaw) {
        (Op::Encode, ..) => "data".into(),
        (_, Some(cause), _) => {
            format!("text with {}", comparison.sides[0].format.flaw_in(&cause.text, cause.flaw))
        }
        (_, None, Some(_)) => "this invalid text".into(),
        (_, None, None) => "valid text".into(),
    };
    let Some(&(one, other)) = difference.pairs.first().filter(|_| comparison.sides.len() == 2)
    else {
        return match difference.key.kind {
            Disagreement::Misread => "some read what others write as other bytes".into(),
            Disagreement::Refused => "some refuse what others write".into(),
            Disagreement::DifferentBytes => {
                format!("several accept {input}, and return different bytes")
            }
            Disagreement::OneAccepts => format!("some accept {input}, and others reject it"),
            Disagreement::OneCrashes => "some crash or hang where others do not".into(),
            Disagreement::DifferentText => "they write different text".into(),
        };
    };
    let (one, other) = (names(comparison, [one]), names(comparison, [other]));
    match difference.key.kind {
        Disagreement::Misread => format!("{other} reads what {one} writes as other bytes"),
        Disagreement::Refused => format!("{other} refuses what {one} writes"),
        Disagreement::DifferentBytes => format!("both accept {input}, and return different bytes"),
        Disagreement::OneAccepts => format!("{one} accepts {input}, and {other} rejects it"),
        Disagreement::OneCrashes => format!("{one} crashes or hangs where {other} does not"),
        Disagreement::DifferentText => "they write different text".into(),
    }
}

/// What a side shows: a writer its text, and the others what they make of that or of the case.
fn result_of(difference: &Difference, side: usize) -> (Op, Reply) {
    match &difference.written {
        Some(text) if difference.is_writer(side) => (Op::Encode, Reply::Ok(text.clone())),
        Some(_) => (Op::Decode, difference.replies[side].clone()),
        None => (difference.case.op, difference.replies[side].clone()),
    }
}

/// A line for each result, with the sides that have it.
pub(super) fn result_lines(
    comparison: &Comparison,
    difference: &Difference,
    has_letters: bool,
) -> Vec<String> {
    let mut results: Vec<(Op, Reply, Vec<usize>)> = Vec::new();
    for side in 0..comparison.sides.len() {
        let (op, reply) = result_of(difference, side);
        match results.iter_mut().find(|known| known.0 == op && known.1.same_as(&reply)) {
            Some(known) => known.2.push(side),
            None => results.push((op, reply, vec![side])),
        }
    }
    results.sort_by_key(|(op, reply, _)| (*op, reply.kind()));
    let line = |(op, reply, sides): (Op, Reply, Vec<usize>)| {
        let result = match reply {
            _ if has_letters => {
                return format!("{} {op}s {}", ["A", "B"][sides[0]], reply.describe(op));
            }
            Reply::Ok(_) => format!("{op}s {}", reply.describe(op)),
            Reply::Reject(_) => "rejects".into(),
            Reply::Skip => "cannot be given it".into(),
            _ => reply.kind().to_string(),
        };
        format!("{result}: {}", names(comparison, sides))
    };
    results.into_iter().map(line).collect()
}

fn unchecked_brief(comparison: &Comparison, (sides, item): &(Vec<usize>, Unchecked)) -> String {
    match (sides.len(), comparison.sides.len()) {
        (some, all) if some == all => item.brief(),
        (_, 2) => format!("{} ({})", item.brief(), ["A", "B"][sides[0]]),
        _ => format!("{} ({})", item.brief(), names(comparison, sides.clone())),
    }
}

/// Texts with other flaws beside the cause are differences of their own to a baseline, but not to a reader.
fn has_one_cause(one: &Difference, other: &Difference) -> bool {
    let flaw = |it: &Difference| it.cause.as_ref().map(|cause| cause.flaw);
    flaw(one).is_some()
        && (flaw(one), one.key.kind, &one.pairs, &one.waived)
            == (flaw(other), other.key.kind, &other.pairs, &other.waived)
}

/// The first difference of each cause.
pub(super) fn first_of_each_cause(comparison: &Comparison) -> impl Iterator<Item = &Difference> {
    let all = &comparison.differences;
    let is_first =
        |&(at, own): &(usize, &Difference)| !all[..at].iter().any(|it| has_one_cause(it, own));
    all.iter().enumerate().filter(is_first).map(|(_, own)| own)
}

pub(crate) fn text(comparison: &Comparison, color: bool) -> String {
    let mut out = String::new();
    for (at, side) in comparison.sides.iter().enumerate() {
        let letter = if comparison.sides.len() == 2 { ["A is ", "B is "][at] } else { "" };
        let _ = writeln!(
            out,
            "{letter}{} {} ({})",
            show::line(&side.codec),
            show::line(&side.version),
            side.format
        );
    }
    for difference in first_of_each_cause(comparison) {
        let (hue, label) = if difference.waived.is_some() {
            ("waived", "waived")
        } else {
            ("error", "difference")
        };
        let head = paint(color, hue, &format!("{label}[{}]", difference.key.kind));
        let _ = writeln!(
            out,
            "\n{head} {}\n  input     {}",
            summary(comparison, difference),
            difference.case.describe()
        );
        result_lines(comparison, difference, comparison.sides.len() == 2)
            .iter()
            .for_each(|line| out += &format!("  {line}\n"));
        let alike = comparison.differences.iter().filter(|it| has_one_cause(it, difference));
        let mut texts: BTreeSet<&Vec<u8>> = alike.map(|it| &it.case.input).collect();
        texts.extend(difference.cause.iter().map(|cause| &cause.text));
        texts.remove(&difference.case.input);
        if !texts.is_empty() {
            let _ = writeln!(
                out,
                "  likewise  {}",
                Vec::from_iter(texts.iter().map(|it| show::text(it))).join(", ")
            );
        }
        if let Some(reason) = difference.waived.as_ref().filter(|reason| !reason.is_empty()) {
            let _ = writeln!(out, "  reason    {}", show::line(reason));
        }
    }
    for stale in &comparison.stale {
        let _ = writeln!(out, "\n{} {stale}", paint(color, "stale", "stale"));
    }
    let unchecked: Vec<String> =
        comparison.unchecked.iter().map(|item| unchecked_brief(comparison, item)).collect();
    let waived =
        comparison.differences.iter().filter(|difference| difference.waived.is_some()).count();
    let status = comparison.status().name();
    let _ = writeln!(
        out,
        "\n{} {}{} in {}; not checked: {}",
        paint(color, status, &format!("{status}:")),
        show::counted(comparison.differences.len() - waived, "difference"),
        if waived > 0 { format!(" and {waived} waived") } else { String::new() },
        show::counted(comparison.compared, "case"),
        unchecked.join(", ")
    );
    out + &agreement(comparison) + &remedies(comparison)
}

fn remedies(comparison: &Comparison) -> String {
    if comparison.remedies.is_empty() {
        return String::new();
    }
    let mut out = String::from("\nInstead, these calls agree on every case:\n");
    for AgreeingCall { codec, call, .. } in &comparison.remedies {
        let _ = writeln!(out, "  {}: {}", show::line(codec), call.as_deref().unwrap_or("as it is"));
    }
    out
}

/// Who agrees with whom, and on what.
fn agreement(comparison: &Comparison) -> String {
    let (alike, apart): (Vec<_>, Vec<_>) =
        comparison.groups().into_iter().partition(|group| group.len() > 1);
    let line = |group: &Vec<usize>| {
        let cannot_read = |(sides, item): &(Vec<usize>, Unchecked)| {
            *item == Unchecked::Operation(Op::Decode)
                && sides.iter().any(|side| group.contains(side))
        };
        let words = match comparison.unchecked.iter().any(cannot_read) {
            true => "These agree on every case that they could both run",
            false => "These read every text alike, of those that each was given",
        };
        format!("{words}: {}\n", names(comparison, group.clone()))
    };
    let last = match (alike.is_empty(), apart.is_empty()) {
        (_, true) => String::new(),
        (true, false) => "No two of them agree on everything.\n".into(),
        (false, false) => format!("In no such group: {}\n", names(comparison, apart.concat())),
    };
    alike.iter().map(line).collect::<String>() + &last
}

fn difference_json(comparison: &Comparison, difference: &Difference) -> Value {
    let (sides, is_two) = (&comparison.sides, comparison.sides.len() == 2);
    let result = |side: usize| {
        let (op, own) = result_of(difference, side);
        json!({"codec": sides[side].codec, "op": op, "actual": reply(&own)})
    };
    let letter = difference.pairs.first().filter(|_| is_two && !difference.key.kind.is_symmetric());
    without_nulls(json!({
        "kind": difference.key.kind,
        "side": letter.map(|pair| ["a", "b"][pair.0]),
        "rule": difference.key.flaw.map(|rule| rule.to_string()),
        "cause": difference.cause.as_ref().map(|cause| cause.flaw.to_string()),
        "summary": summary(comparison, difference),
        "op": difference.case.op,
        "input": hex::encode(&difference.case.input),
        "a": is_two.then(|| reply(&result_of(difference, 0).1)),
        "b": is_two.then(|| reply(&result_of(difference, 1).1)),
        "results": (0..sides.len()).map(result).collect::<Vec<_>>(),
        "pairs": difference.pairs.iter().map(|&(a, b)| [&sides[a].codec, &sides[b].codec]).collect::<Vec<_>>(),
        "waived": difference.waived.is_some(),
        "reason": difference.waived,
    }))
}

pub(crate) fn json(comparison: &Comparison) -> String {
    to_text(&json_value(comparison))
}

pub(super) fn json_value(comparison: &Comparison) -> Value {
    let sides = &comparison.sides;
    let side = |side: &Side| json!({"codec": side.codec, "version": side.version, "encoding": side.format.encoding, "wire": side.format.wire()});
    let sentence = |(own, item): &(Vec<usize>, Unchecked)| match own.len() == sides.len() {
        true => item.sentence(),
        false => format!("{}: {}", names(comparison, own.clone()), item.sentence()),
    };
    let group = |group: &Vec<usize>| group.iter().map(|&at| &sides[at].codec).collect::<Vec<_>>();
    without_nulls(json!({
        "format": 1,
        "seed": comparison.seed,
        "a": (sides.len() == 2).then(|| side(&sides[0])),
        "b": (sides.len() == 2).then(|| side(&sides[1])),
        "codecs": sides.iter().map(side).collect::<Vec<_>>(),
        "status": comparison.status(),
        "cases": {"run": comparison.compared, "left_out": comparison.left_out},
        "differences": comparison.differences.iter().map(|it| difference_json(comparison, it)).collect::<Vec<_>>(),
        "groups": comparison.groups().iter().map(group).collect::<Vec<_>>(),
        "remedies": comparison.remedies,
        "stale": comparison.stale,
        "unchecked": comparison.unchecked.iter().map(sentence).collect::<Vec<_>>(),
        "problems": comparison.problems,
    }))
}
