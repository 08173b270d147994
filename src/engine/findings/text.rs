//! The text of `--verbose`, and of the library. A finding reads like a compiler diagnostic.

use std::fmt::{self, Write};

use super::details;
use super::rows::{Label, rows};
use crate::engine::findings::{Report, Status};
use crate::support::show;

/// Gives a text, which comes second, the colour of a label such as `error` or `pass`.
pub(crate) type Paint<'a> = &'a dyn Fn(&str, &str) -> String;

pub(crate) fn unpainted(_label: &str, text: &str) -> String {
    text.into()
}

pub(crate) fn findings(report: &Report, paint: Paint) -> String {
    let mut out = String::new();
    for finding in &report.findings {
        let label = details::label(finding);
        let head = paint(label, &format!("{label}[{}]", finding.rule));
        let _ = writeln!(out, "{head} {} {}", details::subject(report), finding.summary);
        for (label, value) in rows(report, finding) {
            // The baseline has the rest.
            if !finding.is_waived() || label == Label::Reason {
                let _ = writeln!(out, "  {:<9} {value}", label.name());
            }
        }
        out.push('\n');
    }
    out
}

pub(crate) fn audit(report: &Report, paint: Paint) -> String {
    let mut out = findings(report, paint);
    for stale in details::stale_entries(report) {
        let _ =
            writeln!(out, "{} {}: {stale}\n", paint("stale", "stale"), details::subject(report));
    }
    let status = report.status().name();
    let _ = writeln!(
        out,
        "{} {}: {} ({})",
        paint(status, status),
        details::subject(report),
        details::outcome(report),
        details::scope(report)
    );
    details::calls(report).iter().for_each(|(name, code)| out += &format!("  {name:<9} {code}\n"));
    if let Some(dialect) = details::dialect(report) {
        let _ = writeln!(out, "  {:<9} {dialect}", "dialect");
    }
    if let Some(remedy) = &report.remedy {
        let _ = writeln!(out, "  Instead: {}", remedy.summary);
    }
    for problem in &report.problems {
        let _ = writeln!(out, "  {:<9} {}", "because", show::lines(problem).join("\n"));
    }
    out
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&audit(self, &unpainted))
    }
}

impl Report {
    /// For tests: does nothing if the status is [`Status::Pass`].
    ///
    /// # Panics
    ///
    /// Otherwise, with the text report as the message.
    #[track_caller]
    pub fn assert_pass(&self) {
        assert!(self.status() == Status::Pass, "\n{self}");
    }
}
