//! `--case-timeout`, and the report of a codec that is started with it.

use std::time::Duration;

use crate::drivers::description::{CONFINEMENT_HINT, Description};
use crate::drivers::languages;
use crate::engine::codec::Runner;
use crate::engine::findings::{Address, Report, Subject};
use crate::jobs::codec_report::CodecReport;
use crate::support::Result;

const DEFAULT_TIMEOUT: &str = "2s";

#[derive(clap::Args)]
pub(super) struct Timeout {
    /// How long a codec may take for one case
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = positive_duration, help_heading = super::audit::EFFORT)]
    pub(super) case_timeout: Duration,
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).map_err(|cause| cause.to_string())?;
    let is_sane = (Duration::from_millis(1)..=Duration::from_secs(86_400)).contains(&duration);
    if is_sane { Ok(duration) } else { Err("it must be between 1ms and 24h".into()) }
}

impl Timeout {
    /// The flag, unless it has its default.
    pub(super) fn words(&self) -> Vec<String> {
        let timeout = humantime::format_duration(self.case_timeout).to_string();
        if timeout == DEFAULT_TIMEOUT { Vec::new() } else { vec!["--case-timeout".into(), timeout] }
    }

    /// Starts the codec and hands it to `work`. A codec that cannot start gives an incomplete report.
    /// `job` is the subcommand with the options that would do that work again.
    pub(super) fn report(
        &self,
        codec: &Description,
        job: &[String],
        work: impl FnOnce(Subject, &mut dyn Runner) -> Report,
    ) -> Result<CodecReport> {
        let subject = Subject {
            codec: codec.name.clone(),
            stated: codec.terms.wire,
            is_exact: codec.terms.exact_format,
            profile: codec.terms.profile,
            ..Subject::new(codec.terms.format())
        };
        let mut report = match languages::start(codec, self.case_timeout) {
            Ok(mut started) => {
                work(Subject { version: started.version, ..subject }, &mut *started.runner)
            }
            Err(cause) => Report::new(&subject).because(cause.0),
        };
        report.problems.extend(codec.discovered.iter().flat_map(|it| it.problems.clone()));
        if codec.setup.is_confined
            && report.findings.iter().any(|finding| finding.actual.is_denial())
        {
            report.problems.push(format!("the system refused it something; {CONFINEMENT_HINT}"));
        }

        let address = Address {
            job: job
                .iter()
                .cloned()
                .chain(codec.terms.exact_format.then(|| "--exact-format".into()))
                .collect(),
            codec: [self.words(), codec.words()].concat(),
        };
        let mut discovered = codec.call_flags();
        discovered.retain(|(flag, _)| {
            codec.discovered.is_some() && !["--lang", "--package", "--cwd"].contains(&flag.as_str())
        });
        let report = Report { address: Some(address), discovered, ..report };
        Ok(CodecReport { description: Some(codec.clone()), report })
    }
}
