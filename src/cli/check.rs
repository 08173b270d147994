//! `basediff check`.

use super::effort::{Jobs, Timeout};
use super::output::{self, Output};
use super::vector_files::VectorFiles;
use crate::engine::findings::Status;
use crate::jobs::check::CheckJob;
use crate::jobs::selection::Selection;
use crate::support::Result;

/// Run vector files against the reference, or against codecs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  basediff check\n  basediff check rust/qr-base45")]
pub(super) struct Args {
    /// Catalogue entries or groups, or names from --config [default: the reference]
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    #[command(flatten)]
    vectors: VectorFiles,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let selected = self.selection.resolve(&self.codecs)?;
        let inputs = [self.vectors.paths.clone(), self.selection.files(&selected.codecs)].concat();
        output::keep_apart(&[self.output.target()], &inputs)?;
        let (vectors, unread) = self.vectors.read(&selected.codecs, &self.selection.flags, true)?;
        let job = CheckJob { vectors, unread, paths: &self.vectors.paths };
        let mut run = if selected.codecs.is_empty() {
            job.against_reference(&self.selection.flags)?
        } else {
            job.against_codecs(selected, &self.codecs, self.timeout.starter(), self.jobs.workers())
        };
        self.output.emit(&mut run)
    }
}
