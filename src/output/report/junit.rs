//! JUnit XML: a suite for each codec, and a test case for each finding.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::application;
use crate::engine::findings::rows::rows;
use crate::engine::findings::{Report, details};
use crate::jobs::run::Run;
use crate::support::{Result, error, show};

fn suite(report: &Report) -> TestSuite {
    let name = show::line(&report.codec);
    let mut suite = TestSuite::new(format!("{} ({})", details::subject(report), report.format));
    let mut add = |title: String, kind: Option<NonSuccessKind>, message: &str, text: String| {
        let mut status = kind.map_or(TestCaseStatus::success(), TestCaseStatus::non_success);
        status.set_message(message).set_description(text.as_str());
        let mut case = TestCase::new(title, status);
        case.set_classname(name.as_str());
        if kind.is_none() {
            case.set_system_out(format!("{message}\n{text}"));
        }
        suite.add_test_case(case);
    };

    let problems: Vec<String> =
        report.problems.iter().flat_map(|problem| show::lines(problem)).collect();
    match problems.first() {
        None => add(
            "audit completes".into(),
            None,
            &details::scope(report),
            details::dialect(report).unwrap_or_default(),
        ),
        Some(first) => {
            add("audit completes".into(), Some(NonSuccessKind::Error), first, problems.join("\n"))
        }
    }
    for finding in &report.findings {
        let text = rows(report, finding)
            .iter()
            .map(|(label, value)| format!("{:<9} {value}\n", label.name()))
            .collect();
        let kind = report.is_failed_by(finding).then_some(NonSuccessKind::Failure);
        add(
            format!("{} {}", finding.rule, finding.id(&report.codec)),
            kind,
            &format!("{}, {}: {}", details::label(finding), finding.impact, finding.summary),
            text,
        );
    }
    for (number, stale) in (1..).zip(details::stale_entries(report)) {
        add(
            format!("stale baseline entry {number}"),
            Some(NonSuccessKind::Failure),
            &stale,
            stale.clone(),
        );
    }
    suite
}

/// What is about packages, and about no one codec.
fn suite_of_packages(run: &Run) -> Option<TestSuite> {
    let mut suite = TestSuite::new("dependencies");
    if let Some(text) = application::plain_text(run) {
        let mut whole = TestCase::new("lock files", TestCaseStatus::success());
        whole.set_system_out(text);
        suite.add_test_case(whole);
    }
    for line in &run.left_out {
        suite.add_test_case(TestCase::new(show::line(line), TestCaseStatus::skipped()));
    }
    for problem in run.problems() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_description(problem.as_str());
        suite.add_test_case(TestCase::new(problem.lines().next().unwrap_or_default(), status));
    }
    (!suite.test_cases.is_empty()).then_some(suite)
}

pub(crate) fn render(run: &Run) -> Result<String> {
    let mut junit = quick_junit::Report::new("basediff");
    junit.add_test_suites(run.codecs.iter().map(|report| suite(report)));
    junit.add_test_suites(suite_of_packages(run));
    junit.to_string().map_err(|cause| error!("cannot write the JUnit report: {cause}"))
}
