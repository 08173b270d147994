//! `basediff history`.

use std::path::PathBuf;

use super::effort::{Jobs, Timeout};
use super::output::{self, TextOrJson};
use crate::engine::findings::Status;
use crate::jobs::history::HistoryJob;
use crate::jobs::selection::Selection;
use crate::output::report;
use crate::support::Result;
use crate::support::interrupt::interrupted;

/// Audit the releases of a package, and say which have each finding
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  basediff history npm:hi-base32 --versions 0.5.0,0.5.1 --max-cases 900"
)]
pub(super) struct Args {
    /// npm:NAME, pypi:NAME, crate:NAME, or a name from --config. Or describe a codec with --package
    name: Option<String>,
    /// Audit just these releases [default: all up to 30, and otherwise a sample that is then bisected]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    versions: Vec<String>,
    /// Run a sample of each audit's cases
    #[arg(long, conflicts_with = "max_cases")]
    quick: bool,
    /// Sample each audit's plan down to about N cases
    #[arg(long, value_name = "N")]
    max_cases: Option<usize>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    /// Show every finding in full, with the command that repeats it
    #[arg(short, long)]
    verbose: bool,
    /// Write the report to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        output::keep_apart(&[output::target(self.out.as_deref())], &self.selection.files(&[]))?;
        let job = HistoryJob {
            name: self.name,
            versions: self.versions,
            case_limit: self.max_cases,
            is_quick: self.quick,
            selection: self.selection,
            starter: self.timeout.starter(),
            workers: self.jobs.workers(),
        };
        let history = job.run()?;
        let content = match self.format {
            TextOrJson::Text => {
                report::history::text(&history, output::layout(self.out.as_deref()), self.verbose)
            }
            TextOrJson::Json => report::history::json(&history),
        };
        output::deliver(self.out.as_deref(), &content)?;
        interrupted().map(|()| history.status())
    }
}
