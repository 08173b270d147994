//! Drives an adapter process: a bounded window of requests, deadlines, and restarts.

use std::collections::VecDeque;
use std::io::Write;
use std::time::Duration;

use super::Started;
use super::child::{self, Process};
use super::launch::Launch;
use super::stopwatch::Stopwatch;
use super::two_builds::TwoBuilds;
use crate::engine::codec::protocol::{self, Greeting};
use crate::engine::codec::{Abilities, Break, Feed, Reply, Runner, Timing};
use crate::spec::case::{Call, Case};
use crate::support::{Result, error, show};

/// Requests in flight. Writing them all before reading any would deadlock.
const WINDOW_CASES: usize = 4096;
const WINDOW_BYTES: usize = 1 << 20;
/// After a line this long, the memory for it is given back.
const LARGE_LINE: usize = 4 << 20;
/// Start-up gets this many case timeouts, and at least `MIN_START_UP`.
const START_UP_FACTOR: u32 = 10;
const MIN_START_UP: Duration = Duration::from_secs(10);
/// How long a process gets to exit once its input or output is closed.
const EXIT_GRACE: Duration = Duration::from_millis(250);

/// The longest reply to discovery, which may be the list of all that a package exports.
const LONGEST_LISTING: usize = 16 << 20;

/// The longest line that a reply to `input_length` bytes may have.
fn line_limit(input_length: usize) -> usize {
    (64 << 10) + 16 * input_length
}

struct Adapter {
    launch: Launch,
    abilities: Abilities,
    timing: Timing,
    live: Option<Live>,
}

/// A running adapter.
struct Live {
    process: Process,
    /// The id of the next request.
    next_id: u64,
    /// The rest of an overlong line is being dropped.
    dropping: bool,
    /// How much of the incoming bytes is known to hold no line end.
    searched: usize,
}

/// The requests that await a reply.
#[derive(Default)]
struct Window {
    cases: VecDeque<Case>,
    bytes: usize,
}

pub(crate) fn start(launch: Launch, timeout: Duration) -> Result<Started> {
    let (live, Greeting { abilities, version, is_of_runtime }) = Live::start(&launch, timeout)?;
    if abilities.is_empty() {
        return Err(error!("the adapter's greeting offers neither `encode` nor `decode`"));
    }
    let has_runtime_version =
        launch.version.is_none() && (is_of_runtime || launch.runtime_version.is_some());
    let version = launch
        .version
        .clone()
        .or(version)
        .or(launch.runtime_version.clone())
        .unwrap_or_else(|| "unknown".into());
    let timing = Timing { allowed: timeout, last: Duration::ZERO };
    let first = Adapter { launch, abilities, timing, live: Some(live) };
    let runner: Box<dyn Runner + Send> = match &first.launch.second_build {
        None => Box::new(first),
        Some(build) => {
            let launch = Launch::plain(first.launch.program.replacing(&build.first, &build.second));
            let second = Adapter { launch, abilities, timing, live: None };
            Box::new(TwoBuilds { is_signed: build.is_signed, first, second })
        }
    };
    Ok(Started { runner, version, has_runtime_version })
}

impl Live {
    fn start(launch: &Launch, timeout: Duration) -> Result<(Self, Greeting)> {
        let mut live = Self {
            process: Process::spawn(&launch.program)?,
            next_id: 1,
            dropping: false,
            searched: 0,
        };
        live.process.widen_pipes();
        let (mut watch, allowed) =
            (Stopwatch::start(), (timeout * START_UP_FACTOR).max(MIN_START_UP));
        loop {
            let open = live.process.pump()?;
            let (mut greeting, mut after_it) = (None, Vec::new());
            live.take_lines(line_limit(0), |line, _| {
                if greeting.is_some() {
                    after_it.extend([line, b"\n"].concat());
                    return Ok(true);
                }
                greeting = protocol::parse_greeting(line)?;
                Ok(greeting.is_some())
            })?;
            if let Some(greeting) = greeting {
                live.process.incoming.splice(..0, after_it);
                live.searched = 0;
                return Ok((live, greeting));
            }
            let cause = if !open {
                format!("{} before it greeted", live.ending())
            } else if watch.look() > allowed {
                format!(
                    "did not greet within {}; it must print `basediff 1 …` and flush",
                    humantime::format_duration(allowed)
                )
            } else {
                continue;
            };
            let unfinished = std::mem::take(&mut live.process.incoming);
            live.process.note_stray(&unfinished);
            let said = live.process.diagnostics();
            let (quoted, advice) = (child::quote_output(&said), launch.program.advice(&said));
            return Err(error!("{} {cause}{quoted}{advice}", launch.subject));
        }
    }

    /// Hands each line to `handle`, which says whether it had a use for it. A line past `limit` is
    /// handed over cut short, with `true`, and the rest of it is dropped.
    fn take_lines(
        &mut self,
        limit: usize,
        mut handle: impl FnMut(&[u8], bool) -> Result<bool>,
    ) -> Result<()> {
        let mut incoming = std::mem::take(&mut self.process.incoming);
        let mut taken = 0;
        while taken < incoming.len() {
            let rest = &incoming[taken..];
            let seen = if taken == 0 { self.searched } else { 0 };
            let end = memchr::memchr(b'\n', &rest[seen..]).map(|end| seen + end);
            if end.is_none() && rest.len() <= limit && !self.dropping {
                break;
            }
            let line = &rest[..end.unwrap_or(rest.len())];
            if !self.dropping && !handle(line, end.is_none())? {
                self.process.note_stray(line);
            }
            self.dropping = end.is_none();
            taken += line.len() + usize::from(end.is_some());
        }
        incoming.drain(..taken);
        self.searched = incoming.len();
        if taken > LARGE_LINE {
            incoming.shrink_to_fit();
        }
        self.process.incoming = incoming;
        Ok(())
    }

    fn ending(&mut self) -> String {
        self.process.wait(EXIT_GRACE).map_or("closed its output".into(), child::describe_exit)
    }

    fn send(&mut self, window: &mut Window, first: Option<Case>, feed: &mut dyn Feed) {
        let mut cases = first.into_iter().chain(std::iter::from_fn(|| feed.next_case()));
        while window.cases.len() < WINDOW_CASES && window.bytes < WINDOW_BYTES {
            let Some(case) = cases.next() else { break };
            let out = &mut self.process.outgoing;
            write!(out, "{} ", self.next_id).expect("a vector takes any write");
            case.write_request(out);
            out.push(b'\n');
            self.next_id += 1;
            window.bytes += case.input.len();
            window.cases.push_back(case);
        }
    }

    /// Passes on the replies that have come. Returns how the adapter broke, if a reply had no end.
    fn receive(&mut self, window: &mut Window, feed: &mut dyn Feed) -> Result<Option<Reply>> {
        let (next_id, mut broken) = (self.next_id, None);
        let is_trial = window.cases.front().is_some_and(|it| matches!(it.call, Call::Trial(_)));
        let limit = if is_trial { LONGEST_LISTING } else { line_limit(window.bytes) };
        self.take_lines(limit, |line, cut_short| {
            if cut_short && protocol::reply_parts(line).is_some_and(|(_, verb, _)| verb == b"ok") {
                broken = Some(Reply::crash(
                    "reply too long: the output is out of all proportion to the input",
                ));
                return Ok(true);
            }
            if let Some((fault, case)) = protocol::parse_remark(line).zip(window.cases.front()) {
                feed.remark(case, fault);
                return Ok(true);
            }
            let Some(reply) = protocol::parse_reply(line, next_id - window.cases.len() as u64)?
            else {
                return Ok(false);
            };
            let case = window.cases.pop_front().ok_or_else(|| {
                error!("protocol error: a reply to no request, in the line {}", show::text(line))
            })?;
            window.bytes -= case.input.len();
            feed.answer(case, reply);
            Ok(true)
        })?;
        Ok(broken)
    }

    fn death(&mut self) -> Reply {
        let cut = if self.process.incoming.is_empty() { "" } else { " in the middle of a line" };
        let ending = self.ending();
        let diagnostics = self.process.diagnostics();
        if let Some(fault) = protocol::last_memory_fault(&diagnostics) {
            return fault;
        }
        let last_words = diagnostics
            .lines()
            .next_back()
            .map(|line| format!(": {}", protocol::message(line.as_bytes())));
        Reply::crash(format!("the process {ending}{cut}{}", last_words.unwrap_or_default()))
    }
}

impl Runner for Adapter {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        let Some(first) = feed.next_case() else { return Ok(None) };
        // Unless it is put back, the process dies with this call.
        let mut live = match self.live.take() {
            Some(live) => live,
            None => Live::start(&self.launch, self.timing.allowed)?.0,
        };
        let mut window = Window::default();
        live.send(&mut window, Some(first), feed);
        let mut watch = Stopwatch::start();
        while !window.cases.is_empty() {
            let open = live.process.pump()?;
            let (waited, waiting) = (watch.look(), window.cases.len());
            let mut broken = live.receive(&mut window, feed)?;
            let answered = waiting - window.cases.len();
            if !open {
                broken = broken.or_else(|| Some(live.death()));
            } else if answered == 0 && waited > self.timing.allowed_for(&window.cases[0]) {
                broken = broken.or(Some(Reply::Hang));
            }
            if let Some(reply) = broken {
                let case = window.cases.pop_front();
                if let Some(case) = case {
                    return Ok(Some(Break { case, reply, unanswered: window.cases.into() }));
                }
            }
            if answered > 0 {
                self.timing.last = waited;
                live.send(&mut window, None, feed);
                // The adapter flushes every reply. Being woken for each one would cost it more than the codec does.
                if answered < WINDOW_CASES / 16
                    && window.cases.len() > WINDOW_CASES / 16
                    && window.bytes < WINDOW_BYTES / 2
                {
                    std::thread::sleep(Duration::from_micros(300));
                }
                watch = Stopwatch::start();
            }
        }
        self.live = Some(live);
        Ok(None)
    }

    fn reset(&mut self) {
        self.live = None;
    }

    fn sources(&self) -> Vec<std::path::PathBuf> {
        self.launch.sources.clone()
    }

    fn caveats(&self) -> Vec<(&'static str, String)> {
        self.launch.caveats.clone()
    }

    fn timing(&self) -> Option<Timing> {
        Some(self.timing)
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        if let Some(live) = &mut self.live {
            live.process.close_stdin();
            live.process.wait(EXIT_GRACE);
        }
    }
}
