//! Child processes that cannot block us, flood us or outlive us.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal};

use super::program::Program;
use super::stopwatch::{Stopwatch, TICK};
use super::watchdog;
use crate::support::interrupt::interrupted;
use crate::support::{Result, error, secrets, show};

/// How much of stderr is kept.
const DIAGNOSTICS: usize = 8 << 10;
const READ_SIZE: usize = 256 << 10;
/// The memory that is kept for requests after a large one.
const KEPT_ROOM: usize = 8 << 20;

/// A process in a group of its own. Dropping it kills the whole group.
pub(crate) struct Process {
    child: Child,
    /// Bytes that wait for room in its stdin, from `written` on.
    pub(crate) outgoing: Vec<u8>,
    written: usize,
    /// What it wrote to stdout, until the owner takes it away.
    pub(crate) incoming: Vec<u8>,
    diagnostics: Vec<u8>,
    scratch: Vec<u8>,
}

impl Process {
    pub(crate) fn spawn(program: &Program) -> Result<Self> {
        interrupted()?;
        watchdog::prepare();
        let child = program.spawn(Stdio::piped)?;
        watchdog::watch(child.id());
        let process = Self {
            child,
            outgoing: Vec::new(),
            written: 0,
            incoming: Vec::new(),
            diagnostics: Vec::new(),
            scratch: vec![0; READ_SIZE],
        };
        let child = &process.child;
        let pipes = [
            child.stdin.as_ref().map(AsFd::as_fd),
            child.stdout.as_ref().map(AsFd::as_fd),
            child.stderr.as_ref().map(AsFd::as_fd),
        ];
        for pipe in pipes.into_iter().flatten() {
            rustix::io::ioctl_fionbio(pipe, true)
                .map_err(|cause| error!("cannot set up a pipe: {cause}"))?;
        }
        Ok(process)
    }

    /// Asks for roomier pipes, so that the process has work while we judge a large case. It may be refused.
    pub(crate) fn widen_pipes(&self) {
        #[cfg(target_os = "linux")]
        {
            let (stdin, stdout) = (self.child.stdin.as_ref(), self.child.stdout.as_ref());
            for pipe in [stdin.map(AsFd::as_fd), stdout.map(AsFd::as_fd)].into_iter().flatten() {
                let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
            }
        }
    }

    pub(crate) fn has_unwritten(&self) -> bool {
        !self.outgoing.is_empty()
    }

    pub(crate) fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// Waits briefly for any pipe, and moves what can be moved. Returns false once no more output can
    /// come: stdout is closed, or the process has ended and only a grandchild holds the pipe.
    pub(crate) fn pump(&mut self) -> Result<bool> {
        interrupted()?;
        self.write();
        let child = &self.child;
        let stdin = child.stdin.as_ref().filter(|_| self.has_unwritten());
        let mut pipes = Vec::with_capacity(3);
        pipes.extend(stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        pipes.extend(child.stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        pipes.extend(child.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        // A signal or a failure here only means that the reads below find nothing.
        let _ = rustix::event::poll(&mut pipes, Timespec::try_from(TICK).ok().as_ref());
        if self.read() {
            return Ok(true);
        }
        // The order matters: output written just before the exit must still be read.
        Ok(self.child.stdout.is_some() && (self.status().is_none() || self.read()))
    }

    fn write(&mut self) {
        let Some(stdin) = self.child.stdin.as_mut().filter(|_| !self.outgoing.is_empty()) else {
            return;
        };
        self.written += match stdin.write(&self.outgoing[self.written..]) {
            Ok(count) => count,
            Err(cause) if is_transient(&cause) => 0,
            // It has stopped reading. Its silence or its exit will say the rest.
            Err(_) => self.outgoing.len() - self.written,
        };
        if self.written * 2 >= self.outgoing.len() {
            self.outgoing.drain(..self.written);
            self.outgoing.shrink_to(KEPT_ROOM);
            self.written = 0;
        }
    }

    /// Returns whether stdout had anything.
    fn read(&mut self) -> bool {
        let count = read_some(&mut self.child.stderr, &mut self.scratch);
        keep_tail(&mut self.diagnostics, &self.scratch[..count]);
        let count = read_some(&mut self.child.stdout, &mut self.scratch);
        self.incoming.extend(&self.scratch[..count]);
        count > 0
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Waits for the exit, for at most `allowed`.
    pub(crate) fn wait(&mut self, allowed: Duration) -> Option<ExitStatus> {
        let mut watch = Stopwatch::start();
        let mut pause = Duration::from_micros(20);
        loop {
            let status = self.status();
            self.read();
            if status.is_some() || watch.look() > allowed || interrupted().is_err() {
                return status;
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(2));
        }
    }

    /// Keeps a line of stdout that is no reply.
    pub(crate) fn note_stray(&mut self, line: &[u8]) {
        keep_tail(&mut self.diagnostics, line);
        keep_tail(&mut self.diagnostics, b"\n");
    }

    /// The end of stderr and of the stray output.
    pub(crate) fn diagnostics(&self) -> String {
        String::from_utf8_lossy(&self.diagnostics).trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to kill.
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        watchdog::forget(self.child.id());
        let _ = self.child.wait();
    }
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Reads what is there, and closes the pipe at its end.
fn read_some(pipe: &mut Option<impl Read>, buffer: &mut [u8]) -> usize {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count)) if count > 0 => return count,
        Some(Err(cause)) if is_transient(&cause) => {}
        _ => *pipe = None,
    }
    0
}

fn keep_tail(tail: &mut Vec<u8>, more: &[u8]) {
    if more.len() > DIAGNOSTICS {
        tail.clear();
    }
    tail.extend(&more[more.len().saturating_sub(DIAGNOSTICS)..]);
    if tail.len() > 2 * DIAGNOSTICS {
        tail.drain(..tail.len() - DIAGNOSTICS);
    }
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match status.signal() {
        Some(signal) => format!("was killed by signal {signal}"),
        None => format!("exited with status {}", status.code().unwrap_or_default()),
    }
}

/// The last lines of a program's output, indented to follow an error message.
pub(crate) fn quote_output(output: &str) -> String {
    let lines = show::lines(&secrets::redacted(output));
    let shorten = |line: &String| format!("\n    {}", line.chars().take(300).collect::<String>());
    lines[lines.len().saturating_sub(30)..].iter().map(shorten).collect()
}

pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
}

pub(crate) struct Finished {
    pub(crate) end: End,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
    pub(crate) took: Duration,
}

/// Gives `input` to a program, and runs it to its end.
pub(crate) fn run(
    program: &Program,
    input: &[u8],
    timeout: Duration,
    output_limit: usize,
) -> Result<Finished> {
    let mut process = Process::spawn(program)?;
    let mut watch = Stopwatch::start();
    process.outgoing.extend(input);
    let end = loop {
        process.write();
        if !process.has_unwritten() {
            process.close_stdin();
        }
        let open = process.pump()?;
        let waited = watch.look();
        if process.incoming.len() > output_limit {
            break End::TooMuchOutput;
        } else if !open {
            process.close_stdin();
            break process.wait(timeout.saturating_sub(waited)).map_or(End::TimedOut, End::Exited);
        } else if waited > timeout {
            break End::TimedOut;
        }
    };
    interrupted()?;
    Ok(Finished {
        end,
        took: watch.look(),
        stderr: process.diagnostics(),
        stdout: std::mem::take(&mut process.incoming),
    })
}

#[test]
fn a_tail_has_no_gap_after_a_long_read() {
    let (mut tail, long) = (b"half a li".to_vec(), vec![b'x'; DIAGNOSTICS + 1]);
    keep_tail(&mut tail, &long);
    assert!(long.ends_with(&tail));
}
