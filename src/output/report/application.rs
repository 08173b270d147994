//! What `scan` adds to a report: its verdict, what has no audit, and where the decoders disagree.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::diff;
use super::layout::{Layout, PIPE_WIDTH};
use super::view::View;
use crate::drivers::description::{CallStatus, PackageAccount};
use crate::drivers::discover::evidence::Evidence;
use crate::engine::findings::Status;
use crate::engine::findings::text::Paint;
use crate::jobs::diff::Comparison;
use crate::jobs::run::Run;
use crate::jobs::scan::{Application, ScanState};
use crate::support::show;

/// The most differences that are shown for one encoding.
const MOST_DIFFERENCES: usize = 2;

fn has_codec(package: &PackageAccount) -> bool {
    package.calls.iter().any(|call| call.status == CallStatus::Audited)
}

/// A sentence for each thing that was left out.
fn unchecked(application: &Application) -> Vec<String> {
    let mut sentences = Vec::from_iter(application.unchecked.iter().map(|it| format!("{it}.")));
    let mut gaps = BTreeMap::<&str, Vec<String>>::new();
    let mut obstacles = BTreeMap::<&str, Vec<String>>::new();
    for picked in &application.picked {
        match &picked.state {
            ScanState::NotChecked(reason) => {
                obstacles.entry(reason).or_default().push(picked.describe())
            }
            // The report of a codec has the caveats of its package.
            ScanState::Searched(package) if !has_codec(package) => {
                for (gap, _) in &package.caveats {
                    gaps.entry(gap).or_default().push(picked.release());
                }
            }
            _ => {}
        }
    }
    sentences.extend(
        obstacles.iter().map(|(reason, names)| format!("{}: {reason}.", show::listed(names))),
    );
    sentences
        .extend(gaps.iter().map(|(gap, releases)| format!("{gap}, in {}.", releases.join(", "))));
    let not_compared = application.comparisons.iter().flat_map(|(_, it)| &it.problems);
    sentences.extend(not_compared.map(|problem| format!("how some decoders compare: {problem}")));
    sentences.iter().map(|sentence| show::line(sentence)).collect()
}

fn foreign(application: &Application) -> Vec<String> {
    let ecosystems = application.foreign.iter();
    ecosystems.map(|(name, file)| show::line(&format!("{name} ({})", file.display()))).collect()
}

/// How a scan ended.
pub(super) fn verdict_words(run: &Run, paint: Paint) -> Option<String> {
    let application = run.scan.as_ref()?;
    let status = run.status();
    let verb = match status {
        Status::Pass => "passes",
        Status::Fail => "fails",
        Status::Incomplete => "is incomplete",
    };
    let failed = run.codecs.iter().filter(|it| it.status() == Status::Fail).count();
    let outcome = match (run.codecs.len(), failed) {
        (0, _) => "no codec was audited".into(),
        (all, 0) => format!("{} audited", show::counted(all, "codec")),
        (all, _) => format!(
            "{failed} of {} failed, with {}",
            show::counted(all, "codec"),
            View::of(run).tally()
        ),
    };
    let mut line = format!(
        "The scan of {} {}: {outcome}.",
        show::line(&application.name),
        paint(status.name(), verb)
    );
    if !application.foreign.is_empty() {
        line += &format!(" Not scanned: {}.", foreign(application).join(", "));
    }
    Some(line)
}

/// The first lines of a scan: how it ended, and what keeps it from being complete.
pub(crate) fn verdict(run: &Run, mut layout: Layout) -> Option<String> {
    let words = verdict_words(run, &|label, word| layout.painted(label, word))?;
    layout.paragraph("", 4, &words);
    let incomplete = format!("  {}: ", layout.painted("incomplete", "Incomplete"));
    for problem in run.scan.as_ref()?.problems() {
        layout.paragraph(&incomplete, 4, &problem);
    }
    Some(layout.finish())
}

fn scope(application: &Application) -> String {
    let Application { files, picked, passed_over, dev_only, .. } = application;
    let own = picked.iter().filter(|it| it.package.is_own()).count();
    let mut words = format!(
        "{} of {} suggested a codec by name or content",
        picked.len() - own,
        show::counted(picked.len() - own + passed_over, "package")
    );
    if own > 0 {
        words += &format!(", as did {} of the application's own code", show::counted(own, "part"));
    }
    if *dev_only > 0 {
        words += &format!(
            ". Left out: {} only for development, which --dev adds",
            show::counted(*dev_only, "package")
        );
    }
    if files.is_empty() {
        words + "."
    } else {
        format!("{}: {words}.", show::line(&show::listed(files)))
    }
}

/// What was scanned, and then a sentence for each part that has no audit.
pub(super) fn remarks(application: &Application, is_verbose: bool) -> Vec<String> {
    let mut empty = Vec::new();
    let mut unnamed = 0;
    for picked in &application.picked {
        match &picked.state {
            ScanState::Searched(package) if has_codec(package) => {}
            ScanState::Searched(_) if is_verbose || picked.evidence == Some(Evidence::Name) => {
                empty.push(picked.release())
            }
            ScanState::Searched(_) => unnamed += 1,
            _ => {}
        }
    }
    if unnamed > 0 {
        let others = if empty.is_empty() { "of them" } else { "more" };
        empty.push(format!("{unnamed} {others}, which --verbose names"));
    }
    let mut remarks = vec![scope(application)];
    if !empty.is_empty() {
        remarks.push(format!("No codec could be found among the exports of {}.", empty.join(", ")));
    }
    remarks.extend(unchecked(application).iter().map(|it| format!("Not checked: {it}")));
    remarks
}

pub(crate) fn text(application: &Application, mut layout: Layout, is_verbose: bool) -> String {
    for (at, remark) in remarks(application, is_verbose).iter().enumerate() {
        layout.paragraph(if at == 0 { "" } else { "  " }, 4, remark);
    }
    for Disagreements { title, differences, command } in disagreements(application) {
        layout.gap();
        layout.paragraph("", 4, &title);
        for (difference, results) in differences {
            layout.paragraph("  ", 4, &difference);
            results.iter().for_each(|line| layout.paragraph("    ", 6, line));
        }
        if let Some(command) = command {
            layout.command("  for all:", &command);
        }
    }
    layout.finish()
}

/// All of it, for a page or a file.
pub(super) fn plain_text(run: &Run) -> Option<String> {
    let layout = || Layout::new(PIPE_WIDTH, false);
    Some(verdict(run, layout())? + text(run.scan.as_ref()?, layout(), true).trim_end())
}

/// How the decoders of one encoding compare.
#[derive(serde::Serialize)]
pub(super) struct Disagreements {
    title: String,
    /// Each with a line for each result.
    differences: Vec<(String, Vec<String>)>,
    /// It shows all differences.
    command: Option<String>,
}

pub(super) fn disagreements(application: &Application) -> Vec<Disagreements> {
    let mut all = Vec::new();
    for (words, comparison) in
        application.comparisons.iter().filter(|(_, it)| it.problems.is_empty())
    {
        let Comparison { sides, compared, .. } = comparison;
        let kind = if sides[0].format.is_for_strings { " for strings" } else { "" };
        let decoders =
            format!("The {} decoders{kind} of {} packages", sides[0].format.encoding, sides.len());
        let mut differences = Vec::new();
        for difference in diff::first_of_each_cause(comparison).take(MOST_DIFFERENCES) {
            let summary = format!(
                "{}: {}",
                difference.case.describe(),
                diff::summary(comparison, difference)
            );
            differences.push((summary, diff::result_lines(comparison, difference, false)));
        }
        let (title, command) = if differences.is_empty() {
            (format!("{decoders} agree on a sample of {}.", show::counted(*compared, "case")), None)
        } else {
            (
                format!("{decoders} disagree:"),
                Some(format!("basediff diff {}", show::command(words))),
            )
        };
        all.push(Disagreements { title, differences, command });
    }
    all
}

pub(super) fn json(run: &Run, application: &Application) -> Value {
    json!({
        "files": application.files,
        "picked": application.picked.len(),
        "passed_over": application.passed_over,
        "dev_only": application.dev_only,
        "not_scanned": foreign(application),
        "unchecked": unchecked(application),
        "problems": run.problems(),
        "comparisons": Vec::from_iter(application.comparisons.iter().map(|(_, it)| diff::json_value(it))),
    })
}
