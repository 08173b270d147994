//! The packages that a run's codecs come from, and what has become of their calls.

use serde_json::{Value, json};

use crate::drivers::description::{CallAccount, CallStatus, PackageAccount};
use crate::jobs::codec_report::CodecReport;
use crate::jobs::scan::{Application, Dependency, ScanState};
use crate::support::json::without_nulls;
use crate::support::show;

/// The most calls that one line names.
const MOST_NAMED: usize = 6;

pub(super) fn package_of(report: &CodecReport) -> Option<&PackageAccount> {
    Some(&*report.description.as_ref()?.discovered.as_ref()?.package)
}

/// A call counts as audited only if one of its codecs is among `variants`.
fn selected_calls(package: &PackageAccount, variants: &[&str]) -> Vec<CallAccount> {
    let account = |call: &CallAccount| match call.status {
        CallStatus::Audited if !call.variants.iter().any(|it| variants.contains(&&it[..])) => {
            CallAccount {
                status: CallStatus::Skipped,
                reason: "its codec was not selected".into(),
                ..call.clone()
            }
        }
        _ => call.clone(),
    };
    package.calls.iter().map(account).collect()
}

/// Each package once, with its calls.
fn accounts(reports: &[CodecReport]) -> Vec<(&PackageAccount, Vec<CallAccount>)> {
    let mut packages: Vec<&PackageAccount> = Vec::new();
    for package in reports.iter().filter_map(package_of) {
        packages.extend((!packages.contains(&package)).then_some(package));
    }
    let accounts = |package| {
        let own = reports.iter().filter(|report| package_of(report) == Some(package));
        let variants: Vec<&str> =
            own.filter_map(|report| Some(report.codec.rsplit_once('#')?.1)).collect();
        (package, selected_calls(package, &variants))
    };
    packages.into_iter().map(accounts).collect()
}

/// With an application, also its dependencies that have no codec in the report.
pub(super) fn json(reports: &[CodecReport], application: Option<&Application>) -> Vec<Value> {
    let entry = |package: &PackageAccount, calls: &[CallAccount]| {
        let locked = application.and_then(|it| it.dependency_of(package)).map(|it| &it.locked);
        without_nulls(json!({
            "name": package.name, "version": package.version, "confined": package.is_confined, "calls": calls,
            "file": locked.map(|it| it.file.to_string_lossy()), "line": locked.map(|it| it.line),
        }))
    };
    let audited = accounts(reports);
    let other = |Dependency { title, locked, state, .. }: &Dependency| {
        let (key, reason) = match state {
            ScanState::Searched(package) if audited.iter().any(|it| *it.0 == **package) => {
                return None;
            }
            ScanState::Searched(package) => {
                return Some(entry(package, &selected_calls(package, &[])));
            }
            ScanState::Open => return None,
            ScanState::NotChecked(reason) => ("unchecked", reason),
            ScanState::Failed(reason) => ("problem", reason),
        };
        Some(json!({
            "name": title, "version": locked.version, "confined": false, "calls": [],
            "file": locked.file.to_string_lossy(), "line": locked.line, key: reason,
        }))
    };
    let others = application.into_iter().flat_map(|it| &it.picked).filter_map(other);
    audited.iter().map(|(package, calls)| entry(package, calls)).chain(others).collect()
}

/// A line for each package with calls that were not audited, which names some of them.
pub(super) fn lines(reports: &[CodecReport]) -> Vec<String> {
    let labels = [
        (CallStatus::Uncalled, "could not be called"),
        (CallStatus::Skipped, "skipped"),
        (CallStatus::Other, "no codec of ours"),
    ];
    let line = |(package, calls): (&PackageAccount, Vec<CallAccount>)| {
        let part = |(status, label): (CallStatus, &str)| {
            let paths: Vec<&str> =
                calls.iter().filter(|it| it.status == status).map(|it| &it.call[..]).collect();
            let more = paths.len().checked_sub(MOST_NAMED).filter(|&more| more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            (!paths.is_empty()).then(|| {
                format!("{label}: {}{more}", paths[..paths.len().min(MOST_NAMED)].join(", "))
            })
        };
        let parts: Vec<String> = labels.into_iter().filter_map(part).collect();
        let audited = calls.iter().filter(|it| it.status == CallStatus::Audited).count();
        let head = format!(
            "{}: {audited} of {} audited",
            package.name,
            show::counted(calls.len(), "call")
        );
        (!parts.is_empty()).then(|| show::line(&format!("{head}; {}", parts.join("; "))))
    };
    accounts(reports).into_iter().filter_map(line).collect()
}
