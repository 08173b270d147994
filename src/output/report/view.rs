//! The answer of a run, as every format for people walks it: one entry for each cause, by package.

use super::packages;
use crate::drivers::description::{CodecName, PackageAccount};
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, Remedy, Status, Weight, details, tally};
use crate::jobs::causes::{self, Occurrence, SharedCause};
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::{Level, Op};
use crate::support::show;

/// A described call that is longer than this is just "the decoder".
const LONGEST_CALL: usize = 60;

pub(super) struct View<'a> {
    /// The worst come first.
    pub(super) subjects: Vec<Subject<'a>>,
    /// Why the run is incomplete, beside what a scan says of itself. Each cause stands once.
    pub(super) problems: Vec<String>,
}

/// A package, or a codec that was not found in one.
pub(super) struct Subject<'a> {
    /// With its version.
    pub(super) name: String,
    pub(super) status: Status,
    pub(super) reports: Vec<&'a CodecReport>,
    pub(super) causes: Vec<SharedCause<'a>>,
    /// How a scanned application comes by it.
    pub(super) via: Option<String>,
}

impl<'a> View<'a> {
    pub(super) fn of(run: &'a Run) -> Self {
        let groups = causes::by_package(&run.codecs).into_iter();
        let mut subjects = Vec::from_iter(groups.map(|reports| Subject::of(run, reports)));
        subjects.sort_by_key(|subject| {
            let worst = subject.errors().map(|it| it.first().finding.impact).min();
            (worst.is_none(), worst, subject.status == Status::Pass)
        });
        Self { subjects, problems: [run.package_problems(), run.codec_problems()].concat() }
    }

    /// Those of all subjects, the worst first. Of two that weigh the same, the plainer input is the likelier.
    pub(super) fn bugs(&self) -> Vec<(&Subject<'a>, &SharedCause<'a>)> {
        let mut bugs = Vec::new();
        for subject in &self.subjects {
            bugs.extend(subject.of_weight(Weight::Bug).map(|cause| (subject, cause)));
        }
        bugs.sort_by_key(|(_, cause)| {
            let finding = cause.first().finding;
            (finding.impact, finding.actual.output().is_none(), finding.case.input.is_empty())
        });
        bugs
    }

    pub(super) fn tally(&self) -> String {
        let causes = self.subjects.iter().flat_map(|it| &it.causes);
        let stale = self.subjects.iter().map(|it| it.stale().len()).sum();
        tally(&Vec::from_iter(causes.map(SharedCause::weight)), stale)
    }
}

impl<'a> Subject<'a> {
    fn of(run: &Run, reports: Vec<&'a CodecReport>) -> Self {
        let first = reports[0];
        let is_its_own = |account: &PackageAccount| first.package() == Some(account);
        let has_problem =
            run.packages.iter().any(|it| is_its_own(&it.account) && !it.problems.is_empty());
        let worst = reports.iter().map(|it| it.status()).max().unwrap_or(Status::Pass);
        let name = match first.package() {
            Some(package) if reports.len() > 1 => with_version(&package.name, &package.version),
            // `check` has a report on the reference for each encoding.
            _ if run.codecs.iter().filter(|it| it.codec == first.codec).count() > 1 => {
                format!("{} ({})", name_of(first), first.format.encoding)
            }
            _ => name_of(first),
        };
        Self {
            name,
            status: if has_problem { Status::Incomplete } else { worst },
            causes: causes::of(&reports),
            via: packages::via(run, first),
            reports,
        }
    }

    pub(super) fn of_weight(&self, weight: Weight) -> impl Iterator<Item = &SharedCause<'a>> {
        self.causes.iter().filter(move |it| it.weight() == weight)
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &SharedCause<'a>> {
        self.causes.iter().filter(|it| it.weight() <= Weight::Leniency)
    }

    /// `fails RFC 4648`.
    pub(super) fn verdict(&self) -> String {
        let mut failing =
            self.errors().map(SharedCause::first).filter(|it| it.report.is_failed_by(it.finding));
        let standard = failing.next().and_then(|it| it.finding.clause().split_once(" §"));
        match (self.status, standard) {
            (Status::Incomplete, _) => "is incomplete".into(),
            (Status::Fail, Some((standard, _))) => format!("fails {standard}"),
            (Status::Fail, None) => "fails".into(),
            (Status::Pass, _) => "passes".into(),
        }
    }

    /// `1 bug, 5 leniencies`.
    pub(super) fn tally(&self) -> String {
        if self.reports.iter().all(|it| it.run == 0 && it.findings.is_empty()) {
            return "not audited".into();
        }
        let weights = Vec::from_iter(self.causes.iter().map(SharedCause::weight));
        let mut words = tally(&weights, self.stale().len());
        if self.status == Status::Pass && self.errors().next().is_some() {
            words += &format!("; no error reaches --fail-on {}", self.reports[0].fail_on);
        }
        words
    }

    /// The variants of a package that ended so.
    pub(super) fn variants(&self, status: Status) -> Vec<String> {
        let reports = self.reports.iter().filter(|it| it.status() == status);
        reports
            .filter_map(|it| CodecName::parse(&it.codec).variant)
            .map(|it| format!("#{}", show::line(it)))
            .collect()
    }

    pub(super) fn stale(&self) -> Vec<String> {
        let mut entries = Vec::new();
        for report in &self.reports {
            for entry in details::stale_entries(report) {
                match self.reports.len() {
                    1 => entries.push(entry),
                    _ => entries.push(format!("{}: {entry}", show::line(&report.codec))),
                }
            }
        }
        entries
    }

    /// Each with the codec whose place it takes.
    pub(super) fn remedies(&self) -> Vec<(&CodecReport, &Remedy)> {
        let mut remedies: Vec<(&CodecReport, &Remedy)> = Vec::new();
        for report in &self.reports {
            if let Some(remedy) = &report.remedy
                && remedies.iter().all(|(_, known)| known.claim != remedy.claim)
            {
                remedies.push((report, remedy));
            }
        }
        remedies
    }

    /// What still holds of a subject that has leniencies, and no bug.
    pub(super) fn comfort(&self) -> Option<String> {
        let is_harmless =
            |it: &&CodecReport| it.problems.is_empty() && !it.findings.iter().any(Finding::is_bug);
        if self.errors().next().is_none() || !self.reports.iter().all(is_harmless) {
            return None;
        }
        let mut words =
            String::from("This is about invalid text only: valid text was read correctly.");
        let failing =
            Vec::from_iter(self.reports.iter().filter(|it| !it.open(Level::Error).is_empty()));
        if let Some(profile) = failing[0].passes
            && failing.iter().all(|it| it.passes == Some(profile))
        {
            words += &format!(" It passes --profile {profile}.");
        }
        Some(words)
    }
}

fn with_version(name: &str, version: &str) -> String {
    match version {
        "" | "unknown" => show::line(name),
        _ => show::line(&format!("{name} {version}")),
    }
}

/// A codec with its version. That of its runtime is said to be just that.
pub(super) fn name_of(report: &CodecReport) -> String {
    match report.description.as_ref().and_then(|it| it.setup.lang) {
        Some(lang) if report.has_runtime_version => {
            show::line(&format!("{} (on {} {})", report.codec, lang.name, report.version))
        }
        _ => with_version(&report.codec, &report.version),
    }
}

/// The expression that has the finding, on one line, or else "the decoder".
pub(super) fn call_of(occurrence: Occurrence) -> String {
    let found = occurrence.report.description.as_ref().and_then(|it| it.discovered.as_ref());
    let call = match occurrence.code() {
        Some(code) if !code.contains('\n') && (found.is_some() || code.len() <= LONGEST_CALL) => {
            show::line(&code)
        }
        _ if occurrence.finding.case.op == Op::Encode => "the encoder".into(),
        _ => "the decoder".into(),
    };
    match found.and_then(|it| it.build.as_ref()) {
        Some(build) => format!("{call} of the {} build", show::line(build)),
        None => call,
    }
}

/// The calls that have any of these causes, each once.
pub(super) fn calls_of<'a>(causes: impl IntoIterator<Item = &'a SharedCause<'a>>) -> Vec<String> {
    let mut calls = Vec::new();
    for occurrence in causes.into_iter().flat_map(|it| &it.occurrences) {
        let call = call_of(*occurrence);
        if !calls.contains(&call) {
            calls.push(call);
        }
    }
    calls
}

/// `"Zg==A" → 66`.
pub(super) fn example(finding: &Finding) -> String {
    let result = match &finding.actual {
        Reply::Reject(message) if message.is_empty() => "refused".into(),
        _ => finding.describe_actual(),
    };
    format!("{} → {result}", finding.case.describe())
}
