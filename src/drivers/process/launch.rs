//! The command that starts an adapter.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use super::child;
use super::confinement::Confinement;

pub(crate) struct Launch {
    words: Vec<OsString>,
    pub(crate) env: Vec<(&'static str, OsString)>,
    /// The user's variables, which ours do not replace.
    pub(crate) user_env: Vec<(String, String)>,
    pub(crate) folder: Option<PathBuf>,
    /// The version, where it is known before the adapter greets.
    pub(crate) version: Option<String>,
    /// What this build cannot check, as a few words and a sentence.
    pub(crate) caveats: Vec<(&'static str, String)>,
    /// The folders in which the codec's source lies.
    pub(crate) sources: Vec<PathBuf>,
    /// What to call the process in a message.
    pub(crate) subject: &'static str,
    /// Keeps the adapter's files in the cache from being built over while it may be restarted.
    pub(crate) lock: Option<File>,
    pub(crate) confinement: Option<Confinement>,
}

impl Launch {
    /// Our templates reply on descriptor 3, and have stderr as their stdout from the very start, so
    /// nothing that the codec or its imports print can pass for a reply.
    pub(crate) fn template(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let shell = ["/bin/sh", "-c", "exec \"$@\" 3>&1 1>&2", "basediff"].map(OsString::from);
        Self {
            subject: "loading the codec failed: the process",
            ..Self::plain(shell.into_iter().chain(words.into_iter().map(Into::into)))
        }
    }

    pub(crate) fn plain(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            user_env: Vec::new(),
            folder: None,
            version: None,
            subject: "the adapter",
            lock: None,
            confinement: None,
            caveats: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Makes allocations fail beyond this size, where the system has such a limit.
    pub(crate) fn limit_memory(&mut self, kibibytes: usize) {
        let script = format!("ulimit -d {kibibytes} 2>/dev/null; exec \"$@\"");
        self.words.splice(..0, ["/bin/sh", "-c", &script, "basediff"].map(OsString::from));
    }

    pub(crate) fn holding(self, lock: File) -> Self {
        Self { lock: Some(lock), ..self }
    }

    /// Replaces this process, which hands on its lock. Returns only if that fails.
    pub(crate) fn replace_this_process(self) -> std::io::Error {
        let mut command = self.command();
        if let Some(lock) = &self.lock {
            let _ = rustix::io::fcntl_setfd(lock, rustix::io::FdFlags::empty());
        }
        let entered = self.confinement.as_ref().map_or(Ok(()), |it| it.enter(&mut command));
        entered.err().unwrap_or_else(|| command.exec())
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = child::command(&self.words[0]);
        command
            .args(&self.words[1..])
            .envs(self.env.iter().cloned())
            .envs(self.user_env.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
