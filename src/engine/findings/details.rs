//! The words that every format for people shares. All that is returned here is free of control characters.

use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Report, Stale, tally};
use crate::spec::reference::Level;
use crate::support::show;

pub(crate) fn subject(report: &Report) -> String {
    let version = if report.version == "unknown" { "" } else { &report.version };
    show::line(format!("{} {version}", report.codec).trim_end())
}

pub(crate) fn label(finding: &Finding) -> &'static str {
    if finding.is_waived() { "waived" } else { finding.level.name() }
}

/// Its findings in numbers, and a profile that would pass.
pub(crate) fn outcome(report: &Report) -> String {
    if report.run == 0 && report.findings.is_empty() {
        return "not audited".into();
    }
    let weights = Vec::from_iter(report.findings.iter().map(Finding::weight));
    let mut words = tally(&weights, report.stale.len() + report.changes.len());
    let errors = report.open(Level::Error);
    if !errors.is_empty() {
        if !errors.iter().any(|finding| report.is_failed_by(finding)) {
            words += &format!("; no error reaches --fail-on {}", report.fail_on);
        }
        words.extend(report.passes.map(|profile| format!("; passes --profile {profile}")));
    }
    words
}

/// What was audited, and how much of it.
pub(crate) fn scope(report: &Report) -> String {
    let ran = format!(
        "{}, profile {}, {}",
        report.used,
        report.profile,
        show::counted(report.run, "case")
    );
    [ran]
        .into_iter()
        .chain(report.exploration.as_ref().map(|it| it.describe()))
        .chain(Unchecked::summary(&report.unchecked))
        .collect::<Vec<_>>()
        .join("; ")
}

/// The dialect in words, and how well it predicts.
pub(crate) fn dialect(report: &Report) -> Option<String> {
    let (words, fit) = (report.dialect()?, report.fit?);
    Some(format!(
        "{words} (this predicts {} of {} fresh inputs)",
        show::count(fit.predicted),
        show::count(fit.fresh)
    ))
}

pub(crate) fn stale_entries(report: &Report) -> Vec<String> {
    let describe = |entry: &Stale| {
        let reason = if entry.reason.is_empty() {
            String::new()
        } else {
            format!(" (reason: {})", show::line(&entry.reason))
        };
        format!(
            "the baseline lists {} for {}, which no longer behaves as recorded{reason}",
            entry.rule,
            entry.case.describe()
        )
    };
    report
        .stale
        .iter()
        .map(describe)
        .chain(report.changes.iter().map(|it| show::line(it)))
        .collect()
}

/// The calls that discovery chose, as flag and value.
pub(crate) fn calls(report: &Report) -> Vec<(&str, String)> {
    report.discovered.iter().map(|(flag, code)| (&flag[2..], show::line(code))).collect()
}
