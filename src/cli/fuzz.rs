//! `basediff fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::MultiProgress;

use super::{audit, jobs};
use crate::drivers::description::Description;
use crate::engine::audit::Audit;
use crate::engine::codec::Runner;
use crate::engine::findings::{Exploration, Report, Status};
use crate::jobs::fuzz::Campaign;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, show};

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
        self.audit.run_as("fuzz", |codecs, report| {
            watch_for_interrupts();
            let fuzz = |codec: &Description| {
                report(codec, &|audit, runner| self.fuzz(codec, &audit, runner))
            };
            codecs.iter().map(fuzz).collect()
        })
    }

    fn fuzz(&self, codec: &Description, audit: &Audit, runner: &mut dyn Runner) -> Report {
        let bar = jobs::bar(&MultiProgress::new(), &codec.name);
        let watch = |so_far: &Exploration, kinds: usize| {
            bar.set_message(format!("{}, {}", so_far.describe(), show::counted(kinds, "finding")));
        };
        let campaign = Campaign {
            codec,
            corpus: self.corpus.as_deref(),
            workers: self.audit.options.jobs.stated().unwrap_or(1),
            case_timeout: self.audit.options.timeout.case_timeout,
            watch: &watch,
        };
        campaign.run(audit, runner, &|done, planned| {
            bar.set_length(planned.max(done) as u64);
            bar.set_position(done as u64);
        })
    }
}
