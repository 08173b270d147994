//! What `try` prints.

use serde_json::{Value, json};

use super::json;
use super::layout::{Layout, PIPE_WIDTH, width_of};
use crate::engine::codec::Reply;
use crate::engine::findings::rows::expectation;
use crate::engine::judge::Judge;
use crate::jobs::try_text::explain::{self, Mended, Part};
use crate::jobs::try_text::{Answer, Tried};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, Reading, Rule, Validity};
use crate::support::{Result, hex, show};

/// The flaw that the profile objects to, with its offset if it has one place.
fn flaw(judge: &Judge, case: &Case) -> Option<(Rule, Option<usize>)> {
    let Reading { validity, rule, .. } = judge.expect(case.op, &case.input);
    if validity == Validity::Valid && judge.profile.own_clause().is_none() {
        return None;
    }
    let (rule, format) = (rule?, judge.decoding());
    let position = match format.decode(&case.input) {
        // Any symbol may be the one that a checksum shows to be wrong.
        _ if rule == Rule::Checksum => None,
        Err(error) if error.rule == rule => Some(error.position),
        // The reference has stopped at an earlier flaw that weighs less.
        _ if rule == Rule::Symbol && !format.has_hrp() && !format.has_affixes() => {
            let is_own =
                |&byte: &u8| format.is_symbol_or_pad(byte) || format.other_case(byte).is_some();
            case.input.iter().position(|byte| !is_own(byte) && !format.line_end().contains(byte))
        }
        _ => None,
    };
    Some((rule, position))
}

/// Why the strict reference rejects the text, if it does.
fn reason(judge: &Judge, case: &Case) -> Option<String> {
    let (rule, position) = flaw(judge, case)?;
    let place = position.map(|at| format!(" at {at}")).unwrap_or_default();
    let clause = judge.profile.clause(rule, judge.format.encoding);
    Some(format!("{}{place} ({rule}), {clause}", judge.format.flaw_in(&case.input, rule)))
}

/// Data in hex, and as text if that is what it is.
fn data(bytes: &[u8]) -> String {
    match as_text(bytes) {
        Some(text) => format!("{}, the text {text}", show::data(bytes)),
        None => show::data(bytes),
    }
}

fn as_text(bytes: &[u8]) -> Option<String> {
    const LONGEST: usize = 2_000;
    let text = str::from_utf8(bytes).ok()?;
    let is_text = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (is_text && (1..=LONGEST).contains(&text.len())).then(|| format!("\"{}\"", show::line(text)))
}

/// The part of the text around `at`, and below that a mark.
fn pointer(text: &[u8], at: usize) -> String {
    const AROUND: usize = 30;
    let (start, end) = (at.saturating_sub(AROUND), text.len().min(at + AROUND));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let before = format!("{}{}", dots(start > 0), show::text(&text[start..at]));
    let whole =
        format!("{}{}{}", dots(start > 0), show::text(&text[start..end]), dots(end < text.len()));
    format!("{whole}\n{}^", " ".repeat(width_of(&before) - 1))
}

/// What the reference says.
fn reference(layout: &mut Layout, judge: &Judge, case: &Case) {
    let format = judge.format;
    match flaw(judge, case) {
        Some((_, Some(at))) => {
            layout.code("input      ", &pointer(&case.input, at.min(case.input.len())))
        }
        _ => layout.code("input      ", &case.describe()),
    }
    let is_decoding = case.op == Op::Decode && case.call.length().is_none();
    if is_decoding
        && format.has_hrp()
        && let Some((version, program)) = explain::segwit(format, &case.input)
    {
        let words = format!(
            "a valid segwit address, of version {version} and the program {}. Its version is one symbol and no byte, so what follows is about a codec for plain bytes, which is not meant for it.",
            hex::encode(&program)
        );
        layout.paragraph("segwit     ", 11, &words);
    }
    let reading = judge.expect(case.op, &case.input);
    let mut words = expectation(format, case, &reading);
    if is_decoding && reading.validity != Validity::Invalid {
        words.extend(
            reading.natural.as_deref().and_then(as_text).map(|it| format!(", the text {it}")),
        );
    }
    words.extend(reason(judge, case).map(|reason| format!(": {reason}")));
    layout.paragraph("reference  ", 11, &words);
    if !is_decoding || reading.validity == Validity::Valid {
        return;
    }
    if let Some(Mended { changes, text, data: bytes }) = explain::mended(format, &case.input) {
        let words =
            format!("{}: {} is valid, for {}", changes.join(", "), show::text(&text), data(&bytes));
        layout.paragraph("mended     ", 11, &words);
    }
    let others = explain::readings(&case.input).into_iter().map(|(other, _)| other);
    let is_kin = |other: &Format| {
        let has_other_checksum = other.encoding.has_checksum() && format.encoding.has_checksum();
        other.encoding == format.encoding
            || has_other_checksum
            || (format.encoding.is_sibling_of(other.encoding) && !format.encoding.has_checksum())
    };
    let kin = Vec::from_iter(others.filter(is_kin).map(flags));
    if !kin.is_empty() {
        layout.paragraph("valid with ", 11, &kin.join(", or "));
    }
}

fn flags(format: Format) -> String {
    show::command(&[vec!["-e".into(), format.encoding.to_string()], format.wire().words()].concat())
}

fn result(case: &Case, reply: &Reply) -> String {
    match reply {
        Reply::Ok(bytes) if case.op == Op::Decode && case.call.length().is_none() => data(bytes),
        _ => reply.describe_for(case),
    }
}

fn verdict(answer: &Answer) -> String {
    match answer.violation {
        _ if answer.reply == Reply::Skip => String::new(),
        Some(violation) => format!("{}[{}]", violation.level, violation.rule),
        None => "ok".into(),
    }
}

pub(crate) fn text(Tried { judge, case, answers, is_catalogue, .. }: &Tried) -> String {
    let mut layout = Layout::new(PIPE_WIDTH, false);
    reference(&mut layout, judge, case);
    let mut rows = vec![["codec", "version", "verdict", "result"].map(String::from).to_vec()];
    let mut refusing = Vec::new();
    for (name, answer) in answers {
        let name = show::line(name);
        match answer {
            Ok(Answer { reply: Reply::Reject(_), violation: None, .. }) if *is_catalogue => {
                refusing.push(name)
            }
            Ok(answer) => {
                rows.push(vec![
                    name,
                    show::line(&answer.version),
                    verdict(answer),
                    result(case, &answer.reply),
                ]);
            }
            Err(_) => rows.push(vec![name, String::new(), String::new(), "cannot run".into()]),
        }
    }
    if !refusing.is_empty() {
        layout.gap();
        let who = if rows.len() == 1 { "All codecs refuse it" } else { "These refuse it" };
        layout.paragraph("", 4, &format!("{who}, as they may: {}.", refusing.join(", ")));
    }
    if rows.len() == 1 {
        return layout.finish();
    }
    // A row stays on one line, so that it can be searched for.
    let mut table = Layout::new(usize::MAX, false);
    table.table(&rows);
    layout.finish() + "\n" + &table.finish()
}

/// The parts of a token such as a JWT, or else the whole text, each with the formats in which it is valid.
pub(crate) fn readings_text(parts: &[Part]) -> String {
    let mut layout = Layout::new(PIPE_WIDTH, false);
    for Part { text, readings } in parts {
        layout.gap();
        if readings.is_empty() {
            layout.paragraph(
                "",
                4,
                &format!("{} is valid in no encoding that basediff knows.", show::text(text)),
            );
            for (format, Mended { changes, data: bytes, .. }) in explain::nearest(text) {
                layout.paragraph(
                    "  ",
                    4,
                    &format!("{}, it is {format} for {}", changes.join(", "), data(&bytes)),
                );
            }
            layout.paragraph(
                "",
                4,
                "Pass -e with the encoding that you expect, to see where it goes wrong.",
            );
            continue;
        }
        layout.paragraph("", 4, &format!("{} is valid as:", show::text(text)));
        // Where one reading is text, the others are chance.
        let has_text = readings.iter().any(|(_, bytes)| as_text(bytes).is_some());
        let (mut rows, mut others) = (Vec::new(), Vec::new());
        for (format, bytes) in readings {
            if has_text && as_text(bytes).is_none() {
                others.push(format.to_string());
            } else {
                rows.push(vec![format!("  {}", flags(*format)), data(bytes)]);
            }
        }
        layout.table(&rows);
        if !others.is_empty() {
            layout.paragraph(
                "  ",
                4,
                &format!("and, for bytes that are no text, as {}", others.join(", ")),
            );
        }
    }
    layout.finish()
}

pub(crate) fn readings_json(parts: &[Part]) -> String {
    let mut readings = Vec::new();
    for part in parts {
        for (format, data) in &part.readings {
            readings.push(json!({
                "input": hex::encode(&part.text), "encoding": format.encoding, "wire": format.wire(), "output": hex::encode(data),
            }));
        }
    }
    json::to_text(&json!({"format": 1, "readings": readings}))
}

pub(crate) fn json(Tried { judge, case, answers, .. }: &Tried) -> String {
    let entry = |(name, answer): &(String, Result<Answer>)| match answer {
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
        "position": flaw(judge, case).and_then(|(_, position)| position),
        "results": answers.iter().map(entry).collect::<Vec<Value>>(),
    })))
}
