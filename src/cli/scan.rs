//! `basediff scan`.

use std::path::PathBuf;

use super::effort::EFFORT;
use super::{audit, output};
use crate::engine::findings::Status;
use crate::jobs::scan::{self, read_application};
use crate::support::{Result, error, show};

/// Audit the codecs among an application's dependencies, at their locked versions
#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("quick", |it| it.hide(true)),
    mut_arg("no_remedies", |it| it.hide(true)),
    after_help = "Example:\n  echo base45==0.4.4 > requirements.txt && basediff scan"
)]
pub(super) struct Args {
    /// A folder with package-lock.json, Cargo.lock, uv.lock or requirements.txt in or below it, or one such file
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Look for another call or a guard that has no errors, as `audit` does
    #[arg(long, conflicts_with = "no_remedies", help_heading = EFFORT)]
    remedies: bool,
    #[command(flatten)]
    options: audit::Options,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        let selection = &self.options.selection;
        if selection.config.is_some()
            || selection.flags.describes_a_codec()
            || selection.flags.cwd.is_some()
        {
            return Err(error!(
                "scan takes its codecs from lock files; give --config, --cwd and descriptions to `basediff audit`"
            ));
        }
        selection.flags.check_variables()?;
        self.options.quick = self.options.max_cases.is_none();
        self.options.no_remedies = !self.remedies;
        let application = read_application(&self.folder)?;
        let mut job = self.options.job(&application.inputs)?;
        output::remark(&format!(
            "installing and searching {}",
            show::counted(application.open_count(), "package")
        ));
        let run = scan::run(&mut job, application)?;
        self.options.finish(run, &job.baseline)
    }
}
