//! What `scan` adds to a report: the dependencies without an audit, and where the decoders disagree.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::diff;
use super::layout::{Layout, PIPE_WIDTH};
use crate::drivers::description::{CallStatus, PackageAccount};
use crate::jobs::diff::Comparison;
use crate::jobs::run::Run;
use crate::jobs::scan::{Application, Dependency, ScanState};
use crate::support::show;

/// The most differences that are shown for one encoding.
const MOST_DIFFERENCES: usize = 2;

fn has_codec(package: &PackageAccount) -> bool {
    package.calls.iter().any(|call| call.status == CallStatus::Audited)
}

/// A sentence for each thing that was left out.
fn unchecked(application: &Application) -> Vec<String> {
    let (mut sentences, mut gaps) = (Vec::new(), BTreeMap::<&str, Vec<String>>::new());
    for dependency in &application.picked {
        match &dependency.state {
            ScanState::NotChecked(reason) => {
                sentences.push(format!("{}: {reason}.", dependency.describe()))
            }
            // The report of a codec has the caveats of its package.
            ScanState::Searched(package) if !has_codec(package) => {
                package
                    .caveats
                    .iter()
                    .for_each(|(gap, _)| gaps.entry(gap).or_default().push(dependency.release()));
            }
            _ => {}
        }
    }
    sentences
        .extend(gaps.iter().map(|(gap, releases)| format!("{gap}, in {}.", releases.join(", "))));
    sentences.extend(
        application
            .unread
            .iter()
            .map(|file| format!("{file}: basediff does not read this kind of lock file.")),
    );
    let not_compared = application.comparisons.iter().flat_map(|(_, it)| &it.problems);
    sentences.extend(not_compared.map(|problem| format!("how some decoders compare: {problem}")));
    sentences.iter().map(|sentence| show::line(sentence)).collect()
}

fn scope(application: &Application) -> String {
    let Application { files, picked, passed_over, .. } = application;
    format!(
        "{}: {} picked and {} passed over, by their names and any keywords on disk.",
        show::line(&show::listed(files)),
        show::counted(picked.len(), "package"),
        show::count(*passed_over),
    )
}

pub(crate) fn text(application: &Application, mut layout: Layout) -> String {
    layout.paragraph("", 4, &scope(application));
    let is_empty =
        |it: &&Dependency| matches!(&it.state, ScanState::Searched(package) if !has_codec(package));
    let empty = Vec::from_iter(application.picked.iter().filter(is_empty).map(Dependency::release));
    if !empty.is_empty() {
        layout.paragraph("  No codec of ours was found in ", 4, &(empty.join(", ") + "."));
    }
    unchecked(application).iter().for_each(|it| layout.paragraph("  Not checked: ", 4, it));
    let incomplete = format!("  {}: ", layout.painted("incomplete", "Incomplete"));
    application.problems().iter().for_each(|it| layout.paragraph(&incomplete, 4, it));
    for (words, comparison) in
        application.comparisons.iter().filter(|(_, it)| it.problems.is_empty())
    {
        layout.gap();
        disagreements(&mut layout, words, comparison);
    }
    layout.finish()
}

/// The same for a page or a file.
pub(super) fn plain_text(application: &Application) -> String {
    text(application, Layout::new(PIPE_WIDTH, false)).trim_end().into()
}

fn disagreements(layout: &mut Layout, words: &[String], comparison: &Comparison) {
    let Comparison { sides, differences, compared, .. } = comparison;
    let kind = if sides[0].format.is_for_strings { " for strings" } else { "" };
    let decoders =
        format!("The {} decoders{kind} of {} packages", sides[0].format.encoding, sides.len());
    if differences.is_empty() {
        return layout.paragraph(
            "",
            4,
            &format!("{decoders} agree on a sample of {}.", show::counted(*compared, "case")),
        );
    }
    layout.paragraph("", 4, &format!("{decoders} disagree:"));
    for difference in diff::first_of_each_cause(comparison).take(MOST_DIFFERENCES) {
        layout.paragraph(
            "  ",
            4,
            &format!("{}: {}", difference.case.describe(), diff::summary(comparison, difference)),
        );
        diff::result_lines(comparison, difference, false)
            .iter()
            .for_each(|line| layout.paragraph("    ", 6, line));
    }
    layout
        .command("for all", &show::command(&[&["basediff".into(), "diff".into()], words].concat()));
}

pub(super) fn json(run: &Run, application: &Application) -> Value {
    json!({
        "files": application.files,
        "picked": application.picked.len(),
        "passed_over": application.passed_over,
        "unchecked": unchecked(application),
        "problems": run.problems(),
        "comparisons": Vec::from_iter(application.comparisons.iter().map(|(_, it)| diff::json_value(it))),
    })
}
