//! The program that is an adapter, and what is known of it before it starts.

use std::fs::File;
use std::path::PathBuf;

use super::program::Program;
use crate::support::Error;

pub(crate) struct Launch {
    pub(crate) program: Program,
    /// The version, where it is known before the adapter greets.
    pub(crate) version: Option<String>,
    /// That of its compiler, which stands in where the codec has none.
    pub(crate) runtime_version: Option<String>,
    /// What this build cannot check, as a few words and a sentence.
    pub(crate) caveats: Vec<(&'static str, String)>,
    /// The folders in which the codec's source lies.
    pub(crate) sources: Vec<PathBuf>,
    /// What to call the process in a message.
    pub(crate) subject: &'static str,
    /// Keeps the adapter's files in the cache from being built over while it may be restarted.
    pub(crate) lock: Option<File>,
    pub(crate) second_build: Option<SecondBuild>,
}

/// A file that is started in the place of another, and has the other kind of `char`.
pub(crate) struct SecondBuild {
    pub(crate) first: PathBuf,
    pub(crate) second: PathBuf,
    pub(crate) is_signed: bool,
}

impl Launch {
    /// Our templates reply on descriptor 3, and have stderr as their stdout from the very start, so
    /// nothing that the codec or its imports print can pass for a reply.
    pub(crate) fn template(mut program: Program) -> Self {
        program.through_shell("exec \"$@\" 3>&1 1>&2");
        Self { subject: "loading the codec failed: the process", ..Self::plain(program) }
    }

    pub(crate) fn plain(program: Program) -> Self {
        Self {
            program,
            version: None,
            runtime_version: None,
            subject: "the adapter",
            lock: None,
            second_build: None,
            caveats: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Makes allocations fail beyond this size, where the system has such a limit.
    pub(crate) fn limit_memory(&mut self, kibibytes: usize) {
        self.program.through_shell(&format!("ulimit -d {kibibytes} 2>/dev/null; exec \"$@\""));
    }

    pub(crate) fn holding(self, lock: File) -> Self {
        Self { lock: Some(lock), ..self }
    }

    /// Takes the place of this process, which hands on its lock. Returns only if that fails.
    pub(crate) fn replace_this_process(self) -> Error {
        if let Some(lock) = &self.lock {
            let _ = rustix::io::fcntl_setfd(lock, rustix::io::FdFlags::empty());
        }
        self.program.take_over()
    }
}
