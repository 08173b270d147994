//! `basediff fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use super::audit;
use crate::engine::findings::Status;
use crate::jobs::fuzz;
use crate::support::{Result, error};

/// Audit codecs, and then fuzz them with coverage and with the constants in their source
#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("budget", |it| it.help("Fuzz each codec for this long").default_value("60s")),
    mut_arg("jobs", |it| it.help("How many fuzzers work on a codec at once [default: 1]")),
    after_help = "\
Example:
  basediff fuzz -e base32 --lang python --import 'import base64' --decode 'base64.b32decode(text)' --budget 3s"
)]
pub(super) struct Args {
    /// Start from the inputs in this folder, and add those that reach something new
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    audit: audit::Args,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        if self.audit.options.budget == Some(Duration::ZERO) {
            return Err(error!(
                "--budget must be more than 0; `basediff audit` runs the plan alone"
            ));
        }
        if let Some(folder) = &self.corpus {
            std::fs::create_dir_all(folder)
                .map_err(|cause| error!("cannot use {} as --corpus: {cause}", folder.display()))?;
        }
        self.audit.run_by(|job, selected| fuzz::run(job, selected, self.corpus.as_deref()))
    }
}
