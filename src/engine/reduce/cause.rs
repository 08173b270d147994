//! The key that says whether two failures are one finding. Without a site it is a heuristic, and errs towards one.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use super::shrink_bytes::size_class;
use super::symptom::{Place, Symptom};
use super::trigger::Trigger;
use super::witness::Witness;
use crate::engine::codec::Kind;
use crate::engine::judge::{TextForm, Violation};
use crate::engine::session::Session;
use crate::spec::case::Call;
use crate::spec::reference::{InvitedByte, Level, Op, Rule};

/// One of these offsets is aligned, and the other is not.
const OFFSETS: [usize; 2] = [0, 1];

/// A witness has the first of these that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// A fault at one place in the source, whatever the input and the call.
    Placed(Place),
    /// The result depends on where the input lies in memory.
    Address(Op),
    /// The decoder drops a symbol, which breaks most rules.
    DroppedSymbol,
    /// The rule says all that there is to say, as for missing padding.
    Rule(Violation),
    /// A checksum keeps a flawed text from being shrunk, so its size and content say nothing.
    FlawUnderLayer {
        violation: Violation,
        misreads_foreign_byte: bool,
    },
    /// It refuses bytes that the format asks it to take.
    Refuses(Violation, BTreeSet<InvitedByte>),
    Stream {
        violation: Violation,
        is_canonical: bool,
    },
    OtherCall(Violation, Discriminant<Call>, Kind),
    /// Text that is read wrongly shows one bug whichever padding or case it has.
    Misreading {
        violation: Violation,
        size_class: u8,
        is_about_lines: bool,
    },
    FlawedText {
        symptom: Symptom,
        is_long: bool,
    },
    ValidInput {
        violation: Violation,
        kind: Kind,
        gist: String,
        trigger: Trigger,
    },
}

impl Cause {
    /// The cause of a minimal witness. It may take a few more calls.
    pub(super) fn of(session: &mut Session, witness: &Witness) -> Self {
        let Witness { case, symptom, .. } = witness;
        let Symptom { violation, kind, .. } = *symptom;
        if let Some(place) = symptom.place() {
            return Self::Placed(place);
        }
        if depends_on_address(session, witness) {
            return Self::Address(case.op);
        }
        if symptom.drops {
            return Self::DroppedSymbol;
        }
        let drops_bom =
            violation == Violation { rule: Rule::WrongOutput(Op::Decode), level: Level::Note };
        if violation.rule.is_leniency() || violation.rule == Rule::Format || drops_bom {
            return Self::Rule(violation);
        }
        if symptom.is_flawed_under_layer {
            let misreads_foreign_byte = symptom.misreads && violation.rule == Rule::Symbol;
            return Self::FlawUnderLayer { violation, misreads_foreign_byte };
        }
        if !symptom.invitations.is_empty() {
            return Self::Refuses(violation, symptom.invitations.clone());
        }
        if case.is_stream() {
            return Self::Stream { violation, is_canonical: symptom.form == TextForm::Canonical };
        }
        if !case.call.is_plain() {
            return Self::OtherCall(violation, discriminant(&case.call), kind);
        }
        if let Some(data) = witness.data(&session.judge) {
            let trigger = Trigger::of(session, witness, &data);
            return Self::ValidInput { violation, kind, gist: symptom.gist.clone(), trigger };
        }
        let is_long = needs_long_text(session, witness);
        if let Rule::WrongOutput(_) = violation.rule {
            let is_about_lines = !is_long && symptom.leniency == Some(Rule::Layout);
            let size_class = if is_long { size_class(case.input.len()) } else { 0 };
            return Self::Misreading { violation, size_class, is_about_lines };
        }
        Self::FlawedText { symptom: Symptom { misreads: false, ..symptom.clone() }, is_long }
    }
}

fn depends_on_address(session: &mut Session, witness: &Witness) -> bool {
    let case = &witness.case;
    let differs_at = |offset| session.try_case(case.with(Call::Offset(offset))).is_error();
    match case.call {
        Call::Offset(_) => true,
        Call::Plain => OFFSETS.into_iter().any(differs_at),
        _ => false,
    }
}

/// What a decoder lets through in a short text is no news in a long one. Shrinking does not try every length.
fn needs_long_text(session: &mut Session, witness: &Witness) -> bool {
    let text = &witness.case.input;
    if size_class(text.len()) == 0 {
        return false;
    }
    for length in (1..).take_while(|&length| size_class(length) == 0) {
        for end in [&text[..length], &text[text.len() - length..]] {
            let found = Witness::find(session, witness.case.with_input(end));
            if found.is_some_and(|it| {
                it.symptom.is_alike(&witness.symptom) && it.symptom.form == witness.symptom.form
            }) {
                return false;
            }
        }
    }
    true
}
