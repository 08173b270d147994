//! `basediff audit`.

use std::path::PathBuf;
use std::time::Duration;

use super::effort::{EFFORT, Jobs, Timeout};
use super::output::{self, Output};
use super::stored::{Store, update_command};
use crate::engine::connection::Unchecked;
use crate::engine::findings::Status;
use crate::engine::gate::Baseline;
use crate::jobs::audit::AuditJob;
use crate::jobs::run::{CodecReport, Run};
use crate::jobs::selection::{Selected, Selection};
use crate::support::{Result, error};

/// Check codecs against their specification, and say what they get wrong and what to do
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  basediff audit rust/base45 rust/qr-base45
  basediff audit -e base32 --lang python --import 'import base64' --decode 'base64.b32decode(text)'
  basediff audit -e base64 --lang sh --encode 'base64 -w0' --decode 'base64 -d'")]
pub(super) struct Args {
    /// npm:NAME, pypi:NAME, crate:NAME, a file of C, C++ or Java, a project's folder, catalogue entries or groups (see `basediff list`), or names from --config
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    #[command(flatten)]
    pub(super) options: Options,
}

// What `audit`, `fuzz` and `scan` share.
#[derive(clap::Args)]
pub(super) struct Options {
    /// Run a sample of the cases, for every save. With --update-baseline, all of them run
    #[arg(long, conflicts_with = "max_cases", help_heading = EFFORT)]
    pub(super) quick: bool,
    /// Do not look for another call or a guard that has no errors
    #[arg(long, help_heading = EFFORT)]
    pub(super) no_remedies: bool,
    /// Seeds the random cases
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = EFFORT)]
    seed: u64,
    /// Search each codec further for this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, help_heading = EFFORT)]
    pub(super) budget: Option<Duration>,
    /// Run about N cases [default: all, or 2000 for a shell command]
    #[arg(long, value_name = "N", help_heading = EFFORT)]
    pub(super) max_cases: Option<usize>,

    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    pub(super) selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        self.run_by(|job, selected| job.run(selected))
    }

    /// Does all that `audit` and `fuzz` share.
    pub(super) fn run_by(
        &self,
        work: impl FnOnce(&mut AuditJob, Selected) -> Run,
    ) -> Result<Status> {
        let Self { codecs: names, options } = self;
        let selected = options.selection.resolve(names)?;
        if selected.codecs.is_empty() {
            return Err(error!(
                "name a codec (see `basediff list`), describe one with --lang, or pass --config"
            ));
        }
        let mut job = options.job(&options.selection.files(&selected.codecs))?;
        let run = work(&mut job, selected);
        options.finish(run, &job.baseline)
    }
}

impl Options {
    /// Reads the baseline, and refuses an output that is also one of `inputs`.
    pub(super) fn job(&self, inputs: &[PathBuf]) -> Result<AuditJob<'_>> {
        Ok(AuditJob {
            selection: &self.selection,
            starter: self.timeout.starter(),
            workers: self.jobs.workers(),
            baseline: self.store.open(self.output.target(), inputs)?,
            seed: self.seed,
            budget: self.budget,
            case_limit: self.max_cases,
            is_quick: self.quick && !self.store.update_baseline,
            finds_remedies: !self.no_remedies && !self.store.update_baseline,
        })
    }

    /// Stores and writes the run.
    pub(super) fn finish(&self, mut run: Run, baseline: &Baseline) -> Result<Status> {
        let saved =
            self.store.save.as_deref().map_or(Ok(()), |path| output::save(&run.codecs, path));
        let updated = self.store.update(baseline, || {
            remark_on_stale(&run.codecs);
            // A codec that seems to be gone may be in a module that does not load.
            let is_complete = run.problems().is_empty();
            let reports =
                run.codecs.iter_mut().filter(|it| is_complete || it.description.is_some());
            baseline.updated(reports.map(|it| &mut it.report))
        });
        run.config.clone_from(&self.selection.config);
        let status = self.output.emit(&mut run);
        self.store
            .advise(status.is_ok() && run.codecs.iter().any(|it| it.status() == Status::Fail));
        if run.codecs.iter().any(|report| report.unchecked.contains(&Unchecked::LooseWaivers)) {
            output::remark(&format!(
                "some entries do not record which inputs they are for, so they could hide a second bug; to tighten them, run: {}",
                update_command()
            ));
        }
        saved.and(updated).and(status)
    }
}

fn remark_on_stale(reports: &[CodecReport]) {
    for (report, entry) in reports
        .iter()
        .filter(|report| report.status() != Status::Incomplete)
        .flat_map(|report| report.stale.iter().map(move |entry| (report, entry)))
    {
        let reason = if entry.reason.is_empty() {
            String::new()
        } else {
            format!(" (reason: {})", entry.reason)
        };
        output::remark(&format!(
            "no longer holds: {} {} for {}{reason}",
            report.codec,
            entry.rule,
            entry.case.describe()
        ));
    }
}
