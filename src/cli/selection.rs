//! The flags that choose codecs.

use std::path::PathBuf;

use globset::{Glob, GlobSet};

use crate::drivers::flags::CodecFlags;
use crate::jobs::selection::Selection;

// A selection as it is typed, with `--alphabet` still apart from the encoding.
#[derive(clap::Args)]
#[command(next_help_heading = "Choosing codecs")]
struct Typed {
    /// A TOML file of [[codec]] tables, whose keys are the flags that describe a codec
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not try the functions of a package whose path matches, such as 'lib.hex.*'. May be repeated
    #[arg(long, value_name = "GLOB")]
    skip_call: Vec<Glob>,
    #[command(flatten)]
    flags: CodecFlags,
}

impl clap::FromArgMatches for Selection {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let Typed { config, mut flags, skip_call } = Typed::from_arg_matches(matches)?;
        let invalid = |cause: String| clap::Error::raw(clap::error::ErrorKind::InvalidValue, cause);
        flags.settle_alphabet().map_err(|cause| invalid(cause.0))?;
        let skipped = GlobSet::new(skip_call).map_err(|cause| invalid(cause.to_string()))?;
        Ok(Self { config, flags, skipped })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl clap::Args for Selection {
    fn augment_args(command: clap::Command) -> clap::Command {
        Typed::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Typed::augment_args_for_update(command)
    }
}
