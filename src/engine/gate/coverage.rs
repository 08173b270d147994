//! Whether an error that no stored digest vouches for shrinks to an input that the baseline covers.

use super::Gate;
use crate::engine::codec::Reply;
use crate::engine::findings::result_digest;
use crate::engine::judge::{Assessment, TextForm};
use crate::engine::reduce::{Witness, shrink_further, shrink_witness};
use crate::engine::session::Session;
use crate::spec::case::Case;

/// How many bytes are tried for one kind of edit, as the new checksum may happen to fail too.
const TRIES: u8 = 8;

impl Gate {
    /// Whether this very result is an entry's, is of a section that has its stored digest, or is what such a one
    /// shrinks to.
    pub(crate) fn covers(&self, case: &Case, reply: &Reply) -> bool {
        self.entries.iter().any(|(_, entry)| entry.is_for(case, reply))
            || self.covered.contains(&result_digest(case, reply))
    }

    /// Takes the minimal witness of a covered error.
    pub(super) fn cover(&mut self, witness: &Witness) {
        self.covered.insert(result_digest(&witness.case, &witness.reply));
        self.covered_symptoms.insert(witness.symptom.clone());
        if !self.to_shrink.iter().any(|known| known.case == witness.case) {
            self.to_shrink.push(witness.clone());
        }
    }

    /// Whether the baseline waives the error of a call that was no part of the audit.
    pub(crate) fn waives(&mut self, session: &mut Session, call: &Assessment) -> bool {
        let Some(verdict) = call.verdict.as_ref().filter(|it| it.is_error()) else { return false };
        if verdict.is_explained() {
            return verdict.departures.is_subset(self.tolerated(&session.judge));
        }
        let rule = verdict.violation.rule;
        if self.entries.iter().any(|(_, entry)| entry.is_by_chance() && entry.rule == rule) {
            return true;
        }
        let witness = Witness::of(&session.judge, call, |_| true);
        witness.is_some_and(|witness| self.uncovered(session, witness).is_none())
    }

    /// The minimal witness, unless it shrinks to one that is covered.
    pub(super) fn uncovered(&mut self, session: &mut Session, witness: Witness) -> Option<Witness> {
        if self.covers(&witness.case, &witness.reply) {
            return None;
        }
        session.raw.renew_allowance();
        let witness = shrink_witness(session, witness);
        let simpler = self.simpler(session, &witness);
        let tolerated = self.tolerated(&session.judge);
        let is_habit = |it: &Witness| {
            let verdict = session.judge.assess(&it.case, &it.reply, it.plain.as_ref());
            verdict.is_some_and(|it| it.is_explained() && it.departures.is_subset(tolerated))
        };
        if simpler.iter().any(is_habit) || self.is_held_by_digests(session, &witness) {
            return None;
        }
        // Covered errors are shrunk as far only when that is needed, and only those that could be the same.
        while !simpler.iter().any(|it| self.covers(&it.case, &it.reply)) {
            let can_be_it = |it: &Witness| {
                it.symptom.is_alike(&witness.symptom) && !it.symptom.is_flawed_under_layer
            };
            let Some(at) = self.to_shrink.iter().position(can_be_it) else {
                return Some(witness);
            };
            let known = self.to_shrink.remove(at);
            session.raw.renew_allowance();
            for step in self.simpler(session, &known) {
                self.covered.insert(result_digest(&step.case, &step.reply));
            }
        }
        None
    }

    /// Any change to the input makes another checksum, so a failure that depends on that shrinks to nothing. The stored
    /// digests hold every such flaw that the plan has, and beyond them a covered error stands for its like.
    fn is_held_by_digests(&self, session: &mut Session, witness: &Witness) -> bool {
        self.stored_footprint(&session.judge, witness.case.op).is_some()
            && self.covered_symptoms.contains(&witness.symptom)
            && (witness.symptom.is_flawed_under_layer || fails_by_its_checksum(session, witness))
    }

    /// `witness`, and the ever simpler ones that it leads to.
    fn simpler(&self, session: &mut Session, witness: &Witness) -> Vec<Witness> {
        // A footprint holds a bug in valid input in every shape that it has. So another shape is another bug.
        let keeps_shape = witness.symptom.form == TextForm::Canonical
            && self.stored_footprint(&session.judge, witness.case.op).is_some();
        shrink_further(session, witness, keeps_shape)
    }
}

/// Whether valid input stops failing with a byte more, or another byte, at either end. A bug that needs some length or
/// some content outlasts one of those edits.
fn fails_by_its_checksum(session: &mut Session, witness: &Witness) -> bool {
    let Some(data) = witness.data(&session.judge) else { return false };
    if data.is_empty() || !session.judge.format.encoding.has_checksum() {
        return false;
    }
    session.raw.renew_allowance();
    let (but_first, but_last) = (&data[1..], &data[..data.len() - 1]);
    let edits: [(&[u8], &[u8]); 4] =
        [(&data, &[]), (&[], &data), (but_last, &[]), (&[], but_first)];
    edits.into_iter().all(|(before, after)| {
        (1..=TRIES).any(|byte| {
            let edited = [before, &[byte], after].concat();
            let call =
                session.try_case(Case::valid(session.judge.decoding(), witness.case.op, edited));
            call.verdict.is_none() && call.reply.output().is_some()
        })
    })
}
