//! SARIF 2.1.0, for code scanning. A finding stands at its site, or else at its line of a lock file.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::{to_text, without_nulls};
use super::{application, packages};
use crate::engine::findings::{Finding, Report, Status, details};
use crate::jobs::run::{CodecReport, Run};
use crate::jobs::scan::Application;
use crate::spec::reference::{Level, Rule};
use crate::support::show;

/// The rule of an entry of the baseline that no longer holds.
const STALE: &str = "baseline.stale";

const NOT_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@');

/// In a message, braces would be placeholders (§3.11.5) and brackets a link (§3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('[', r"\[").replace(']', r"\]") } else { text }})
}

fn location(file: &Path, line: Option<usize>) -> Value {
    let here = std::env::current_dir().unwrap_or_default();
    let file = file.strip_prefix(here).or(file.strip_prefix("./")).unwrap_or(file);
    let scheme = if file.is_absolute() { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&file.to_string_lossy(), NOT_IN_PATHS));
    let region = line.filter(|&line| line > 0).map(|line| json!({"startLine": line}));
    json!({"physicalLocation": without_nulls(json!({"artifactLocation": {"uri": uri}, "region": region}))})
}

/// Its line of a lock file, or else its name.
fn place_of(report: &CodecReport, application: Option<&Application>) -> Value {
    match application.zip(report.package()).and_then(|(it, package)| it.picked_as(package)) {
        Some(picked) => location(&picked.place.file, Some(picked.place.line)),
        None => {
            json!({"logicalLocations": [{"fullyQualifiedName": report.codec, "kind": "module"}]})
        }
    }
}

fn result(report: &Report, finding: &Finding, place: &Value) -> Value {
    let rows = details::rows(report, finding)
        .into_iter()
        .map(|(name, value)| format!("\n{name}: {value}"));
    let site = finding
        .site
        .as_ref()
        .map(|it| location(Path::new(&it.file), it.line.map(|line| line as usize)));
    let level = match finding.level {
        Level::Note => "note",
        Level::Error if finding.impact <= report.fail_on => "error",
        Level::Error => "warning",
    };
    without_nulls(json!({
        "ruleId": finding.rule.to_string(),
        "level": level,
        "message": message(&format!("{} {}{}", details::subject(report), finding.summary, String::from_iter(rows))),
        "locations": [site.as_ref().unwrap_or(place)],
        "relatedLocations": site.is_some().then_some([place]),
        "partialFingerprints": {"basediffId/v1": finding.id(&report.codec)},
        "suppressions": finding.waived.as_ref().map(|reason| [json!({"kind": "external", "justification": reason})]),
        "properties": {"codec": report.codec, "version": report.version, "impact": finding.impact},
    }))
}

/// What kept the run from finishing, and what it did not check.
fn notifications(run: &Run) -> Vec<Value> {
    let (mut problems, mut notes) = (run.problems(), packages::lines(run));
    for report in &run.codecs {
        let about =
            |text: &str| format!("{}: {}", details::subject(report), show::lines(text).join("\n"));
        problems.extend(report.problems.iter().map(|it| about(it)));
        notes.push(about(&details::scope(report)));
    }
    notes.extend(application::plain_text(run));
    let with_level = |level: &'static str| move |text: String| json!({"level": level, "message": message(&text)});
    problems
        .into_iter()
        .map(with_level("error"))
        .chain(notes.into_iter().map(with_level("note")))
        .collect()
}

pub(crate) fn render(run: &Run) -> String {
    let (reports, application) = (&run.codecs, run.scan.as_ref());
    let mut results = Vec::new();
    for report in reports {
        let place = place_of(report, application);
        results.extend(report.findings.iter().map(|finding| result(report, finding, &place)));
        results.extend(details::stale_entries(report).iter().map(|entry| {
            let text = format!("{}: {entry}", details::subject(report));
            json!({"ruleId": STALE, "level": "error", "message": message(&text), "locations": [place]})
        }));
    }
    let broken: BTreeSet<Rule> =
        reports.iter().flat_map(|it| &it.findings).map(Finding::rule).collect();
    let rules = broken
        .iter()
        .map(|rule| (rule.to_string(), rule.subject()))
        .chain([(STALE.into(), "the baseline no longer holds")]);
    to_text(&json!({
        "version": "2.1.0",
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "runs": [{
            "tool": {"driver": {
                "name": "basediff",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.map(|(id, subject)| json!({"id": id, "shortDescription": message(subject)}))),
            }},
            "invocations": [{
                "executionSuccessful": run.status() != Status::Incomplete,
                "toolExecutionNotifications": notifications(run),
            }],
            "results": results,
        }],
    }))
}
