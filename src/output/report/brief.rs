//! The default text: the verdict, the bugs, the habits of each package, and what to do.

use std::sync::LazyLock;

use super::layout::{Layout, width_of};
use super::view::{Subject, View, call_of, calls_of, example};
use super::{gaps, packages};
use crate::drivers::description::Description;
use crate::drivers::flags::catalogue;
use crate::engine::codec::Reply;
use crate::engine::findings::rows::{Label, rows};
use crate::engine::findings::{RemedyKind, Status, Weight};
use crate::jobs::causes::SharedCause;
use crate::jobs::run::Run;
use crate::spec::reference::Op;
use crate::support::show;

/// Where the lines of a bug begin, after its impact.
const BUG_INDENT: usize = 10;

pub(crate) fn render(run: &Run, mut layout: Layout) -> String {
    let view = View::of(run);
    let has_several = view.subjects.len() > 1 || run.scan.is_some();
    match &view.subjects[..] {
        [only] if !has_several => verdict(&mut layout, only),
        // A scan has a verdict of its own.
        [_, ..] if run.scan.is_none() => overall_verdict(&mut layout, run, &view),
        _ => {}
    }
    let incomplete = format!("  {}: ", layout.painted("incomplete", "Incomplete"));
    for problem in &view.problems {
        layout.paragraph(&incomplete, 4, problem);
    }
    for (subject, cause) in view.bugs() {
        layout.gap();
        bug(&mut layout, cause, has_several.then_some(subject));
    }
    let mut rest = Vec::new();
    for subject in &view.subjects {
        layout.gap();
        if !has_several {
            habits(&mut layout, subject);
        } else if subject.errors().next().is_some() || !subject.stale().is_empty() {
            verdict(&mut layout, subject);
            habits(&mut layout, subject);
        } else {
            rest.push(row(&layout, subject));
        }
    }
    layout.table(&rest);
    layout.gap();
    footer(&mut layout, run);
    layout.finish()
}

/// `python/base64 3.11.7  fails RFC 4648: 1 bug, 3 leniencies`.
fn verdict(layout: &mut Layout, subject: &Subject) {
    let words = layout.painted(subject.status.name(), &subject.verdict());
    let mut line = format!("{}  {words}: {}", subject.name, subject.tally());
    if subject.reports.len() > 1 {
        line += &format!(" in {} codecs", subject.reports.len());
    }
    layout.paragraph("", 4, &line);
    if let Some(via) = &subject.via {
        layout.labelled("via", via);
    }
    if subject.reports.len() > 1 {
        for status in [Status::Incomplete, Status::Fail, Status::Pass] {
            let variants = subject.variants(status);
            if !variants.is_empty() {
                layout.labelled(status.name(), &show::some_of(&variants));
            }
        }
    }
}

fn overall_verdict(layout: &mut Layout, run: &Run, view: &View) {
    let mut parts = Vec::new();
    for (status, word) in
        [(Status::Fail, "failed"), (Status::Incomplete, "incomplete"), (Status::Pass, "passed")]
    {
        let count = run.codecs.iter().filter(|report| report.status() == status).count();
        if count > 0 || status == Status::Pass {
            parts.push(layout.painted(status.name(), &format!("{count} {word}")));
        }
    }
    layout.paragraph(
        "",
        4,
        &format!("{} codecs: {}; {}", run.codecs.len(), parts.join(", "), view.tally()),
    );
}

/// A subject that has no error.
fn row(layout: &Layout, subject: &Subject) -> Vec<String> {
    let mut outcome = subject.tally();
    if subject.reports.len() > 1 {
        outcome += &format!(" in {} codecs", subject.reports.len());
    }
    if let Some(notes) = summaries(subject.of_weight(Weight::Note)) {
        outcome += &format!(": {notes}");
    }
    let status = subject.status.name();
    vec![layout.painted(status, status), subject.name.clone(), outcome]
}

fn summaries<'a>(causes: impl Iterator<Item = &'a SharedCause<'a>>) -> Option<String> {
    let sentences = Vec::from_iter(causes.map(|it| it.first().finding.summary.as_str()));
    (!sentences.is_empty()).then(|| sentences.join("; "))
}

fn bug(layout: &mut Layout, cause: &SharedCause, subject: Option<&Subject>) {
    let first = cause.first();
    let finding = first.finding;
    let impact = layout.painted("error", &format!("{:<BUG_INDENT$}", finding.impact.name()));
    let owner = subject.map(|it| format!("{}: ", it.name)).unwrap_or_default();
    let head = format!("{owner}{} {} [{}]", call_of(first), finding.summary, finding.rule);
    layout.paragraph(&impact, BUG_INDENT, &head);

    let indent = " ".repeat(BUG_INDENT);
    let input = format!("{} →", finding.case.describe());
    let result = format!("{},", finding.describe_actual());
    let expected = format!("expected {}", finding.describe_expected());
    layout.pieces(&indent, BUG_INDENT, &[input, result, expected]);
    let mut circumstances = Vec::new();
    let mut command = None;
    for (label, value) in rows(first.report, finding) {
        match label {
            Label::Input | Label::Expected | Label::Got | Label::Impact => {}
            // The message of a crash ends with it.
            Label::Site if matches!(finding.actual, Reply::Crash(_)) => {}
            Label::Reproduce => command = Some(value),
            _ => circumstances.push(format!("{}: {value}", label.phrase())),
        }
    }
    let calls = calls_of([cause]);
    if calls.len() > 1 {
        circumstances.push(format!("also in {}", show::some_of(&calls[1..])));
    }
    if !circumstances.is_empty() {
        layout.paragraph(&indent, BUG_INDENT, &circumstances.join("; "));
    }
    if let Some(command) = command {
        layout.command(&format!("{indent}{}:", Label::Reproduce.phrase()), &command);
    }
}

/// All that is said of a subject but for its bugs.
fn habits(layout: &mut Layout, subject: &Subject) {
    let mut rest =
        Vec::from_iter(subject.of_weight(Weight::Leniency).chain(subject.of_weight(Weight::Note)));
    let mut inherited = Vec::new();
    while let Some(shared) = most_inherited(&rest) {
        inherited.push(Vec::from_iter(rest.extract_if(.., |it| origin_of(it) == Some(shared))));
    }
    let notes = Vec::from_iter(rest.extract_if(.., |it| it.weight() == Weight::Note));
    while let Some(first) = rest.first() {
        let calls = calls_of([*first]);
        let alike = Vec::from_iter(rest.extract_if(.., |it| calls_of([*it]) == calls));
        leniencies(layout, &calls, &alike);
    }
    for causes in &inherited {
        inherited_habits(layout, causes);
    }
    if let Some(notes) = summaries(notes.into_iter()) {
        layout.labelled("notes", &notes);
    }
    for entry in subject.stale() {
        layout.labelled("stale", &entry);
    }
    if let Some(comfort) = subject.comfort() {
        layout.paragraph("  ", 4, &comfort);
    }
    for (report, remedy) in subject.remedies() {
        if remedy.claim.contains('\n') {
            layout.code("  Instead: ", &remedy.claim);
        } else {
            layout.pieces("  ", 4, &["Instead:".into(), remedy.claim.clone()]);
        }
        let mut caveat = remedy.caveat.clone();
        if subject.reports.len() > 1 && remedy.kind == RemedyKind::Call {
            caveat = format!("That is for {}. {caveat}", show::line(&report.codec));
        }
        if !caveat.is_empty() {
            layout.paragraph("    ", 4, caveat.trim_end());
        }
    }
}

/// The entry of the catalogue that has the same habit. One that a baseline no longer covers is told in full.
fn origin_of<'a>(cause: &SharedCause<'a>) -> Option<&'a str> {
    let is_shared = cause
        .occurrences
        .iter()
        .all(|it| it.finding.same_as.is_some() && it.finding.outgrown.is_none());
    let origin = cause.first().finding.same_as.as_deref()?;
    // Of the standard call itself, a reader wants to know what it does.
    let is_itself = standard_code(origin) == cause.first().code();
    (is_shared && !is_itself).then_some(origin)
}

/// An entry of the catalogue that shares most of the errors of some calls. To share a few is chance, and a single
/// error is told best by its own sentence.
fn most_inherited<'a>(causes: &[&SharedCause<'a>]) -> Option<&'a str> {
    let errors = Vec::from_iter(causes.iter().filter(|it| it.weight() == Weight::Leniency));
    for error in &errors {
        let Some(origin) = origin_of(error) else { continue };
        let of_its_codec =
            errors.iter().filter(|it| std::ptr::eq(it.first().report, error.first().report));
        let (shared, own): (Vec<&&&SharedCause>, Vec<_>) =
            of_its_codec.partition(|it| origin_of(it) == Some(origin));
        if shared.len() > own.len().max(1) {
            return Some(origin);
        }
    }
    None
}

fn standard_code(name: &str) -> Option<String> {
    static ENTRIES: LazyLock<Vec<Description>> = LazyLock::new(catalogue::entries);
    let entry = ENTRIES.iter().find(|entry| entry.name == name)?;
    Some(entry.code.call(Op::Decode)?.to_owned())
}

fn standard_call(name: &str) -> String {
    let code = standard_code(name).filter(|it| !it.contains('\n'));
    format!("the standard {}", code.as_deref().unwrap_or(name))
}

fn inherited_habits(layout: &mut Layout, causes: &[&SharedCause]) {
    let calls = calls_of(causes.iter().copied());
    let who = match &calls[..] {
        [only] => format!("{only} reads"),
        _ => format!("{} and {} more read", calls[0], calls.len() - 1),
    };
    let standard = standard_call(origin_of(causes[0]).unwrap_or_default());
    layout.paragraph("  ", 4, &format!("{who} invalid text as {standard} does:"));
    // The worst error, and the mildest.
    let errors = Vec::from_iter(causes.iter().filter(|it| it.weight() == Weight::Leniency));
    let [worst, mildest] = [errors[0], errors[errors.len() - 1]].map(|it| it.first().finding);
    let mut pieces = vec![format!("{},", example(worst)), example(mildest)];
    if causes.len() > 2 {
        pieces[1].push(',');
        pieces.push(format!("and {}", show::counted(causes.len() - 2, "more habit")));
    }
    let impact = layout.painted("error", &format!("{:<9}", worst.impact.name()));
    layout.pieces(&format!("  {impact} "), 12, &pieces);
}

/// A line for each error. The examples stand in a column where there is room for that.
fn leniencies(layout: &mut Layout, calls: &[String], causes: &[&SharedCause]) {
    let others = match calls {
        [_, second] => format!(", as does {second}"),
        [_, second, rest @ ..] => format!(", as do {second} and {} more", rest.len()),
        _ => String::new(),
    };
    layout.paragraph("  ", 4, &format!("{} accepts invalid text{others}:", calls[0]));
    let findings = Vec::from_iter(causes.iter().map(|it| it.first().finding));
    let widest_summary = findings.iter().map(|it| width_of(&it.summary)).max().unwrap_or(0);
    let widest_example = findings.iter().map(|it| width_of(&example(it))).max().unwrap_or(0);
    let is_aligned = layout.has_room_for(14 + widest_summary + widest_example);
    let width = if is_aligned { widest_summary } else { 0 };
    for (cause, finding) in causes.iter().zip(findings) {
        let mut pieces =
            vec![format!("{:<width$}", finding.summary), format!(" {}", example(finding))];
        if let Some(id) = finding.vectors.first() {
            pieces.push(format!(" (vector {})", show::line(id)));
        }
        if let (Some(origin), [_]) = (origin_of(cause), causes) {
            pieces.push(format!(" (as {} does)", standard_call(origin)));
        }
        let impact = layout.painted("error", &format!("{:<9}", finding.impact.name()));
        layout.pieces(&format!("  {impact} "), 12, &pieces);
        if let Some(why) = &finding.outgrown {
            layout.labelled(Label::Baseline.name(), why);
        }
    }
}

fn footer(layout: &mut Layout, run: &Run) {
    for line in packages::lines(run, false) {
        layout.paragraph("", 4, &line);
    }
    if !run.codecs.is_empty() {
        let mut words = gaps::sentence(&Vec::from_iter(&run.codecs));
        if run.codecs.iter().any(|report| !report.findings.is_empty()) {
            words += " --verbose has the rest.";
        }
        layout.paragraph("", 0, &words);
    }
}
