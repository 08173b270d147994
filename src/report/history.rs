//! The result of `basediff history`, as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::text::paint;
use super::{details, json};
use crate::findings::{Report, Status};
use crate::history::{Release, Timeline, Trace};
use crate::session::Unchecked;
use crate::support::show;

fn report_of<'a>(history: &'a Timeline, trace: &Trace) -> &'a Report {
    &history.releases[trace.home.release].codecs()[trace.home.codec].1
}

fn status(release: &Release) -> &'static str {
    release.status().map_or("skipped", Status::name)
}

/// What was not checked: releases, and what the newest audit leaves out.
fn unchecked(history: &Timeline) -> Vec<String> {
    let skipped = history.releases.iter().filter(|release| release.audited.is_none()).count();
    let sampled = (skipped > 0).then(|| format!(
        "The releases were sampled, and bisected where a finding comes or goes. {skipped} of {} were skipped, and a bug that lives only in those is missed; --versions audits any.",
        history.releases.len()
    ));
    let newest = history.releases.iter().rev().find_map(|release| release.codecs().first());
    sampled
        .into_iter()
        .chain(newest.iter().flat_map(|(_, report)| &report.unchecked).map(Unchecked::sentence))
        .collect()
}

fn span(history: &Timeline, trace: &Trace) -> String {
    let version = |at: usize| show::line(&history.releases[at].version);
    let (first, last) = (version(trace.first()), version(trace.last()));
    let range = if first == last { first } else { format!("{first} to {last}") };
    let gaps = if trace.has[trace.first()..trace.last()].contains(&Some(false)) {
        ", with gaps"
    } else {
        ""
    };
    let end = match trace.fixed() {
        Some(fixed) => format!("fixed in {}", version(fixed)),
        None if trace.last() + 1 == history.releases.len() => "not fixed".into(),
        None => "not known to be fixed".into(),
    };
    format!("{range}{gaps}; {end}")
}

/// The findings in words, and then releases by findings, laid out by `table`.
pub(crate) fn text(
    history: &Timeline,
    color: bool,
    table: fn(Vec<Vec<String>>) -> String,
) -> String {
    let (traces, mut out) = (history.traces(), String::new());
    for (number, trace) in (1..).zip(&traces) {
        let (report, finding) = (report_of(history, trace), trace.home.finding(&history.releases));
        let head =
            paint(color, finding.level.name(), &format!("{}[{}]", finding.level, finding.rule));
        let _ = writeln!(out, "{number}. {head} {} {}", show::line(&report.codec), finding.summary);
        for (name, value) in
            [("releases", span(history, trace))].into_iter().chain(details::rows(report, finding))
        {
            let _ = writeln!(out, "  {name:<9} {value}");
        }
        out.push('\n');
    }
    let header = ["release".into(), "status".into()]
        .into_iter()
        .chain((1..=traces.len()).map(|number| number.to_string()));
    let row = |(at, release): (usize, &Release)| {
        let mark =
            |trace: &Trace| trace.has[at].map_or("?", |has| if has { "x" } else { "." }).to_owned();
        [show::line(&release.version), status(release).into()]
            .into_iter()
            .chain(traces.iter().map(mark))
            .collect()
    };
    let audited =
        history.releases.iter().enumerate().filter(|(_, release)| release.audited.is_some());
    out += &table([header.collect()].into_iter().chain(audited.map(row)).collect());
    out += "\nx has the finding, . lacks it, ? is not known\n";
    for release in &history.releases {
        if let Some(problem) = release.problems().first() {
            let start: Vec<String> =
                show::lines(problem).iter().take(2).map(|line| line.trim().to_owned()).collect();
            let _ = writeln!(
                out,
                "{} is incomplete: {}",
                show::line(&release.version),
                start.join(": ")
            );
        }
    }
    let _ = writeln!(out, "not checked: {}", unchecked(history).join(" "));
    out
}

pub(crate) fn json(history: &Timeline) -> String {
    let version = |at: usize| &history.releases[at].version;
    let finding = |trace: &Trace| {
        let report = report_of(history, trace);
        let mut keys = json::finding(report, trace.home.finding(&history.releases));
        keys["codec"] = report.codec.clone().into();
        keys["first"] = json!(version(trace.first()));
        keys["last"] = json!(version(trace.last()));
        keys["fixed"] = json!(trace.fixed().map(version));
        keys["versions"] = (0..trace.has.len())
            .filter(|&at| trace.has[at] == Some(true))
            .map(|at| json!(version(at)))
            .collect();
        keys
    };
    let release = |release: &Release| json!({"version": release.version, "status": status(release), "problems": release.problems()});
    json::to_text(&json!({
        "format": 1,
        "status": history.status(),
        "versions": history.releases.iter().map(release).collect::<Vec<Value>>(),
        "findings": history.traces().iter().map(finding).collect::<Vec<Value>>(),
        "unchecked": unchecked(history),
    }))
}
