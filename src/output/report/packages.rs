//! The packages of a run, and what has become of their calls.

use serde_json::{Value, json};

use crate::drivers::description::CallStatus;
use crate::jobs::run::{CodecReport, PackageAudit, Run};
use crate::jobs::scan::{Picked, ScanState};
use crate::support::json::without_nulls;
use crate::support::show;

/// With an application, also what was picked of it and not searched.
pub(super) fn json(run: &Run) -> Vec<Value> {
    let mut entries = Vec::new();
    for package in &run.packages {
        let account = &package.account;
        let mut entry = json!({
            "name": account.name, "version": account.version, "confined": account.is_confined, "calls": package.calls(),
            "problem": (!package.problems.is_empty()).then(|| package.problems.join("\n")),
        });
        if let Some(picked) = run.scan.as_ref().and_then(|it| it.picked_as(account)) {
            add_place(&mut entry, picked);
        }
        entries.push(without_nulls(entry));
    }
    for picked in run.scan.iter().flat_map(|it| &it.picked) {
        let (key, reason) = match &picked.state {
            ScanState::Open | ScanState::Searched(_) => continue,
            ScanState::NotChecked(reason) => ("unchecked", reason),
            ScanState::Failed(reason) => ("problem", reason),
        };
        let package = &picked.package;
        let mut entry = json!({
            "name": package.title, "version": package.copy().version, "confined": false, "calls": [], key: reason,
        });
        add_place(&mut entry, picked);
        entries.push(entry);
    }
    entries
}

fn add_place(entry: &mut Value, picked: &Picked) {
    entry["file"] = picked.place.file.to_string_lossy().into();
    entry["line"] = picked.place.line.into();
    entry["via"] = picked.package.via.clone().into();
    entry["dev"] = picked.package.is_dev.into();
}

/// How a scanned application comes by the package of a codec: `a → b (package-lock.json:4)`.
pub(super) fn via(run: &Run, report: &CodecReport) -> Option<String> {
    let picked =
        run.scan.as_ref()?.picked_as(report.package()?).filter(|it| !it.package.is_own())?;
    let dev = if picked.package.is_dev { ", for development" } else { "" };
    Some(format!("{} ({}){dev}", show::line(&picked.package.via.join(" → ")), picked.place))
}

/// A line for each package that has a codec and calls that were not audited, and for the codecs that were left out.
/// Calls whose names only hint at a codec are counted, unless `names_all`.
pub(super) fn lines(run: &Run, names_all: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for package in run.packages.iter().filter(|package| !package.codecs.is_empty()) {
        lines.extend(line(package, names_all));
    }
    lines.extend(run.left_out.iter().cloned());
    lines.iter().map(|line| show::line(line)).collect()
}

fn line(package: &PackageAudit, names_all: bool) -> Option<String> {
    let calls = package.calls();
    let mut parts = Vec::new();
    let mut unnamed = 0;
    for (status, label) in [
        (CallStatus::Uncalled, "could not be called"),
        (CallStatus::Skipped, "skipped"),
        (CallStatus::Other, "seen to do something else"),
    ] {
        let mut paths = Vec::new();
        for call in calls.iter().filter(|it| it.status == status) {
            if names_all || call.is_likely || status == CallStatus::Skipped {
                paths.push(&call.call);
            } else {
                unnamed += 1;
            }
        }
        match paths.len() {
            0 => {}
            _ if names_all => parts.push(format!("{label}: {}", show::listed(&paths))),
            _ => parts.push(format!("{label}: {}", show::some_of(&paths))),
        }
    }
    if unnamed > 0 {
        parts.push(format!("not audited, with no encoding in the name: {unnamed}"));
    }
    if parts.is_empty() {
        return None;
    }
    let audited = calls.iter().filter(|it| it.status == CallStatus::Audited).count();
    let total = show::counted(calls.len(), "call");
    Some(format!("{}: {audited} of {total} audited; {}", package.account.name, parts.join("; ")))
}
