//! A call with its verdict.

use super::{Impact, Judge, Violation};
use crate::engine::codec::Reply;
use crate::engine::dialect::Departures;
use crate::spec::case::Case;
use crate::spec::reference::{Level, Reading};

/// What is wrong with one reply.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub(crate) violation: Violation,
    pub(crate) impact: Impact,
    pub(crate) expected: Reading,
    /// Those by which the dialect predicts the reply. Residue has none.
    pub(crate) departures: Departures,
}

impl Verdict {
    pub(crate) fn is_error(&self) -> bool {
        self.violation.level == Level::Error
    }

    pub(crate) fn is_explained(&self) -> bool {
        !self.departures.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    pub(crate) case: Case,
    pub(crate) reply: Reply,
    /// What the plain call gives, if this is another call.
    pub(crate) plain: Option<Reply>,
    pub(crate) verdict: Option<Verdict>,
}

impl Assessment {
    pub(crate) fn new(judge: &Judge, case: Case, reply: Reply, plain: Option<Reply>) -> Self {
        Self { verdict: judge.assess(&case, &reply, plain.as_ref()), case, reply, plain }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.verdict.as_ref().is_some_and(Verdict::is_error)
    }
}

/// Assesses calls in the order of a sweep, in which any other call follows the plain call of its input.
pub(crate) struct Assessor<'a> {
    judge: &'a Judge,
    last_plain: Option<Assessment>,
}

impl<'a> Assessor<'a> {
    pub(crate) fn new(judge: &'a Judge) -> Self {
        Self { judge, last_plain: None }
    }

    pub(crate) fn add(&mut self, case: Case, reply: Reply, sink: impl FnOnce(&Assessment)) {
        if case.call.is_plain() {
            return sink(self.last_plain.insert(Assessment::new(self.judge, case, reply, None)));
        }
        let has_its_input =
            |it: &&Assessment| (it.case.op, &it.case.input) == (case.op, &case.input);
        let plain = self.last_plain.as_ref().filter(has_its_input).map(|it| it.reply.clone());
        sink(&Assessment::new(self.judge, case, reply, plain));
    }
}
