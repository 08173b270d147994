//! The run of basediff that confines itself, and then becomes another program.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[cfg(target_os = "linux")]
use super::linux::confined_command;
#[cfg(not(target_os = "linux"))]
use super::macos::confined_command;
use super::{canary, system};

const HELPER: &str = "__confine";
/// As a shell ends if it cannot run a program.
const CANNOT_RUN: u8 = 126;

/// Real paths, each with all that is below it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rules {
    pub(super) readable: Vec<PathBuf>,
    pub(super) writable: Vec<PathBuf>,
}

impl Rules {
    /// The program and its arguments follow these.
    pub(super) fn helper_arguments(&self, folder: &Path) -> Vec<OsString> {
        let mut words = vec![HELPER.into()];
        for path in &self.readable {
            words.extend(["read".into(), path.into()]);
        }
        for path in &self.writable {
            words.extend(["write".into(), path.into()]);
        }
        words.extend(["in".into(), folder.into()]);
        words
    }
}

/// Does the job of the helper or of the canary, if that is what this process was started for.
pub(crate) fn run_if_asked() -> Option<ExitCode> {
    let mut words = std::env::args_os().skip(1);
    match words.next()?.to_str()? {
        HELPER => {
            let Err(cause) = become_program(words);
            eprintln!("{cause}");
            Some(CANNOT_RUN.into())
        }
        canary::CANARY => Some(canary::try_everything(Path::new(&words.next()?))),
        _ => None,
    }
}

fn become_program(
    mut words: impl Iterator<Item = OsString>,
) -> io::Result<std::convert::Infallible> {
    let mut next = || words.next().ok_or(io::ErrorKind::InvalidInput);
    let mut rules = Rules { readable: system::readable(), writable: vec!["/dev/null".into()] };
    let folder = loop {
        match (next()?.to_str(), next()?) {
            (Some("read"), path) => rules.readable.push(path.into()),
            (Some("write"), path) => rules.writable.push(path.into()),
            (_, folder) => break folder,
        }
    };
    let program: &OsStr = &next()?;
    // A descriptor that basediff inherited may be a socket, or a file of the user.
    close_fds::set_fds_cloexec(3, &[]);
    let mut command = confined_command(&rules, program)?;
    let cause = command.args(words).current_dir(folder).exec();
    Err(io::Error::other(format!("cannot start `{}`: {cause}", command.get_program().display())))
}
