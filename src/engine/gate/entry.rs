//! One accepted finding, and whether it still holds.

use super::stored_footprint::StoredFootprint;
use crate::engine::codec::{LONGEST_DATA, Reply};
use crate::engine::dialect::Departure;
use crate::engine::findings::Finding;
use crate::engine::judge::{Assessment, Verdict, Violation};
use crate::engine::session::Session;
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Op, Rule, Scheme};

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
        self.recheck(session.confirm(&self.prelude, &self.case))
    }

    fn recheck(&self, Assessment { reply, verdict, .. }: Assessment) -> Option<Recheck> {
        if !self.is_for(&self.case, &reply) {
            return None;
        }
        let Verdict { violation, departures, .. } = verdict?;
        let departure = departures.iter().find(|departure| departure.rule() == self.rule);
        let holds = violation.rule == self.rule || departure.is_some();
        holds.then_some(Recheck { violation, reply, departure })
    }

    /// The departure that it waives, if it is for one, and that has not spread to other bytes.
    pub(super) fn habit(&self, session: &mut Session) -> Option<Departure> {
        let may_be_habit =
            self.case.op == Op::Decode && self.case.call.is_plain() && self.prelude.is_empty();
        if !may_be_habit
            || self.got.as_ref().is_some_and(|got| matches!(got, Reply::Hang | Reply::Memory(_)))
        {
            return None;
        }
        let departure = self.recheck(session.try_case(self.case.clone()))?.departure?;
        let bytes = session.judge.dialect.as_ref()?.bytes_of(departure);
        self.reaches(&bytes, None).then_some(departure)
    }

    /// Whether it has this witness and result.
    pub(super) fn is_for(&self, case: &Case, reply: &Reply) -> bool {
        self.case == *case && self.got.as_ref().is_none_or(|got| got.same_as(reply))
    }

    /// Whether its witness is one call of the plan's kind.
    pub(super) fn can_be_shrunk(&self) -> bool {
        !self.is_by_chance()
            && self.case.call.length().is_none()
            && self.case.input.len() <= LONGEST_DATA
    }

    /// Whether its failure comes and goes, so that no other input can be shrunk to its witness.
    pub(super) fn is_by_chance(&self) -> bool {
        matches!(self.rule, Rule::Unstable(_) | Rule::Slow(_) | Rule::Race(_))
    }

    /// Whether it is about something that no witness brings back, such as speed.
    pub(super) fn lacks_witness(&self) -> bool {
        matches!(self.rule, Rule::Unstable(_) | Rule::Slow(_)) && self.prelude.is_empty()
    }

    /// Whether the entry names `finding` by its witness, or by its rule if it lacks one or is a race.
    pub(super) fn names(&self, finding: &Finding) -> bool {
        let same_witness = self.is_for(&finding.case, &finding.actual);
        self.rule == finding.rule
            && (same_witness || self.lacks_witness() || self.case.call.is_threaded())
    }

    /// Whether the fault has not spread since the entry was written.
    pub(super) fn reaches(&self, bytes: &[u8], extent: Option<usize>) -> bool {
        self.bytes.as_ref().is_none_or(|known| bytes.iter().all(|byte| known.contains(byte)))
            && self.extent.zip(extent).is_none_or(|(known, now)| now <= known)
    }
}
