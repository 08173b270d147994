//! The result of one audit.

use std::path::Path;

use super::exploration::Exploration;
use super::finding::Finding;
use super::footprint::Footprint;
use super::remedy::Remedy;
use super::subject::Subject;
use crate::engine::connection::{Connection, Unchecked};
use crate::engine::judge::Impact;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Level, Op, Profile, Rule};
use crate::spec::vectors::VectorFile;
use crate::support::names::named;
use crate::support::{Result, show};

/// How an audit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// Everything ran, and there is no error. There may be notes.
    Pass,
    /// There is an error, or the baseline no longer holds.
    Fail,
    /// Part of the audit could not run. What was found is still reported.
    Incomplete,
}

named!(Status, "status", { Pass => "pass", Fail => "fail", Incomplete => "incomplete" });

/// How well the dialect predicted texts that it was not fitted on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    pub(crate) predicted: usize,
    pub(crate) fresh: usize,
}

/// How to reach the codec from a command line.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// The subcommand and the options that made the report, if it can be run again.
    pub(crate) job: Vec<String>,
    /// The words that select the codec, and say how long it may take. They come last, as they may hold `--`.
    pub(crate) codec: Vec<String>,
}

/// A baseline entry that no longer holds.
#[derive(Clone, Debug)]
pub(crate) struct Stale {
    /// Its place in the baseline.
    pub(crate) index: usize,
    pub(crate) rule: Rule,
    pub(crate) case: Case,
    pub(crate) reason: String,
}

/// What an audit found. It prints as the text report.
#[derive(Clone, Debug)]
#[must_use = "a report does not fail a test by itself; call `assert_pass`"]
pub struct Report {
    pub(crate) codec: String,
    pub(crate) version: String,
    /// That version is the one of its language, as the codec has none that is known.
    pub(crate) has_runtime_version: bool,
    /// The format that was asked for, and the one that the codec turned out to use.
    pub(crate) format: Format,
    pub(crate) used: Format,
    pub(crate) profile: Profile,
    pub(crate) seed: u64,
    pub(crate) findings: Vec<Finding>,
    /// Only errors of this impact or worse fail the run.
    pub(crate) fail_on: Impact,
    /// Another profile, under which no case of this run is an error.
    pub(crate) passes: Option<Profile>,
    pub(crate) ops: Vec<Op>,
    pub(crate) run: usize,
    pub(crate) skipped: usize,
    /// Cases of the plan that a case limit had no room for.
    pub(crate) left_out: usize,
    pub(crate) fit: Option<Fit>,
    pub(crate) exploration: Option<Exploration>,
    pub(crate) unchecked: Vec<Unchecked>,
    /// Why the audit is incomplete.
    pub(crate) problems: Vec<String>,
    /// For each operation, the footprint that an update of the baseline has to store.
    pub(crate) footprints: [Option<Footprint>; 2],
    pub(crate) stale: Vec<Stale>,
    /// How the codec differs from the one that the baseline was written for.
    pub(crate) changes: Vec<String>,
    pub(crate) remedy: Option<Remedy>,
    pub(crate) address: Option<Address>,
    /// The flags of the description, if discovery has made it.
    pub(crate) discovered: Vec<(String, String)>,
}

impl Report {
    pub(crate) fn new(subject: &Subject) -> Self {
        Self {
            codec: subject.codec.clone(),
            version: subject.version.clone(),
            has_runtime_version: false,
            format: subject.format,
            used: subject.format,
            profile: subject.profile,
            seed: 0,
            findings: Vec::new(),
            fail_on: Impact::Other,
            passes: None,
            ops: Vec::new(),
            run: 0,
            skipped: 0,
            left_out: 0,
            fit: None,
            exploration: None,
            unchecked: Vec::new(),
            problems: Vec::new(),
            footprints: [None, None],
            stale: Vec::new(),
            changes: Vec::new(),
            remedy: None,
            address: None,
            discovered: Vec::new(),
        }
    }

    /// The same report, incomplete for this reason.
    pub(crate) fn because(mut self, problem: String) -> Self {
        self.problems.push(problem);
        self
    }

    /// Takes the counts and the problems from the connection, and puts the findings in order.
    pub(crate) fn finish(mut self, connection: &Connection) -> Self {
        let ledger = &connection.ledger;
        (self.run, self.skipped, self.left_out) = (ledger.run, ledger.skipped(), ledger.left_out);
        self.unchecked = ledger.unchecked();
        self.ops = Op::ALL.iter().copied().filter(|&op| connection.abilities.has(op)).collect();
        self.problems.extend(ledger.problems());
        self.findings.sort_by_key(|finding| {
            (
                finding.impact,
                finding.level,
                finding.rule,
                finding.departure,
                finding.case.input.len(),
            )
        });
        self
    }

    /// Whether the codec passed.
    pub fn status(&self) -> Status {
        if !self.problems.is_empty() {
            Status::Incomplete
        } else if self.is_off_baseline() || self.findings.iter().any(|it| self.is_failed_by(it)) {
            Status::Fail
        } else {
            Status::Pass
        }
    }

    fn is_off_baseline(&self) -> bool {
        !self.stale.is_empty() || !self.changes.is_empty()
    }

    pub(crate) fn is_failed_by(&self, finding: &Finding) -> bool {
        finding.level == Level::Error && finding.impact <= self.fail_on && !finding.is_waived()
    }

    /// The findings of one level that no baseline waives.
    pub(crate) fn open(&self, level: Level) -> Vec<&Finding> {
        self.findings.iter().filter(|it| it.level == level && !it.is_waived()).collect()
    }

    /// The findings, worst first, and so errors before notes.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Merges a regression vector for each finding into the vector file at `path`.
    ///
    /// # Errors
    ///
    /// If the file exists and is not a vector file, or cannot be written. It is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::vector_file([self]).save_into(path.as_ref()).map(drop)
    }

    pub(crate) fn vector_file<'a>(reports: impl IntoIterator<Item = &'a Self>) -> VectorFile {
        let mut vectors = Vec::new();
        let mut first_encoding = None;
        for report in reports {
            first_encoding.get_or_insert(report.format.encoding);
            for finding in &report.findings {
                vectors.extend(finding.vector(&report.codec, &report.version));
            }
        }
        let mut file = VectorFile::new("regression vectors, minimized by basediff", vectors);
        file.encoding = file.vectors.first().map(|it| it.format.encoding).or(first_encoding);
        file
    }

    /// The decoder's departures in plain words, if its dialect was inferred.
    pub(crate) fn dialect(&self) -> Option<String> {
        self.fit.filter(|fit| fit.fresh > 0)?;
        let is_about_reading =
            |finding: &&Finding| finding.case.op == Op::Decode && finding.actual.is_acceptance();
        let (mut departures, others): (Vec<&Finding>, Vec<&Finding>) = self
            .findings
            .iter()
            .filter(is_about_reading)
            .filter(|finding| {
                finding.case.call.length().is_none()
                    && finding.impact != Impact::Other
                    && !matches!(
                        finding.rule,
                        Rule::Slow(_)
                            | Rule::Undefined(_)
                            | Rule::Leak
                            | Rule::DecodeFormat
                            | Rule::Race(_)
                    )
            })
            .partition(|finding| finding.departure.is_some());
        departures.sort_by_key(|finding| finding.departure);
        let mut words: Vec<String> =
            departures.iter().map(|finding| finding.summary.clone()).collect();
        if !others.is_empty() {
            words.push(format!(
                "the model does not explain {}",
                show::counted(others.len(), "finding")
            ));
        }
        Some(if words.is_empty() {
            "no leniency beyond the profile".into()
        } else {
            words.join("; ")
        })
    }
}
