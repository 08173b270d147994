//! The result of `basediff history`, as text and as JSON.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::layout::Layout;
use super::{json, view};
use crate::drivers::description::CodecName;
use crate::engine::connection::Unchecked;
use crate::engine::findings::rows::{Label, rows};
use crate::engine::findings::{Report, Status};
use crate::jobs::history::{Release, Timeline, Trace};
use crate::spec::reference::Level;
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

/// How many releases fail, and what the newest does.
fn verdict(history: &Timeline) -> String {
    let audited: Vec<&Release> =
        history.releases.iter().filter(|it| it.audited.is_some()).collect();
    let count = |wanted| audited.iter().filter(|it| it.status() == Some(wanted)).count();
    let counts = Status::ALL
        .iter()
        .rev()
        .filter(|&&it| count(it) > 0)
        .map(|&it| format!("{} {it}", count(it)));
    let newest = audited
        .last()
        .map(|it| format!(" (the newest, {}: {})", show::line(&it.version), status(it)));
    format!(
        "{}: {}{}",
        show::counted(audited.len(), "release"),
        counts.collect::<Vec<_>>().join(", "),
        newest.unwrap_or_default()
    )
}

/// The first release after the last that fails, if it was seen to mend every error.
fn remedy(history: &Timeline, traces: &[Trace]) -> Option<String> {
    let errors =
        traces.iter().filter(|it| it.home.finding(&history.releases).level == Level::Error);
    let mended = errors.map(Trace::fixed).collect::<Option<Vec<usize>>>()?.into_iter().max()?;
    let release = history.releases[mended..].iter().find(|it| it.status() == Some(Status::Pass))?;
    Some(format!("Instead: upgrade to {}, which has no errors.", show::line(&release.version)))
}

/// The verdict, the findings in words, and then releases by findings.
pub(crate) fn text(history: &Timeline, mut layout: Layout, is_verbose: bool) -> String {
    let traces = history.traces();
    layout.paragraph("", 4, &verdict(history));
    layout.gap();
    let names: BTreeSet<&str> = traces.iter().map(|it| &report_of(history, it).codec[..]).collect();
    for (number, trace) in (1..).zip(&traces) {
        let (report, finding) = (report_of(history, trace), trace.home.finding(&history.releases));
        let (level, codec, span) =
            (finding.level.name(), show::line(&report.codec), span(history, trace));
        if is_verbose || finding.is_bug() {
            let head = layout.painted(level, &format!("{level}[{}]", finding.rule));
            layout.gap();
            layout.paragraph("", 4, &format!("{number}. {head} {codec} {}", finding.summary));
            layout.labelled("releases", &span);
            for (label, value) in rows(report, finding) {
                let start = format!("  {:<9}", label.name());
                match label {
                    _ if is_verbose => layout.code(&format!("{start} "), &value),
                    Label::Reproduce => layout.command(&start, &value),
                    _ => layout.labelled(label.name(), &value),
                }
            }
            layout.gap();
        } else {
            let label = if finding.level == Level::Note { level } else { finding.impact.name() };
            let label = layout.painted(level, &format!("{label:<8}"));
            let variant = if names.len() > 1 {
                CodecName::parse(&codec).variant.map(|it| format!("{it} "))
            } else {
                None
            };
            let start = format!(
                "{number}. {label}  {span}: {}{}",
                variant.unwrap_or_default(),
                finding.summary
            );
            layout.paragraph("", 4, &format!("{start}  {}", view::example(finding)));
        }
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
    layout.gap();
    layout.table(&Vec::from_iter([header.collect()].into_iter().chain(audited.map(row))));
    if !traces.is_empty() {
        layout.paragraph("", 0, "x has the finding, . lacks it, ? is not known");
    }
    layout.gap();
    for release in &history.releases {
        if let Some(problem) = release.problems().first() {
            let start: Vec<String> =
                show::lines(problem).iter().take(2).map(|line| line.trim().to_owned()).collect();
            layout.paragraph(
                "",
                4,
                &format!("{} is incomplete: {}", show::line(&release.version), start.join(": ")),
            );
        }
    }
    remedy(history, &traces).iter().for_each(|remedy| layout.paragraph("", 4, remedy));
    layout.paragraph("", 0, &unchecked(history).join(" "));
    layout.finish()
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
