//! `basediff triage`.

use std::path::{Path, PathBuf};

use super::effort::Timeout;
use super::output::{self, Output};
use crate::drivers::builtin::fuzz_targets::FuzzTarget;
use crate::drivers::flags::EncodingParser;
use crate::engine::findings::Status;
use crate::jobs::triage;
use crate::spec::reference::Scheme;
use crate::spec::vectors::VectorFile;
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
        let artifacts = paths
            .iter()
            .map(|path| Ok((path.as_path(), files::read(path)?)))
            .collect::<Result<Vec<_>>>()?;
        if artifacts.is_empty() {
            return Err(error!("there is no file in {}", self.artifacts[0].display()));
        }

        let mut run = triage::run(
            &artifacts,
            |target, path| self.is_for(target, path),
            self.timeout.starter(),
        )?;
        if run.codecs.is_empty() {
            output::remark(
                "no new divergence: every peer agrees with the reference, or differs exactly as is known",
            );
        }
        let saved = match &self.save {
            Some(path) if !run.codecs.is_empty() => output::save(&run.codecs, path),
            _ => Ok(()),
        };
        let status = self.output.emit(&mut run);
        saved.and(status)
    }
}
