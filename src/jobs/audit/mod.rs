//! Audits the selected codecs. `fuzz` and `scan` do all of this too.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use super::remedy::RemedySearch;
use super::run::{CodecReport, Run};
use super::selection::{Selected, Selection};
use super::spelling;
use super::starter::Starter;
use super::workers::Workers;
use crate::drivers::description::Description;
use crate::engine::audit::Audit;
use crate::engine::codec::Runner;
use crate::engine::findings::Report;
use crate::engine::gate::Baseline;
use crate::spec::reference::Level;

pub(crate) struct AuditJob<'a> {
    pub(crate) selection: &'a Selection,
    pub(crate) starter: Starter,
    pub(crate) workers: Workers,
    pub(crate) baseline: Baseline,
    pub(crate) seed: u64,
    pub(crate) budget: Option<Duration>,
    pub(crate) case_limit: Option<usize>,
    pub(crate) is_quick: bool,
    pub(crate) finds_remedies: bool,
}

impl AuditJob<'_> {
    pub(crate) fn run(&mut self, selected: Selected) -> Run {
        self.run_by(selected, |job, codecs| {
            job.workers.map(codecs, |codec, progress| {
                job.report("audit", codec, |audit, runner| audit.run_on(runner, progress))
            })
        })
    }

    /// `report_all` makes the report of each codec.
    pub(super) fn run_by(
        &mut self,
        mut selected: Selected,
        report_all: impl FnOnce(&Self, &[Description]) -> Vec<CodecReport>,
    ) -> Run {
        let mut seen = HashSet::new();
        selected
            .codecs
            .retain(|codec| seen.insert((codec.name.clone(), codec.terms.encoding, codec.words())));
        spelling::match_names(&mut selected.codecs, &mut self.baseline);

        let mut reports = report_all(self, &selected.codecs);
        if self.finds_remedies {
            self.add_remedies(&selected.codecs, &mut reports);
        }
        reports.extend(self.vanished(&selected, &reports).into_iter().map(CodecReport::from));
        for report in &mut reports {
            report.seed = self.seed;
        }
        selected.into_run(reports)
    }

    /// Starts a codec, and does some work with its audit. `verb` is the subcommand that would do that again.
    pub(super) fn report(
        &self,
        verb: &str,
        codec: &Description,
        work: impl FnOnce(Audit, &mut dyn Runner) -> Report,
    ) -> CodecReport {
        self.starter.report(codec, &self.words(verb), |subject, runner| {
            let audit = Audit {
                subject,
                seed: self.seed,
                budget: self.budget.unwrap_or_default(),
                baseline: self.baseline.clone(),
                case_limit: self.case_limit,
                is_quick: self.is_quick,
            };
            work(audit, runner)
        })
    }

    /// The subcommand, with the options that decide which cases run.
    fn words(&self, verb: &str) -> Vec<String> {
        let mut words = vec![verb.to_owned()];
        if self.seed != 0 {
            words.push(format!("--seed={}", self.seed));
        }
        words.extend(
            self.budget.map(|budget| format!("--budget={}", humantime::format_duration(budget))),
        );
        words.extend(self.case_limit_word());
        if self.is_quick {
            words.push("--quick".into());
        }
        words
    }

    fn case_limit_word(&self) -> Option<String> {
        self.case_limit.map(|limit| format!("--max-cases={limit}"))
    }

    /// A failing report for each codec that the baseline has, and its package no longer does.
    fn vanished(&self, selected: &Selected, reports: &[CodecReport]) -> Vec<Report> {
        let whole = selected.packages.iter().filter(|package| package.is_whole);
        let sources: Vec<&str> = whole
            .map(|package| spelling::title_in(&self.baseline, &package.account.stem))
            .collect();
        let present: Vec<&Report> = reports.iter().map(|it| &it.report).collect();
        self.baseline.vanished(
            |codec, encoding| self.selection.takes_in(&sources, codec, encoding),
            &present,
        )
    }

    /// A remedy has to pass every case, also after a quick run.
    fn add_remedies(&self, codecs: &[Description], reports: &mut [CodecReport]) {
        let audit = |codec: &Description| {
            let report = self.starter.report(codec, &[], |subject, runner| {
                let audit = Audit { case_limit: self.case_limit, ..Audit::new(subject.format) };
                Audit { subject, ..audit }.run_on(runner, &|_, _| {})
            });
            report.report
        };
        let search = RemedySearch {
            audit: &audit,
            options: self.case_limit_word().into_iter().chain(self.starter.words()).collect(),
            case_timeout: self.starter.case_timeout,
            verdicts: Mutex::default(),
        };
        let mut failing = Vec::new();
        for (at, (codec, report)) in codecs.iter().zip(&*reports).enumerate() {
            if !self.is_quick {
                search.note(codec, report);
            }
            if !report.open(Level::Error).is_empty() {
                failing.push(at);
            }
        }
        let label = |&at: &usize| format!("a remedy for {}", codecs[at].name);
        let found = self.workers.map_named("remedies", &failing, label, |&at, _| {
            search.remedies(
                &codecs[at],
                &reports[at],
                &self.selection.siblings(&codecs[at], codecs),
            )
        });
        for (at, remedies) in failing.into_iter().zip(found) {
            reports[at].remedies = remedies;
        }
    }
}

#[cfg(test)]
mod tests;
