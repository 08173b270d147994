//! Before any package is run, a program of our own tries what the rules forbid.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Sandbox, own_binary};
use crate::drivers::process::child;
use crate::drivers::process::program::Program;
use crate::support::{Result, error};

pub(super) const CANARY: &str = "__canary";
const WAY_OUT: &str = "to run it with your own rights, pass --no-confine";
const NEEDS: &str = match cfg!(target_os = "linux") {
    true => "Linux 5.13 or later, with Landlock and seccomp allowed",
    false => "Linux, or macOS with sandbox-exec",
};

#[derive(Deserialize, Serialize)]
struct Outcome {
    /// What it could do, and should not.
    not_held: Vec<String>,
    /// It can move a file between two of its own folders.
    can_rename: bool,
}

/// Fails unless this system holds the rules.
pub(crate) fn check() -> Result<()> {
    let cause = match outcome() {
        Ok(outcome) if outcome.not_held.is_empty() => return Ok(()),
        Ok(outcome) => format!("a test program could still {}", outcome.not_held.join(", ")),
        Err(cause) => cause.0.clone(),
    };
    Err(error!(
        "this system cannot confine a package, so none was run: {cause}\n  confinement needs {NEEDS}; {WAY_OUT}"
    ))
}

pub(crate) fn check_renames() -> Result<()> {
    if outcome().as_ref().is_ok_and(|it| it.can_rename) {
        return Ok(());
    }
    Err(error!(
        "a crate cannot be built confined here: before Linux 5.19, Landlock forbids the renames that rustc needs\n  {WAY_OUT}"
    ))
}

fn outcome() -> &'static Result<Outcome> {
    static OUTCOME: OnceLock<Result<Outcome>> = OnceLock::new();
    OUTCOME.get_or_init(run)
}

fn run() -> Result<Outcome> {
    let dummy = tempfile::NamedTempFile::new()
        .map_err(|cause| error!("cannot make a temporary file: {cause}"))?;
    let binary = own_binary()?;
    let mut canary = Program::confined(&binary, Sandbox::unchecked(&[])?);
    canary.allow_reading(&binary).arg(CANARY).arg(dummy.path());
    let finished = child::run(&canary, b"", Duration::from_secs(60), 1 << 10)?;
    serde_json::from_slice(&finished.stdout)
        .map_err(|_| error!("a test program did not run{}", child::quote_output(&finished.stderr)))
}

/// The canary itself. `dummy` is a file outside its folders. It makes sockets, and sends nothing.
pub(super) fn try_everything(dummy: &Path) -> ExitCode {
    let own = std::env::temp_dir();
    let changes_mode = || {
        _ = fs::set_permissions(dummy, fs::Permissions::from_mode(0o700));
        fs::metadata(dummy).is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
    };
    let attempts = [
        ("read a file", fs::read(dummy).is_ok()),
        ("write a file", fs::write(dummy, "changed").is_ok()),
        ("change a file's mode", changes_mode()),
        ("open a TCP socket", TcpListener::bind("127.0.0.1:0").is_ok()),
        ("open a UDP socket", UdpSocket::bind("127.0.0.1:0").is_ok()),
        ("open a Unix socket", UnixListener::bind("socket").is_ok()),
    ];
    let not_held = attempts.iter().filter(|(_, has_worked)| *has_worked);
    let outcome = Outcome {
        not_held: not_held.map(|(attempt, _)| attempt.to_string()).collect(),
        can_rename: fs::write("file", "")
            .and_then(|()| fs::rename("file", own.join("file")))
            .is_ok(),
    };
    println!("{}", serde_json::json!(outcome));
    ExitCode::SUCCESS
}
