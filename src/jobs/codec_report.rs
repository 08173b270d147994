//! Starts a codec for a job, and keeps its description with the report.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::engine::codec::Runner;
use crate::engine::findings::{Address, Finding, Report, Subject};

pub(crate) const DEFAULT_TIMEOUT: &str = "2s";

#[derive(Clone)]
pub(crate) struct CodecReport {
    /// The reference has none, nor has a codec that only a baseline still lists.
    pub(crate) description: Option<Description>,
    pub(crate) report: Report,
}

impl From<Report> for CodecReport {
    fn from(report: Report) -> Self {
        Self { description: None, report }
    }
}

impl Deref for CodecReport {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

impl DerefMut for CodecReport {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.report
    }
}

/// `--case-timeout`, unless it has its default.
pub(crate) fn timeout_words(case_timeout: Duration) -> Vec<String> {
    let timeout = humantime::format_duration(case_timeout).to_string();
    if timeout == DEFAULT_TIMEOUT { Vec::new() } else { vec!["--case-timeout".into(), timeout] }
}

/// Starts the codec and hands it to `work`. A codec that cannot start gives an incomplete report.
/// `job` is the subcommand with the options that would do that work again.
pub(crate) fn start_and_report(
    codec: &Description,
    case_timeout: Duration,
    job: &[String],
    work: impl FnOnce(Subject, &mut dyn Runner) -> Report,
) -> CodecReport {
    let subject = Subject {
        codec: codec.name.clone(),
        stated: codec.terms.wire,
        is_exact: codec.terms.exact_format,
        profile: codec.terms.profile,
        ..Subject::new(codec.terms.format())
    };
    let mut report = match languages::start(codec, case_timeout) {
        Ok(mut started) => {
            work(Subject { version: started.version, ..subject }, &mut *started.runner)
        }
        Err(cause) => Report::new(&subject).because(cause.0),
    };
    if let Some(discovered) = &codec.discovered {
        report.problems.extend(discovered.problems.clone());
        report.discovered = codec.call_flags();
        report
            .discovered
            .retain(|(flag, _)| !["--lang", "--package", "--cwd"].contains(&flag.as_str()));
    }
    let advice = |it: &Finding| languages::advice(&codec.setup, it.actual.message());
    report.problems.extend(report.findings.iter().find_map(advice));
    let mut job = job.to_vec();
    if codec.terms.exact_format {
        job.push("--exact-format".into());
    }
    report.address =
        Some(Address { job, codec: [timeout_words(case_timeout), codec.words()].concat() });
    CodecReport { description: Some(codec.clone()), report }
}
