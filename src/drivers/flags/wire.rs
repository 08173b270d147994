//! The flags of a wire format.

use crate::spec::reference::{Affix, DataAs, FullLine, Hrp, LineEnd, Wire};

#[derive(clap::Args)]
struct WireFlags {
    /// The text has no final `=`
    #[arg(long)]
    no_padding: bool,
    /// Base16 or base32 text is in lower case
    #[arg(long)]
    lowercase: bool,
    /// Crockford's base32 is written as a number, with the spare bits first
    #[arg(long)]
    fill_left: bool,
    /// Lines hold N characters
    #[arg(long, value_name = "N")]
    wrap: Option<usize>,
    /// How lines end [default: lf]
    #[arg(long)]
    line_end: Option<LineEnd>,
    /// The last line is ended too
    #[arg(long)]
    final_newline: bool,
    /// The last line is ended only if it is full, or full without a pad
    #[arg(long, value_name = "LINE")]
    final_newline_if: Option<FullLine>,
    /// Every text starts with this, such as 0x
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prefix: Option<Affix>,
    /// Every text ends with this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    suffix: Option<Affix>,
    /// The human-readable part of Bech32 [default: bc]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    hrp: Option<Hrp>,
    /// With `str`, the encoder takes a string and encodes its UTF-8, and the decoder returns a string [default: bytes]
    #[arg(long)]
    data_as: Option<DataAs>,
}

impl clap::FromArgMatches for Wire {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let flags = WireFlags::from_arg_matches(matches)?;
        Ok(Self {
            no_padding: flags.no_padding,
            lowercase: flags.lowercase,
            fill_left: flags.fill_left,
            wrap: flags.wrap,
            line_end: flags.line_end,
            final_newline: flags.final_newline,
            final_newline_if: flags.final_newline_if,
            prefix: flags.prefix,
            suffix: flags.suffix,
            hrp: flags.hrp,
            data_as: flags.data_as,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for Wire {
    fn augment_args(command: clap::Command) -> clap::Command {
        WireFlags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        WireFlags::augment_args_for_update(command)
    }
}
