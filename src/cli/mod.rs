//! Arguments and exit codes.

mod adapter;
mod audit;
mod check;
mod diff;
mod discover;
mod effort;
mod export;
mod fuzz;
mod history;
mod list;
mod output;
mod scan;
mod selection;
mod stored;
mod triage;
mod try_text;
mod vector_files;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::drivers::process::sandbox;
use crate::engine::findings::Status;
use crate::support::Result;

/// Finds where a base16, base32, base45, base58, base64, base85 or Bech32 codec departs from its specification
#[derive(Parser)]
#[command(
    name = "basediff",
    version,
    term_width = 0,
    after_help = "\
Exit status: 0 no error found, 1 at least one, 2 could not audit or incomplete.

Example:
  basediff audit rust/base45"
)]
enum Command {
    Audit(audit::Args),
    Scan(scan::Args),
    Fuzz(fuzz::Args),
    Discover(discover::Args),
    History(history::Args),
    Check(check::Args),
    Triage(triage::Args),
    Export(export::Args),
    Diff(diff::Args),
    Try(try_text::Args),
    List(list::Args),
    Adapter(adapter::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  basediff completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Audit(args) => args.run(),
        Command::Scan(args) => args.run(),
        Command::Fuzz(args) => args.run(),
        Command::Discover(args) => args.run(),
        Command::History(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Triage(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Diff(args) => args.run(),
        Command::Try(args) => args.run(),
        Command::List(args) => args.run(),
        Command::Adapter(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "basediff", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Status::Pass)
        }
    }
}

/// The whole of the binary. It is public only because the binary is a crate of its own.
pub fn main() -> ExitCode {
    if let Some(code) = sandbox::run_if_asked() {
        return code;
    }
    ExitCode::from(match run(Command::parse()) {
        Ok(Status::Pass) => 0,
        Ok(Status::Fail) => 1,
        Ok(Status::Incomplete) => 2,
        Err(cause) => {
            output::complain(&cause.0);
            2
        }
    })
}
