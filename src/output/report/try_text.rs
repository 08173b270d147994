//! What `try` prints.

use serde_json::{Value, json};

use super::json;
use super::layout::plain_table;
use crate::engine::codec::Reply;
use crate::engine::findings::details::expectation;
use crate::engine::judge::Judge;
use crate::jobs::try_text::{Answer, Tried};
use crate::spec::case::Case;
use crate::spec::reference::{Reading, Validity};
use crate::support::{Result, hex, show};

/// Why the strict reference rejects the text, if it does.
fn reason(judge: &Judge, case: &Case) -> Option<String> {
    let Reading { validity, rule, .. } = judge.expect(case.op, &case.input);
    let rule =
        rule.filter(|_| validity != Validity::Valid || judge.profile.own_clause().is_some())?;
    let clause = judge.profile.clause(rule, judge.format.encoding);
    // A profile may pass over the first flaw, and object to a later one.
    Some(match judge.decoding().decode(&case.input) {
        Err(error) if error.rule == rule => format!("{error}, {clause}"),
        _ => format!("{} ({rule}), {clause}", judge.format.flaw_in(&case.input, rule)),
    })
}

pub(crate) fn text(Tried { judge, case, answers, .. }: &Tried) -> String {
    let row = |(name, answer): &(String, Result<Answer>)| {
        let cells =
            answer.as_ref().map_or([String::new(), String::new(), "cannot run".into()], |answer| {
                let verdict = answer.violation.map_or("ok".into(), |violation| {
                    format!("{}[{}]", violation.level, violation.rule)
                });
                [
                    show::line(&answer.version),
                    if answer.reply == Reply::Skip { String::new() } else { verdict },
                    answer.reply.describe_for(case),
                ]
            });
        [show::line(name)].into_iter().chain(cells).collect()
    };
    let header = ["codec", "version", "verdict", "result"].map(String::from).to_vec();
    let expected = expectation(judge.format, case, &judge.expect(case.op, &case.input));
    let reason = reason(judge, case).map(|reason| format!(": {reason}")).unwrap_or_default();
    format!(
        "input      {}\nreference  {expected}{reason}\n\n{}",
        case.describe(),
        plain_table([header].into_iter().chain(answers.iter().map(row)).collect())
    )
}

pub(crate) fn json(Tried { judge, case, answers, .. }: &Tried) -> String {
    let result = |(name, answer): &(String, Result<Answer>)| match answer {
        Ok(Answer { version, reply, violation }) => json::without_nulls(json!({
            "codec": name,
            "version": version,
            "actual": json::reply(reply),
            "rule": violation.map(|violation| violation.rule.to_string()),
            "level": violation.map(|violation| violation.level),
        })),
        Err(cause) => json!({"codec": name, "problem": cause.0}),
    };
    json::to_text(&json::without_nulls(json!({
        "format": 1,
        "encoding": judge.format.encoding,
        "op": case.op,
        "input": hex::encode(&case.input),
        "expected": json::expected(&judge.expect(case.op, &case.input)),
        "reason": reason(judge, case),
        "results": answers.iter().map(result).collect::<Vec<Value>>(),
    })))
}
