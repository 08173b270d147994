//! `basediff diff`.

use std::path::PathBuf;

use super::output::{self, TextOrJson};
use super::selection::{Selection, Timeout};
use crate::codec::external::Description;
use crate::diff::{Side, diff};
use crate::findings::Status;
use crate::reference::Profile;
use crate::report;
use crate::session::Session;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error};

/// Show where two codecs disagree with each other
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  basediff diff rust/base45 rust/qr-base45\n  basediff diff python/base64 node/base64"
)]
pub(super) struct Args {
    /// Two catalogue entries or names from --config. The second may be described in flags instead
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    /// Seeds the random part of the plan
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Sample the plan down to about N cases [default: all, or 2000 for a shell command]
    #[arg(long, value_name = "N")]
    max_cases: Option<usize>,
    #[command(flatten)]
    timeout: Timeout,
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    /// Write the report to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let codecs = self.selection.resolve(&self.codecs)?;
        output::keep_apart(&[output::target(self.out.as_deref())], &self.selection.files(&codecs))?;
        let [a, b] = &codecs[..] else {
            return Err(error!("diff takes two codecs, not {}", codecs.len()));
        };
        let encodings = (a.format()?.encoding, b.format()?.encoding);
        if !encodings.0.family().any(|member| member == encodings.1) {
            return Err(error!(
                "{} is {} and {} is {}; they cannot be meant to read the same text",
                a.title(),
                encodings.0,
                b.title(),
                encodings.1
            ));
        }

        watch_for_interrupts();
        let bars = indicatif::MultiProgress::new();
        let bar = super::jobs::bar(&bars, "comparing");
        let start = |codec: &Description| -> Result<_> {
            let started = codec
                .start(self.timeout.case_timeout)
                .map_err(|cause| error!("{}: {cause}", codec.title()))?;
            Ok((
                Side { codec: codec.title(), version: started.version, format: codec.format()? },
                started.runner,
            ))
        };
        let ((side_a, mut runner_a), (side_b, mut runner_b)) = (start(a)?, start(b)?);
        let progress = |done: usize, planned: usize| {
            bar.set_length(planned.max(done) as u64);
            bar.set_position(done as u64);
        };
        let sessions = [
            Session::new(&mut *runner_a, side_a.format, Profile::Rfc).reporting_to(&progress),
            Session::new(&mut *runner_b, side_b.format, Profile::Rfc),
        ];
        let comparison = diff([side_a, side_b], sessions, self.seed, self.max_cases);
        bar.finish_and_clear();

        let content = match self.format {
            TextOrJson::Text => report::diff::text(&comparison, self.out.is_none()),
            TextOrJson::Json => report::diff::json(&comparison),
        };
        output::deliver(self.out.as_deref(), &content)?;
        comparison.problems.iter().for_each(|problem| output::complain(problem));
        Ok(comparison.status())
    }
}
