//! Markdown, ready to paste into a bug report. Untrusted text only ever stands in code spans and blocks.

use std::fmt::Write;

use super::view::{Subject, View, calls_of};
use super::{application, gaps};
use crate::drivers::description::{Description, words};
use crate::drivers::languages;
use crate::engine::findings::rows::{Label, expectation, rows};
use crate::engine::findings::{Address, Status, Weight, reproduce};
use crate::jobs::causes::{Occurrence, SharedCause};
use crate::jobs::run::Run;
use crate::spec::reference::Op;
use crate::support::show;

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn span(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}\n\n")
}

/// Words that cannot be taken for markup stand as they are, and any others in a code span.
fn prose(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || " ,;'()-".contains(c));
    if is_plain { text.into() } else { span(text) }
}

/// The words that name the codec to someone who has neither the sender's config nor the sender's application.
fn words_for_anyone(codec: &Description) -> Vec<String> {
    match &codec.setup.installed {
        Some(copy) if copy.is_published && !codec.address.is_empty() => codec.address[..1].to_vec(),
        _ if codec.discovered.is_some() || codec.setup.is_standard() => codec.words(),
        _ => words::of(&codec.setup, &codec.code),
    }
}

fn command(Occurrence { report, finding }: Occurrence) -> Option<String> {
    let codec = words_for_anyone(report.description.as_ref()?);
    reproduce::command_at(&Address { codec, ..report.address.clone()? }, report.format, finding)
}

/// A program that makes the call, with its language.
fn program(Occurrence { report, finding }: Occurrence) -> Option<String> {
    let description = report.description.as_ref()?;
    if !finding.prelude.is_empty() {
        return None;
    }
    let lines = languages::snippet(description, &finding.case, &report.version)?;
    Some(block(description.setup.lang?.name, &show::lines(&lines).join("\n")))
}

/// A cause in full, with the program and the command that show it.
fn section(cause: &SharedCause) -> String {
    let first = cause.first();
    let finding = first.finding;
    let kind = if cause.weight() == Weight::Bug { "Bug" } else { "Leniency" };
    let who = if finding.case.op == Op::Encode { "encoder" } else { "decoder" };
    let mut out = format!("### {kind} in the {who}: {}\n\n", prose(&finding.summary));
    out.extend(program(first));
    if first.code().is_some() {
        let calls = Vec::from_iter(calls_of([cause]).iter().map(|call| span(call)));
        let _ = writeln!(out, "- **call:** {}", calls.join(", "));
    }
    for (label, value) in rows(first.report, finding) {
        let value = match label {
            Label::Impact | Label::Baseline | Label::Reproduce | Label::SameAs => continue,
            Label::Expected => expectation(finding.format, &finding.case, &finding.expected),
            _ => value,
        };
        let _ = writeln!(out, "- **{}:** {}", label.phrase(), span(&value));
    }
    let _ = writeln!(out, "- **specification:** {}\n", finding.clause());
    if let Some(command) = command(first) {
        out += &format!("To see it with basediff:\n\n{}", block("sh", &command));
    }
    out
}

/// A line for each cause. They differ from one that is shown in full only in their input.
fn list(title: &str, causes: &[&SharedCause]) -> String {
    if causes.is_empty() {
        return String::new();
    }
    let mut out = format!("### {title}\n\n");
    for cause in causes {
        let finding = cause.first().finding;
        let calls = Vec::from_iter(calls_of([*cause]).iter().map(|call| span(call)));
        let expected = expectation(finding.format, &finding.case, &finding.expected);
        let _ = write!(
            out,
            "- {} {}: {} gives {}",
            calls.join(", "),
            prose(&finding.summary),
            span(&finding.case.describe()),
            span(&finding.describe_actual()),
        );
        match &finding.waived {
            Some(reason) if !reason.is_empty() => {
                out += &format!(", accepted because {}", span(&show::line(reason)))
            }
            _ if cause.weight() == Weight::Note => {}
            _ => out += &format!(", expected {}", span(&expected)),
        }
        let _ = writeln!(out, " ({})", finding.clause());
    }
    out + "\n"
}

fn subject(subject: &Subject) -> String {
    let verdict = match subject.status {
        Status::Incomplete => "the check did not finish".into(),
        _ => subject.tally(),
    };
    let mut out = format!("## {}: {verdict}\n\n", span(&subject.name));
    let mut formats = Vec::new();
    for format in subject.reports.iter().map(|it| span(&it.used.to_string())) {
        if !formats.contains(&format) {
            formats.push(format);
        }
    }
    out += &format!("It was tested as {}", formats.join(" and "));
    if let Some(commit) =
        subject.reports[0].description.as_ref().and_then(|it| languages::commit(&it.setup))
    {
        out += &format!(", at commit {}", span(&show::line(&commit)));
    }
    out += &format!(", on {}\n\n", gaps::sentence(&subject.reports));
    for entry in subject.stale() {
        out += &block("text", &entry);
    }
    out.extend(subject.of_weight(Weight::Bug).map(section));
    let leniencies = Vec::from_iter(subject.of_weight(Weight::Leniency));
    if let [worst, rest @ ..] = &leniencies[..] {
        out += &section(worst);
        out += &list("Other invalid text that is accepted", rest);
    }
    out += &list(
        "Minor points, which the specification allows",
        &Vec::from_iter(subject.of_weight(Weight::Note)),
    );
    out += &list("Known already", &Vec::from_iter(subject.of_weight(Weight::Waived)));
    let remedies = subject.remedies();
    if !remedies.is_empty() {
        out += "### Until it is fixed\n\n";
        out.extend(remedies.iter().map(|(_, remedy)| block("text", &remedy.summary)));
    }
    out
}

pub(crate) fn render(run: &Run) -> String {
    let view = View::of(run);
    let mut out = String::new();
    if !view.problems.is_empty() {
        out += "## The check did not finish\n\n";
        out.extend(view.problems.iter().map(|it| block("text", it)));
    }
    out.extend(view.subjects.iter().map(subject));
    for line in run.left_out.iter().map(|it| show::line(it)).chain(application::plain_text(run)) {
        out += &block("text", &line);
    }
    out + &format!(
        "Reported by basediff {}. Data is in hex, and text in quotes.\n",
        env!("CARGO_PKG_VERSION")
    )
}
