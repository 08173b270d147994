//! One accepted finding, and whether it still holds.

use super::stored_footprint::StoredFootprint;
use crate::engine::codec::Reply;
use crate::engine::dialect::Departure;
use crate::engine::findings::Finding;
use crate::engine::judge::{Assessment, Judge, Verdict, Violation};
use crate::engine::reduce::size_class;
use crate::engine::session::Session;
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Rule, Scheme};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) codec: String,
    pub(super) encoding: Option<Scheme>,
    pub(crate) rule: Rule,
    pub(crate) case: Case,
    pub(super) prelude: Prelude,
    pub(super) got: Option<Reply>,
    /// The byte values that a leniency may cover.
    pub(super) bytes: Option<Vec<u8>>,
    /// How many inputs of the witness's kind may fail.
    pub(super) extent: Option<usize>,
    pub(super) footprint: Option<StoredFootprint>,
    pub(crate) reason: String,
}

/// What the witness of an entry does today, if that is still what the entry says.
pub(super) struct Recheck {
    pub(super) violation: Violation,
    pub(super) reply: Reply,
    /// The departure that it is an instance of. Residue has none.
    pub(super) departure: Option<Departure>,
}

impl Entry {
    pub(super) fn replay(&self, session: &mut Session) -> Option<Recheck> {
        let Assessment { reply, verdict, .. } = session.confirm(&self.prelude, &self.case);
        let Verdict { violation, departures, .. } =
            verdict.filter(|_| self.got.as_ref().is_none_or(|got| got.same_as(&reply)))?;
        let departure = departures.iter().find(|departure| departure.rule() == self.rule);
        let holds = violation.rule == self.rule || departure.is_some();
        holds.then_some(Recheck { violation, reply, departure })
    }

    /// Whether it is about something that no witness brings back, such as speed.
    pub(super) fn lacks_witness(&self) -> bool {
        matches!(self.rule, Rule::Unstable(_) | Rule::Slow(_)) && self.prelude.is_empty()
    }

    /// Whether the entry names `finding` by its witness, or by its rule if it lacks one or is a race.
    pub(super) fn names(&self, finding: &Finding) -> bool {
        let same_witness = self.case == finding.case
            && self.got.as_ref().is_none_or(|got| got.same_as(&finding.actual));
        self.rule == finding.rule
            && (same_witness || self.lacks_witness() || self.case.call.is_threaded())
    }

    /// Whether the entry has another witness for the cause of `finding`. A catch-all rule has no cause but its witness.
    pub(super) fn shares_cause(&self, replay: &Recheck, judge: &Judge, finding: &Finding) -> bool {
        let place = |case| (judge.form(case), size_class(case.input.len()));
        self.rule == finding.rule
            && replay.departure == finding.departure
            && (replay.departure.is_some()
                || (!self.rule.is_catch_all() && place(&self.case) == place(&finding.case)))
    }

    /// Whether the fault has not spread since the entry was written.
    pub(super) fn reaches(&self, bytes: &[u8], extent: Option<usize>) -> bool {
        self.bytes.as_ref().is_none_or(|known| bytes.iter().all(|byte| known.contains(byte)))
            && self.extent.zip(extent).is_none_or(|(known, now)| now <= known)
    }
}
