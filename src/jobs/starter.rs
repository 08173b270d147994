//! Starts a codec for a job, and keeps its description with the report.

use std::collections::HashMap;
use std::time::Duration;

use super::run::CodecReport;
use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::drivers::process::Started;
use crate::engine::codec::{Reply, Runner};
use crate::engine::connection::Connection;
use crate::engine::findings::{Address, Finding, Report, Subject};
use crate::spec::case::Case;
use crate::support::Result;

pub(super) type Replies = HashMap<Case, Reply>;

pub(crate) const DEFAULT_TIMEOUT: &str = "2s";

#[derive(Clone, Copy)]
pub(crate) struct Starter {
    pub(crate) case_timeout: Duration,
    /// A test puts a scripted codec here.
    pub(super) launch: fn(&Description, Duration) -> Result<Started>,
}

/// What a description holds its codec to.
pub(super) fn subject_of(codec: &Description) -> Subject {
    Subject {
        codec: codec.name.clone(),
        stated: codec.terms.wire,
        is_exact: codec.terms.exact_format,
        is_guessed: codec.terms.is_guessed,
        profile: codec.terms.profile,
        ..Subject::new(codec.terms.format())
    }
}

impl Starter {
    pub(crate) fn new(case_timeout: Duration) -> Self {
        Self { case_timeout, launch: languages::start }
    }

    pub(crate) fn start(self, codec: &Description) -> Result<Started> {
        (self.launch)(codec, self.case_timeout)
    }

    /// What the codec makes of a few cases. It may not start.
    pub(super) fn replies(self, codec: &Description, cases: &[Case]) -> Option<Replies> {
        let mut started = self.start(codec).ok()?;
        let mut connection =
            Connection::new(&mut *started.runner, codec.terms.format(), codec.terms.profile);
        let mut replies = Replies::new();
        connection
            .sweep(cases.iter().cloned(), &mut |case, reply| drop(replies.insert(case, reply)));
        Some(replies)
    }

    /// `--case-timeout`, unless it has its default.
    pub(super) fn words(self) -> Vec<String> {
        let timeout = humantime::format_duration(self.case_timeout).to_string();
        if timeout == DEFAULT_TIMEOUT { Vec::new() } else { vec!["--case-timeout".into(), timeout] }
    }

    /// Starts the codec and hands it to `work`. A codec that cannot start gives an incomplete report.
    /// `job` is the subcommand with the options that would do that work again.
    pub(super) fn report(
        self,
        codec: &Description,
        job: &[String],
        work: impl FnOnce(Subject, &mut dyn Runner) -> Report,
    ) -> CodecReport {
        let subject = subject_of(codec);
        let mut report = match self.start(codec) {
            Ok(mut started) => {
                let report =
                    work(Subject { version: started.version, ..subject }, &mut *started.runner);
                let has_runtime_version = started.has_runtime_version && !codec.setup.is_standard();
                Report { has_runtime_version, ..report }
            }
            Err(cause) => Report::new(&subject).because(cause.0),
        };
        if let Some(discovered) = &codec.discovered {
            report.problems.extend(discovered.problems.clone());
            report.discovered = codec.call_flags();
            report.discovered.retain(|(flag, _)| {
                !["--lang", "--package", "--installed-in", "--cwd"].contains(&flag.as_str())
            });
        }
        let advice = |it: &Finding| languages::advice(&codec.setup, it.actual.message());
        report.problems.extend(report.findings.iter().find_map(advice));
        let mut job = job.to_vec();
        if codec.terms.exact_format {
            job.push("--exact-format".into());
        }
        report.address = Some(Address { job, codec: [self.words(), codec.words()].concat() });
        CodecReport { description: Some(codec.clone()), report }
    }
}
