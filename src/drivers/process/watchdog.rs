//! Kills our children's process groups if basediff dies without a chance to, as by SIGKILL.
//!
//! A shell outside our own group reads the list of live groups from a pipe. The pipe closes however we end.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

const SCRIPT: &str = r#"
exec 3<&0
(
  while read -r line; do groups=$line; done
  for group in $groups; do kill -s KILL -- "-$group"; done
) <&3 &
"#;

struct Watchdog {
    /// Without a shell there is no pipe, and only this safeguard is lost.
    pipe: Option<ChildStdin>,
    groups: Vec<u32>,
}

static WATCHDOG: LazyLock<Mutex<Watchdog>> =
    LazyLock::new(|| Mutex::new(Watchdog { pipe: start(), groups: Vec::new() }));

fn start() -> Option<ChildStdin> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).current_dir("/").process_group(0);
    let mut shell =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let pipe = shell.stdin.take();
    shell.wait().ok().and(pipe)
}

/// Starts the watchdog, which has to come before the first child.
pub(crate) fn prepare() {
    LazyLock::force(&WATCHDOG);
}

pub(crate) fn watch(group: u32) {
    change(|groups| groups.push(group));
}

pub(crate) fn forget(group: u32) {
    change(|groups| groups.retain(|&other| other != group));
}

fn change(edit: impl FnOnce(&mut Vec<u32>)) {
    let Watchdog { pipe, groups } = &mut *WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    edit(groups);
    let line = groups.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n";
    pipe.take_if(|pipe| pipe.write_all(line.as_bytes()).is_err());
}
