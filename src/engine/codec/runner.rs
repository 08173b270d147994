//! The audit's view of a codec, wherever it runs.

use std::time::Duration;

use super::{Abilities, Fault, Reply};
use crate::spec::case::{Call, Case};
use crate::spec::reference::Op;
use crate::support::Result;

/// A case that cost the codec its process.
pub(crate) struct Break {
    pub(crate) case: Case,
    /// A crash or a hang.
    pub(crate) reply: Reply,
    /// Cases that were already sent, and have to be sent again.
    pub(crate) unanswered: Vec<Case>,
}

/// Where a runner gets its cases, and leaves their replies.
pub(crate) trait Feed {
    fn next_case(&mut self) -> Option<Case>;
    fn answer(&mut self, case: Case, reply: Reply);
    /// Is told of undefined behaviour or a leak in a case that is about to be answered.
    fn remark(&mut self, case: &Case, fault: Fault);
}

/// A feed of given cases, which keeps their replies in order.
pub(crate) struct Batch<'a> {
    cases: std::slice::Iter<'a, Case>,
    pub(crate) replies: Vec<Reply>,
    pub(crate) remarks: Vec<Fault>,
}

impl<'a> Batch<'a> {
    pub(crate) fn of(cases: &'a [Case]) -> Self {
        Self { cases: cases.iter(), replies: Vec::new(), remarks: Vec::new() }
    }
}

impl Feed for Batch<'_> {
    fn next_case(&mut self) -> Option<Case> {
        self.cases.next().cloned()
    }

    fn answer(&mut self, _: Case, reply: Reply) {
        self.replies.push(reply);
    }

    fn remark(&mut self, _: &Case, fault: Fault) {
        self.remarks.push(fault);
    }
}

/// The longest data of the plan. Longer input is "large", and goes only to a codec that offers to take it.
pub(crate) const LONGEST_DATA: usize = (256 << 10) + 1;

/// The times of a codec that runs in another process.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// For one case.
    pub(crate) allowed: Duration,
    /// How long the last answer took.
    pub(crate) last: Duration,
}

impl Timing {
    /// The time allowed for `case`. Megabytes and threads get more.
    pub(crate) fn allowed_for(self, case: &Case) -> Duration {
        if case.input.len() > 3 * LONGEST_DATA || case.call.is_threaded() {
            4 * self.allowed
        } else {
            self.allowed
        }
    }
}

pub(crate) trait Runner {
    fn abilities(&self) -> Abilities;

    /// Runs cases in order, until they end or one of them breaks the codec.
    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>>;

    /// Runs one case. A failure to run it at all counts as a crash.
    fn call(&mut self, op: Op, input: &[u8], call: &Call) -> Reply {
        let case = [Case { op, input: input.to_vec(), call: call.clone() }];
        let mut batch = Batch::of(&case);
        match self.stream(&mut batch) {
            Ok(Some(broken)) => broken.reply,
            Ok(None) => batch.replies.pop().unwrap_or(Reply::Skip),
            Err(cause) => Reply::crash(cause.0),
        }
    }

    /// Makes the codec forget earlier calls, where that is possible.
    fn reset(&mut self) {}

    /// What it cannot check, as a few words and a sentence.
    fn caveats(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The folders in which the codec's source lies.
    fn sources(&self) -> Vec<std::path::PathBuf> {
        Vec::new()
    }

    fn timing(&self) -> Option<Timing> {
        None
    }
}
