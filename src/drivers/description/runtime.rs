//! Whether a codec can run on this machine.

use std::time::Duration;

use super::{Provider, Setup};
use crate::drivers::process::child;
use crate::support::{Result, error};

impl Setup {
    /// `name` is what the codec is called in a message.
    pub(crate) fn check_runtime(&self, name: &str) -> Result<()> {
        if self.interpreter.is_some() && !self.traits().takes("--interpreter") {
            return Err(error!("--interpreter does not go with {name}"));
        }
        if self.typed_cflags.is_some() && !self.traits().takes("--cflags") {
            return Err(error!("--cflags does not go with {name}"));
        }
        if !self.folder().is_dir() {
            return Err(error!("the working folder {} does not exist", self.folder().display()));
        }
        match self.missing_program() {
            Some(program) if matches!(self.provider, Provider::Vendor(vendor) if vendor == program) => {
                Err(error!(
                    "this entry is for {program}, and this system has another; describe that one with --lang"
                ))
            }
            Some(program) => Err(error!("`{program}` was not found, or is not executable")),
            None => Ok(()),
        }
    }

    /// A program that the codec needs, and that is not installed.
    pub(crate) fn missing_program(&self) -> Option<&str> {
        let mut programs = match &self.interpreter {
            Some(interpreter) => vec![interpreter.as_str()],
            None if self.is_builtin() => Vec::new(),
            None => self.traits().programs.to_vec(),
        };
        programs.extend(self.adapter_command.first().map(String::as_str));
        if let Some(command) = &self.version_command {
            programs.extend(command.split_whitespace().next());
        }
        programs.into_iter().find(|program| !self.finds(program)).or_else(|| self.missing_vendor())
    }

    pub(crate) fn finds(&self, program: &str) -> bool {
        let folder = std::path::absolute(self.folder()).unwrap_or_default();
        which::which_in(program, self.variable("PATH"), folder).is_ok()
    }

    fn missing_vendor(&self) -> Option<&'static str> {
        let Provider::Vendor(vendor) = self.provider else { return None };
        let script = self.version_command.as_ref()?;
        let mut shell = self.trusted("/bin/sh");
        let output = child::run(shell.args(["-c", script]), b"", Duration::from_secs(60), 1 << 20);
        let is_its_own =
            output.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains(vendor));
        (!is_its_own).then_some(vendor)
    }
}
