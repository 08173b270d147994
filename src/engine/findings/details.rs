//! The words that every format for people shares. All that is returned here is free of control characters.

use super::reproduce;
use crate::engine::checks::size_function;
use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Remedy, Report, Stale};
use crate::engine::judge::Impact;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Level, Op, Reading, Validity};
use crate::support::show;

pub(crate) fn subject(report: &Report) -> String {
    let version = if report.version == "unknown" { "" } else { &report.version };
    show::line(format!("{} {version}", report.codec).trim_end())
}

pub(crate) fn label(finding: &Finding) -> &'static str {
    if finding.is_waived() { "waived" } else { finding.level.name() }
}

pub(crate) fn expectation(format: Format, case: &Case, expected: &Reading) -> String {
    let output = || Reply::Ok(expected.natural.clone().unwrap_or_default()).describe(case.op);
    if let Some(length) = case.call.length() {
        return size_function::expectation(format, case.op, length);
    }
    match expected.validity {
        Validity::Valid => output(),
        Validity::Acceptable if expected.natural.is_none() || format.is_no_string(&case.input) => {
            "anything but a crash".into()
        }
        Validity::Acceptable => format!("rejection, or {}", output()),
        Validity::Invalid => "rejection".into(),
    }
}

/// A finding as labelled lines.
pub(crate) fn rows(report: &Report, finding: &Finding) -> Vec<(&'static str, String)> {
    let op = finding.case.op;
    let mut rows: Vec<(&str, String)> = finding
        .prelude
        .after
        .iter()
        .map(|case| ("after", format!("{} {}", case.op, case.describe())))
        .collect();
    rows.push(("input", finding.case.describe()));
    rows.extend(finding.case.call.describe().map(|call| ("call", call)));
    rows.extend(
        finding
            .prelude
            .stated_rounds()
            .map(|rounds| ("rounds", format!("up to {}", show::count(rounds)))),
    );
    rows.push((
        "expected",
        format!(
            "{} ({})",
            expectation(finding.format, &finding.case, &finding.expected),
            finding.clause()
        ),
    ));
    rows.push((
        "got",
        if matches!(finding.actual, Reply::Memory(_)) && finding.vectors.is_empty() {
            "a memory fault".into()
        } else {
            finding.actual.describe_for(&finding.case)
        },
    ));
    rows.push(("impact", finding.impact.to_string()));
    rows.extend(
        finding
            .site
            .as_ref()
            .filter(|site| site.function.is_some())
            .map(|site| ("site", show::line(&site.to_string()))),
    );
    if let (Some(got), Some(right)) = (finding.actual.output(), &finding.expected.natural) {
        let common = got.iter().zip(right).take_while(|(a, b)| a == b).count();
        rows.extend(
            (right.len() > 36 && got != right)
                .then(|| ("differs", format!("from offset {}", show::count(common)))),
        );
    }
    rows.extend(finding.unsplit.as_ref().map(|unsplit| {
        (if finding.case.is_stream() { "unsplit" } else { "plainly" }, unsplit.describe(op))
    }));
    rows.extend(finding.alone.as_ref().map(|alone| ("alone", alone.describe(op))));
    rows.extend(finding.read_back.as_ref().map(|read| ("read back", read.describe(Op::Decode))));
    if let Some(extent) = finding.extent {
        let bytes = Some(show::byte_ranges(&finding.bytes))
            .filter(|ranges| (1..60).contains(&ranges.len()));
        let bytes = bytes.map(|ranges| format!(": {ranges}")).unwrap_or_default();
        rows.push((
            "extent",
            format!(
                "{} of {} {}{bytes}",
                show::count(extent.count),
                show::count(extent.total),
                extent.what
            ),
        ));
    }
    if finding.vectors.len() > 1 {
        let more = if finding.vectors.len() > 8 { ", …" } else { "" };
        rows.push((
            "vectors",
            show::line(&finding.vectors[..finding.vectors.len().min(8)].join(", ")) + more,
        ));
    }
    let reason = finding.waived.as_ref().filter(|reason| !reason.is_empty());
    rows.extend(reason.map(|reason| ("reason", show::line(reason))));
    rows.extend(
        finding.outgrown.clone().filter(|_| !finding.is_waived()).map(|why| ("baseline", why)),
    );
    rows.extend(reproduce::command(report, finding).map(|command| ("reproduce", command)));
    rows
}

/// `3 errors (1 corrupts, 2 lenient), 1 note (lenient), 3 waived`, and a profile that would pass.
pub(crate) fn tally(report: &Report) -> String {
    if report.run == 0 && report.findings.is_empty() {
        return "not audited".into();
    }
    let (waived, open): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|it| it.is_waived());
    let of_level = |&level: &Level| {
        let impacts: Vec<Impact> = report.open(level).iter().map(|it| it.impact).collect();
        let counted = |run: &[Impact]| format!("{} {}", run.len(), run[0]);
        let by_impact: Vec<String> = impacts.chunk_by(|a, b| a == b).map(counted).collect();
        let total = show::counted(impacts.len(), level.name());
        (!impacts.is_empty()).then(|| format!("{total} ({})", by_impact.join(", ")))
    };
    let mut parts: Vec<String> = Level::ALL.iter().filter_map(of_level).collect();
    parts.extend((!waived.is_empty()).then(|| format!("{} waived", waived.len())));
    let stale = report.stale.len() + report.changes.len();
    parts.extend((stale > 0).then(|| format!("{stale} stale")));
    let mut tally = if parts.is_empty() { "no findings".into() } else { parts.join(", ") };
    if open.iter().any(|it| it.level == Level::Error) {
        if !open.iter().any(|finding| report.is_failed_by(finding)) {
            tally += &format!("; no error reaches --fail-on {}", report.fail_on);
        }
        tally.extend(report.passes.map(|profile| format!("; passes --profile {profile}")));
    }
    tally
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

pub(crate) fn remedies(report: &Report) -> Vec<String> {
    let line = |(at, remedy): (usize, &Remedy)| {
        format!("{} {}", if at == 0 { "Instead:" } else { "Or:" }, show::line(&remedy.summary))
    };
    report.remedies.iter().enumerate().map(line).collect()
}
