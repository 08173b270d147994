//! The default text: the verdict, a line for each finding, and what to do.

use super::layout::{Layout, width_of};
use super::packages;
use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Report, Status, details};
use crate::engine::judge::Impact;
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::{Level, Op, Validity};
use crate::support::show;

/// The most columns for each side of `input → result`.
const EXAMPLE_WIDTH: usize = 24;

pub(super) fn is_severe(finding: &Finding) -> bool {
    finding.impact <= Impact::Crash
}

/// `"Zg==A" → 66`.
pub(super) fn example(finding: &Finding) -> String {
    let result = match finding.actual {
        Reply::Reject(_) => "refused".into(),
        _ => finding.actual.describe_for(&finding.case),
    };
    let short = |text: &str| console::truncate_str(text, EXAMPLE_WIDTH, "…").into_owned();
    format!("{} → {}", short(&finding.case.describe()), short(&result))
}

/// `3 errors, 2 notes, 1 waived`.
fn counts(report: &Report) -> String {
    if report.run == 0 && report.findings.is_empty() {
        return "not audited".into();
    }
    let waived = report.findings.iter().filter(|it| it.is_waived()).count();
    let stale = report.stale.len() + report.changes.len();
    let of_level = |&level: &Level| {
        let count = report.open(level).len();
        (count > 0).then(|| show::counted(count, level.name()))
    };
    let mut parts: Vec<String> = Level::ALL.iter().filter_map(of_level).collect();
    parts.extend((waived > 0).then(|| format!("{waived} waived")));
    parts.extend((stale > 0).then(|| format!("{stale} stale")));
    if parts.is_empty() { "no findings".into() } else { parts.join(", ") }
}

/// `python/base64 3.11.7  fails RFC 4648: 3 errors, 2 notes`.
fn verdict(layout: &mut Layout, report: &Report) {
    let status = report.status();
    let clause = report.findings.iter().find(|it| report.is_failed_by(it)).map(Finding::clause);
    let standard = clause.and_then(|clause| Some(clause.split_once(" §")?.0.to_owned()));
    let words = match (status, standard) {
        (Status::Incomplete, _) => "is incomplete".into(),
        (Status::Fail, Some(standard)) => format!("fails {standard}"),
        (Status::Fail, None) => "fails".into(),
        (Status::Pass, _) => "passes".into(),
    };
    let mut line =
        format!("{}  {}: ", details::subject(report), layout.painted(status.name(), &words));
    line += &counts(report);
    if status == Status::Pass && !report.open(Level::Error).is_empty() {
        line += &format!("; no error reaches --fail-on {}", report.fail_on);
    }
    layout.paragraph("", 4, &line);
}

/// The labelled lines of a finding.
pub(super) fn rows(layout: &mut Layout, report: &Report, finding: &Finding) {
    for (label, value) in details::rows(report, finding) {
        match label {
            "reproduce" => layout.command(label, &value),
            _ => layout.labelled(label, &value),
        }
    }
}

/// A line for each error. The examples stand in a column where there is room for that.
fn error_lines(layout: &mut Layout, errors: &[&Finding]) {
    let widest = errors.iter().map(|it| width_of(&it.summary)).max().unwrap_or(0);
    let line = |layout: &Layout, finding: &Finding, width: usize| {
        let impact = layout.painted("error", &format!("{:<9}", finding.impact.name()));
        let vector = finding.vectors.first().map(|id| format!("  (vector {})", show::line(id)));
        let (summary, example) = (&finding.summary, example(finding));
        format!("  {impact} {summary:<width$}  {example}{}", vector.unwrap_or_default())
    };
    let is_aligned = errors.iter().all(|it| layout.fits(&line(layout, it, widest)));
    for finding in errors {
        layout.line(&line(layout, finding, if is_aligned { widest } else { 0 }));
        finding.outgrown.iter().for_each(|why| layout.labelled("baseline", why));
    }
}

fn findings(layout: &mut Layout, report: &Report) {
    let errors = report.open(Level::Error);
    let (severe, mild): (Vec<&Finding>, Vec<&Finding>) =
        errors.iter().partition(|it| is_severe(it));
    for (label, code) in details::calls(report) {
        if errors.iter().any(|finding| label.starts_with(finding.case.op.name())) {
            layout.labelled(label, &code);
        }
    }
    for finding in severe {
        let head = layout.painted("error", &format!("error[{}]", finding.rule));
        layout.gap();
        layout.paragraph("", 4, &format!("{head} {}", finding.summary));
        rows(layout, report, finding);
        layout.gap();
    }
    error_lines(layout, &mild);
    if let Some(notes) = notes(report) {
        layout.labelled("notes", &notes);
    }
    details::stale_entries(report).iter().for_each(|entry| layout.labelled("stale", entry));
    for problem in &report.problems {
        layout.labelled("because", &show::lines(problem).join("\n"));
    }
}

fn notes(report: &Report) -> Option<String> {
    let notes: Vec<&str> = report.open(Level::Note).iter().map(|it| &it.summary[..]).collect();
    (!notes.is_empty()).then(|| notes.join("; "))
}

/// What still holds of a codec that has errors, and what to use instead.
fn advice(report: &Report) -> Vec<String> {
    let is_about_valid_input = |finding: &Finding| {
        is_severe(finding)
            || (finding.case.op == Op::Decode && finding.expected.validity == Validity::Valid)
    };
    let is_right_on_valid_input = report.problems.is_empty()
        && report.ops.contains(&Op::Decode)
        && !report.findings.iter().any(is_about_valid_input);
    let mut comforts =
        Vec::from_iter(is_right_on_valid_input.then(|| "No valid input was misread.".into()));
    comforts.extend(report.passes.map(|profile| format!("It passes --profile {profile}.")));
    let has_comfort = !comforts.is_empty() && !report.open(Level::Error).is_empty();
    has_comfort.then(|| comforts.join(" ")).into_iter().chain(details::remedies(report)).collect()
}

/// How much ran, and what did not. Only what holds for every codec goes without their number.
fn footer(layout: &mut Layout, run: &Run) {
    let reports = &run.codecs;
    let mut gaps: Vec<(String, usize)> = Vec::new();
    let mut skipped = 0;
    let size =
        |item: &Unchecked| if let Unchecked::Above(size) = item { Some(*size) } else { None };
    let least_size = reports.iter().flat_map(|report| &report.unchecked).filter_map(size).min();
    for item in reports.iter().flat_map(|report| &report.unchecked) {
        let brief = match item {
            Unchecked::Skipped(count) => {
                skipped += count;
                continue;
            }
            Unchecked::LeftOut(_) if reports.len() > 1 => {
                "cases left out (--max-cases runs more)".into()
            }
            // Of several sizes, the least is the one that all codecs have reached.
            Unchecked::Above(size) => Unchecked::Above(least_size.unwrap_or(*size)).brief(),
            _ => item.brief(),
        };
        match gaps.iter_mut().find(|(known, _)| *known == brief) {
            Some((_, count)) => *count += 1,
            None => gaps.push((brief, 1)),
        }
    }
    let with_share = |(brief, count): (String, usize)| match count >= reports.len() {
        true => brief,
        false => format!("{brief} (in {count} of {})", reports.len()),
    };
    let mut gaps: Vec<String> = gaps.into_iter().map(with_share).collect();
    gaps.extend(
        (skipped > 0)
            .then(|| format!("{} that could not be given", show::counted(skipped, "case"))),
    );

    let mut ran = vec![show::counted(reports.iter().map(|report| report.run).sum(), "case")];
    ran.extend(reports.iter().filter_map(|report| Some(report.exploration.as_ref()?.describe())));
    let mut words = ran.join("; ") + ".";
    if !gaps.is_empty() {
        words += &format!(" Not checked: {}.", gaps.join(", "));
    }
    if reports.iter().any(|report| !report.findings.is_empty()) {
        words += " --verbose shows how to repeat each finding.";
    }
    layout.gap();
    packages::lines(run).iter().for_each(|line| layout.paragraph("", 4, line));
    layout.paragraph("", 0, &words);
}

fn several(layout: &mut Layout, run: &Run) {
    let reports = &run.codecs;
    let count = |status| reports.iter().filter(|report| report.status() == status).count();
    let (failed, incomplete) = (count(Status::Fail), count(Status::Incomplete));
    let mut parts = Vec::new();
    parts.extend((failed > 0).then(|| layout.painted("fail", &format!("{failed} failed"))));
    parts.extend(
        (incomplete > 0).then(|| layout.painted("incomplete", &format!("{incomplete} incomplete"))),
    );
    parts.push(layout.painted("pass", &format!("{} passed", count(Status::Pass))));
    layout.line(&format!("{} codecs: {}", reports.len(), parts.join(", ")));

    let has_block =
        |report: &Report| report.status() != Status::Pass || !report.open(Level::Error).is_empty();
    for report in reports.iter().filter(|report| has_block(report)) {
        layout.gap();
        verdict(layout, report);
        packages::via(run, report).iter().for_each(|via| layout.labelled("via", via));
        findings(layout, report);
        advice(report).iter().for_each(|sentence| layout.paragraph("  ", 4, sentence));
    }
    footer(layout, run);
    let row = |report: &CodecReport| {
        let status = report.status().name();
        // `check` has a report on the reference for each encoding.
        let is_ambiguous = reports.iter().filter(|other| other.codec == report.codec).count() > 1;
        let encoding =
            if is_ambiguous { format!(" ({})", report.format.encoding) } else { String::new() };
        let notes = notes(report).filter(|_| !has_block(report)).map(|notes| format!(": {notes}"));
        vec![
            layout.painted(status, status),
            details::subject(report) + &encoding,
            counts(report) + &notes.unwrap_or_default(),
        ]
    };
    let table: Vec<Vec<String>> = reports.iter().map(row).collect();
    layout.gap();
    layout.table(&table);
}

pub(crate) fn render(run: &Run, mut layout: Layout) -> String {
    for problem in run.package_problems() {
        let label = format!("{}: ", layout.painted("incomplete", "Incomplete"));
        layout.paragraph(&label, 4, &problem);
        layout.gap();
    }
    match &run.codecs[..] {
        [] => packages::lines(run).iter().for_each(|line| layout.paragraph("", 4, line)),
        [report] => {
            verdict(&mut layout, report);
            packages::via(run, report).iter().for_each(|via| layout.labelled("via", via));
            layout.gap();
            findings(&mut layout, report);
            layout.gap();
            advice(report).iter().for_each(|sentence| layout.paragraph("  ", 4, sentence));
            footer(&mut layout, run);
        }
        _ => several(&mut layout, run),
    }
    layout.finish()
}
