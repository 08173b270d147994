//! The packages of a run, and what has become of their calls.

use serde_json::{Value, json};

use crate::drivers::description::CallStatus;
use crate::jobs::run::{PackageAudit, Run};
use crate::jobs::scan::{Dependency, ScanState};
use crate::support::json::without_nulls;
use crate::support::show;

/// The most calls that one line names.
const MOST_NAMED: usize = 6;

/// With an application, also its dependencies that were not searched.
pub(super) fn json(run: &Run) -> Vec<Value> {
    let mut entries = Vec::new();
    for package in &run.packages {
        let account = &package.account;
        let locked =
            run.scan.as_ref().and_then(|it| it.dependency_of(account)).map(|it| &it.locked);
        entries.push(without_nulls(json!({
            "name": account.name, "version": account.version, "confined": account.is_confined, "calls": package.calls(),
            "file": locked.map(|it| it.file.to_string_lossy()), "line": locked.map(|it| it.line),
            "problem": (!package.problems.is_empty()).then(|| package.problems.join("\n")),
        })));
    }
    for Dependency { title, locked, state, .. } in run.scan.iter().flat_map(|it| &it.picked) {
        let (key, reason) = match state {
            ScanState::Open | ScanState::Searched(_) => continue,
            ScanState::NotChecked(reason) => ("unchecked", reason),
            ScanState::Failed(reason) => ("problem", reason),
        };
        entries.push(json!({
            "name": title, "version": locked.version, "confined": false, "calls": [],
            "file": locked.file.to_string_lossy(), "line": locked.line, key: reason,
        }));
    }
    entries
}

/// A line for each package that has a codec and calls that were not audited, and for the codecs that were left out.
pub(super) fn lines(run: &Run) -> Vec<String> {
    let with_codecs = run.packages.iter().filter(|package| !package.codecs.is_empty());
    with_codecs
        .filter_map(line)
        .chain(run.left_out.iter().cloned())
        .map(|line| show::line(&line))
        .collect()
}

fn line(package: &PackageAudit) -> Option<String> {
    let labels = [
        (CallStatus::Uncalled, "could not be called"),
        (CallStatus::Skipped, "skipped"),
        (CallStatus::Other, "no codec of ours"),
    ];
    let calls = package.calls();
    let mut parts = Vec::new();
    for (status, label) in labels {
        let paths: Vec<&str> =
            calls.iter().filter(|it| it.status == status).map(|it| &it.call[..]).collect();
        if paths.len() > MOST_NAMED {
            parts.push(format!(
                "{label}: {} and {} more",
                paths[..MOST_NAMED].join(", "),
                paths.len() - MOST_NAMED
            ));
        } else if !paths.is_empty() {
            parts.push(format!("{label}: {}", paths.join(", ")));
        }
    }
    if parts.is_empty() {
        return None;
    }
    let audited = calls.iter().filter(|it| it.status == CallStatus::Audited).count();
    let total = show::counted(calls.len(), "call");
    Some(format!("{}: {audited} of {total} audited; {}", package.account.name, parts.join("; ")))
}
