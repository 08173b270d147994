//! Markdown, ready to paste into a bug report. Untrusted text only ever stands in code spans and blocks.

use std::fmt::Write;

use crate::drivers::languages;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Status, details};
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::{Level, Op};
use crate::support::show;

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn span(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}\n\n")
}

/// Words that cannot be taken for markup stand as they are, and any others in a code span.
fn prose(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || " ,;'()-".contains(c));
    if is_plain { text.into() } else { span(text) }
}

/// A row's label, for a reader who does not know basediff. Some rows mean nothing to them.
fn plain_label(label: &str) -> Option<&str> {
    Some(match label {
        "impact" | "baseline" | "reproduce" => return None,
        "after" => "earlier call",
        "call" => "how it is called",
        "rounds" => "repeated",
        "site" => "where",
        "unsplit" => "in one piece it gives",
        "plainly" => "an ordinary call gives",
        "alone" => "with no earlier call it gives",
        "read back" => "that decodes to",
        "extent" => "also fails for",
        "vectors" => "test vectors",
        "reason" => "accepted because",
        other => other,
    })
}

fn finding(report: &CodecReport, finding: &Finding) -> String {
    let kind = match finding.level {
        _ if finding.is_waived() => "Known",
        Level::Error => "Bug",
        Level::Note => "Minor",
    };
    let who = if finding.case.op == Op::Encode { "encoder" } else { "decoder" };
    let mut out = format!("### {kind} in the {who}: {}\n\n", prose(&finding.summary));
    if finding.prelude.is_empty()
        && let Some(description) = &report.description
        && let Some(lang) = description.setup.lang
        && let Some(lines) = languages::snippet(description, &finding.case, &report.version)
    {
        out += &block(lang.name, &show::lines(&lines).join("\n"));
    }
    let code = report
        .description
        .as_ref()
        .and_then(|it| it.expression_for(&finding.case))
        .map(|it| it.code);
    if let Some(code) = code {
        let _ = writeln!(
            out,
            "- **call:** {}",
            span(&show::line(&code.split_whitespace().collect::<Vec<_>>().join(" ")))
        );
    }
    let rows = details::rows(report, finding);
    for (label, value) in
        rows.iter().filter_map(|(label, value)| Some((plain_label(label)?, value)))
    {
        let value = value.strip_suffix(&format!(" ({})", finding.clause())).unwrap_or(value);
        let _ = writeln!(out, "- **{label}:** {}", span(value));
    }
    let _ = writeln!(out, "- **specification:** {}\n", finding.clause());
    for (_, command) in rows.iter().filter(|(label, _)| *label == "reproduce") {
        out += &format!("To see it with basediff:\n\n{}", block("sh", command));
    }
    out
}

fn audit(report: &CodecReport) -> String {
    let errors = report.open(Level::Error).len();
    let verdict = match report.status() {
        Status::Incomplete => "the check did not finish".into(),
        _ if errors == 0 => "no new bug found".into(),
        _ => format!("{} found", show::counted(errors, "bug")),
    };
    let mut out = format!("## {}: {verdict}\n\n", span(&details::subject(report)));
    let commit = report.description.as_ref().and_then(|it| languages::commit(&it.setup));
    let commit = commit.map(|commit| format!(", at commit {}", span(&show::line(&commit))));
    let _ = writeln!(
        out,
        "It was tested as {} on {}{}.\n",
        span(&report.used.to_string()),
        show::counted(report.run, "input"),
        commit.unwrap_or_default()
    );
    for problem in report.problems.iter().chain(&details::stale_entries(report)) {
        out += &block("text", &show::lines(problem).join("\n"));
    }
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|it| (it.is_waived(), it.level));
    out.extend(findings.into_iter().map(|each| finding(report, each)));
    if !report.remedies.is_empty() {
        out += "### Until it is fixed\n\n";
        out.extend(report.remedies.iter().map(|it| block("text", &show::line(&it.summary))));
    }
    out + &Unchecked::summary(&report.unchecked)
        .map(|gaps| format!("This was {gaps}.\n\n"))
        .unwrap_or_default()
}

pub(crate) fn render(run: &Run) -> String {
    let reports = &run.codecs;
    let mut worst_first: Vec<&CodecReport> = reports.iter().collect();
    worst_first.sort_by_key(|report| {
        let worst = report.open(Level::Error).into_iter().map(Finding::impact).min();
        (worst.is_none(), worst)
    });
    let left_out = super::packages::lines(run)
        .into_iter()
        .chain(super::application::plain_text(run))
        .map(|line| block("text", &line));
    let problems = run.package_problems();
    let incomplete =
        problems.iter().map(|it| format!("## The check did not finish\n\n{}", block("text", it)));
    incomplete.chain(worst_first.into_iter().map(audit)).chain(left_out).collect::<String>()
        + &format!(
            "Reported by basediff {}. Data is in hex, and text in quotes.\n",
            env!("CARGO_PKG_VERSION")
        )
}
