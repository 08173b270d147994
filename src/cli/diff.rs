//! `basediff diff`.

use std::path::PathBuf;

use super::output::{self, TextOrJson};
use super::selection::Selection;
use super::stored::Store;
use super::timeout::Timeout;
use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::engine::connection::Connection;
use crate::engine::findings::Status;
use crate::jobs::diff::{Comparison, Options, Side, Waiver, diff};
use crate::output::report;
use crate::spec::reference::Profile;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, names, show};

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

fn check_comparable(codecs: &[Description]) -> Result<()> {
    let [first, _, ..] = codecs else {
        return Err(error!("diff takes two codecs or more, not {}", codecs.len()));
    };
    let encoding = first.terms.format().encoding;
    for other in codecs {
        let own = other.terms.format().encoding;
        if !encoding.is_sibling_of(own) {
            return Err(error!(
                "{} is {encoding} and {} is {own}; they cannot be meant to read the same text (-e selects one encoding of a group)",
                first.name.clone(),
                other.name.clone()
            ));
        }
    }
    Ok(())
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let codecs = self.selection.resolve(&self.codecs)?;
        let baseline =
            self.store.open(output::target(self.out.as_deref()), &self.selection.files(&codecs))?;
        let waivers = Waiver::read_all(&baseline)?;
        check_comparable(&codecs)?;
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
        let mut comparison = compare(&codecs, &self.timeout, &options)?;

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

pub(super) fn compare(
    codecs: &[Description],
    timeout: &Timeout,
    options: &Options,
) -> Result<Comparison> {
    watch_for_interrupts();
    let bar = super::jobs::bar(&indicatif::MultiProgress::new(), "comparing");
    let (mut sides, mut runners) = (Vec::<Side>::new(), Vec::new());
    for codec in codecs {
        let title = codec.name.clone();
        let started = languages::start(codec, timeout.case_timeout)
            .map_err(|cause| error!("{title}: {cause}"))?;
        // A baseline tells codecs apart by name.
        let name = names::numbered(&title, |name| sides.iter().any(|side| side.codec == name));
        sides.push(Side { codec: name, version: started.version, format: codec.terms.format() });
        runners.push(started.runner);
    }
    let progress = |done: usize, planned: usize| {
        bar.set_length(planned.max(done) as u64);
        bar.set_position(done as u64);
    };
    let connections = runners
        .iter_mut()
        .zip(&sides)
        .map(|(runner, side)| {
            Connection::new(&mut **runner, side.format, Profile::Rfc).reporting_to(&progress)
        })
        .collect();
    Ok(diff(sides, connections, options))
}
