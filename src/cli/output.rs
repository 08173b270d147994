//! Where results go. Reports go to stdout or a file; everything else goes to stderr.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::engine::findings::{Finding, Report, Status};
use crate::engine::judge::Impact;
use crate::jobs::run::{CodecReport, Run};
use crate::jobs::selection::Selected;
use crate::output::report::layout::{Layout, PIPE_WIDTH, paint};
use crate::output::report::{application, brief, html, json, junit, markdown, sarif, verbose};
use crate::spec::reference::Rule;
use crate::spec::vectors::VectorFile;
use crate::support::{Result, error, show, store};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    Junit,
    Markdown,
    Html,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum TextOrJson {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The report")]
pub(super) struct Output {
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Write the report to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show every finding in full, with the command that repeats it
    #[arg(short, long)]
    verbose: bool,
    /// Fail only on errors of this impact or worse [default: on every error]
    #[arg(long, value_name = "IMPACT")]
    fail_on: Option<Impact>,
}

impl Output {
    pub(super) fn target(&self) -> Destination<'_> {
        target(self.out.as_deref())
    }

    /// Writes the report, and returns the run's status.
    pub(super) fn emit(&self, run: &mut Run) -> Result<Status> {
        for report in &mut run.codecs {
            report.fail_on = self.fail_on.unwrap_or(Impact::Other);
        }
        let out = self.out.as_deref();
        let report = match self.format {
            ReportFormat::Text => {
                let audits = if self.verbose {
                    verbose::render(run, out.is_none())
                } else {
                    brief::render(run, layout(out))
                };
                let mut parts = Vec::from_iter(application::verdict(run, layout(out)));
                parts.push(audits);
                parts.extend(
                    run.scan.iter().map(|it| application::text(it, layout(out), self.verbose)),
                );
                parts.retain(|part| !part.trim().is_empty());
                parts.join("\n")
            }
            ReportFormat::Sarif => sarif::render(run),
            ReportFormat::Json => json::render(run),
            ReportFormat::Junit => junit::render(run)?,
            ReportFormat::Markdown => markdown::render(run),
            ReportFormat::Html => html::render(run)?,
        };
        let written = deliver(out, &report);
        if written.is_err() && out.is_some() {
            // The run may have taken long. Its result is not thrown away.
            print(&report)?;
        }
        if self.format != ReportFormat::Text || out.is_some() || !std::io::stdout().is_terminal() {
            [run.codec_problems(), run.problems()]
                .concat()
                .iter()
                .for_each(|problem| complain(problem));
        }
        written.map(|()| run.status())
    }
}

pub(super) fn layout(out: Option<&Path>) -> Layout {
    let terminal = console::Term::stdout().size_checked().filter(|_| out.is_none());
    Layout::new(terminal.map_or(PIPE_WIDTH, |(_, columns)| columns.into()), out.is_none())
}

pub(super) fn deliver(out: Option<&Path>, content: &str) -> Result<()> {
    out.map_or_else(|| print(content), |path| store::write(path, content.as_bytes()))
}

/// Prints to stdout, with colour only where it is wanted. A reader that has left is no error.
pub(super) fn print(content: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(content.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(error!("cannot write to stdout: {cause}"))
        }
        _ => Ok(()),
    }
}

fn to_stderr(label: &str, message: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(true, label, &format!("{label}:")),
        show::lines(message).join("\n")
    );
}

pub(super) fn complain(message: &str) {
    to_stderr("error", message);
}

/// For a command that writes no report of a run: what its selection has passed over.
pub(super) fn remark_on(selected: &Selected) {
    selected.left_out.iter().chain(&selected.problems()).for_each(|it| remark(it));
}

pub(super) fn remark(message: &str) {
    to_stderr("info", message);
}

/// Merges the regression vectors of `reports` into a file.
pub(super) fn save(reports: &[CodecReport], path: &Path) -> Result<()> {
    let is_lost = |finding: &&Finding| {
        matches!(finding.rule, Rule::Unstable(_)) && !finding.can_be_replayed()
    };
    for finding in reports.iter().flat_map(|report| report.findings()).filter(is_lost) {
        remark(&format!(
            "{} has no vector, as no list of requests was found that brings it back",
            finding.rule
        ));
    }
    save_file(Report::vector_file(reports.iter().map(|it| &it.report)), path)
}

pub(super) fn save_file(file: VectorFile, path: &Path) -> Result<()> {
    let added = file.save_into(path)?;
    remark(&format!("saved {} to {}", show::counted(added, "new vector"), path.display()));
    Ok(())
}

/// A flag that names a file to write, and that file.
pub(super) type Destination<'a> = (&'static str, Option<&'a Path>);

/// Where the report goes. The shell may have pointed stdout at a file, too.
pub(super) fn target(out: Option<&Path>) -> Destination<'_> {
    out.map_or(("stdout", Some(Path::new("/dev/stdout"))), |out| ("--out", Some(out)))
}

/// Refuses to write to a file that the same run also reads, or writes for another purpose.
pub(super) fn keep_apart(targets: &[Destination], inputs: &[PathBuf]) -> Result<()> {
    let targets: Vec<(&str, &Path)> =
        targets.iter().filter_map(|&(flag, path)| Some((flag, path?))).collect();
    for (at, &(flag, target)) in targets.iter().enumerate() {
        // Two outputs may be added to one stream.
        let outputs = (targets[at + 1..].iter().map(|&(_, other)| other))
            .filter(|other| !(store::is_stream(target) && store::is_stream(other)));
        let mut others = outputs.chain(inputs.iter().map(PathBuf::as_path));
        if let Some(other) = others.find(|other| store::is_same_file(target, other)) {
            return Err(error!(
                "{flag} would overwrite {}, which this command also uses",
                other.display()
            ));
        }
    }
    Ok(())
}
