//! `basediff audit`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use super::jobs::Jobs;
use super::output::{self, Output};
use super::selection::Selection;
use super::spelling;
use super::stored::{Store, update_command};
use super::timeout::Timeout;
use crate::drivers::description::Description;
use crate::drivers::discover::Source;
use crate::engine::audit::Audit;
use crate::engine::codec::Runner;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Report, Status};
use crate::engine::gate::Baseline;
use crate::jobs::codec_report::{CodecReport, start_and_report, timeout_words};
use crate::jobs::remedy::RemedySearch;
use crate::jobs::scan::Application;
use crate::spec::reference::Level;
use crate::support::{Result, error};

pub(super) const EFFORT: &str = "How long it runs";

/// Check codecs against their specification, and say what they get wrong and what to do
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  basediff audit rust/base45 rust/qr-base45
  basediff audit -e base32 --lang python --import 'import base64' --decode 'base64.b32decode(text)'
  basediff audit -e base64 --lang sh --encode 'base64 -w0' --decode 'base64 -d'")]
pub(super) struct Args {
    /// npm:NAME, pypi:NAME, crate:NAME, a project's folder, catalogue entries or groups (see `basediff list`), or names from --config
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
    pub(super) seed: u64,
    /// Search each codec further for this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, help_heading = EFFORT)]
    pub(super) budget: Option<Duration>,
    /// Run about N cases [default: all, or 2000 for a shell command]
    #[arg(long, value_name = "N", help_heading = EFFORT)]
    pub(super) max_cases: Option<usize>,

    #[command(flatten)]
    pub(super) timeout: Timeout,
    #[command(flatten)]
    pub(super) jobs: Jobs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    pub(super) selection: Selection,
}

/// Starts a codec, and does some work with its audit.
type Reporter<'a> =
    &'a (dyn Fn(&Description, &dyn Fn(Audit, &mut dyn Runner) -> Report) -> CodecReport + Sync);

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        self.run_as("audit", |codecs, report| self.options.audit_each(codecs, report))
    }

    /// Does all that `audit` and `fuzz` share.
    pub(super) fn run_as(
        &self,
        command: &str,
        all: impl FnOnce(&[Description], Reporter) -> Vec<CodecReport>,
    ) -> Result<Status> {
        let Self { codecs: names, options } = self;
        let codecs = options.selection.resolve(names)?;
        if codecs.is_empty() {
            return Err(error!(
                "name a codec (see `basediff list`), describe one with --lang, or pass --config"
            ));
        }
        let baseline = options.open(&options.selection.files(&codecs))?;
        let reports = options.reports(command, codecs, &baseline, all);
        let whole =
            names.iter().flat_map(|name| Source::parse(name)).filter(|it| it.variant.is_none());
        options.finish(reports, &baseline, &Vec::from_iter(whole.map(|it| it.title)), None)
    }
}

impl Options {
    /// The subcommand, with the options that decide which cases run.
    fn job(&self, command: &str) -> Vec<String> {
        let options = [
            (self.seed != 0).then(|| format!("--seed={}", self.seed)),
            self.budget.map(|budget| format!("--budget={}", humantime::format_duration(budget))),
            self.max_cases.map(|limit| format!("--max-cases={limit}")),
            self.is_quick().then(|| "--quick".into()),
        ];
        [command.into()].into_iter().chain(options.into_iter().flatten()).collect()
    }

    fn is_quick(&self) -> bool {
        self.quick && !self.store.update_baseline
    }

    /// A remedy has to pass every case, also after a quick run.
    fn add_remedies(&self, codecs: &[Description], reports: &mut [CodecReport]) {
        let audit = |codec: &Description| {
            let report =
                start_and_report(codec, self.timeout.case_timeout, &[], |subject, runner| {
                    let audit = Audit { case_limit: self.max_cases, ..Audit::new(subject.format) };
                    Audit { subject, ..audit }.run_on(runner, &|_, _| {})
                });
            report.report
        };
        let search = RemedySearch {
            audit: &audit,
            options: self
                .max_cases
                .map(|limit| format!("--max-cases={limit}"))
                .into_iter()
                .chain(timeout_words(self.timeout.case_timeout))
                .collect(),
            case_timeout: self.timeout.case_timeout,
            verdicts: Mutex::default(),
        };
        let audited = || codecs.iter().zip(&*reports);
        if !self.is_quick() {
            for (codec, report) in audited() {
                search.note(codec, report);
            }
        }
        let failing: Vec<_> = audited()
            .enumerate()
            .filter(|(_, (_, report))| !report.open(Level::Error).is_empty())
            .collect();
        let found = self.jobs.map_named(
            "remedies",
            &failing,
            |(_, (codec, _))| format!("a remedy for {}", codec.name.clone()),
            |&(at, (codec, report)), _| {
                (at, search.remedies(codec, report, &self.selection.siblings(codec, codecs)))
            },
        );
        found.into_iter().for_each(|(at, remedies)| reports[at].remedies = remedies);
    }

    /// Reads the baseline, and refuses an output that is also one of `inputs`.
    pub(super) fn open(&self, inputs: &[PathBuf]) -> Result<Baseline> {
        self.store.open(self.output.target(), inputs)
    }

    pub(super) fn audit_each(&self, codecs: &[Description], report: Reporter) -> Vec<CodecReport> {
        self.jobs.map(codecs, |codec, progress| {
            report(codec, &|audit, runner| audit.run_on(runner, progress))
        })
    }

    /// `all` gets the codecs, and a way to make each one's report.
    pub(super) fn reports(
        &self,
        command: &str,
        mut codecs: Vec<Description>,
        baseline: &Baseline,
        all: impl FnOnce(&[Description], Reporter) -> Vec<CodecReport>,
    ) -> Vec<CodecReport> {
        let mut seen = std::collections::HashSet::new();
        codecs
            .retain(|codec| seen.insert((codec.name.clone(), codec.terms.encoding, codec.words())));

        spelling::respell(&mut codecs, baseline);
        let mut baseline = baseline.clone();
        baseline.migrate(&Vec::from_iter(
            codecs.iter().filter_map(|it| Some((it.former_name.clone()?, it.name.clone()))),
        ));
        let mut reports = all(&codecs, &|codec, work| {
            start_and_report(
                codec,
                self.timeout.case_timeout,
                &self.job(command),
                |subject, runner| {
                    let audit = Audit {
                        subject,
                        seed: self.seed,
                        budget: self.budget.unwrap_or_default(),
                        baseline: baseline.clone(),
                        case_limit: self.max_cases,
                        is_quick: self.is_quick(),
                    };
                    work(audit, runner)
                },
            )
        });
        if !self.store.update_baseline && !self.no_remedies {
            self.add_remedies(&codecs, &mut reports);
        }
        reports
    }

    /// Stores and writes the reports. `whole` names the packages and folders that were audited in full.
    pub(super) fn finish(
        &self,
        mut reports: Vec<CodecReport>,
        baseline: &Baseline,
        whole: &[String],
        application: Option<&Application>,
    ) -> Result<Status> {
        let packages: Vec<&str> =
            whole.iter().map(|title| spelling::title_in(baseline, title)).collect();
        let is_expected =
            |codec: &str, encoding| self.selection.takes_in(&packages, codec, encoding);
        let present: Vec<&Report> = reports.iter().map(|it| &it.report).collect();
        let vanished = baseline.vanished(is_expected, &present);
        reports.extend(vanished.into_iter().map(CodecReport::from));
        reports.iter_mut().for_each(|report| report.seed = self.seed);

        let saved = self.store.save.as_deref().map_or(Ok(()), |path| output::save(&reports, path));
        let updated = self.store.update(baseline, || {
            remark_on_stale(&reports);
            baseline.updated(reports.iter_mut().map(|it| &mut it.report))
        });
        let status = self.output.emit(&mut reports, application);
        self.store.advise(
            status.as_ref().is_ok_and(|_| reports.iter().any(|it| it.status() == Status::Fail)),
        );
        let is_loose = |report: &CodecReport| report.unchecked.contains(&Unchecked::LooseWaivers);
        if reports.iter().any(is_loose) {
            output::remark(&format!(
                "some entries have no footprint, so they could hide a second bug; to tighten them, run: {}",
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
