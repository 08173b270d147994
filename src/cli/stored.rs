//! The files that a run adds to: regression vectors, and the baseline.

use std::ffi::OsString;
use std::path::PathBuf;

use super::output::{self, Destination};
use crate::engine::gate::Baseline;
use crate::spec::vectors::VectorFile;
use crate::support::{Result, error, secrets, show, store};

#[derive(clap::Args)]
#[command(next_help_heading = "Files that last")]
pub(super) struct Store {
    /// Merge a regression vector for each finding into this file
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Waive the findings that this file lists; an entry that no longer holds fails the run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Rewrite the baseline to match this run, keeping reasons and comments
    #[arg(long, requires = "baseline")]
    pub(super) update_baseline: bool,
}

impl Store {
    /// Reads the baseline. Whatever can be refused is refused here, before the work and not after it.
    pub(super) fn open(&self, report: Destination, inputs: &[PathBuf]) -> Result<Baseline> {
        let targets =
            [report, ("--save", self.save.as_deref()), ("--baseline", self.baseline.as_deref())];
        output::keep_apart(&targets, inputs)?;
        self.save.as_deref().map(VectorFile::open_for_saving).transpose()?;
        match &self.baseline {
            Some(path) if path.exists() => Baseline::read(path),
            Some(path) if !self.update_baseline => Err(error!(
                "{} does not exist; create it with: {}",
                path.display(),
                update_command()
            )),
            Some(_) => Ok(Baseline::empty_file()),
            None => Ok(Baseline::default()),
        }
    }

    /// With `--update-baseline`, writes the text that `new` makes.
    pub(super) fn update(
        &self,
        old: &Baseline,
        new: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let (true, Some(path)) = (self.update_baseline, self.baseline.as_deref()) else {
            return Ok(());
        };
        let _lock = store::lock_beside(path)?;
        if path.exists() && !Baseline::read(path)?.is_same_as(old) {
            return Err(error!(
                "{} changed during the audit, and was left as it is; run the command again",
                path.display()
            ));
        }
        store::write(path, new()?.as_bytes())?;
        output::remark(&format!("updated {}", path.display()));
        Ok(())
    }

    /// Says how to accept the results of a run that has failed its baseline.
    pub(super) fn advise(&self, has_failed: bool) {
        if self.baseline.is_some() && has_failed {
            output::remark(&format!(
                "the baseline does not match; to accept these results, run: {}",
                update_command()
            ));
        }
    }
}

/// This command line, with `--update-baseline` and without secrets.
pub(super) fn update_command() -> String {
    let mut arguments = std::env::args_os().skip(1);
    let mut words = vec![
        OsString::from("basediff"),
        arguments.next().unwrap_or_default(),
        "--update-baseline".into(),
    ];
    for word in arguments.filter(|word| word != "--update-baseline") {
        let Some(text) = word.to_str() else {
            words.push(word);
            continue;
        };
        if text.starts_with("--env=") {
            words.push("--env".into());
        }
        let text = text.strip_prefix("--env=").unwrap_or(text);
        words.push(match text.split_once('=') {
            Some((name, value)) if words.last().is_some_and(|last| last == "--env") => {
                format!("{name}={}", secrets::shown_value(name, value)).into()
            }
            _ => secrets::redacted(text).into_owned().into(),
        });
    }
    show::command(&words)
}
