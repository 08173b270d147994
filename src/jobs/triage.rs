//! Runs the artifacts of basediff's own fuzz targets again, and reports each divergence once.

use std::collections::HashSet;
use std::path::Path;

use super::run::{CodecReport, Run};
use super::starter::Starter;
use crate::drivers::builtin::Builtin;
use crate::drivers::builtin::fuzz_targets::{self, FuzzTarget, TARGETS};
use crate::drivers::flags::catalogue;
use crate::spec::vectors::{Assumed, VectorFile};
use crate::support::interrupt::{interrupted, watch_for_interrupts};
use crate::support::{Result, error};

/// Each artifact is a path and its content. `is_for` says whether a target may have written it.
pub(crate) fn run(
    artifacts: &[(&Path, Vec<u8>)],
    is_for: impl Fn(FuzzTarget, &Path) -> bool,
    starter: Starter,
) -> Result<Run> {
    watch_for_interrupts();
    // In child processes, so that an artifact that aborts or hangs a crate does not take triage with it.
    let (fault, entries) = (fuzz_targets::planted_fault()?, catalogue::entries());
    let start = |codec: Builtin| {
        let entry = entries
            .iter()
            .find(|entry| entry.name == codec.name)
            .ok_or_else(|| error!("{} is not in the catalogue", codec.name))?;
        Ok(starter.start(entry)?.runner)
    };
    let mut reports: Vec<CodecReport> = Vec::new();
    for &target in TARGETS {
        let own = artifacts.iter().filter(|(path, _)| is_for(target, path));
        let inputs: Vec<Vec<u8>> = own.flat_map(|(_, bytes)| inputs_of(bytes)).collect();
        if !inputs.is_empty() {
            let fuzzer = target.fuzzer(fault, &start)?;
            for input in &inputs {
                reports.extend(fuzzer.divergences(input).into_iter().map(CodecReport::from));
            }
        }
        interrupted()?;
    }
    let mut seen = HashSet::new();
    reports.retain(|report| {
        report.findings.iter().any(|finding| seen.insert(finding.id(&report.codec)))
    });

    Ok(Run::of(reports))
}

/// An artifact's bytes. The vector files that the fuzzer writes beside its artifacts stand for their inputs.
fn inputs_of(artifact: &[u8]) -> Vec<Vec<u8>> {
    let vectors = VectorFile::parse("artifact.json", artifact.to_vec(), Assumed::default())
        .map(|file| file.vectors)
        .unwrap_or_default();
    let inputs = vectors.iter().flat_map(|vector| vector.ops().map(|op| vector.input(op).to_vec()));
    inputs.chain([artifact.to_vec()]).collect()
}
