//! Markdown, ready to paste into a bug report. Untrusted text only ever stands in code spans and blocks.

use std::fmt::Write;

use super::details;
use crate::codec::Setting;
use crate::description::Description;
use crate::findings::{Finding, Report};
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

fn finding(report: &Report, finding: &Finding, commit: Option<&str>) -> String {
    let mut out = format!(
        "### {}: `{}`\n\n- **what it does:** {}\n",
        details::label(finding),
        finding.rule,
        span(&finding.summary)
    );
    let op = format!("--{}", finding.case.op);
    let calls = report.description.as_ref().map(Description::call_flags).unwrap_or_default();
    let call = |flag: &str| calls.iter().find(|(known, _)| *known == flag).map(|(_, code)| code);
    let (whole, into, stream) =
        (call(&op), call(&format!("{op}-into")), call(&format!("{op}-chunks")));
    let code = match finding.case.call.setting {
        Some(Setting::WriteSize(_) | Setting::ReadSize(_)) => stream,
        Some(Setting::Buffer(_) | Setting::StatedBuffer) => into.or(whole),
        _ if finding.case.is_stream() => stream,
        _ => whole.or(into).or(stream),
    };
    if let Some(code) = code {
        let _ = writeln!(
            out,
            "- **call:** {}",
            span(&show::line(&code.split_whitespace().collect::<Vec<_>>().join(" ")))
        );
    }
    let _ = writeln!(out, "- **version:** {}", span(&details::subject(report)));
    out.extend(
        commit.map(|commit| format!("- **run in commit:** {}\n", span(&show::line(commit)))),
    );
    let (command, rows): (Vec<_>, Vec<_>) =
        details::rows(report, finding).into_iter().partition(|(name, _)| *name == "reproduce");
    for (name, value) in rows {
        let value = value.strip_suffix(&format!(" ({})", finding.clause())).unwrap_or(&value);
        let _ = writeln!(out, "- **{name}:** {}", span(value));
    }
    let _ = writeln!(out, "- **clause:** {}\n", finding.clause());
    if let Some(description) = report.description.as_ref().filter(|_| finding.history.is_empty())
        && let Some((lang, lines)) =
            description.lang.zip(description.snippet(&finding.case, &report.version))
    {
        out += "These lines show it:\n\n";
        out += &block(lang.name, &show::lines(&lines).join("\n"));
    }
    command.iter().for_each(|(_, command)| {
        out += &format!("To reproduce it with basediff:\n\n{}", block("sh", command))
    });
    out
}

fn audit(report: &Report) -> String {
    let mut out = format!(
        "## {}: {}\n\n{} ({}).\n\n",
        span(&details::subject(report)),
        report.status(),
        details::tally(report),
        details::scope(report)
    );
    if let Some(dialect) = details::dialect(report) {
        let _ = writeln!(out, "Dialect: {}\n", span(&dialect));
    }
    details::calls(report)
        .iter()
        .for_each(|(name, code)| out += &format!("{name}: {}\n\n", span(code)));
    for problem in report.problems.iter().chain(&details::stale_entries(report)) {
        out += &block("text", &show::lines(problem).join("\n"));
    }
    let commit = report.description.as_ref().and_then(Description::commit);
    out + &report
        .findings
        .iter()
        .map(|each| finding(report, each, commit.as_deref()))
        .collect::<String>()
}

pub(crate) fn render(reports: &[Report]) -> String {
    reports.iter().map(audit).collect::<String>()
        + &format!(
            "Reported by basediff {}. Data is in hex, and text in quotes.\n",
            env!("CARGO_PKG_VERSION")
        )
}
