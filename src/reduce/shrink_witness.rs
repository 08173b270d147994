//! Takes one failing case to its smallest form, without letting it turn into another bug.

use std::cmp::Ordering;

use super::shrink_bytes::shrink;
use crate::codec::{Case, Kind, Outcome};
use crate::judge::{Judge, Layer, Verdict, Violation};
use crate::reference::{Format, Op, Reading, Rule};
use crate::session::Session;

/// How a case fails, apart from its size.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symptom {
    pub(crate) violation: Violation,
    pub(crate) layer: Layer,
    kind: Kind,
    /// For a stream, what the input gives when it is whole.
    whole: Option<Kind>,
    /// Whether wrong output is too short, too long, or only different.
    pub(crate) shape: Option<Ordering>,
    /// For text that is refused or misread, what keeps it from being canonical.
    pub(crate) leniency: Option<Rule>,
    /// The first words of a crash message.
    gist: String,
    /// It comes of the symbol that the decoder drops.
    pub(crate) drops: bool,
}

/// A failing case.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) case: Case,
    pub(crate) outcome: Outcome,
    /// For a stream, what the input gives when it is whole.
    pub(crate) whole: Option<Outcome>,
    pub(crate) symptom: Symptom,
}

impl Symptom {
    pub(crate) fn new(
        judge: &Judge,
        case: &Case,
        expected: &Reading,
        outcome: &Outcome,
        violation: Violation,
    ) -> Self {
        let layer = if expected.rule.is_none() { Layer::Canonical } else { judge.layer(case) };
        let lengths = outcome
            .output()
            .zip(expected.natural.as_ref())
            .map(|(got, right)| got.len().cmp(&right.len()));
        Self {
            violation,
            layer,
            kind: outcome.kind(),
            whole: None,
            shape: lengths.filter(|_| {
                layer == Layer::Canonical && matches!(violation.rule, Rule::WrongOutput(_))
            }),
            leniency: expected
                .rule
                .filter(|_| matches!(violation.rule, Rule::RejectsValid(_) | Rule::WrongOutput(_))),
            gist: if outcome.kind() == Kind::Crash { outcome.gist() } else { String::new() },
            drops: judge.dropped.is_some_and(|dropped| dropped.explains(judge, case, outcome)),
        }
    }

    /// The symptom of a stream, if splitting it changes the result.
    pub(crate) fn of_split(
        judge: &Judge,
        case: &Case,
        outcome: &Outcome,
        whole: &Outcome,
    ) -> Option<Self> {
        (!outcome.same_as(whole) && ![outcome, whole].contains(&&Outcome::Skip)).then(|| Self {
            violation: Violation::error(Rule::Chunking(case.op)),
            layer: judge.layer(case),
            kind: outcome.kind(),
            whole: Some(whole.kind()),
            shape: None,
            leniency: None,
            gist: String::new(),
            drops: false,
        })
    }

    /// Whether both could be one finding.
    pub(crate) fn is_akin(&self, other: &Self) -> bool {
        self.drops == other.drops && (self.drops || self.violation == other.violation)
    }

    /// Whether a smaller case with symptom `next` may stand in for one with this symptom.
    fn admits(&self, next: &Self) -> bool {
        let is_repaired = next.layer < self.layer && next.violation.level <= self.violation.level;
        next == self
            || (is_repaired
                && (next.kind, next.whole, &next.gist) == (self.kind, self.whole, &self.gist))
    }
}

impl Witness {
    /// The data that a canonical witness is, or stands for.
    pub(crate) fn data(&self, judge: &Judge) -> Option<Vec<u8>> {
        match self.case.op {
            Op::Encode => Some(self.case.input.clone()),
            Op::Decode => judge.decoding().decode(&self.case.input).ok(),
        }
    }

    /// The witness that other data gives in the same operation, if it fails too.
    pub(crate) fn with_data(
        &self,
        session: &mut Session,
        judge: &Judge,
        data: &[u8],
    ) -> Option<Self> {
        let case = if self.case.op == Op::Encode {
            Case::encode(data)
        } else {
            Case::decode(judge.decoding().encode(data))
        };
        Self::find(judge, case, &mut |case| session.call(case))
    }

    /// Judges what `call` makes of `case`. Only residue is a witness.
    pub(crate) fn find(
        judge: &Judge,
        case: Case,
        call: &mut dyn FnMut(&Case) -> Outcome,
    ) -> Option<Self> {
        let outcome = call(&case);
        if case.is_stream() {
            let whole = call(&case.whole());
            let symptom = Symptom::of_split(judge, &case, &outcome, &whole)?;
            return Some(Self { case, outcome, whole: Some(whole), symptom });
        }
        let expected = judge.expect(case.op, &case.input);
        let Verdict::Residue(violation) = judge.verdict(case.op, &case.input, &expected, &outcome)
        else {
            return None;
        };
        let symptom = Symptom::new(judge, &case, &expected, &outcome, violation);
        Some(Self { case, outcome, whole: None, symptom })
    }
}

struct Minimizer<'a, 's> {
    session: &'a mut Session<'s>,
    judge: &'a Judge,
    best: Witness,
}

/// Repairs the witness towards canonical text while it still fails, and shrinks it.
pub(crate) fn minimize(session: &mut Session, judge: &Judge, witness: Witness) -> Witness {
    // A bug that lies behind a dropped symbol shows without that symbol too, under its own rule.
    let rest = judge.dropped.and_then(|dropped| dropped.rest(judge, &witness.case));
    let behind = rest
        .filter(|_| !witness.symptom.drops)
        .and_then(|rest| Witness::find(judge, Case::decode(rest), &mut |case| session.call(case)));
    let mut minimizer = Minimizer { session, judge, best: behind.unwrap_or(witness) };
    minimizer.repair();
    minimizer.shrink();
    // Shrinking may have cleared the way for a repair, or have reached canonical text by itself.
    let layer = minimizer.best.symptom.layer;
    if minimizer.repair()
        || (layer == Layer::Canonical
            && minimizer.best.case.op == Op::Decode
            && minimizer.best.case.input.len() <= 16)
    {
        minimizer.shrink();
    }
    minimizer.fewest_splits();
    minimizer.best
}

impl Minimizer<'_, '_> {
    fn attempt(&mut self, case: Case) -> bool {
        if case.is_stream() != self.best.case.is_stream() {
            return false;
        }
        let found = Witness::find(self.judge, case, &mut |case| self.session.call(case));
        found
            .filter(|found| self.best.symptom.admits(&found.symptom))
            .map(|found| self.best = found)
            .is_some()
    }

    /// Tries another input. A stream is split as before, at every group, and at every byte.
    fn attempt_input(&mut self, input: &[u8]) -> bool {
        let case = Case::new(self.best.case.op, input);
        if !self.best.case.is_stream() {
            return self.attempt(case);
        }
        let splits = [
            case.split_at(self.best.case.call.splits().to_vec()),
            case.in_chunks_of(self.unit(case.op)),
            case.in_chunks_of(1),
        ];
        splits.into_iter().any(|case| self.attempt(case))
    }

    fn unit(&self, op: Op) -> usize {
        let encoding = self.judge.format.encoding;
        if op == Op::Encode { encoding.group_bytes() } else { encoding.group_symbols() }
    }

    fn repair(&mut self) -> bool {
        let (format, start) = (self.judge.decoding(), self.best.symptom.layer);
        if start == Layer::Canonical {
            return false;
        }
        let text = self.best.case.input.clone();
        let is_own = |byte: &u8| format.is_symbol_or_pad(*byte);
        let removed: Vec<u8> = text.iter().copied().filter(is_own).collect();
        let replace = |byte: u8| {
            if is_own(&byte) {
                byte
            } else {
                format.other_case(byte).unwrap_or(format.symbols()[0])
            }
        };
        let replaced: Vec<u8> = match str::from_utf8(&text) {
            Ok(text) if self.judge.dialect.as_ref().is_some_and(|dialect| dialect.takes_str) => {
                text.encode_utf16().map(|unit| replace(unit.min(0xff) as u8)).collect()
            }
            _ => text.iter().copied().map(replace).collect(),
        };
        let predicted =
            self.judge.dialect.as_ref().and_then(|dialect| dialect.predict(&text)?.data);
        let mut candidates = Vec::from_iter(predicted.map(|data| format.encode(&data)));
        candidates
            .extend([nearest_canonical(format, &removed), nearest_canonical(format, &replaced)]);
        if start == Layer::Foreign {
            candidates.extend([removed, replaced].map(|text| format.add_line_ends(text)));
        }
        candidates.iter().any(|candidate| self.attempt_input(candidate))
    }

    /// Canonical text is shrunk as the data that it stands for, so that it stays canonical.
    fn shrink(&mut self) {
        let (format, case) = (self.judge.decoding(), self.best.case.clone());
        let bytes: Vec<u8> = (0..=255).collect();
        match (case.op, format.decode(&case.input)) {
            (Op::Encode, _) => shrink(case.input, self.unit(Op::Encode), &bytes, &mut |data| {
                self.attempt_input(data)
            }),
            (Op::Decode, Ok(data)) => shrink(data, self.unit(Op::Encode), &bytes, &mut |data| {
                self.attempt_input(&format.encode(data))
            }),
            (Op::Decode, Err(_)) => {
                shrink(case.input, self.unit(Op::Decode), format.symbols(), &mut |text| {
                    self.attempt_input(text)
                })
            }
        };
    }

    fn fewest_splits(&mut self) {
        let case = self.best.case.clone();
        if case.call.splits().len() < 2 {
            return;
        }
        let ends =
            case.call.splits().iter().take(16).chain(case.call.splits().iter().rev().take(16));
        if !ends.into_iter().any(|&at| self.attempt(case.split_at([at]))) {
            for dropped in case.call.splits().iter().take(32) {
                self.attempt(case.split_at(
                    self.best.case.call.splits().iter().copied().filter(|at| at != dropped),
                ));
            }
        }
    }
}

/// The canonical text that keeps most of the symbols of `text`.
fn nearest_canonical(format: Format, text: &[u8]) -> Vec<u8> {
    let bare = Format { wrap: 0, final_newline: false, ..format.no_padding() };
    let mut symbols: Vec<u8> =
        text.iter().copied().filter(|&byte| format.is_symbol(byte)).collect();
    let mut data = Vec::new();
    for group in symbols.chunks_mut(format.encoding.group_symbols()) {
        // The last symbol holds the spare bits, and in base45 it decides about overflow.
        if bare.decode(group).is_err() {
            group[group.len() - 1] = format.symbols()[0];
        }
        data.extend(bare.decode(group).unwrap_or_default());
    }
    format.encode(&data)
}
