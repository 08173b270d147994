//! A codec for tests: a closure, and a list of mishaps. It stands for a process, and needs none.

use std::time::Duration;

use super::{Abilities, Break, Feed, Offer, Reply, Runner, Timing};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};
use crate::support::{Result, error};

/// What befalls the process, whatever its input.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mishap {
    Dies,
    /// It times out this once.
    Stalls,
    BreaksProtocol,
}

/// Is given a case, and those that came before it in this process.
type Script = Box<dyn FnMut(&Case, &Earlier) -> Reply + Send>;

#[derive(Default)]
pub(crate) struct Earlier {
    pub(crate) count: usize,
    pub(crate) last: Option<Case>,
}

pub(crate) struct Scripted {
    script: Script,
    /// Each with the number of the call that it befalls, counted through all restarts.
    mishaps: Vec<(usize, Mishap)>,
    abilities: Abilities,
    earlier: Earlier,
    calls: usize,
}

/// The reply that also costs the process.
pub(crate) fn died() -> Reply {
    Reply::crash("the process died")
}

/// What the reference does.
pub(crate) fn strict(format: impl Into<Format>, case: &Case) -> Reply {
    match case.op {
        Op::Encode => Reply::Ok(format.into().encode(&case.input)),
        Op::Decode => Reply::of(format.into().decode(&case.input).ok()),
    }
}

impl Scripted {
    pub(crate) fn new(script: impl FnMut(&Case, &Earlier) -> Reply + Send + 'static) -> Self {
        Self {
            script: Box::new(script),
            mishaps: Vec::new(),
            abilities: Abilities { encode: true, decode: true, ..Abilities::default() },
            earlier: Earlier::default(),
            calls: 0,
        }
    }

    pub(crate) fn encoder(encode: impl Fn(&[u8]) -> Vec<u8> + Send + 'static) -> Self {
        Self::new(move |case, _| Reply::Ok(encode(&case.input))).only(Op::Encode)
    }

    pub(crate) fn decoder(decode: impl Fn(&[u8]) -> Option<Vec<u8>> + Send + 'static) -> Self {
        Self::new(move |case, _| Reply::of(decode(&case.input))).only(Op::Decode)
    }

    pub(crate) fn only(mut self, op: Op) -> Self {
        (self.abilities.encode, self.abilities.decode) = (op == Op::Encode, op == Op::Decode);
        self
    }

    pub(crate) fn offering(mut self, offer: Offer) -> Self {
        for &op in Op::ALL {
            if self.abilities.has(op) {
                self.abilities.offers[op as usize] |= offer;
            }
        }
        self
    }

    pub(crate) fn with_threads(mut self, count: usize) -> Self {
        self.abilities.threads = Some(count);
        self
    }

    pub(crate) fn taking_large_input(mut self) -> Self {
        self.abilities.large = true;
        self
    }

    pub(crate) fn suffering(self, mishaps: &[(usize, Mishap)]) -> Self {
        Self { mishaps: mishaps.to_vec(), ..self }
    }
}

impl Runner for Scripted {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        while let Some(case) = feed.next_case() {
            self.calls += 1;
            let reply = match self.mishaps.iter().find(|(call, _)| *call == self.calls) {
                Some((_, Mishap::Dies)) => died(),
                Some((_, Mishap::Stalls)) => Reply::Hang,
                Some((_, Mishap::BreaksProtocol)) => return Err(error!("protocol error")),
                None => (self.script)(&case, &self.earlier),
            };
            if reply == Reply::Hang || reply == died() {
                self.reset();
                return Ok(Some(Break { case, reply, unanswered: Vec::new() }));
            }
            self.earlier = Earlier { count: self.earlier.count + 1, last: Some(case.clone()) };
            feed.answer(case, reply);
        }
        Ok(None)
    }

    fn reset(&mut self) {
        self.earlier = Earlier::default();
    }

    fn timing(&self) -> Option<Timing> {
        Some(Timing { allowed: Duration::from_secs(2), last: Duration::ZERO })
    }
}
