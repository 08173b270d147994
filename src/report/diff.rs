//! The result of `basediff diff`, as text and as JSON.

use std::fmt::Write;

use serde_json::json;

use super::json::{outcome, to_text, without_nulls};
use super::text::paint;
use crate::diff::{Comparison, Difference, Disagreement, Side};
use crate::reference::Op;
use crate::session::Unchecked;
use crate::support::{hex, show};

fn summary(comparison: &Comparison, difference: &Difference) -> String {
    let name = |side: usize| show::line(&comparison.sides[side].codec);
    let (one, other) = (name(difference.key.side), name(1 - difference.key.side));
    let input = match (difference.case.op, difference.key.flaw) {
        (Op::Encode, _) => "data".into(),
        (Op::Decode, Some(flaw)) => format!("text with {}", flaw.subject()),
        (Op::Decode, None) => "valid text".into(),
    };
    match difference.key.kind {
        Disagreement::Misread => format!("{other} reads what {one} writes as other bytes"),
        Disagreement::Refused => format!("{other} refuses what {one} writes"),
        Disagreement::DifferentBytes => format!("both accept {input}, and return different bytes"),
        Disagreement::OneAccepts => format!("{one} accepts {input}, and {other} rejects it"),
        Disagreement::OneCrashes => format!("{one} crashes or hangs where {other} does not"),
        Disagreement::DifferentText => "they write different text".into(),
    }
}

/// The operation whose result `side` shows.
fn op_of(difference: &Difference, side: usize) -> Op {
    let is_exchange = matches!(difference.key.kind, Disagreement::Misread | Disagreement::Refused);
    if is_exchange && side != difference.key.side { Op::Decode } else { difference.case.op }
}

pub(crate) fn text(comparison: &Comparison, color: bool) -> String {
    let mut out = String::new();
    for (letter, side) in ["A", "B"].iter().zip(&comparison.sides) {
        let _ = writeln!(
            out,
            "{letter} is {} {} ({})",
            show::line(&side.codec),
            show::line(&side.version),
            side.format
        );
    }
    for difference in &comparison.differences {
        let head = paint(color, "error", &format!("difference[{}]", difference.key.kind));
        let _ = writeln!(
            out,
            "\n{head} {}\n  input     {}",
            summary(comparison, difference),
            difference.case.describe()
        );
        let mut sides = [0, 1];
        sides.sort_by_key(|&side| op_of(difference, side));
        for side in sides {
            let op = op_of(difference, side);
            let _ = writeln!(
                out,
                "  {} {op}s {}",
                ["A", "B"][side],
                difference.outcomes[side].describe(op)
            );
        }
    }
    let brief = |(side, item): &(Option<usize>, Unchecked)| {
        item.brief() + side.map_or("", |side| [" (A)", " (B)"][side])
    };
    let unchecked = comparison.unchecked.iter().map(brief).collect::<Vec<_>>().join(", ");
    let (status, differences) =
        (comparison.status().name(), show::counted(comparison.differences.len(), "difference"));
    let _ = writeln!(
        out,
        "\n{} {differences} in {}; not checked: {unchecked}",
        paint(color, status, &format!("{status}:")),
        show::counted(comparison.compared, "case")
    );
    out
}

pub(crate) fn json(comparison: &Comparison) -> String {
    let side = |side: &Side| json!({"codec": side.codec, "version": side.version, "encoding": side.format.encoding, "wire": side.format.wire()});
    let difference = |difference: &Difference| {
        let has_side = !matches!(
            difference.key.kind,
            Disagreement::DifferentBytes | Disagreement::DifferentText
        );
        without_nulls(json!({
            "kind": difference.key.kind,
            "side": has_side.then_some(["a", "b"][difference.key.side]),
            "rule": difference.key.flaw.map(|rule| rule.to_string()),
            "summary": summary(comparison, difference),
            "op": difference.case.op,
            "input": hex::encode(&difference.case.input),
            "a": outcome(&difference.outcomes[0]),
            "b": outcome(&difference.outcomes[1]),
        }))
    };
    let sentence = |(side, item): &(Option<usize>, Unchecked)| match side {
        Some(side) => format!("{}: {}", comparison.sides[*side].codec, item.sentence()),
        None => item.sentence(),
    };
    to_text(&json!({
        "format": 1,
        "seed": comparison.seed,
        "a": side(&comparison.sides[0]),
        "b": side(&comparison.sides[1]),
        "status": comparison.status(),
        "cases": {"run": comparison.compared, "left_out": comparison.left_out},
        "differences": comparison.differences.iter().map(difference).collect::<Vec<_>>(),
        "unchecked": comparison.unchecked.iter().map(sentence).collect::<Vec<_>>(),
        "problems": comparison.problems,
    }))
}
