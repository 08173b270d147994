//! Searches the code that was picked, and audits its codecs.

use std::sync::Arc;

use super::{Application, Picked, ScanState, compare, pick};
use crate::drivers::application::{Inventory, Scope};
use crate::drivers::discover::{Found, Source};
use crate::jobs::audit::AuditJob;
use crate::jobs::run::Run;
use crate::jobs::selection::Selected;
use crate::support::{Result, show};

pub(crate) fn run(job: &mut AuditJob, scope: &Scope, inventory: Inventory) -> Result<Run> {
    let mut application = pick::pick(job, scope, inventory)?;
    let selected = search(job, scope, &mut application)?;
    (scope.progress)(&format!("auditing {}", show::counted(selected.codecs.len(), "codec")));
    let run = job.run(selected);
    application.comparisons = compare::decoders(job, &run.codecs);
    Ok(Run { scan: Some(application), ..run })
}

fn source_of(picked: &Picked) -> Source {
    Source { stem: picked.stem.clone(), ..Source::installed(&picked.package) }
}

fn search(job: &AuditJob, scope: &Scope, application: &mut Application) -> Result<Selected> {
    let open = Vec::from_iter(
        application.picked.iter_mut().filter(|it| matches!(it.state, ScanState::Open)),
    );
    (scope.progress)(&format!("searching the {} that may hold a codec", show::count(open.len())));
    let results = job.workers.map_named(
        "packages",
        &open,
        |it| it.package.title.clone(),
        |it, _| job.selection.search(&source_of(it)),
    );
    let mut selected = Selected::default();
    for (picked, result) in open.into_iter().zip(results) {
        let failure = match &result {
            Err(cause) => Some(cause.0.clone()),
            Ok(Found { codecs: Ok(_), .. }) => None,
            Ok(found) => found.problems.first().or(found.load_failure.as_ref()).cloned(),
        };
        let is_in_baseline =
            job.baseline.codec_names().any(|it| it.starts_with(&format!("{}#", picked.stem)));
        let is_built_alone = picked.package.start.file.is_some();
        match (failure, result) {
            // The application's own code may well need its server, its settings or a browser.
            (Some(cause), _) if picked.package.is_own() && !is_built_alone && !is_in_baseline => {
                let cause = cause.split("; to pass it").next().unwrap_or_default();
                picked.state =
                    ScanState::NotChecked(cause.lines().take(2).collect::<Vec<_>>().join(" "));
            }
            (Some(cause), _) => picked.state = ScanState::Failed(cause),
            (None, found) => {
                let found = found?;
                picked.state = ScanState::Searched(Arc::clone(&found.package));
                application.problems.extend(add(job, &mut selected, &source_of(picked), found)?);
            }
        }
    }
    // Those are problems here.
    selected.left_out.clear();
    Ok(selected)
}

/// Only `-e` selects. So this gives a problem for the codecs that another flag does not fit.
fn add(
    job: &AuditJob,
    selected: &mut Selected,
    source: &Source,
    found: Found,
) -> Result<Option<String>> {
    let chosen = job.selection.flags.encoding;
    let codecs = found
        .codecs
        .iter()
        .flatten()
        .filter(|it| chosen.is_none_or(|chosen| chosen == it.terms.encoding));
    let mut due =
        Vec::from_iter(codecs.map(|it| (it.name.clone(), job.selection.conflict_with(it))));
    job.selection.add_found(selected, source, found)?;
    due.retain(|(name, _)| selected.codecs.iter().all(|it| it.name != *name));
    let names = Vec::from_iter(due.iter().map(|(name, _)| name));
    Ok(due.first().map(|(_, why)| format!("{} left out: {why}", show::listed(&names))))
}
