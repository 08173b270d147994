//! A program with its arguments, and the one place where processes are started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::sandbox::{self, Sandbox};
use crate::support::{Error, Result, error};

/// basediff's own build settings, which stay out of a codec and its build.
const OWN_VARIABLES: &[&str] = &["RUSTC_BOOTSTRAP", "RUSTC_STAGE"];

#[derive(Clone)]
pub(crate) struct Program {
    words: Vec<OsString>,
    env: BTreeMap<OsString, OsString>,
    folder: Option<PathBuf>,
    sandbox: Option<Sandbox>,
}

impl Program {
    /// It has the user's rights, so it must run no code of a package. `languages::launcher` makes those that may.
    pub(crate) fn trusted(name: impl AsRef<OsStr>) -> Self {
        Self {
            words: vec![name.as_ref().into()],
            env: BTreeMap::new(),
            folder: None,
            sandbox: None,
        }
    }

    pub(crate) fn confined(name: impl AsRef<OsStr>, sandbox: Sandbox) -> Self {
        Self { sandbox: Some(sandbox), ..Self::trusted(name) }
    }

    pub(crate) fn name(&self) -> &OsStr {
        &self.words[0]
    }

    pub(crate) fn arg(&mut self, word: impl AsRef<OsStr>) -> &mut Self {
        self.args([word])
    }

    pub(crate) fn args(&mut self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> &mut Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().into()));
        self
    }

    pub(crate) fn env(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.env.insert(name.as_ref().into(), value.as_ref().into());
        self
    }

    /// Sets a variable, unless it has been given a value already.
    pub(crate) fn default_env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.env.entry(name.into()).or_insert(value.as_ref().into());
        self
    }

    pub(crate) fn current_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.folder = Some(folder.as_ref().into());
        self
    }

    /// The same, with one word in the place of another.
    pub(super) fn replacing(&self, old: &Path, new: &Path) -> Self {
        let replace = |word: &OsString| if word == old { new.into() } else { word.clone() };
        Self { words: self.words.iter().map(replace).collect(), ..self.clone() }
    }

    /// Has a shell start it, with a script that ends in `exec "$@"`.
    pub(crate) fn through_shell(&mut self, script: &str) -> &mut Self {
        self.words.splice(..0, ["/bin/sh", "-c", script, "basediff"].map(OsString::from));
        self
    }

    pub(crate) fn allow_reading(&mut self, path: impl AsRef<Path>) -> &mut Self {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.allow_reading(path.as_ref());
        }
        self
    }

    /// Whatever basediff reads from there afterwards has to go through [`sandbox::WrittenFolder`].
    pub(crate) fn allow_writing(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.allow_writing(folder.as_ref());
        }
        self
    }

    pub(crate) fn can_read(&self, path: &Path) -> bool {
        self.sandbox.as_ref().is_none_or(|sandbox| sandbox.can_read(path))
    }

    /// A line to add to an error, if the program's output shows that its confinement refused it something.
    pub(crate) fn advice(&self, output: &str) -> String {
        let Some(sandbox) = &self.sandbox else { return String::new() };
        let is_passed =
            |name: &str| self.env.contains_key(OsStr::new(name)) || sandbox.passes(name);
        sandbox::advice(output, &is_passed).map(|it| format!("\n  {it}")).unwrap_or_default()
    }

    /// The same for two programs that do the same.
    pub(crate) fn key(&self) -> String {
        format!("{:?} {:?} {:?}", self.words, self.env, self.folder)
    }

    fn command(&self) -> Result<Command> {
        let mut command = match &self.sandbox {
            Some(sandbox) => sandbox.command(self.name(), self.folder.as_deref())?,
            None => {
                let mut command = Command::new(self.name());
                for name in OWN_VARIABLES {
                    command.env_remove(name);
                }
                if let Some(folder) = &self.folder {
                    command.current_dir(folder);
                }
                command
            }
        };
        command.args(&self.words[1..]).envs(&self.env);
        Ok(command)
    }

    fn failure(&self, cause: std::io::Error) -> Error {
        error!("cannot start `{}`: {cause}", self.name().display())
    }

    /// Starts it in a process group of its own, with `stream` for each of its three streams.
    pub(super) fn spawn(&self, stream: fn() -> Stdio) -> Result<Child> {
        let mut command = self.command()?;
        command.stdin(stream()).stdout(stream()).stderr(stream()).process_group(0);
        command.spawn().map_err(|cause| self.failure(cause))
    }

    /// Hands it our streams, and ends as it does. Returns only if it cannot be started.
    pub(super) fn take_over(self) -> Error {
        let mut command = match self.command() {
            Ok(command) => command,
            Err(cause) => return cause,
        };
        if self.sandbox.is_none() {
            return self.failure(command.exec());
        }
        // Somebody has to remove the sandbox's folders afterwards.
        match command.status() {
            Ok(status) => {
                drop(self);
                std::process::exit(status.code().unwrap_or(1))
            }
            Err(cause) => self.failure(cause),
        }
    }
}
