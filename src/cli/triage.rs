//! `basediff triage`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::output::{self, Output};
use super::timeout::Timeout;
use crate::drivers::builtin::Builtin;
use crate::drivers::builtin::fuzz_targets::{self, FuzzTarget, TARGETS};
use crate::drivers::flags::{EncodingParser, catalogue};
use crate::drivers::languages;
use crate::engine::findings::Status;
use crate::jobs::codec_report::CodecReport;
use crate::spec::reference::Scheme;
use crate::spec::vectors::{Assumed, VectorFile};
use crate::support::interrupt::{interrupted, watch_for_interrupts};
use crate::support::{Result, error, files};

/// Turn artifacts of basediff's own fuzz targets into minimal regression vectors
#[derive(clap::Args)]
#[command(after_help = "\
BASEDIFF_FAULT=NAME adds a codec of the group `faulty` to the peers, as it does for the fuzzer.

Example:
  printf '\\000\\020' > artifact && BASEDIFF_FAULT=base45-trailing-zero basediff triage artifact --save found.json")]
pub(super) struct Args {
    /// Files that the fuzzer wrote, or folders of them
    #[arg(value_name = "ARTIFACT", required = true)]
    artifacts: Vec<PathBuf>,
    /// The target that wrote them [default: the one that their folder is named after, or else all]
    #[arg(long, value_name = "NAME", value_parser = FuzzTarget::named)]
    target: Option<FuzzTarget>,
    /// The same as --target with this encoding's `*_diff` target
    #[arg(short, long, ignore_case = true, value_parser = EncodingParser, conflicts_with = "target")]
    encoding: Option<Scheme>,
    /// Merge a regression vector for each divergence into this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    output: Output,
}

/// The files that `path` stands for.
fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            // A pipe is read only if it is named, as it may never end.
            Ok(entry)
                if entry.file_type().is_file()
                    || (entry.depth() == 0 && !entry.file_type().is_dir()) =>
            {
                paths.push(entry.into_path())
            }
            Err(cause) if cause.loop_ancestor().is_none() => {
                let path = cause.path().unwrap_or(path).display().to_string();
                return Err(error!("cannot read {path}: {}", std::io::Error::from(cause).kind()));
            }
            _ => {}
        }
    }
    Ok(paths)
}

impl Args {
    fn is_for(&self, target: FuzzTarget, artifact: &Path) -> bool {
        let folder = artifact
            .parent()
            .and_then(|folder| FuzzTarget::named(folder.file_name()?.to_str()?).ok());
        match (self.target.or(folder), self.encoding) {
            (_, Some(encoding)) => target.is_raw() && target.covers(encoding),
            (chosen, None) => chosen.is_none_or(|chosen| chosen.name == target.name),
        }
    }

    pub(super) fn run(self) -> Result<Status> {
        let paths =
            self.artifacts.iter().map(|path| expand(path)).collect::<Result<Vec<_>>>()?.concat();
        output::keep_apart(&[self.output.target()], &[&paths[..], self.save.as_slice()].concat())?;
        // A vector file among the artifacts may be merged into. An empty artifact may not.
        if self.save.as_deref().map(VectorFile::open_for_saving).transpose()?.flatten().is_none() {
            output::keep_apart(&[("--save", self.save.as_deref())], &paths)?;
        }
        let artifacts =
            paths.iter().map(|path| Ok((path, files::read(path)?))).collect::<Result<Vec<_>>>()?;
        if artifacts.is_empty() {
            return Err(error!("there is no file in {}", self.artifacts[0].display()));
        }

        watch_for_interrupts();
        // In child processes, so that an artifact that aborts or hangs a crate does not take triage with it.
        let (fault, entries) = (fuzz_targets::planted_fault()?, catalogue::entries());
        let start = |codec: Builtin| {
            let entry = entries
                .iter()
                .find(|entry| entry.name == codec.name)
                .ok_or_else(|| error!("{} is not in the catalogue", codec.name))?;
            Ok(languages::start(entry, self.timeout.case_timeout)?.runner)
        };
        let mut reports: Vec<CodecReport> = Vec::new();
        for &target in TARGETS {
            let own = artifacts.iter().filter(|(path, _)| self.is_for(target, path));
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

        if reports.is_empty() {
            output::remark(
                "no new divergence: every peer agrees with the reference, or differs exactly as is known",
            );
        }
        let saved = match &self.save {
            Some(path) if !reports.is_empty() => output::save(&reports, path),
            _ => Ok(()),
        };
        let status = self.output.emit(&mut reports, None);
        saved.and(status)
    }
}

/// An artifact's bytes. The vector files that the fuzzer writes beside its artifacts stand for their inputs.
fn inputs_of(artifact: &[u8]) -> Vec<Vec<u8>> {
    let vectors = VectorFile::parse("artifact.json", artifact.to_vec(), Assumed::default())
        .map(|file| file.vectors)
        .unwrap_or_default();
    let inputs = vectors.iter().flat_map(|vector| vector.ops().map(|op| vector.input(op).to_vec()));
    inputs.chain([artifact.to_vec()]).collect()
}
