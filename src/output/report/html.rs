//! One self-contained page: the bugs, and then codecs by rules, where a cell opens its witness. It has no script.

use std::collections::BTreeSet;

use minijinja::value::Serde;
use serde_json::{Value, json};

use super::view::{Subject, View, calls_of, example, name_of};
use super::{application, gaps, packages};
use crate::engine::findings::rows::rows;
use crate::engine::findings::{Finding, Report, Status, details};
use crate::engine::judge::Impact;
use crate::jobs::causes::{Occurrence, SharedCause};
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::{Level, Rule};
use crate::support::{Result, error};

fn cell(report: &Report, rule: Rule) -> Value {
    let findings: Vec<&Finding> =
        report.findings.iter().filter(|finding| finding.rule == rule).collect();
    let class = match findings.iter().min_by_key(|finding| (finding.is_waived(), finding.impact)) {
        Some(finding) => class_of(finding),
        // An audit that did not finish has not shown any rule to hold.
        None if report.status() == Status::Incomplete || !report.ops.contains(&rule.op()) => {
            "unknown"
        }
        None => "clean",
    };
    let finding = |finding: &&Finding| json!({"label": details::label(finding), "class": class_of(finding), "summary": finding.summary, "rows": rows_of(report, finding)});
    let is_note = findings.iter().all(|finding| finding.level == Level::Note);
    json!({"rule": rule.to_string(), "class": class, "is_note": is_note, "findings": findings.iter().map(finding).collect::<Vec<_>>()})
}

fn rows_of(report: &Report, finding: &Finding) -> Vec<(&'static str, String)> {
    rows(report, finding).into_iter().map(|(label, value)| (label.phrase(), value)).collect()
}

fn bug((subject, cause): (&Subject, &SharedCause)) -> Value {
    let Occurrence { report, finding } = cause.first();
    json!({
        "impact": finding.impact,
        "subject": subject.name,
        "calls": calls_of([cause]),
        "summary": finding.summary,
        "example": example(finding),
        "expected": finding.describe_expected(),
        "rows": rows_of(report, finding),
    })
}

fn class_of(finding: &Finding) -> &'static str {
    if finding.is_waived() { "waived" } else { finding.impact.name() }
}

fn worst(report: &Report) -> Option<Impact> {
    report.findings.iter().filter(|finding| !finding.is_waived()).map(Finding::impact).min()
}

fn codec(subject: &Subject, report: &CodecReport, rules: &[Rule]) -> Value {
    json!({
        "name": name_of(report),
        "via": subject.via,
        "encoding": report.used.encoding.stem(),
        "status": report.status(),
        "worst": worst(report),
        "tally": details::outcome(report),
        "scope": details::scope(report),
        "calls": details::calls(report),
        "dialect": details::dialect(report),
        "remedy": report.remedy.as_ref().map(|it| &it.summary),
        "stale": details::stale_entries(report),
        "cells": Vec::from_iter(rules.iter().map(|&rule| cell(report, rule))),
    })
}

pub(crate) fn render(run: &Run) -> Result<String> {
    let view = View::of(run);
    let broken =
        BTreeSet::from_iter(run.codecs.iter().flat_map(|it| &it.findings).map(Finding::rule));
    let mut rules = Vec::from_iter(broken);
    rules.sort_by_key(|rule| rule.op());
    let mut codecs = Vec::new();
    for subject in &view.subjects {
        codecs.extend(subject.reports.iter().map(|report| codec(subject, report, &rules)));
    }
    let count = |&impact: &Impact| {
        let codecs = run.codecs.iter().filter(|report| worst(report) == Some(impact)).count();
        json!({"name": impact, "codecs": codecs})
    };
    let scan_problems = run.scan.iter().flat_map(|it| it.problems());
    let mut remarks = packages::lines(run, true);
    remarks.extend(run.scan.iter().flat_map(|it| application::remarks(it, true)));
    remarks.push(gaps::sentence(&Vec::from_iter(&run.codecs)));
    let page = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "scan": application::verdict_words(run, &|_, word| word.into()),
        "tally": view.tally(),
        "problems": Vec::from_iter(scan_problems.chain(view.problems.iter().cloned())),
        "bugs": Vec::from_iter(view.bugs().into_iter().map(bug)),
        "rules": Vec::from_iter(rules.iter().map(|rule| json!({"name": rule.to_string(), "subject": rule.subject()}))),
        "impacts": Vec::from_iter(Impact::ALL.iter().map(count)),
        "codecs": codecs,
        "disagreements": Vec::from_iter(run.scan.iter().flat_map(application::disagreements)),
        "remarks": remarks,
    });
    // The `.html` in the name turns on escaping.
    minijinja::Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(&page))
        .map_err(|cause| error!("the page's template is broken: {cause:#}"))
}
