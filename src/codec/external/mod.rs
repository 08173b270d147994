//! Codecs that run in another process.

mod adapter;
pub(crate) mod catalogue;
mod config;
mod description;
mod languages;
mod launch;
mod process;
mod shell;
mod stopwatch;
mod validate;
mod watchdog;

use std::process::Command;
use std::time::Duration;

pub(crate) use config::read_config;
pub(crate) use description::{Description, Lang};
pub(crate) use languages::{Escape, TestFile};

use super::Runner;
use crate::support::Result;

/// A codec that is ready for cases.
pub(crate) struct Started {
    pub(crate) runner: Box<dyn Runner + Send>,
    pub(crate) version: String,
}

impl Description {
    /// Installs and compiles what is needed, and starts the codec.
    pub(crate) fn start(&self, case_timeout: Duration) -> Result<Started> {
        self.check_runtime()?;
        if self.lang == Some(Lang::Sh) {
            return shell::start(self, case_timeout);
        }
        adapter::start(languages::prepare(self)?, case_timeout)
    }

    /// The command that speaks the adapter protocol for this codec. A shell codec has none.
    pub(crate) fn adapter_command(&self) -> Result<Option<Command>> {
        self.check_runtime()?;
        match self.lang {
            Some(Lang::Sh) => Ok(None),
            _ => Ok(Some(languages::prepare(self)?.into_command())),
        }
    }
}
