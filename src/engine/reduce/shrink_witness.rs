//! Takes one failing case to its smallest form, without letting it turn into another bug.

use super::shrink_bytes::shrink;
use super::witness::Witness;
use crate::engine::dialect::Prediction;
use crate::engine::judge::TextForm;
use crate::engine::session::Session;
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::{Family, Format, Op};

struct WitnessShrinker<'a, 's> {
    session: &'a mut Session<'s>,
    best: Witness,
    /// The text's own flaw is what is accepted, so it must not give way to another that the decoder accepts too.
    keeps_rule: bool,
}

/// Repairs the witness towards canonical text while it still fails, and shrinks it.
pub(crate) fn shrink_witness(session: &mut Session, witness: Witness) -> Witness {
    // A bug that lies behind a dropped symbol shows without that symbol too, under its own rule.
    let behind = match session.judge.dropped {
        Some(dropped) if !witness.symptom.drops => dropped
            .rest(session.judge.format, &witness.case)
            .and_then(|rest| Witness::find(session, Case::decode(rest))),
        _ => None,
    };
    let mut shrinker =
        WitnessShrinker { session, best: behind.unwrap_or(witness), keeps_rule: false };
    if !shrinker.repair() {
        // Where there is a dialect, that tells of each flaw.
        let symptom = &shrinker.best.symptom;
        shrinker.keeps_rule =
            symptom.is_flawed_under_layer && !symptom.violation.rule.is_catch_all();
    }
    shrinker.shrink();
    // Shrinking may have cleared the way for a repair, or have reached canonical text by itself.
    let form = shrinker.best.symptom.form;
    if shrinker.repair()
        || (form == TextForm::Canonical
            && shrinker.best.case.op == Op::Decode
            && shrinker.best.case.input.len() <= 16)
    {
        shrinker.shrink();
    }
    shrinker.make_empty();
    shrinker.fewest_splits();
    shrinker.simplest_call();
    shrinker.best
}

impl WitnessShrinker<'_, '_> {
    fn attempt(&mut self, case: Case) -> bool {
        if self.best.case.is_stream() && !case.is_stream() && self.best.symptom.site.is_none() {
            return false;
        }
        if case.input.is_empty() && self.keeps_clear_of_empty_input() {
            return false;
        }
        self.accept(case)
    }

    /// Codecs often treat empty input apart, so a bug in valid input must not slide into that one.
    fn keeps_clear_of_empty_input(&self) -> bool {
        let Witness { case, symptom, .. } = &self.best;
        case.call.is_plain() && symptom.form == TextForm::Canonical && symptom.place().is_none()
    }

    /// Goes on to empty input if the bug is at every length, or at every multiple of one.
    fn make_empty(&mut self) {
        if !self.keeps_clear_of_empty_input() {
            return;
        }
        let best = &self.best;
        let Some(length @ 1..) = best.data(&self.session.judge).map(|data| data.len()) else {
            return;
        };
        let encoding = self.session.judge.format.encoding;
        let is_periodic = length >= encoding.group_bytes()
            && best.fails_at_length(self.session, 2 * length)
            && !best.fails_at_length(self.session, length + encoding.data_step());
        if is_periodic || best.fails_at_every_length(self.session) {
            self.accept(Case::new(best.case.op, []));
        }
    }

    fn accept(&mut self, case: Case) -> bool {
        let Some(found) = Witness::find(self.session, case) else { return false };
        let has_its_rule = found.symptom.violation == self.best.symptom.violation;
        let is_same_bug =
            self.best.symptom.admits(&found.symptom) && (has_its_rule || !self.keeps_rule);
        if is_same_bug {
            self.best = found;
        }
        is_same_bug
    }

    /// Tries another input in the calls that correspond to the present one.
    fn attempt_input(&mut self, input: &[u8]) -> bool {
        self.like_cases(input).into_iter().any(|case| self.attempt(case))
    }

    /// A buffer stays as short, or as roomy. A stream is split as before, at every group, and at every byte.
    fn like_cases(&self, input: &[u8]) -> Vec<Case> {
        let best = &self.best.case;
        let case = Case::new(best.op, input);
        match best.call {
            Call::Buffer(size) if size >= roomy(best.input.len()) => {
                vec![case.with(Call::Buffer(roomy(input.len())))]
            }
            Call::Buffer(size) => {
                let old = best.exact_size(self.session.judge.format);
                let new = case.exact_size(self.session.judge.format);
                let sizes = [(new + size).saturating_sub(old), size.min(new)];
                sizes.map(|size| case.with(Call::Buffer(size))).into()
            }
            Call::Stream(_) => {
                let in_groups = case.in_chunks_of(self.unit(case.op));
                let mut cases = vec![best.with_input(input), in_groups, case.in_chunks_of(1)];
                if best.has_empty_chunk() {
                    cases.push(case.between_empty_chunks());
                }
                cases
            }
            _ => vec![best.with_input(input)],
        }
    }

    /// The plain call if that will do, or else the smallest buffer, offset or pace.
    fn simplest_call(&mut self) {
        let case = self.best.case.clone();
        let (smaller, least, value): (fn(usize) -> Call, _, _) = match case.call {
            Call::Buffer(size) if size < roomy(case.input.len()) => (Call::Buffer, 0, size),
            Call::Offset(offset) => (Call::Offset, 0, offset),
            Call::WriteSize(size) => (Call::WriteSize, 1, size),
            Call::ReadSize(size) => (Call::ReadSize, 1, size),
            Call::Again => return self.blame_second_input(),
            _ => return,
        };
        if !self.attempt(case.whole()) {
            (least..value.min(32)).any(|value| self.attempt(case.with(smaller(value))));
        }
    }

    /// An accident in a second call may come of its input alone.
    fn blame_second_input(&mut self) {
        let mut second = self.best.case.whole();
        if let [first, other, ..] = &mut second.input[..] {
            std::mem::swap(first, other);
        }
        let found = Witness::find(self.session, second);
        if let Some(found) = found.filter(|found| found.reply.same_as(&self.best.reply)) {
            self.best = shrink_witness(self.session, found);
        }
    }

    fn unit(&self, op: Op) -> usize {
        let encoding = self.session.judge.format.encoding;
        if op == Op::Encode { encoding.group_bytes() } else { encoding.group_symbols() }
    }

    fn repair(&mut self) -> bool {
        let (format, start) = (self.session.judge.decoding().bare(), self.best.symptom.form);
        if start == TextForm::Canonical {
            return false;
        }
        let text = self.session.judge.format.without_affixes(&self.best.case.input).to_vec();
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
            Ok(text)
                if self.session.judge.dialect.as_ref().is_some_and(|dialect| dialect.takes_str) =>
            {
                text.encode_utf16().map(|unit| replace(unit.min(0xff) as u8)).collect()
            }
            _ => text.iter().copied().map(replace).collect(),
        };
        let predicted =
            self.session.judge.prediction(&self.best.case.input).and_then(Prediction::into_bytes);
        let mut candidates = Vec::from_iter(predicted.map(|data| format.encode(&data)));
        candidates
            .extend([nearest_canonical(format, &removed), nearest_canonical(format, &replaced)]);
        if start == TextForm::Foreign {
            candidates.extend([removed, replaced].map(|text| format.add_line_ends(text)));
        }
        candidates
            .into_iter()
            .any(|candidate| self.attempt_input(&self.session.judge.format.add_affixes(candidate)))
    }

    /// Canonical text is shrunk as the data that it stands for, so that it stays canonical.
    fn shrink(&mut self) {
        let (format, case) = (self.session.judge.decoding(), self.best.case.clone());
        let bytes: Vec<u8> = (0..=255).collect();
        match self.best.data(&self.session.judge) {
            Some(data) => {
                // What a cut leaves of a character is dropped, so that a string stays one.
                let is_string = format.is_for_strings && str::from_utf8(&data).is_ok();
                shrink(data, self.unit(Op::Encode), &bytes, &mut |data| {
                    let whole_characters =
                        || data.utf8_chunks().flat_map(|it| it.valid().bytes()).collect();
                    let data = if is_string { whole_characters() } else { data.to_vec() };
                    self.attempt_input(&Case::valid(format, case.op, data).input)
                })
            }
            None => {
                // Affixes stay where they are, if the text has them.
                let outer = format.inside_affixes(&case.input).map_or(format.bare(), |_| format);
                let inside = outer.without_affixes(&case.input).to_vec();
                shrink(inside, self.unit(Op::Decode), format.symbols(), &mut |text| {
                    self.attempt_input(&outer.add_affixes(text.to_vec()))
                })
            }
        };
        if format.encoding.family() == Family::Number {
            self.shrink_digits();
        }
    }

    /// A bug in a number may need certain digits, which any change to its bytes destroys.
    fn shrink_digits(&mut self) {
        let (format, op) = (self.session.judge.decoding(), self.best.case.op);
        let Some(data) = self.best.data(&self.session.judge) else { return };
        let plain = format.bare().on_one_line();
        shrink(plain.encode(&data), 1, format.symbols(), &mut |digits| {
            plain.decode(digits).is_ok_and(|data| match op {
                Op::Encode => self.attempt_input(&data),
                Op::Decode => self.attempt_input(&format.encode(&data)),
            })
        });
    }

    fn fewest_splits(&mut self) {
        let case = self.best.case.clone();
        if case.call.splits().len() < 2 {
            return;
        }
        let ends =
            case.call.splits().iter().take(16).chain(case.call.splits().iter().rev().take(16));
        let alone = ends.clone().map(|&at| vec![at]);
        let doubled = ends.filter(|_| case.has_empty_chunk()).map(|&at| vec![at, at]);
        if !alone.chain(doubled).any(|splits| self.attempt(case.split_at(splits))) {
            for dropped in case.call.splits().iter().take(32) {
                self.attempt(case.split_at(
                    self.best.case.call.splits().iter().copied().filter(|at| at != dropped),
                ));
            }
        }
    }
}

/// The canonical text that keeps most of the symbols of `text`.
pub(super) fn nearest_canonical(format: Format, text: &[u8]) -> Vec<u8> {
    let bare = format.no_padding().on_one_line();
    let mut symbols: Vec<u8> =
        text.iter().copied().filter(|&byte| format.is_symbol(byte)).collect();
    if let Ok(data) = bare.decode(&symbols) {
        return format.encode(&data);
    }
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
