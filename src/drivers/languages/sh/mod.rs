//! Codecs that are shell commands: one process a case, input on stdin, output on stdout.

use std::time::Duration;

use super::language::Language;
use super::launcher;
use super::start::stated_version;
use super::templates::adapter_file;
use crate::drivers::description::{Description, Traits};
use crate::drivers::process::Started;
use crate::drivers::process::child::{self, End, Finished};
use crate::engine::codec::{Abilities, Break, Feed, Reply, Runner, Timing, protocol};
use crate::spec::case::Case;
use crate::spec::reference::Op;
use crate::support::{Result, error, show};

pub(super) static SH: Language = Language {
    traits: Traits { name: "sh", flags: &[], has_strings: false, ..Traits::PLAIN },
    catalogue: Some(adapter_file!("sh/catalogue.toml")),
    ..Language::PLAIN
};

struct Shell {
    description: Description,
    timing: Timing,
}

pub(super) fn start(description: &Description, timeout: Duration) -> Result<Started> {
    let shell = Shell {
        description: description.clone(),
        timing: Timing { allowed: timeout, last: Duration::ZERO },
    };
    for &op in Op::ALL.iter().filter(|&&op| description.code.call(op).is_some()) {
        shell.check_set_up(op)?;
    }
    let version = stated_version(&description.setup)?.unwrap_or_else(|| "unknown".into());
    Ok(Started { runner: Box::new(shell), version, has_runtime_version: false })
}

impl Shell {
    fn run(&self, op: Op, input: &[u8]) -> Result<Finished> {
        let call = self.description.code.call(op).unwrap_or_default();
        let mut command = launcher::program(&self.description.setup, "/bin/sh")?;
        command
            .arg("-c")
            .arg([self.description.code.imports.join("\n").as_str(), call].join("\n").trim_start());
        let finished = child::run(
            &command,
            input,
            self.timing.allowed_for(&Case::new(op, input)),
            (64 << 10) + 16 * input.len(),
        )?;
        match finished.end {
            End::Exited(status) if matches!(status.code(), Some(126 | 127)) => Err(error!(
                "the command `{}` cannot be run{}",
                show::line(call),
                child::quote_output(&finished.stderr)
            )),
            _ => Ok(finished),
        }
    }

    /// A command that refuses every valid input has a wrong flag, not a bug.
    fn check_set_up(&self, op: Op) -> Result<()> {
        let format = self.description.terms.format();
        let mut last = String::new();
        for data in [[0x10, 0x42, 0x08, 0x21, 0x04].repeat(3), vec![0; 15], b"f".to_vec()] {
            let finished =
                self.run(op, &if op == Op::Encode { data } else { format.encode(&data) })?;
            last.clone_from(&finished.stderr);
            if !matches!(reply(finished), Reply::Reject(_)) {
                return Ok(());
            }
        }
        let call = show::line(self.description.code.call(op).unwrap_or_default());
        Err(error!("the command `{call}` fails on valid input{}", child::quote_output(&last)))
    }
}

fn reply(finished: Finished) -> Reply {
    let last_words =
        || protocol::message(finished.stderr.lines().next_back().unwrap_or_default().as_bytes());
    match finished.end {
        End::TimedOut => Reply::Hang,
        End::TooMuchOutput => {
            Reply::crash("output too long: it is out of all proportion to the input")
        }
        End::Exited(status)
            if !status.success()
                && let Some(fault) = protocol::last_memory_fault(&finished.stderr) =>
        {
            fault
        }
        End::Exited(status) => match status.code() {
            Some(0) => Reply::Ok(finished.stdout),
            // The shell reports a signal as 128 plus its number.
            Some(code @ 129..=159) => {
                Reply::crash(format!("the process was killed by signal {}", code - 128))
            }
            Some(_) => Reply::Reject(last_words()),
            None => Reply::crash(format!("the process {}", child::describe_exit(status))),
        },
    }
}

impl Runner for Shell {
    fn abilities(&self) -> Abilities {
        let code = &self.description.code;
        Abilities {
            encode: code.call(Op::Encode).is_some(),
            decode: code.call(Op::Decode).is_some(),
            large: true,
            costly: true,
            ..Abilities::default()
        }
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        while let Some(case) = feed.next_case() {
            let finished = self.run(case.op, &case.input)?;
            let took = finished.took;
            let reply = reply(finished);
            if reply == Reply::Hang {
                return Ok(Some(Break { case, reply, unanswered: Vec::new() }));
            }
            self.timing.last = took;
            feed.answer(case, reply);
        }
        Ok(None)
    }

    fn timing(&self) -> Option<Timing> {
        Some(self.timing)
    }
}
