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
use whole_plan::{Pass, Search, run_plan};

use crate::engine::checks::threads;
use crate::engine::codec::{Abilities, Codec, InProcess, Runner};
use crate::engine::connection::{Connection, Progress, Unchecked};
use crate::engine::findings::Origin;
use crate::engine::findings::{Footprint, Report, Subject};
use crate::engine::gate::{Baseline, Gate};
use crate::engine::judge::Impact;
use crate::engine::plan::COSTLY_CASE_LIMIT;
use crate::engine::probe::{Probed, probe};
use crate::engine::reduce::{Collector, cover_ledger, reduce};
use crate::engine::session::Session;
use crate::spec::reference::{Format, Level, Profile, Rule};
use crate::support::{Result, show};

/// The case limit of a quick run, and of one whose every case costs a process.
const QUICK: usize = 20_000;
const QUICK_IF_COSTLY: usize = 100;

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
    /// Only asks whether there is an error. If there is, the report is incomplete and has no findings.
    pub(crate) ends_at_first_error: bool,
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
            ends_at_first_error: false,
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
        self.run_in(&mut session, probed, search).0
    }

    fn empty_report(&self) -> Report {
        Report { seed: self.seed, ..Report::new(&self.subject) }
    }

    /// Returns the gate too, which then knows all that the baseline covers.
    pub(crate) fn run_in(
        &self,
        session: &mut Session,
        probed: Probed,
        search: Search,
    ) -> (Report, Gate) {
        let mut gate = Gate::new(&self.baseline, &self.subject);
        let mut collector = Collector::new(session.judge());
        session.ends_at_first_error = self.ends_at_first_error;
        let pass = self.run_passes(session, &mut collector, &mut gate, &probed, search);
        if session.has_ended() {
            return (self.empty_report().because("it has an error".into()), gate);
        }
        let failures = collector.finish();
        let other_profiles = failures.other_profiles.clone();

        let (reduced, shrunk) = reduce(session, failures);
        let mut findings = Vec::from_iter(probed.other_format);
        findings.extend(reduced);
        findings.extend(pass.findings);
        let races = threads::findings(session, &findings);
        findings.extend(races);
        cover_ledger(session, &mut findings);
        for finding in &mut findings {
            if self.subject.is_exact && finding.rule == Rule::Format {
                finding.level = Level::Error;
                finding.impact = Impact::Corrupts;
            }
        }

        let mut report =
            Report { findings, used: session.judge.format, fit: pass.fit, ..self.empty_report() };
        if !session.raw.ledger.is_cut_short() {
            report.passes = other_profiles.passed(&report.findings);
        }
        gate.apply(session, &mut report, shrunk);

        let mut report = report.finish(&session.raw);
        if self.is_quick && report.left_out > 0 {
            say_that_it_was_quick(&mut report);
        }
        (self.baseline.compare_codec(report), gate)
    }

    /// Runs the plan at the size that was asked for, and at that of the baseline where the gate needs it. The smaller
    /// comes first. Returns the last pass.
    fn run_passes(
        &self,
        session: &mut Session,
        collector: &mut Collector,
        gate: &mut Gate,
        probed: &Probed,
        search: Search,
    ) -> Pass {
        let asked = self.case_limit_for(session.raw.abilities);
        let size = |case_limit: Option<usize>| case_limit.unwrap_or(usize::MAX);
        let mut case_limits = gate.case_limits(&session.judge);
        case_limits.push(asked);
        case_limits.sort_by_key(|&case_limit| size(case_limit));
        case_limits.dedup();

        let mut pass = Pass::default();
        for (nth, case_limit) in case_limits.into_iter().enumerate() {
            if size(case_limit) > size(asked) && !gate.is_in_doubt(collector) {
                break;
            }
            if nth > 0 {
                // A codec with state has to go through the same calls as it did for the baseline.
                session.raw.restart();
                session.raw.sweep(probed.log.iter().map(|(case, _)| case.clone()), &mut |_, _| {});
            }
            collector.begin_pass(Footprint::new(case_limit, self.baseline.is_in_use()));
            let fixed = FixedPart { probes: &probed.log, case_limit };
            pass = if case_limit == asked {
                run_plan(session, collector, &fixed, self.seed, search)
            } else {
                run_plan(session, collector, &fixed, self.seed, &mut |_, _| {})
            };
            gate.add_footprint(std::mem::take(&mut collector.footprint));
            gate.learn_habits(session);
        }
        pass
    }

    fn case_limit_for(&self, abilities: Abilities) -> Option<usize> {
        match (self.case_limit, self.is_quick, abilities.costly) {
            (Some(limit), ..) => Some(limit),
            (None, true, true) => Some(QUICK_IF_COSTLY),
            (None, true, false) => Some(QUICK),
            (None, false, true) => Some(COSTLY_CASE_LIMIT),
            (None, false, false) => None,
        }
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
