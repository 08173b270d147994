//! Whether a description makes sense, and whether it can run here.

use super::{Description, Role};
use crate::engine::codec::Offer;
use crate::spec::case::THREADS;
use crate::spec::reference::Op;
use crate::support::{Result, error, show};

impl Description {
    /// Refuses a description that is incomplete or has parts that would be ignored.
    pub(crate) fn validate(&self) -> Result<()> {
        self.check_calls()?;
        self.format()?;
        self.check_variables()?;
        self.misfit().map_or(Ok(()), |misfit| Err(error!("{misfit}")))
    }

    /// Why `--threads` or `--in-place` cannot be honoured, if one is given and cannot.
    pub(super) fn broken_promise(&self) -> Option<String> {
        let subject = match self.lang {
            _ if self.builtin => "a built-in codec (describe the crate with --lang rust)".into(),
            Some(lang) => format!("--lang {lang}"),
            None if !self.command.is_empty() => {
                "an adapter command, whose greeting says what it offers".into()
            }
            None => return None,
        };
        let language = self.lang.filter(|_| !self.builtin);
        if self.threads.is_some_and(|count| !THREADS.contains(&count)) {
            Some(format!("--threads takes {} to {}", THREADS.start(), THREADS.end()))
        } else if self.threads.is_some() && !language.is_some_and(|lang| lang.takes("--threads")) {
            Some(format!(
                "--threads does not go with {subject}: only C, C++, Rust, Go and Java are called from threads that share memory"
            ))
        } else if self.in_place && !language.is_some_and(|lang| lang.writes_to_out) {
            Some(format!(
                "--in-place does not go with {subject}: only in C and C++ can `out` be `text`"
            ))
        } else if self.in_place && !self.abilities().offers(Op::Decode, Offer::InPlace) {
            Some("--in-place needs a --decode or --decode-into that writes to `out`".into())
        } else {
            None
        }
    }

    pub(crate) fn check_variables(&self) -> Result<()> {
        let is_malformed =
            |it: &&String| it.split_once('=').is_none_or(|(name, _)| name.is_empty());
        match self.env.iter().find(is_malformed) {
            Some(variable) => {
                Err(error!("--env takes NAME=VALUE, not {}", show::text(variable.as_bytes())))
            }
            None => Ok(()),
        }
    }

    fn check_calls(&self) -> Result<()> {
        let refuse = |cause: &str| Err(error!("{cause}"));
        let Some(lang) = self.lang else {
            return match self
                .call_flags()
                .iter()
                .find(|(flag, _)| !["--version-command", "--env", "--cwd"].contains(flag))
            {
                _ if self.builtin => Ok(()),
                Some((flag, _)) if self.command.is_empty() => {
                    refuse(&format!("{flag} needs --lang"))
                }
                Some((flag, _)) => refuse(&format!("{flag} does not go with an adapter command")),
                None if self.command.is_empty() => {
                    refuse("the codec needs --lang and an expression, or an adapter command")
                }
                None => Ok(()),
            };
        };
        if !self.command.is_empty() {
            return refuse(&format!("an adapter command does not go with --lang {lang}"));
        }
        if let Some((flag, _)) = self.call_flags().iter().find(|(flag, _)| !lang.takes(flag)) {
            let hint = match *flag {
                "--package" => lang.without_packages,
                "--encode-len" | "--decode-len" => {
                    Some("it is for the integers of fixed size of C, C++, Rust, Go and Java")
                }
                _ => None,
            };
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            return refuse(&format!("{flag} does not go with --lang {lang}{hint}"));
        }
        if let Some(only) =
            lang.only_rejects.filter(|only| self.rejects.iter().any(|kind| kind != only))
        {
            return refuse(&format!("with --lang {lang}, --rejects can only be `{only}`"));
        }
        if self
            .package
            .as_ref()
            .is_some_and(|package| package.is_empty() || package.starts_with('-'))
        {
            return refuse("--package takes a package's name and version");
        }
        let expressions = self.expressions();
        for size in expressions.iter().filter(|it| it.role == Role::Size) {
            if !expressions.iter().any(|it| (it.op, it.role) == (size.op, Role::Into)) {
                return refuse(&format!(
                    "--{0}-size needs --{0}-into, an expression that writes to `out`",
                    size.op
                ));
            }
        }
        if self.abilities().is_empty() {
            return refuse("the codec needs --encode, --decode, or both");
        }
        Ok(())
    }

    /// A program that the codec needs, and that is not installed.
    pub(crate) fn missing_program(&self) -> Option<&str> {
        let mut programs =
            self.lang.filter(|_| !self.builtin).map_or(&[][..], |lang| lang.programs).to_vec();
        programs = self.interpreter.as_deref().map_or(programs, |own| vec![own]);
        programs.extend(self.command.first().map(String::as_str));
        programs.extend(
            self.version_command.iter().filter_map(|command| command.split_whitespace().next()),
        );
        programs.into_iter().find(|program| !self.finds(program)).or_else(|| self.missing_vendor())
    }

    /// Another implementation may go by the same program's name.
    fn missing_vendor(&self) -> Option<&'static str> {
        let (vendor, script) = (self.vendor?, self.version_command.as_ref()?);
        let output = self
            .command("/bin/sh")
            .args(["-c", script])
            .stdin(std::process::Stdio::null())
            .output();
        (!output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains(vendor)))
            .then_some(vendor)
    }

    pub(crate) fn check_runtime(&self) -> Result<()> {
        if self.interpreter.is_some() && !self.language().takes("--interpreter") {
            return Err(error!("--interpreter does not go with {}", self.title()));
        }
        if !self.folder().is_dir() {
            return Err(error!("the working folder {} does not exist", self.folder().display()));
        }
        match self.missing_program() {
            Some(vendor) if Some(vendor) == self.vendor => Err(error!(
                "this entry is for {vendor}, and this system has another; describe that one with --lang"
            )),
            Some(program) => Err(error!("`{program}` was not found, or is not executable")),
            None => Ok(()),
        }
    }
}
