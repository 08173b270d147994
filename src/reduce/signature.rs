//! Decides whether two minimal witnesses of one rule show one bug. It is a heuristic, and errs towards one.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use super::shrink_bytes::size_class;
use super::symptom::Symptom;
use super::witness::Witness;
use crate::codec::Setting;
use crate::judge::{Judge, TextForm};
use crate::reference::{Op, Rule};
use crate::session::Session;

/// Takes the place of zero bytes, to see whether a bug needs them.
const FILLER: u8 = 0x55;

/// What a minimal witness says about its bug.
pub(super) struct Signature {
    symptom: Symptom,
    /// The data, if the witness is canonical.
    pub(super) data: Option<Vec<u8>>,
    /// The length of that data, or else of the text.
    length: usize,
    group_bytes: usize,
    is_other_call: bool,
    /// The kind of setting that the call has.
    setting: Option<Discriminant<Setting>>,
    /// The codec accepted the text as what it plainly stands for.
    is_leniency: bool,
    /// The bytes (`Encode`) and symbol values (`Decode`) that the bug needs. A bug of length alone has none.
    ingredients: BTreeSet<(Op, u8)>,
    /// The pads and foreign bytes of a text.
    marks: BTreeSet<u8>,
}

impl Signature {
    pub(super) fn of(session: &mut Session, judge: &Judge, witness: &Witness) -> Self {
        let (data, is_other_call) = (witness.data(judge), !witness.case.call.is_plain());
        let mut ingredients = BTreeSet::new();
        if let Some(data) =
            data.as_ref().filter(|data| size_class(data.len()) == 0 && !is_other_call)
        {
            // Shrinking has made zero of whatever it could.
            let values = judge
                .format
                .encode(data)
                .into_iter()
                .filter_map(|symbol| judge.format.alphabet().value(symbol));
            let all = data
                .iter()
                .map(|&byte| (Op::Encode, byte))
                .chain(values.map(|value| (Op::Decode, value)));
            ingredients.extend(all.filter(|&(_, value)| value != 0));
            let filled: Vec<u8> =
                data.iter().map(|&byte| if byte == 0 { FILLER } else { byte }).collect();
            if filled != *data
                && session.may_shrink()
                && witness.with_data(session, judge, &filled).is_none()
            {
                ingredients.insert((Op::Encode, 0));
            }
        }
        Self {
            symptom: witness.symptom.clone(),
            length: data.as_ref().map_or(witness.case.input.len(), Vec::len),
            data,
            group_bytes: judge.format.encoding.group_bytes(),
            is_other_call,
            setting: witness.case.call.setting.as_ref().map(discriminant),
            is_leniency: witness.symptom.violation.rule.is_leniency(),
            ingredients,
            marks: (witness.case.input.iter().copied())
                .filter(|&byte| !judge.format.is_symbol(byte))
                .collect(),
        }
    }

    /// Without `may_split`, two witnesses with one symptom and size class are one bug whatever they hold.
    pub(super) fn is_same_cause(&self, other: &Self, may_split: bool) -> bool {
        let both = |test: fn(&Self) -> bool| test(self) && test(other);
        if let Some(is_same) = self.symptom.is_same_fault(&other.symptom) {
            is_same
        } else if both(|it| it.is_leniency) || both(|it| it.symptom.drops) {
            true
        } else if both(|it| !it.symptom.invitations.is_empty()) {
            self.symptom.invitations == other.symptom.invitations
        } else if self.setting.is_some() || other.setting.is_some() {
            self.setting == other.setting && self.symptom.kind == other.symptom.kind
        } else if self.is_other_call {
            self.is_canonical() == other.is_canonical()
        } else if both(|it| it.data.is_none()) {
            self.is_same_misreading(other) || self.is_same_flaw_let_through(other)
        } else if self.symptom == other.symptom {
            self.has_size_of(other) && (!may_split || self.has_trigger_of(other))
        } else {
            self.is_same_bug_in_another_shape(other)
        }
    }

    fn is_canonical(&self) -> bool {
        self.symptom.form == TextForm::Canonical
    }

    fn is_long(&self) -> bool {
        size_class(self.length) > 0
    }

    fn has_size_of(&self, other: &Self) -> bool {
        size_class(self.length) == size_class(other.length)
    }

    fn shares_ingredient(&self, other: &Self) -> bool {
        !self.ingredients.is_disjoint(&other.ingredients)
    }

    /// Whether both need the same length, or like content.
    fn has_trigger_of(&self, other: &Self) -> bool {
        self.length == other.length
            || self.shares_ingredient(other)
            || self.ingredients == other.ingredients
    }

    /// Texts that are misread show one bug whichever padding or case they have, unless they are very long.
    fn is_same_misreading(&self, other: &Self) -> bool {
        let is_misread = matches!(self.symptom.violation.rule, Rule::WrongOutput(_));
        let is_about_lines = |it: &Self| it.symptom.leniency == Some(Rule::Layout);
        let is_alike = self.is_long() || is_about_lines(self) == is_about_lines(other);
        is_misread && is_alike && size_class(self.length) < 2 && self.has_size_of(other)
    }

    /// What a decoder lets through in a short text is no news in a long one.
    fn is_same_flaw_let_through(&self, other: &Self) -> bool {
        let same_marks = !self.marks.is_empty() && self.marks == other.marks;
        let is_alike =
            self.symptom == Symptom { misreads: self.symptom.misreads, ..other.symptom.clone() };
        is_alike && (same_marks || self.is_long() == other.is_long())
    }

    /// One bug can make some output too short and other output only wrong, depending on the last group.
    fn is_same_bug_in_another_shape(&self, other: &Self) -> bool {
        let is_tail =
            |it: &Self| it.ingredients.is_empty() && (1..it.group_bytes).contains(&it.length);
        let same_threshold =
            self.is_long() && self.length.abs_diff(other.length) <= self.group_bytes;
        let same_trigger =
            self.shares_ingredient(other) || (is_tail(self) && is_tail(other)) || same_threshold;
        self.symptom.shape.is_some() && other.symptom.shape.is_some() && same_trigger
    }
}
