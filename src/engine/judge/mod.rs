//! The one judge: holds a reply against the reference, and asks the dialect for a label.

mod assessment;
mod calls;
mod dropped;
mod impact;
mod violation;

pub(crate) use assessment::{Assessment, Assessor, Verdict};
pub(crate) use dropped::{DropPlace, Dropped};
pub use impact::Impact;
pub(crate) use violation::Violation;

use crate::engine::checks::{size_function, threads};
use crate::engine::codec::{Abilities, LONGEST_DATA, Offer, Reply};
use crate::engine::dialect::{Departure, Departures, Dialect, Prediction};
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Format, Level, Op, Profile, Reading, Rule, Validity};

/// How far a text is from one that an encoder writes. Shrinking never moves up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum TextForm {
    Canonical,
    AlphabetAndPads,
    Foreign,
}

/// It is made once, when probing is over, and never changes.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub(crate) format: Format,
    pub(crate) profile: Profile,
    /// The wire format is a guess, so nothing says when the last line has an end.
    pub(crate) is_guessed: bool,
    pub(crate) dialect: Option<Dialect>,
    /// If set, only these departures explain anything, and only by an exact prediction.
    pub(crate) waived: Option<Departures>,
    /// For each operation, whether the plain call gets a buffer of the size that the codec states.
    pub(crate) states_size: [bool; 2],
    pub(crate) dropped: Option<Dropped>,
    /// If set, a vector file says what is right, and the reference does not.
    pub(crate) demand: Option<Reading>,
}

impl Judge {
    pub(crate) fn new(format: Format, profile: Profile) -> Self {
        Self {
            format,
            profile,
            is_guessed: false,
            dialect: None,
            waived: None,
            states_size: [false; 2],
            dropped: None,
            demand: None,
        }
    }

    /// The same judge, for a codec with these calls.
    pub(crate) fn knowing(self, abilities: Abilities) -> Self {
        let states_size =
            |op| abilities.offers(op, Offer::IntoOnly) && abilities.offers(op, Offer::Size);
        Self { states_size: [states_size(Op::Encode), states_size(Op::Decode)], ..self }
    }

    /// The format of the text that decoders are held to.
    pub(crate) fn decoding(&self) -> Format {
        self.profile.decoding(self.format)
    }

    /// A rule, at the level that the profile gives it.
    pub(crate) fn breach(&self, rule: Rule) -> Violation {
        Violation { rule, level: self.profile.level(rule) }
    }

    pub(crate) fn expect(&self, op: Op, input: &[u8]) -> Reading {
        match (&self.demand, op) {
            (Some(demand), _) => demand.clone(),
            (None, Op::Encode) if self.format.may_refuse(input) => Reading {
                validity: Validity::Acceptable,
                ..Reading::valid(self.format.encode(input))
            },
            (None, Op::Encode) => Reading::valid(self.format.encode(input)),
            (None, Op::Decode) => self.profile.read(self.format, input),
        }
    }

    /// The only way from a reply to a verdict. `None` means that the reply is lawful.
    ///
    /// Any call but the plain one is judged by `plain`, what that call gives for the same input.
    pub(crate) fn assess(
        &self,
        case: &Case,
        reply: &Reply,
        plain: Option<&Reply>,
    ) -> Option<Verdict> {
        if self.has_read_no_string(case, reply) {
            return None;
        }
        if !case.call.is_plain() {
            let violation = match case.call {
                Call::Length(length) => size_function::violation(self, case.op, length, reply)?,
                Call::Threads { .. } => threads::violation(case.op, reply, plain?)?,
                _ => self.compare(case, reply, plain.unwrap_or(&Reply::Skip))?,
            };
            return Some(self.verdict(case, reply, violation));
        }
        let expected = self.expect(case.op, &case.input);
        let violation = self.violation(case.op, &case.input, &expected, reply)?;
        let departures = self.explanation(case.op, &case.input, reply, violation);
        let impact = match departures {
            Some(departures) => self.impact_of_departures(&expected, violation.level, departures),
            None => self.impact(case, &expected, reply, violation),
        };
        Some(Verdict { violation, impact, expected, departures: departures.unwrap_or_default() })
    }

    /// Whether a decoder of strings has met bytes that are not UTF-8, by our reading or by its own, and has lived.
    pub(crate) fn has_read_no_string(&self, case: &Case, reply: &Reply) -> bool {
        let is_foreseen = || self.prediction(&case.input).is_some_and(|it| it.is_no_string());
        let by_its_own = || {
            (reply.has_replacement() || is_foreseen())
                && self.expect(case.op, &case.input).natural.is_none()
        };
        let is_open = self.format.is_for_strings && case.op == Op::Decode && !reply.is_accident();
        is_open && (self.format.is_no_string(&case.input) || by_its_own())
    }

    /// The verdict for a rule that no single reply shows to be broken, such as `unstable` or `slow`.
    pub(crate) fn verdict(&self, case: &Case, reply: &Reply, violation: Violation) -> Verdict {
        let expected = self.expect(case.op, &case.input);
        let impact = self.impact(case, &expected, reply, violation);
        Verdict { violation, impact, expected, departures: Departures::empty() }
    }

    fn violation(
        &self,
        op: Op,
        input: &[u8],
        expected: &Reading,
        reply: &Reply,
    ) -> Option<Violation> {
        // Skipping a stray character under `mime` is right, and so is reading an alias that the format invites.
        let is_invited = self.profile.invites(self.format, expected);
        match reply {
            Reply::Reject(_) if is_invited => {
                let note = Violation { rule: Rule::RejectsValid(op), level: Level::Note };
                return (!self.format.has_disputed_byte(input)).then_some(note);
            }
            Reply::Ok(data) if is_invited && expected.natural.as_ref() == Some(data) => {
                return None;
            }
            _ => {}
        }
        let violation = Violation::of(op, expected, reply)?;
        let lacks_affix = op == Op::Decode && self.format.inside_affixes(input).is_none();
        if lacks_affix
            && reply.is_acceptance()
            && reply.output().is_none_or(|data| expected.natural.as_deref() != Some(data))
        {
            return None;
        }
        match (violation.rule, reply.output()) {
            // Some codecs refuse large input on purpose.
            (Rule::RejectsValid(_), _) if is_large(op, input, expected) => {
                Some(Violation { level: Level::Note, ..violation })
            }
            _ if self.states_size[op as usize] && calls::lacks_room(expected, reply) => {
                Some(Violation::error(Rule::Buffer(op)))
            }
            // No RFC says whether empty data is one empty line, or none.
            (Rule::WrongOutput(Op::Encode), Some(text))
                if input.is_empty()
                    && self.format.final_newline
                    && self.format.inside_affixes(text) == Some(self.format.line_end()) =>
            {
                None
            }
            (Rule::WrongOutput(Op::Encode), Some(text))
                if self.is_guessed && self.differs_in_last_line_end(text, expected) =>
            {
                None
            }
            // The Encoding Standard's decoder does so too.
            (Rule::WrongOutput(Op::Decode), Some(data))
                if expected.natural.as_ref().is_some_and(|it| self.format.drops_bom(it, data)) =>
            {
                Some(Violation { level: Level::Note, ..violation })
            }
            (Rule::WrongOutput(Op::Decode), Some(data))
                if expected.rule == Some(Rule::PaddingInside)
                    && self.profile.allows_at_inner_pad(
                        self.format.bare(),
                        self.format.without_affixes(input),
                        data,
                    ) =>
            {
                Some(Violation { rule: Rule::PaddingInside, level: Level::Note })
            }
            (Rule::WrongOutput(Op::Encode), Some(text))
                if self.format.spells_zeros_out(input, text) =>
            {
                Some(self.breach(Rule::Format))
            }
            (Rule::WrongOutput(Op::Decode), _)
                if let Some((rule, validity)) = expected
                    .rule
                    .and_then(|rule| self.format.rule_for_other_bytes(input, rule)) =>
            {
                let is_error = validity.max(expected.validity) == Validity::Invalid;
                Some(Violation { rule, level: if is_error { Level::Error } else { Level::Note } })
            }
            _ => Some(violation),
        }
    }

    fn differs_in_last_line_end(&self, text: &[u8], expected: &Reading) -> bool {
        let (right, end) =
            (expected.natural.as_deref().unwrap_or_default(), self.format.line_end());
        self.format.has_lines()
            && (text.strip_suffix(end) == Some(right) || right.strip_suffix(end) == Some(text))
    }

    #[inline(never)]
    fn explanation(
        &self,
        op: Op,
        input: &[u8],
        reply: &Reply,
        violation: Violation,
    ) -> Option<Departures> {
        if op != Op::Decode || !reply.is_acceptance() {
            return None;
        }
        let prediction = self
            .prediction(input)
            .filter(|prediction| Prediction::holds(Some(prediction), reply))?;
        let is_required =
            |departure: &Departure| self.profile.validity(departure.rule()) == Validity::Valid;
        let departures: Departures =
            prediction.departures.iter().filter(|departure| !is_required(departure)).collect();
        // A label must weigh as much as what it stands for, or an error could pass as a note.
        let weighs_enough = departures.iter().any(|departure| {
            self.is_evidence(violation, departure)
                && self.profile.level(departure.rule()) <= violation.level
        });
        let is_excused =
            self.waived.is_none_or(|waived| prediction.is_exact() && departures.is_subset(waived));
        (weighs_enough && is_excused).then_some(departures)
    }

    /// A leniency is shown only by a text that gives its natural bytes, and an error only by an error.
    /// Folding the case of only some letters is the exception: it is an error, though each such text is a note.
    pub(crate) fn is_evidence(&self, violation: Violation, departure: Departure) -> bool {
        match departure.rule().is_leniency() {
            true => violation.rule.is_leniency(),
            false => {
                violation.level <= self.profile.level(departure.rule())
                    || departure == Departure::Alias
            }
        }
    }

    /// What the dialect foresees for a text. It knows only what stands between the affixes.
    pub(crate) fn prediction(&self, text: &[u8]) -> Option<Prediction> {
        self.dialect.as_ref()?.predict(self.format.inside_affixes(text)?)
    }

    /// Whether the dialect predicts `reply` for this text. To foresee garbage is no prediction.
    pub(crate) fn predicts(&self, text: &[u8], reply: &Reply) -> bool {
        self.dialect.as_ref().map(|_| self.prediction(text)).is_some_and(|prediction| {
            let is_open = self.format.is_for_strings
                && prediction.as_ref().is_some_and(Prediction::is_no_string);
            is_open
                || (prediction.as_ref().is_none_or(Prediction::is_exact)
                    && Prediction::holds(prediction.as_ref(), reply))
        })
    }

    /// Whether `reply` would be no residue for what is left of the text once the dropped symbol is gone.
    pub(crate) fn comes_of_dropped_symbol(&self, case: &Case, reply: &Reply) -> bool {
        self.dropped.and_then(|dropped| dropped.rest(self.format, case)).is_some_and(|rest| {
            self.assess(&Case::decode(rest), reply, None).is_none_or(|it| it.is_explained())
        })
    }

    pub(crate) fn form(&self, case: &Case) -> TextForm {
        let format = self.decoding();
        let bare = format.without_affixes(&case.input);
        let is_own = |byte: &u8| format.is_symbol_or_pad(*byte) || format.line_end().contains(byte);
        if case.op == Op::Encode || format.decode(&case.input).is_ok() {
            TextForm::Canonical
        } else if bare[format.data_start(bare)..].iter().all(is_own) {
            TextForm::AlphabetAndPads
        } else {
            TextForm::Foreign
        }
    }
}

fn is_large(op: Op, input: &[u8], expected: &Reading) -> bool {
    let data = if op == Op::Encode { Some(input) } else { expected.natural.as_deref() };
    data.is_some_and(|data| data.len() > LONGEST_DATA)
}

#[cfg(test)]
mod tests;
