//! The audit's view of a codec, wherever it runs.

use std::time::Duration;

use super::{Call, Case, Codec, Outcome, guard};
use crate::reference::Op;
use crate::support::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Abilities {
    pub(crate) encode: bool,
    pub(crate) decode: bool,
    pub(crate) chunks: bool,
    /// Every case costs a process, so the plan is sampled.
    pub(crate) costly: bool,
}

impl Abilities {
    pub(crate) fn has(self, op: Op) -> bool {
        if op == Op::Encode { self.encode } else { self.decode }
    }

    pub(crate) fn can_run(self, case: &Case) -> bool {
        self.has(case.op) && (self.chunks || !case.is_stream())
    }
}

/// A case that cost the codec its process.
pub(crate) struct Break {
    pub(crate) case: Case,
    /// A crash or a hang.
    pub(crate) outcome: Outcome,
    /// Cases that were already sent, and have to be sent again.
    pub(crate) unanswered: Vec<Case>,
}

/// Where a runner gets its cases, and leaves their outcomes.
pub(crate) trait Feed {
    fn next_case(&mut self) -> Option<Case>;
    fn answer(&mut self, case: Case, outcome: Outcome);
}

/// A feed of given cases, which keeps their outcomes in order.
pub(crate) struct Batch<'a> {
    cases: std::slice::Iter<'a, Case>,
    pub(crate) outcomes: Vec<Outcome>,
}

impl<'a> Batch<'a> {
    pub(crate) fn of(cases: &'a [Case]) -> Self {
        Self { cases: cases.iter(), outcomes: Vec::new() }
    }
}

impl Feed for Batch<'_> {
    fn next_case(&mut self) -> Option<Case> {
        self.cases.next().cloned()
    }

    fn answer(&mut self, _: Case, outcome: Outcome) {
        self.outcomes.push(outcome);
    }
}

/// The times of a codec that runs in another process.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// For one case.
    pub(crate) allowed: Duration,
    /// How long the last answer took.
    pub(crate) last: Duration,
}

pub(crate) trait Runner {
    fn abilities(&self) -> Abilities;

    /// Runs cases in order, until they end or one of them breaks the codec.
    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>>;

    /// Runs one case. A failure to run it at all counts as a crash.
    fn call(&mut self, op: Op, input: &[u8], call: &Call) -> Outcome {
        let case = [Case { op, input: input.to_vec(), call: call.clone() }];
        let mut batch = Batch::of(&case);
        match self.stream(&mut batch) {
            Ok(Some(broken)) => broken.outcome,
            Ok(None) => batch.outcomes.pop().unwrap_or(Outcome::Skip),
            Err(cause) => Outcome::Crash(cause.0),
        }
    }

    /// Makes the codec forget earlier calls, where that is possible.
    fn reset(&mut self) {}

    fn timing(&self) -> Option<Timing> {
        None
    }
}

/// Runs a [`Codec`] on this thread. It cannot survive a hang or an abort.
pub(crate) struct InProcess<C> {
    abilities: Abilities,
    codec: C,
}

impl<C: Codec> InProcess<C> {
    /// Finds out which methods the codec has. A method that skips valid input of every size is absent.
    pub(crate) fn new(codec: C) -> Self {
        let mut runner = Self { abilities: Abilities::default(), codec };
        let mut answers = |op: Op| {
            [0, 24]
                .iter()
                .any(|&length| runner.call(op, &vec![b'2'; length], &Call::Whole) != Outcome::Skip)
        };
        let (encode, decode) = (answers(Op::Encode), answers(Op::Decode));
        let chunks = Op::ALL
            .iter()
            .any(|&op| runner.call(op, &[b'2'; 24], &Call::Chunks(vec![1])) != Outcome::Skip);
        runner.abilities = Abilities { encode, decode, chunks, costly: false };
        runner
    }
}

#[inline(never)]
fn call_in_chunks(codec: &mut impl Codec, op: Op, input: &[u8], call: &Call) -> Outcome {
    let case = Case { op, input: input.to_vec(), call: call.clone() };
    let chunks: Vec<&[u8]> = case.chunks().collect();
    if op == Op::Encode { codec.encode_chunks(&chunks) } else { codec.decode_chunks(&chunks) }
}

impl<C: Codec> Runner for InProcess<C> {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn call(&mut self, op: Op, input: &[u8], call: &Call) -> Outcome {
        let codec = &mut self.codec;
        guard::catching(|| match (op, call) {
            (Op::Encode, Call::Whole) => codec.encode(input),
            (Op::Decode, Call::Whole) => codec.decode(input),
            (_, Call::Chunks(_)) => call_in_chunks(codec, op, input, call),
        })
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        while let Some(case) = feed.next_case() {
            let outcome = self.call(case.op, &case.input, &case.call);
            feed.answer(case, outcome);
        }
        Ok(None)
    }
}
