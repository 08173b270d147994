//! `basediff diff`.

use std::path::PathBuf;

use super::effort::Timeout;
use super::output::{self, TextOrJson};
use super::stored::Store;
use crate::engine::findings::Status;
use crate::jobs::diff::{Options, Waiver, agreeing_calls, check_comparable, compare};
use crate::jobs::selection::Selection;
use crate::output::report;
use crate::support::{Result, error, show};

/// Show where codecs disagree with each other
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  basediff diff rust/base45 rust/qr-base45\n  basediff diff python/base64 node/base64"
)]
pub(super) struct Args {
    /// Two or more catalogue entries, groups or names from --config. The last may be described in flags instead
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    /// Seeds the random part of the plan
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Sample the plan down to about N cases [default: all, or 2000 for a shell command]
    #[arg(long, value_name = "N")]
    max_cases: Option<usize>,
    /// Build the examples from this token of yours. It goes into no baseline or vector file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    sample: Option<String>,
    /// Do not look for calls that agree
    #[arg(long)]
    no_remedies: bool,
    #[command(flatten)]
    store: Store,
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

/// Each of a token's thousands of variants is as long as the token.
const LONGEST_SAMPLE: usize = 16 << 10;

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let selected = self.selection.resolve(&self.codecs)?;
        selected.left_out.iter().for_each(|it| output::remark(it));
        let codecs = &selected.codecs;
        let baseline =
            self.store.open(output::target(self.out.as_deref()), &self.selection.files(codecs))?;
        let waivers = Waiver::read_all(&baseline)?;
        check_comparable(codecs)?;
        if self.sample.as_ref().is_some_and(|sample| !(1..=LONGEST_SAMPLE).contains(&sample.len()))
        {
            return Err(error!(
                "--sample takes a text of 1 byte to {}",
                show::size(LONGEST_SAMPLE)
            ));
        }
        let sample = self.sample.as_ref().map(String::as_bytes);
        let options =
            Options { seed: self.seed, case_limit: self.max_cases, sample, waivers: &waivers };
        let mut comparison = compare(codecs, self.timeout.starter(), &options)?;
        comparison.problems.extend(selected.problems());
        if !self.no_remedies && !self.store.update_baseline {
            let starter = self.timeout.starter();
            comparison.remedies =
                agreeing_calls(&comparison, codecs, &self.selection, starter, &options);
        }

        let unsaved = comparison.only_in_sample();
        if self.store.save.is_some() && unsaved > 0 {
            output::remark(&format!(
                "no vector is saved for {} that only your --sample shows",
                show::counted(unsaved, "difference")
            ));
        }
        let saved = self
            .store
            .save
            .as_deref()
            .map_or(Ok(()), |path| output::save_file(comparison.vector_file(), path));
        let updated = self.store.update(&baseline, || comparison.update(&baseline, &waivers));
        let content = match self.format {
            TextOrJson::Text => report::diff::text(&comparison, self.out.is_none()),
            TextOrJson::Json => report::diff::json(&comparison),
        };
        output::deliver(self.out.as_deref(), &content)?;
        comparison.problems.iter().for_each(|problem| output::complain(problem));
        self.store.advise(comparison.status() == Status::Fail);
        saved.and(updated).map(|()| comparison.status())
    }
}
