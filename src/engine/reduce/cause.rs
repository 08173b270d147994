//! When two failures are one finding. It is a heuristic, and errs towards one.

use super::shrink_bytes::size_class;
use super::signature::Signature;
use super::symptom::Symptom;
use super::witness::Witness;
use crate::engine::codec::Kind;
use crate::engine::judge::TextForm;
use crate::engine::session::Session;
use crate::spec::reference::Rule;

/// The cause of a minimal witness: how and where it fails, and what it takes.
pub(super) struct Cause {
    pub(super) symptom: Symptom,
    pub(super) signature: Signature,
    /// A checksum or a `z` makes a fault come and go with the data, so its size says nothing.
    is_under_layer: bool,
}

impl Symptom {
    /// Whether both are one fault at one site, whatever the input and the call. `None` if that cannot be told.
    pub(super) fn is_same_fault(&self, other: &Self) -> Option<bool> {
        let is_alike =
            (self.violation, self.kind, &self.gist) == (other.violation, other.kind, &other.gist);
        (self.is_placed() || other.is_placed()).then(|| is_alike && self.site == other.site)
    }

    pub(super) fn is_placed(&self) -> bool {
        self.site.is_some() || self.kind == Kind::Memory
    }

    /// Whether both could be one cause, for all that their symptoms say.
    pub(super) fn is_akin(&self, other: &Self) -> bool {
        self.drops == other.drops && (self.drops || self.violation == other.violation)
    }
}

impl Cause {
    pub(super) fn of(session: &mut Session, witness: &Witness) -> Self {
        Self {
            symptom: witness.symptom.clone(),
            signature: Signature::of(session, witness),
            is_under_layer: session.judge.format.encoding.layer().is_some(),
        }
    }

    /// Without `may_split`, two witnesses with one symptom and size class are one bug whatever they hold.
    pub(super) fn is_same(&self, other: &Self, may_split: bool) -> bool {
        let both = |test: fn(&Self) -> bool| test(self) && test(other);
        let (own, theirs) = (&self.signature, &other.signature);
        if let Some(is_same) = self.symptom.is_same_fault(&other.symptom) {
            is_same
        } else if both(|it| it.signature.depends_on_address) {
            self.symptom.violation.rule.op() == other.symptom.violation.rule.op()
        } else if !self.symptom.is_akin(&other.symptom) {
            false
        } else if both(|it| it.symptom.violation.rule.is_leniency())
            || both(|it| it.symptom.drops)
            || both(|it| it.symptom.violation.rule == Rule::Format)
        {
            true
        } else if both(|it| it.symptom.is_flawed_under_layer) {
            // A decoder that skips some bytes and misreads others has two faults.
            self.symptom.misreads == other.symptom.misreads
                || self.symptom.violation.rule != Rule::Symbol
        } else if both(|it| !it.symptom.invitations.is_empty()) {
            self.symptom.invitations == other.symptom.invitations
        } else if own.setting.is_some() || theirs.setting.is_some() {
            own.setting == theirs.setting && self.symptom.kind == other.symptom.kind
        } else if own.is_other_call {
            self.is_canonical() == other.is_canonical()
                && own.has_empty_chunk == theirs.has_empty_chunk
        } else if both(|it| it.signature.data.is_none()) {
            self.is_same_misreading(other) || self.is_same_flaw_let_through(other)
        } else if (own.length == 0) != (theirs.length == 0) {
            // A witness whose cause also takes in empty input has been shrunk to that.
            false
        } else if self.symptom == other.symptom {
            self.is_under_layer
                || (own.has_size_of(theirs) && (!may_split || own.has_trigger_of(theirs)))
        } else {
            self.is_same_bug_in_another_shape(other)
        }
    }

    fn is_canonical(&self) -> bool {
        self.symptom.form == TextForm::Canonical
    }

    /// Texts that are misread show one bug whichever padding or case they have, unless they are very long.
    fn is_same_misreading(&self, other: &Self) -> bool {
        let is_misread = matches!(self.symptom.violation.rule, Rule::WrongOutput(_));
        let is_about_lines = |it: &Self| it.symptom.leniency == Some(Rule::Layout);
        let own = &self.signature;
        let is_alike = own.is_long() || is_about_lines(self) == is_about_lines(other);
        is_misread && is_alike && size_class(own.length) < 2 && own.has_size_of(&other.signature)
    }

    /// What a decoder lets through in a short text is no news in a long one.
    fn is_same_flaw_let_through(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.signature, &other.signature);
        let same_marks = !own.marks.is_empty() && own.marks == theirs.marks;
        let is_alike =
            self.symptom == Symptom { misreads: self.symptom.misreads, ..other.symptom.clone() };
        is_alike && (same_marks || own.is_long() == theirs.is_long())
    }

    /// One bug can make some output too short and other output only wrong, depending on the last group.
    fn is_same_bug_in_another_shape(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.signature, &other.signature);
        let same_threshold = own.is_long() && own.length.abs_diff(theirs.length) <= own.group_bytes;
        let same_trigger =
            own.shares_ingredient(theirs) || (own.is_tail() && theirs.is_tail()) || same_threshold;
        self.symptom.shape.is_some() && other.symptom.shape.is_some() && same_trigger
    }
}
