//! A coverage-guided fuzzer, built around a codec's calls. `adapters/c/basediff_engine.c` says what it writes.

use std::ffi::OsString;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::child::{self, Process};
use super::launch::Launch;
use crate::engine::codec::{Reply, protocol};
use crate::spec::case::{Case, parse_request};
use crate::support::Result;

pub(crate) enum EngineBuild {
    Built(Box<Engine>),
    /// Why there is no engine, and how to get one.
    Missing(&'static str),
}

pub(crate) struct Engine {
    pub(crate) name: &'static str,
    pub(crate) launch: Launch,
}

pub(crate) enum EngineEvent {
    Call(Case, Reply),
    /// All calls for one input have been made.
    Execution,
    Edges(usize),
}

impl EngineBuild {
    pub(crate) fn built(name: &'static str, launch: Launch) -> Self {
        Self::Built(Box::new(Engine { name, launch }))
    }
}

fn parse(line: &[u8]) -> Option<EngineEvent> {
    let Some(tab) = memchr::memchr(b'\t', line) else {
        return line.is_empty().then_some(EngineEvent::Execution);
    };
    let case = parse_request(str::from_utf8(&line[..tab]).ok()?)?;
    Some(EngineEvent::Call(case, protocol::parse_engine_reply(&line[tab + 1..]).ok()?))
}

/// libFuzzer logs a line with `cov: 123` for each input that it keeps.
fn edges(log: &str) -> Option<EngineEvent> {
    let counts =
        log.split(" cov: ").skip(1).filter_map(|rest| rest.split(' ').next()?.parse().ok());
    counts.max().map(EngineEvent::Edges)
}

impl Engine {
    /// Runs it with libFuzzer's flags for as long as `goes_on`. If it dies first, returns its last words.
    pub(crate) fn run(
        &self,
        flags: &[OsString],
        goes_on: &dyn Fn() -> bool,
        sink: &mut dyn FnMut(EngineEvent),
    ) -> Result<Option<String>> {
        let mut process = Process::spawn(self.launch.program.clone().args(flags))?;
        process.widen_pipes();
        let (mut is_alive, mut looked) = (true, Instant::now());
        while is_alive && goes_on() {
            is_alive = process.pump()?;
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &process.incoming) {
                parse(&process.incoming[start..end]).into_iter().for_each(&mut *sink);
                start = end + 1;
            }
            process.incoming.drain(..start);
            if looked.elapsed() > Duration::from_millis(100) {
                looked = Instant::now();
                edges(&process.diagnostics()).into_iter().for_each(&mut *sink);
            }
        }
        if !is_alive {
            process.wait(Duration::from_secs(1));
        }
        edges(&process.diagnostics()).into_iter().for_each(sink);
        Ok((!is_alive).then(|| child::quote_output(&process.diagnostics())))
    }

    /// Runs a short job that ends by itself, and says whether it succeeded. It also runs after Ctrl-C, as it
    /// keeps the run's work.
    pub(crate) fn finish(&self, flags: &[OsString]) -> bool {
        let child = self.launch.program.clone().args(flags).spawn(Stdio::null);
        child.is_ok_and(|mut child| child.wait().is_ok_and(|status| status.success()))
    }
}
