//! `basediff try`.

use std::ffi::OsString;
use std::path::Path;

use super::effort::{Jobs, Timeout};
use super::output::{self, TextOrJson};
use crate::engine::findings::Status;
use crate::jobs::selection::Selection;
use crate::jobs::try_text::{TryJob, explain};
use crate::output::report::try_text;
use crate::spec::case::{Call, Case, Prelude};
use crate::spec::reference::Op;
use crate::support::{Error, Result, error, files, hex};

/// Explain one text: where it goes wrong, what decoders make of it, or which encodings take it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  basediff try -e base45 V5
  basediff try V5 rust/base45
  echo eyJhIjoxfQ | basediff try --stdin
  basediff try -e base45 --op encode --hex 0010 rust faulty/base45-trailing-zero
  basediff try -e base64 -- -- rust/base64")]
pub(super) struct Args {
    /// The text. Put `--` before one that starts with a dash
    text: Option<OsString>,
    /// Catalogue entries or groups, or names from --config [default: all that can run here]
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    /// Read the text from standard input, without one final line end, and take every argument for a codec
    #[arg(long)]
    stdin: bool,
    /// TEXT is given in hex, where `41*1000+3d` is 1,000 times `41` and then `3d`
    #[arg(long)]
    hex: bool,
    /// The direction
    #[arg(long, default_value = "decode")]
    op: Op,
    /// Give the input as a stream, split at these offsets
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    splits: Vec<usize>,
    /// Make another call than the plain one: buffer=N, buffer=stated, offset=N, write=N, read=N, again, len=N, in-place or threads=N
    #[arg(long, value_name = "SETTING")]
    call: Option<String>,
    /// Send this request first, as the adapter protocol spells it: 'decode 5a67'. May be repeated
    #[arg(long, value_name = "REQUEST")]
    after: Vec<String>,
    /// Make the calls this often, and see whether the result changes
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    fn text(&mut self) -> Result<Vec<u8>> {
        if self.stdin {
            self.codecs.splice(..0, self.text.take().map(|it| it.to_string_lossy().into_owned()));
            let text = files::read(Path::new("/dev/stdin"))?;
            if self.op == Op::Encode && !self.hex {
                return Ok(text);
            }
            return Ok(text
                .strip_suffix(
                    b"
",
                )
                .or(text.strip_suffix(
                    b"
",
                ))
                .unwrap_or(&text)
                .to_vec());
        }
        let flags = &mut self.selection.flags;
        // With no TEXT before `--`, what follows it is the text and the codecs, and no adapter command.
        if self.text.is_none() && !flags.command.is_empty() {
            self.text = Some(flags.command.remove(0).into());
            self.codecs = std::mem::take(&mut flags.command);
        }
        let text =
            self.text.take().ok_or_else(|| error!("give the text to try, or pass --stdin"))?;
        Ok(text.into_encoded_bytes())
    }

    /// Says which encodings take the text. It fails if there is none.
    fn guess_encoding(&self, text: &[u8]) -> Result<Status> {
        let parts = explain::parts(text);
        output::print(&match self.format {
            TextOrJson::Text => try_text::readings_text(&parts),
            TextOrJson::Json => try_text::readings_json(&parts),
        })?;
        Ok(if parts.iter().any(|it| it.readings.is_empty()) { Status::Fail } else { Status::Pass })
    }

    fn case(&mut self) -> Result<Case> {
        let text = self.text()?;
        let input = if self.hex {
            hex::decode_runs(&text).map_err(|cause| error!("TEXT is not hex: {cause}"))?
        } else {
            text
        };
        if !self.splits.is_sorted() || self.splits.iter().any(|&at| at > input.len()) {
            return Err(error!("--splits takes rising offsets between 0 and {}", input.len()));
        }
        Ok(Case {
            op: self.op,
            input,
            call: Call::parse(self.splits.clone(), self.call.as_deref()).map_err(Error)?,
        })
    }

    pub(super) fn run(mut self) -> Result<Status> {
        let job = TryJob {
            case: self.case()?,
            prelude: Prelude::parse(&self.after, self.rounds).map_err(Error)?,
            starter: self.timeout.starter(),
            workers: self.jobs.workers(),
        };
        let selected = self.selection.resolve(&self.codecs)?;
        if selected.codecs.is_empty()
            && self.selection.flags.encoding.is_none()
            && self.op == Op::Decode
        {
            return self.guess_encoding(&job.case.input);
        }
        output::remark_on(&selected);
        let tried = job.run(self.selection, selected.codecs)?;
        if !tried.absent.is_empty() {
            output::remark(&format!("cannot run here: {}", tried.absent.join(", ")));
        }
        output::print(&match self.format {
            TextOrJson::Text => try_text::text(&tried),
            TextOrJson::Json => try_text::json(&tried),
        })?;
        for (name, answer) in &tried.answers {
            if let Err(cause) = answer {
                output::complain(&format!("{name}: {cause}"));
            }
        }
        Ok(tried.status())
    }
}
