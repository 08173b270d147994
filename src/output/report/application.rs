//! What `scan` adds to a report: its verdict, what has no audit, and where the decoders disagree.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::diff;
use super::layout::{Layout, PIPE_WIDTH};
use crate::drivers::description::{CallStatus, PackageAccount};
use crate::drivers::discover::evidence::Evidence;
use crate::engine::findings::Status;
use crate::jobs::diff::Comparison;
use crate::jobs::run::Run;
use crate::jobs::scan::{Application, Picked, ScanState};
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

/// The first lines of a scan: how it ended, and what keeps it from being complete.
pub(crate) fn verdict(run: &Run, mut layout: Layout) -> Option<String> {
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
        (all, _) => format!("{failed} of {} failed", show::counted(all, "codec")),
    };
    let mut line = format!(
        "The scan of {} {}: {outcome}.",
        show::line(&application.name),
        layout.painted(status.name(), verb)
    );
    if !application.foreign.is_empty() {
        line += &format!(" Not scanned: {}.", foreign(application).join(", "));
    }
    layout.paragraph("", 4, &line);
    let incomplete = format!("  {}: ", layout.painted("incomplete", "Incomplete"));
    for problem in application.problems() {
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

pub(crate) fn text(application: &Application, mut layout: Layout, is_verbose: bool) -> String {
    layout.paragraph("", 4, &scope(application));
    let is_empty =
        |it: &&Picked| matches!(&it.state, ScanState::Searched(package) if !has_codec(package));
    let (unnamed, named): (Vec<&Picked>, Vec<&Picked>) = application
        .picked
        .iter()
        .filter(is_empty)
        .partition(|it| it.evidence != Some(Evidence::Name) && !is_verbose);
    let mut empty = Vec::from_iter(named.iter().map(|it| it.release()));
    if !unnamed.is_empty() {
        let others = if named.is_empty() { "of them" } else { "more" };
        empty.push(format!("{} {others}, which --verbose names", unnamed.len()));
    }
    if !empty.is_empty() {
        layout.paragraph(
            "  No codec could be found among the exports of ",
            4,
            &(empty.join(", ") + "."),
        );
    }
    unchecked(application).iter().for_each(|it| layout.paragraph("  Not checked: ", 4, it));
    for (words, comparison) in
        application.comparisons.iter().filter(|(_, it)| it.problems.is_empty())
    {
        layout.gap();
        disagreements(&mut layout, words, comparison);
    }
    layout.finish()
}

/// All of it, for a page or a file.
pub(super) fn plain_text(run: &Run) -> Option<String> {
    let layout = || Layout::new(PIPE_WIDTH, false);
    Some(verdict(run, layout())? + text(run.scan.as_ref()?, layout(), true).trim_end())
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
        "dev_only": application.dev_only,
        "not_scanned": foreign(application),
        "unchecked": unchecked(application),
        "problems": run.problems(),
        "comparisons": Vec::from_iter(application.comparisons.iter().map(|(_, it)| diff::json_value(it))),
    })
}
