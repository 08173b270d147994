//! `basediff scan`.

use std::path::PathBuf;

use globset::{Glob, GlobSet};

use super::effort::EFFORT;
use super::{audit, output};
use crate::drivers::application::Scope;
use crate::drivers::process::sandbox;
use crate::engine::findings::Status;
use crate::jobs::scan;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error};

/// Audit the codecs of an application: its dependencies as they are installed, and its own files
#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_args(hide_if_refused),
    after_help = "Example:\n  echo base45==0.4.4 > requirements.txt && basediff scan"
)]
pub(super) struct Args {
    /// A folder with code in Node, Python, Rust, Go, C, C++ or Java in or below it, or the manifest or lock file of one
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Also scan what is only for development
    #[arg(long, help_heading = "Choosing codecs")]
    dev: bool,
    /// Leave out the folders and files whose path or name matches. May be repeated
    #[arg(long, value_name = "GLOB", value_parser = folder_glob, help_heading = "Choosing codecs")]
    exclude: Vec<Glob>,
    /// Look for a newer release, another call or a guard that has no errors
    #[arg(long, conflicts_with = "no_remedies", help_heading = EFFORT)]
    remedies: bool,
    #[command(flatten)]
    options: audit::Options,
}

/// A scan shares the flags of `audit`, but finds its codecs itself.
fn hide_if_refused(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "interpreter" => flag
            .help("The Python whose environment is scanned, or the Node that runs the packages")
            .help_heading("Choosing codecs"),
        "env" | "cflags" | "no_sanitize" | "threads" => flag.help_heading("Choosing codecs"),
        "quick" | "no_remedies" | "config" | "installed_in" => flag.hide(true),
        _ if flag.get_help_heading() == Some("Describing a codec") => flag.hide(true),
        _ => flag,
    }
}

fn folder_glob(text: &str) -> Result<Glob, globset::Error> {
    Glob::new(text.trim_start_matches("./").trim_end_matches("/**").trim_end_matches('/'))
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        self.options.quick = self.options.max_cases.is_none();
        self.options.no_remedies = !self.remedies;
        let (config, flags) = (&self.options.selection.config, &self.options.selection.flags);
        if config.is_some()
            || flags.describes_a_codec()
            || flags.cwd.is_some()
            || flags.installed_in.is_some()
        {
            return Err(error!(
                "scan finds its codecs itself; give --config, --cwd and descriptions to `basediff audit`"
            ));
        }
        flags.check_variables()?;
        if !flags.no_confine {
            sandbox::check()?;
        }
        // A wrong baseline is refused before anything is installed.
        self.options.job(&[])?;
        watch_for_interrupts();
        let scope = Scope {
            root: &self.folder,
            excluded: &GlobSet::new(&self.exclude).map_err(|cause| error!("--exclude: {cause}"))?,
            has_dev: self.dev,
            surroundings: &flags.setup(),
            progress: &output::remark,
        };
        let inventory = scope.read(|_| true)?;
        let mut inputs = [&inventory.manifests[..], &inventory.tree.files].concat();
        let own = inventory.tree.packages.iter().filter(|package| package.is_own());
        inputs.extend(own.flat_map(|package| package.copy().sources.clone()));
        let mut job = self.options.job(&inputs)?;
        let run = scan::run(&mut job, &scope, inventory)?;
        self.options.finish(run, &job.baseline)
    }
}
