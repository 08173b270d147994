//! The working folder and the environment in which a codec is built and run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Description;
use crate::drivers::process::child;
use crate::drivers::process::confinement::Confinement;
use crate::support::interrupt::interrupted;
use crate::support::{Error, Result, error};

pub(crate) const CONFINEMENT_HINT: &str =
    "if it has to write files, connect or read a variable, pass --no-confine or --env";

impl Description {
    /// The same codec, with the interpreter, the variables, the folder and the promises of `flags`, unless those are for a codec of their own.
    pub(crate) fn surrounded_as(mut self, flags: &Self) -> Self {
        if !flags.describes_a_codec() {
            self.env.extend(flags.env.iter().cloned());
            self.in_place |= flags.in_place;
            self.threads = flags.threads.or(self.threads);
            self.cwd = flags.cwd.clone().or(self.cwd);
            self.interpreter = flags.interpreter.clone().or(self.interpreter);
            if !self.address.is_empty() {
                self.address.extend(flags.words());
            }
        }
        self
    }

    /// Its interpreter or compiler. A path is made absolute, as discovery runs in another folder.
    pub(crate) fn program(&self) -> String {
        match &self.interpreter {
            Some(path) if path.contains('/') => std::path::absolute(self.path(path))
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            Some(name) => name.clone(),
            None => self.language().programs.first().copied().unwrap_or_default().into(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        Path::new(self.cwd.as_deref().unwrap_or("."))
    }

    /// A path of the description, as basediff itself has to spell it.
    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        Path::new(self.cwd.as_deref().unwrap_or_default()).join(path)
    }

    pub(crate) fn variables(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.env.iter().filter_map(|variable| variable.split_once('='))
    }

    /// A variable as the codec will see it.
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        let own = self.variables().rfind(|(own, _)| *own == name).map(|(_, value)| value.into());
        own.or_else(|| std::env::var_os(name))
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = child::command(program);
        command.envs(self.variables());
        if let Some(folder) = &self.cwd {
            command.current_dir(folder);
        }
        command
    }

    pub(crate) fn confinement(&self) -> Result<Option<Confinement>> {
        self.is_confined.then(|| Confinement::new(self.language().variables)).transpose()
    }

    /// A failure to build or load the codec, with the way out if confinement may be its cause.
    pub(crate) fn with_hint(&self, cause: Error) -> Error {
        let is_due =
            self.is_confined && interrupted().is_ok() && !cause.0.contains(CONFINEMENT_HINT);
        if is_due { error!("{cause}\n  {CONFINEMENT_HINT}") } else { cause }
    }

    pub(crate) fn finds(&self, program: &str) -> bool {
        let folder = std::path::absolute(self.folder()).unwrap_or_default();
        which::which_in(program, self.variable("PATH"), folder).is_ok()
    }
}
