//! The text of `--verbose`, and of the library. A finding reads like a compiler diagnostic.

use std::fmt::Write;

use super::details;
use crate::findings::Report;
#[cfg(feature = "cli")]
use crate::findings::Status;
use crate::support::show;

/// `text` in the colour that goes with `label`.
#[cfg(feature = "cli")]
pub(crate) fn paint(color: bool, label: &str, text: &str) -> String {
    use anstyle::{AnsiColor, Style};
    let hue = match label {
        "error" | "fail" | "stale" => AnsiColor::Red,
        "note" => AnsiColor::Yellow,
        "pass" => AnsiColor::Green,
        "incomplete" => AnsiColor::Magenta,
        _ => AnsiColor::Cyan,
    };
    let style = if color { hue.on_default().bold() } else { Style::new() };
    format!("{style}{text}{style:#}")
}

#[cfg(not(feature = "cli"))]
fn paint(_color: bool, _label: &str, text: &str) -> String {
    text.into()
}

pub(crate) fn findings(report: &Report, color: bool) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        let label = details::label(finding);
        let head = paint(color, label, &format!("{label}[{}]", finding.rule));
        let _ = writeln!(out, "{head} {} {}", details::subject(report), finding.summary);
        for (name, value) in details::rows(report, finding) {
            // The baseline has the rest.
            if !finding.is_waived() || name == "reason" {
                let _ = writeln!(out, "  {name:<9} {value}");
            }
        }
        out.push('\n');
    }
    out
}

pub(crate) fn audit(report: &Report, color: bool) -> String {
    let mut out = findings(report, color);
    for stale in details::stale_entries(report) {
        let _ = writeln!(
            out,
            "{} {}: {stale}\n",
            paint(color, "stale", "stale"),
            details::subject(report)
        );
    }
    let status = report.status().name();
    let _ = writeln!(
        out,
        "{} {}: {} ({})",
        paint(color, status, status),
        details::subject(report),
        details::tally(report),
        details::scope(report)
    );
    details::calls(report).iter().for_each(|(name, code)| out += &format!("  {name:<9} {code}\n"));
    if let Some(dialect) = details::dialect(report) {
        let _ = writeln!(out, "  {:<9} {dialect}", "dialect");
    }
    details::remedies(report).iter().for_each(|remedy| out += &format!("  {remedy}\n"));
    for problem in &report.problems {
        let _ = writeln!(out, "  {:<9} {}", "because", show::lines(problem).join("\n"));
    }
    out
}

#[cfg(feature = "cli")]
pub(crate) fn render(reports: &[Report], color: bool) -> String {
    let mut out = reports.iter().map(|report| audit(report, color)).collect::<Vec<_>>().join("\n");
    super::packages::lines(reports).iter().for_each(|line| out += &format!("\n{line}\n"));
    if reports.len() > 1 {
        let count = |status: &Status| {
            format!(
                "{} {status}",
                reports.iter().filter(|report| report.status() == *status).count()
            )
        };
        let _ = writeln!(
            out,
            "\n{} reports: {}",
            reports.len(),
            Status::ALL.iter().map(count).collect::<Vec<_>>().join(", ")
        );
    }
    out
}
