//! The one result of a run, from which its report and its exit code follow.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;

use super::scan::Application;
use crate::drivers::description::{
    CallAccount, CallStatus, CodecName, Description, PackageAccount,
};
use crate::engine::findings::{Report, Status};
use crate::support::show;

#[derive(Default)]
pub(crate) struct Run {
    pub(crate) codecs: Vec<CodecReport>,
    /// Every package and folder that was searched, whether or not one of its codecs was audited.
    pub(crate) packages: Vec<PackageAudit>,
    /// A sentence for the codecs of a group, a config file or a package that the flags do not apply to.
    pub(crate) left_out: Vec<String>,
    pub(crate) scan: Option<Application>,
    /// The file that describes the codecs, if one does.
    pub(crate) config: Option<PathBuf>,
}

pub(crate) struct PackageAudit {
    /// The package was named, and not just some of its codecs.
    pub(crate) is_whole: bool,
    pub(crate) account: Arc<PackageAccount>,
    /// What keeps a verdict from covering it, beside the problems in the reports of its codecs.
    pub(crate) problems: Vec<String>,
    pub(crate) codecs: Vec<PackageCodec>,
}

pub(crate) struct PackageCodec {
    pub(crate) variant: String,
    /// Why it is not audited, if it is not.
    pub(crate) left_out: Option<String>,
}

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

impl CodecReport {
    pub(crate) fn package(&self) -> Option<&PackageAccount> {
        Some(&*self.description.as_ref()?.discovered.as_ref()?.package)
    }
}

impl PackageAudit {
    /// Its calls. One counts as audited only if one of its codecs is.
    pub(crate) fn calls(&self) -> Vec<CallAccount> {
        let mut calls = self.account.calls.clone();
        for call in calls.iter_mut().filter(|call| call.status == CallStatus::Audited) {
            let mut own = self.codecs.iter().filter(|codec| call.variants.contains(&codec.variant));
            if own.clone().all(|codec| codec.left_out.is_some())
                && let Some(reason) = own.find_map(|codec| codec.left_out.clone())
            {
                call.status = CallStatus::Skipped;
                call.reason = reason;
            }
        }
        calls
    }

    /// Whether each codec that it has not left out is among `reports`.
    fn is_reported_in(&self, reports: &[CodecReport]) -> bool {
        let is_reported = |codec: &PackageCodec| {
            reports.iter().any(|report| {
                report.package() == Some(&*self.account)
                    && CodecName::parse(&report.codec).variant == Some(&codec.variant)
            })
        };
        self.codecs.iter().filter(|codec| codec.left_out.is_none()).all(is_reported)
    }
}

impl Run {
    pub(crate) fn of(codecs: impl IntoIterator<Item = CodecReport>) -> Self {
        Self { codecs: codecs.into_iter().collect(), ..Self::default() }
    }

    /// The only source of the exit code.
    pub(crate) fn status(&self) -> Status {
        if !self.problems().is_empty() {
            return Status::Incomplete;
        }
        self.codecs.iter().map(|report| report.status()).max().unwrap_or(Status::Pass)
    }

    /// Why the run is incomplete, beside what the reports of its codecs say.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut problems = self.package_problems();
        problems.extend(self.scan.iter().flat_map(Application::problems));
        problems
    }

    /// Why audits are incomplete. A cause that several codecs share, such as a missing toolchain, stands once.
    pub(crate) fn codec_problems(&self) -> Vec<String> {
        let mut causes: Vec<(&str, Vec<String>)> = Vec::new();
        for report in &self.codecs {
            for problem in &report.problems {
                let name = show::line(&report.codec);
                match causes.iter_mut().find(|(known, _)| known == problem) {
                    Some((_, names)) => names.push(name),
                    None => causes.push((problem, vec![name])),
                }
            }
        }
        let describe = |(problem, names): &(&str, Vec<String>)| {
            format!("{}: {}", show::some_of(names), show::lines(problem).join("\n"))
        };
        causes.iter().map(describe).collect()
    }

    pub(crate) fn package_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for package in &self.packages {
            let name = show::line(&package.account.stem);
            problems.extend(
                package.problems.iter().map(|it| format!("{name}: {}", show::lines(it).join("\n"))),
            );
            if !package.is_reported_in(&self.codecs) {
                problems.push(format!("{name}: one of its codecs was selected, and has no report"));
            }
        }
        problems
    }
}
