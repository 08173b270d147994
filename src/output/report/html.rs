//! One self-contained page: codecs by rules, where a cell opens its witness. It has no script.

use std::collections::BTreeSet;

use minijinja::value::Serde;
use serde_json::{Value, json};

use crate::engine::findings::{Finding, Report, Status, details};
use crate::engine::judge::Impact;
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::{Level, Rule};
use crate::support::{Result, error, show};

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
    let finding = |finding: &&Finding| json!({"label": details::label(finding), "class": class_of(finding), "summary": finding.summary, "rows": details::rows(report, finding)});
    let is_note = findings.iter().all(|finding| finding.level == Level::Note);
    json!({"rule": rule.to_string(), "class": class, "is_note": is_note, "findings": findings.iter().map(finding).collect::<Vec<_>>()})
}

fn class_of(finding: &Finding) -> &'static str {
    if finding.is_waived() { "waived" } else { finding.impact.name() }
}

fn worst(report: &Report) -> Option<Impact> {
    report.findings.iter().filter(|finding| !finding.is_waived()).map(Finding::impact).min()
}

pub(crate) fn render(run: &Run) -> Result<String> {
    let reports = &run.codecs;
    let mut rules: Vec<Rule> = reports
        .iter()
        .flat_map(|report| &report.findings)
        .map(Finding::rule)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    rules.sort_by_key(|rule| rule.op());
    let row = |report: &CodecReport| {
        let problems = report
            .problems
            .iter()
            .map(|problem| show::lines(problem).join("\n"))
            .chain(details::stale_entries(report));
        json!({
            "name": show::line(&report.codec),
            "version": show::line(&report.version),
            "format": report.format.encoding,
            "status": report.status(),
            "worst": worst(report),
            "tally": details::tally(report),
            "scope": details::scope(report),
            "calls": details::calls(report),
            "dialect": details::dialect(report),
            "remedies": details::remedies(report),
            "problems": problems.collect::<Vec<_>>(),
            "cells": rules.iter().map(|&rule| cell(report, rule)).collect::<Vec<_>>(),
        })
    };
    let mut worst_first: Vec<&CodecReport> = reports.iter().collect();
    worst_first.sort_by_key(|report| {
        (worst(report).is_none(), worst(report), report.status() == Status::Pass)
    });
    let count = |&impact: &Impact| json!({"name": impact, "codecs": reports.iter().filter(|report| worst(report) == Some(impact)).count()});
    let mut remarks =
        Vec::from_iter(run.package_problems().iter().map(|it| format!("Incomplete: {it}")));
    remarks.extend(super::packages::lines(run));
    remarks.extend(super::application::plain_text(run));
    let page = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.iter().map(|rule| json!({"name": rule.to_string(), "subject": rule.subject()})).collect::<Vec<_>>(),
        "impacts": Impact::ALL.iter().map(count).collect::<Vec<_>>(),
        "application": remarks.join("\n"),
        "codecs": worst_first.into_iter().map(row).collect::<Vec<_>>(),
    });
    // The `.html` in the name turns on escaping.
    minijinja::Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(&page))
        .map_err(|cause| error!("the page's template is broken: {cause:#}"))
}
