//! Decides whether two minimal witnesses of one rule show one bug. It is a heuristic, and errs towards one.

use std::collections::BTreeSet;

use super::shrink_bytes::size_class;
use super::shrink_witness::{Symptom, Witness};
use crate::judge::{Judge, Layer};
use crate::reference::{Op, Rule};
use crate::session::Session;

/// Takes the place of zero bytes, to see whether a bug needs them.
const FILLER: u8 = 0x55;

/// What a minimal witness says about its bug.
pub(crate) struct Traits {
    symptom: Symptom,
    /// The data, if the witness is canonical.
    pub(crate) data: Option<Vec<u8>>,
    /// The length of that data, or else of the text.
    length: usize,
    group_bytes: usize,
    is_stream: bool,
    /// The codec accepted the text as what it plainly stands for.
    is_leniency: bool,
    /// The bytes (`Encode`) and symbol values (`Decode`) that the bug needs. A bug of length alone has none.
    ingredients: BTreeSet<(Op, u8)>,
    /// The pads and foreign bytes of a text.
    marks: BTreeSet<u8>,
}

impl Traits {
    pub(crate) fn of(session: &mut Session, judge: &Judge, witness: &Witness) -> Self {
        let (data, is_stream) = (witness.data(judge), witness.case.is_stream());
        let mut ingredients = BTreeSet::new();
        if let Some(data) = data.as_ref().filter(|data| size_class(data.len()) == 0 && !is_stream) {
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
            is_stream,
            is_leniency: witness.symptom.violation.rule.is_leniency(),
            ingredients,
            marks: (witness.case.input.iter().copied())
                .filter(|&byte| !judge.format.is_symbol(byte))
                .collect(),
        }
    }

    /// Without `may_split`, two witnesses with one symptom and size class are one bug whatever they hold.
    pub(crate) fn is_same_cause(&self, other: &Self, may_split: bool) -> bool {
        let both = |test: fn(&Self) -> bool| test(self) && test(other);
        let same_size = size_class(self.length) == size_class(other.length);
        let share_content = !self.ingredients.is_disjoint(&other.ingredients);
        if both(|it| it.is_leniency) || both(|it| it.symptom.drops) {
            true
        } else if self.is_stream {
            (self.symptom.layer == Layer::Canonical) == (other.symptom.layer == Layer::Canonical)
        } else if both(|it| it.data.is_none()) {
            // Texts that are misread show one bug whichever leniency they lean on, unless they are very long.
            let is_misread = matches!(self.symptom.violation.rule, Rule::WrongOutput(_))
                && size_class(self.length) < 2;
            // What a decoder lets through in a short text is no news in a long one.
            let same_marks = !self.marks.is_empty() && self.marks == other.marks;
            (is_misread && same_size)
                || (self.symptom == other.symptom
                    && (same_size || same_marks || both(|it| size_class(it.length) > 0)))
        } else if self.symptom == other.symptom {
            let content_agrees = share_content || self.ingredients == other.ingredients;
            same_size && (!may_split || self.length == other.length || content_agrees)
        } else {
            // One bug can make some output too short and other output only wrong, depending on the last group.
            let is_tail =
                |it: &Self| it.ingredients.is_empty() && (1..it.group_bytes).contains(&it.length);
            let same_threshold = size_class(self.length) > 0
                && self.length.abs_diff(other.length) <= self.group_bytes;
            both(|it| it.symptom.shape.is_some())
                && (share_content || both(is_tail) || same_threshold)
        }
    }
}
