//! SARIF 2.1.0, as GitHub's code scanning takes it. One cause in one package is one result.

mod location;
mod rules;

use std::collections::BTreeSet;

use location::Repository;
use serde_json::{Value, json};

use super::json::{to_text, without_nulls};
use super::view::{Subject, View, call_of, calls_of};
use super::{application, gaps, packages};
use crate::engine::findings::rows::rows;
use crate::engine::findings::{Status, Weight};
use crate::jobs::causes::{Occurrence, SharedCause};
use crate::jobs::run::Run;
use crate::spec::reference::Level;
use crate::support::content_id;

/// In a message, braces would be placeholders (§3.11.5) and brackets a link (§3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('[', r"\[").replace(']', r"\]") } else { text }})
}

fn result(repository: &Repository, subject: &Subject, cause: &SharedCause) -> Value {
    let Occurrence { report, finding } = cause.first();
    let mut text = format!("{}: {} {}.", subject.name, call_of(cause.first()), finding.summary);
    let calls = calls_of([cause]);
    if calls.len() > 1 {
        text += &format!("\nalso in: {}", calls[1..].join(", "));
    }
    if let Some(via) = &subject.via {
        text += &format!("\nvia: {via}");
    }
    for (label, value) in rows(report, finding) {
        text += &format!("\n{}: {value}", label.phrase());
    }
    if let Some(remedy) = &report.remedy {
        text += &format!("\nInstead: {}", remedy.summary);
    }
    let level = match finding.level {
        Level::Note => "note",
        Level::Error if report.is_failed_by(finding) => "error",
        Level::Error => "warning",
    };
    let site = finding.site.as_ref().and_then(|site| repository.site(report, site));
    let id = finding.id(&report.codec);
    json!({
        "ruleId": finding.rule.to_string(),
        "level": level,
        "message": message(&text),
        "locations": [site.unwrap_or_else(|| repository.place_of(report))],
        // GitHub would otherwise hash the line, and take all results of one rule there for one alert.
        "partialFingerprints": {"primaryLocationLineHash": format!("{id}:1"), "basediffId/v1": id},
        "properties": {"codec": report.codec, "version": report.version, "impact": finding.impact},
    })
}

fn stale_result(repository: &Repository, subject: &Subject, entry: &str) -> Value {
    let id = content_id(&[subject.reports[0].codec.as_bytes(), entry.as_bytes()]);
    json!({
        "ruleId": rules::STALE,
        "level": "error",
        "message": message(&format!("{}: {entry}", subject.name)),
        "locations": [repository.place_of(subject.reports[0])],
        "partialFingerprints": {"primaryLocationLineHash": format!("{id}:1")},
    })
}

/// What kept the run from finishing, and what it did not check.
fn notifications(run: &Run, view: &View) -> Vec<Value> {
    let mut notes = packages::lines(run, false);
    notes.extend(
        view.subjects.iter().map(|it| format!("{}: {}", it.name, gaps::sentence(&it.reports))),
    );
    notes.extend(application::plain_text(run));
    let mut notifications = Vec::new();
    for (level, texts) in
        [("error", [run.problems(), run.codec_problems()].concat()), ("note", notes)]
    {
        notifications
            .extend(texts.iter().map(|text| json!({"level": level, "message": message(text)})));
    }
    notifications
}

pub(crate) fn render(run: &Run) -> String {
    let view = View::of(run);
    let repository = Repository::of(run);
    let mut results = Vec::new();
    let mut broken = BTreeSet::new();
    for subject in &view.subjects {
        // GitHub ignores `suppressions`, and would open an alert for what is waived.
        for cause in subject.causes.iter().filter(|it| it.weight() != Weight::Waived) {
            broken.insert(cause.first().finding.rule);
            results.push(result(&repository, subject, cause));
        }
        results
            .extend(subject.stale().iter().map(|entry| stale_result(&repository, subject, entry)));
    }
    let rules = Vec::from_iter(broken.into_iter().map(rules::of).chain([rules::stale()]));
    to_text(&without_nulls(json!({
        "version": "2.1.0",
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "runs": [{
            "tool": {"driver": {"name": "basediff", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{
                "executionSuccessful": run.status() != Status::Incomplete,
                "toolExecutionNotifications": notifications(run, &view),
            }],
            "results": results,
        }],
    })))
}
