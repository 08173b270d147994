//! The audit: probe the codec, sweep the plan, reduce the failures, and waive the known ones.

mod fixed_part;
mod search;
#[cfg(test)]
pub(crate) mod tests;
mod whole_plan;

use std::path::Path;
use std::time::{Duration, Instant};

use fixed_part::FixedPart;
pub(crate) use search::search;
use whole_plan::{Search, run_plan};

use crate::engine::checks::threads;
use crate::engine::codec::{Abilities, Codec, InProcess, Runner};
use crate::engine::connection::{Connection, Progress, Unchecked};
use crate::engine::findings::{Report, Subject};
use crate::engine::gate::Baseline;
use crate::engine::judge::Impact;
use crate::engine::plan::COSTLY_CASE_LIMIT;
use crate::engine::probe::{Probed, probe};
use crate::engine::reduce::{Origin, cover_ledger, reduce};
use crate::engine::session::Session;
use crate::spec::reference::{Format, Level, Profile, Rule};
use crate::support::{Result, show};

/// The case limit of a quick run, and of one whose every case costs a process.
const QUICK: usize = 20_000;
const QUICK_IF_COSTLY: usize = 100;

/// A case limit below this leaves out the largest inputs.
const WHOLE_PLAN: usize = 100_000;

/// What to hold a codec to, and how hard to look.
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    pub(crate) subject: Subject,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    pub(crate) baseline: Baseline,
    /// Holds the plan to about this many cases.
    pub(crate) case_limit: Option<usize>,
    /// Runs a sample that suits the codec's speed.
    pub(crate) is_quick: bool,
}

impl Audit {
    /// An audit under the `rfc` profile, with seed 0.
    pub fn new(format: impl Into<Format>) -> Self {
        Self {
            subject: Subject::new(format),
            seed: 0,
            budget: Duration::ZERO,
            baseline: Baseline::default(),
            case_limit: None,
            is_quick: false,
        }
    }

    /// Names the codec in the report, in saved vectors and in the baseline. The default is `codec`.
    pub fn name(self, name: &str, version: &str) -> Self {
        Self {
            subject: Subject { codec: name.into(), version: version.into(), ..self.subject },
            ..self
        }
    }

    /// Sets how strict the decoder must be.
    pub fn profile(self, profile: Profile) -> Self {
        Self { subject: Subject { profile, ..self.subject }, ..self }
    }

    /// Seeds the random part of the plan.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Searches further for this long. Without a budget, an audit is deterministic.
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Waives the findings that a baseline file lists for this codec's name.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not a baseline.
    pub fn baseline(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { baseline: Baseline::read(path.as_ref())?, ..self })
    }

    /// Audits `codec` on this thread. A panic is a finding; a hang or an abort takes the caller with it.
    pub fn run(&self, codec: impl Codec) -> Report {
        self.run_on(&mut InProcess::new(codec), &|_, _| {})
    }

    pub(crate) fn run_on(&self, runner: &mut dyn Runner, progress: Progress) -> Report {
        self.run_with(runner, progress, &mut |session, collector| {
            let began = Instant::now();
            search(
                session,
                self.seed,
                Vec::new(),
                &|| began.elapsed() < self.budget,
                &mut |call| collector.add(Origin::seeded("search"), call),
            );
        })
    }

    /// The audit, with `search` to spend its budget.
    pub(crate) fn run_with(
        &self,
        runner: &mut dyn Runner,
        progress: Progress,
        search: Search,
    ) -> Report {
        let Subject { format, profile, .. } = self.subject;
        let connection = Connection::new(runner, format, profile).reporting_to(progress);
        if let Some(obstacle) = self.obstacle(connection.abilities) {
            return self.empty_report().because(obstacle);
        }
        let (mut session, probed) = probe(connection, &self.subject);
        self.run_in(&mut session, probed, search)
    }

    fn empty_report(&self) -> Report {
        Report { seed: self.seed, ..Report::new(&self.subject) }
    }

    fn run_in(&self, session: &mut Session, probed: Probed, search: Search) -> Report {
        let is_costly = session.raw.abilities.costly;
        let quick = if is_costly { QUICK_IF_COSTLY } else { QUICK };
        let case_limit = self.case_limit.or(self.is_quick.then_some(quick));
        let fixed = FixedPart {
            probes: &probed.log,
            case_limit: case_limit.or(is_costly.then_some(COSTLY_CASE_LIMIT)),
            takes_footprint: self.baseline.is_in_use(),
        };
        let tries_size = case_limit.is_none_or(|limit| limit >= WHOLE_PLAN);
        let results = run_plan(session, &fixed, self.seed, search, tries_size);
        let other_profiles = results.failures.other_profiles.clone();

        let mut findings = Vec::from_iter(probed.other_format);
        findings.extend(reduce(session, results.failures));
        findings.extend(results.at_size);
        let races = threads::findings(session, &findings);
        findings.extend(races);
        cover_ledger(session, &mut findings);
        for finding in &mut findings {
            if self.subject.is_exact && finding.rule == Rule::Format {
                finding.level = Level::Error;
                finding.impact = Impact::Corrupts;
            }
        }

        let mut report = Report {
            findings,
            used: session.judge.format,
            fit: results.fit,
            ..self.empty_report()
        };
        if !session.raw.ledger.is_cut_short() {
            report.passes = other_profiles.passed(&report.findings);
        }
        let retake = |session: &mut Session, case_limit| {
            FixedPart { case_limit, ..fixed }.run_again(session)
        };
        self.baseline.waive(session, &mut report, results.footprints, &retake);

        let mut report = report.finish(&session.raw);
        if self.is_quick {
            say_that_it_was_quick(&mut report);
        }
        self.baseline.compare_codec(report)
    }

    /// Why the audit cannot begin.
    pub(crate) fn obstacle(&self, abilities: Abilities) -> Option<String> {
        let Subject { profile, format, .. } = self.subject;
        if !profile.applies_to(format.encoding) {
            Some(format!("the profile `{profile}` is for base64 and base64url"))
        } else if abilities.is_empty() {
            Some("the codec skips everything".into())
        } else {
            None
        }
    }
}

fn say_that_it_was_quick(report: &mut Report) {
    let left_out = show::counted(report.left_out, "case");
    let sentence = format!("This was a --quick run, which left out {left_out}.");
    report.unchecked.retain(|it| !matches!(it, Unchecked::LeftOut(_)));
    report.unchecked.insert(0, Unchecked::Other("most cases (this was a --quick run)", sentence));
}
