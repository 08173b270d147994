//! Installs and searches the dependencies that were picked, audits their codecs, and compares their decoders.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Application, Dependency, ScanState};
use crate::drivers::description::Description;
use crate::drivers::discover::{Found, Source};
use crate::drivers::process::sandbox;
use crate::jobs::audit::AuditJob;
use crate::jobs::diff::{self, Comparison, Options};
use crate::jobs::run::{CodecReport, Run};
use crate::jobs::selection::Selected;
use crate::spec::reference::{Op, Scheme};
use crate::support::Result;

/// The decoders of one encoding are compared on about this many cases.
const COMPARED_CASES: usize = 2_000;

pub(crate) fn run(job: &mut AuditJob, mut application: Application) -> Result<Run> {
    if !application.picked.is_empty() && !job.selection.flags.no_confine {
        sandbox::check()?;
    }
    let selected = search(job, &mut application.picked)?;
    let run = job.run(selected);
    application.comparisons = compare(job, &run.codecs);
    Ok(Run { scan: Some(application), ..run })
}

fn search(job: &AuditJob, picked: &mut [Dependency]) -> Result<Selected> {
    let open = Vec::from_iter(picked.iter_mut().filter(|it| matches!(it.state, ScanState::Open)));
    let search = |dependency: &Dependency| -> Result<(Source, Found)> {
        // A lock file may hold any text, so this also makes sure that the name is one.
        let named = Source::parse(&dependency.title)?;
        let shows_version = open.iter().filter(|it| it.title == dependency.title).count() > 1;
        let source = Source {
            starts: vec![dependency.start.clone()],
            shows_version,
            variant: None,
            ..named
        };
        let found = job.selection.search(&source)?;
        Ok((source, found))
    };
    let results =
        job.workers.map_named("packages", &open, |it| it.title.clone(), |it, _| search(it));
    let mut selected = Selected::default();
    for (dependency, result) in open.into_iter().zip(results) {
        match result {
            Err(cause) => dependency.state = ScanState::Failed(cause.0),
            Ok((_, Found { codecs: Err(_), problems, .. })) if !problems.is_empty() => {
                dependency.state = ScanState::Failed(problems.join("\n"));
            }
            Ok((source, found)) => {
                dependency.state = ScanState::Searched(Arc::clone(&found.package));
                job.selection.add_found(&mut selected, &source, found)?;
            }
        }
    }
    Ok(selected)
}

/// For each encoding, compares the first decoder of each package that reads it without a prefix.
fn compare(job: &AuditJob, reports: &[CodecReport]) -> Vec<(Vec<String>, Comparison)> {
    let mut decoders: BTreeMap<(Scheme, bool), Vec<Description>> = BTreeMap::new();
    for report in reports {
        let format = report.format;
        let is_plain_decoder =
            report.ops.contains(&Op::Decode) && !format.has_affixes() && format.hrp.is_none();
        if is_plain_decoder && let Some(codec) = &report.description {
            let alike = decoders.entry((format.encoding, format.is_for_strings)).or_default();
            let is_of_its_package = |it: &Description| {
                it.setup.package == codec.setup.package && it.setup.lang == codec.setup.lang
            };
            if !alike.iter().any(is_of_its_package) {
                alike.push(codec.clone());
            }
        }
    }
    let groups = Vec::from_iter(decoders.into_values().filter(|codecs| codecs.len() > 1));
    let options =
        Options { seed: job.seed, case_limit: Some(COMPARED_CASES), sample: None, waivers: &[] };
    let label = |codecs: &Vec<Description>| codecs[0].terms.encoding.to_string();
    job.workers.map_named("comparisons", &groups, label, |codecs, _| {
        let mut comparison = diff::compare(codecs, job.starter, &options)
            .unwrap_or_else(|cause| Comparison::failed(cause.0));
        comparison.differences.retain(|it| it.case.op == Op::Decode);
        (codecs.iter().flat_map(|it| it.words().into_iter().take(1)).collect(), comparison)
    })
}
