//! Audits the selected codecs. `fuzz` and `scan` do all of this too.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use super::remedy::RemedySearch;
use super::run::{CodecReport, Run};
use super::selection::{Selected, Selection};
use super::starter::Starter;
use super::workers::Workers;
use super::{causes, inherited, spelling};
use crate::drivers::description::Description;
use crate::engine::audit::Audit;
use crate::engine::codec::Runner;
use crate::engine::findings::{Report, Weight};
use crate::engine::gate::Baseline;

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
        self.mark_inherited(&mut reports);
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
                ends_at_first_error: false,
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
        words.extend(self.case_limit.map(|limit| format!("--max-cases={limit}")));
        if self.is_quick {
            words.push("--quick".into());
        }
        words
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

    fn mark_inherited(&self, reports: &mut [CodecReport]) {
        let name = |report: &CodecReport| report.codec.clone();
        let marked = self.workers.map_named("habits", reports, name, |report, _| {
            inherited::marked(self.starter, report)
        });
        for (report, findings) in reports.iter_mut().zip(marked) {
            if let Some(findings) = findings {
                report.findings = findings;
            }
        }
    }

    /// Of the codecs that share the cause of an error, only the first gets a remedy.
    fn add_remedies(&self, codecs: &[Description], reports: &mut [CodecReport]) {
        let search = RemedySearch {
            starter: self.starter,
            case_limit: self.case_limit,
            is_quick: self.is_quick,
            verdicts: Mutex::default(),
        };
        for (codec, report) in codecs.iter().zip(&*reports) {
            search.note(codec, report);
        }
        let mut failing = BTreeSet::new();
        for package in causes::by_package(reports) {
            for cause in causes::of(&package).iter().filter(|it| it.weight() <= Weight::Leniency) {
                failing
                    .extend(reports.iter().position(|it| std::ptr::eq(it, cause.first().report)));
            }
        }
        let failing = Vec::from_iter(failing);
        let label = |&at: &usize| format!("a remedy for {}", codecs[at].name);
        let found = self.workers.map_named("remedies", &failing, label, |&at, _| {
            search.remedy(&codecs[at], &reports[at], &self.selection.siblings(&codecs[at], codecs))
        });
        for (at, remedy) in failing.into_iter().zip(found) {
            reports[at].remedy = remedy;
        }
    }
}

#[cfg(test)]
mod tests;
