//! From a description to the command that starts its adapter.

mod cache;
mod compiled;
mod packages;
mod rust;
pub(crate) mod templates;

use std::ffi::OsString;
use std::process::Command;

use super::{Description, Lang, process};
use crate::reference::Op;
use crate::support::{Result, error};

pub(super) struct Launch {
    words: Vec<OsString>,
    env: Vec<(&'static str, OsString)>,
    /// The version, where it is known before the adapter greets.
    pub(super) version: Option<String>,
    /// What to call the process in a message.
    pub(super) subject: &'static str,
}

impl Launch {
    /// Our templates reply on descriptor 3, and have stderr as their stdout from the very start, so
    /// nothing that the codec or its imports print can pass for a reply.
    fn template(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let shell = ["/bin/sh", "-c", "exec \"$@\" 3>&1 1>&2", "basediff"].map(OsString::from);
        Self {
            subject: "loading the codec failed: the process",
            ..Self::plain(shell.into_iter().chain(words.into_iter().map(Into::into)))
        }
    }

    fn plain(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            version: None,
            subject: "the adapter",
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = process::command(&self.words[0]);
        command.args(&self.words[1..]).envs(self.env.iter().cloned());
        command
    }
}

pub(super) fn prepare(description: &Description) -> Result<Launch> {
    let mut launch = match description.lang {
        _ if description.builtin => {
            let program = std::env::current_exe()
                .map_err(|cause| error!("cannot find basediff's own binary: {cause}"))?;
            Launch::plain([program.into_os_string(), "adapter".into(), description.title().into()])
        }
        None | Some(Lang::Sh) => Launch::plain(&description.command),
        Some(Lang::Python) => interpreted(description, &["python3", "-c", templates::PYTHON])?,
        Some(Lang::Node) => interpreted(description, &["node", "-e", templates::NODE])?,
        Some(Lang::Ruby) => interpreted(description, &["ruby", "-I.", "-e", templates::RUBY])?,
        Some(Lang::Perl) => {
            interpreted(description, &["perl", "-I.", "-Ilib", "-e", templates::PERL])?
        }
        Some(Lang::Php) => {
            interpreted(description, &["php", "-r", templates::PHP.trim_start_matches("<?php")])?
        }
        Some(Lang::Rust) => rust::build(description)?,
        Some(Lang::Go) => compiled::go(description)?,
        Some(Lang::Java) => compiled::java(description)?,
        Some(Lang::C) => compiled::c(description)?,
    };
    launch.version = stated_version(description)?.or(launch.version);
    let mut offers: Vec<&str> =
        Op::ALL.iter().filter(|&&op| description.call(op).is_some()).map(|op| op.name()).collect();
    offers.extend(description.has_streams().then_some("chunks"));
    launch.env.extend([
        ("BASEDIFF_PROTOCOL", "1".into()),
        ("BASEDIFF_ENCODING", description.format()?.encoding.name().into()),
        ("BASEDIFF_OFFERS", offers.join(" ").into()),
    ]);
    Ok(launch)
}

/// An interpreter gets one fixed script, which reads the description from the environment.
fn interpreted(description: &Description, words: &[&str]) -> Result<Launch> {
    let mut launch = Launch::template(words);
    let text = |value: &Option<String>| OsString::from(value.clone().unwrap_or_default());
    let installed = packages::install(description)?;
    launch.env = vec![
        ("BASEDIFF_IMPORT", description.import.join("\n").into()),
        ("BASEDIFF_ENCODE", text(&description.encode)),
        ("BASEDIFF_DECODE", text(&description.decode)),
        ("BASEDIFF_ENCODE_CHUNKS", text(&description.encode_chunks)),
        ("BASEDIFF_DECODE_CHUNKS", text(&description.decode_chunks)),
        ("BASEDIFF_TEXT_AS", if description.takes_str() { "str" } else { "bytes" }.into()),
        ("BASEDIFF_REJECTS", description.rejects.join(",").into()),
        (
            "BASEDIFF_PACKAGES",
            installed.as_ref().map(|package| package.folder.clone().into()).unwrap_or_default(),
        ),
    ];
    launch.version = installed.and_then(|package| package.version);
    Ok(launch)
}

/// Runs `--version-command`, and picks the version number from the first line that it prints.
pub(super) fn stated_version(description: &Description) -> Result<Option<String>> {
    let Some(script) = &description.version_command else { return Ok(None) };
    let output =
        cache::run("--version-command", process::command("/bin/sh").arg("-c").arg(script))?;
    let line = output.lines().next().unwrap_or_default();
    let is_number = |word: &&str| {
        word.contains('.') && word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    };
    Ok(Some(line.split_whitespace().find(is_number).unwrap_or(line).to_owned()))
}
