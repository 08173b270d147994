//! Takes a minimal witness on, to a form that other witnesses of its bug reach too. A report does not need that, but
//! the gate does, which compares them.

use super::shrink_bytes::{shrink, shrink_input, size_class};
use super::shrink_witness::nearest_canonical;
use super::witness::Witness;
use crate::engine::session::Session;
use crate::spec::case::{Call, Case};
use crate::spec::reference::Op;

const MOST_ROUNDS: usize = 4;
const MOST_PLACES: usize = 16;

struct Steps<'a, 's> {
    session: &'a mut Session<'s>,
    /// Each is simpler than the one before. There is at least one.
    witnesses: Vec<Witness>,
    keeps_shape: bool,
}

/// `witness`, and each step on from it. All break its rule in the same way, and do as much harm. The dialect may
/// explain them.
pub(crate) fn shrink_further(
    session: &mut Session,
    witness: &Witness,
    keeps_shape: bool,
) -> Vec<Witness> {
    let mut steps = Steps { session, witnesses: vec![witness.clone()], keeps_shape };
    for _ in 0..MOST_ROUNDS {
        let before = steps.best().case.clone();
        steps.shrink();
        steps.split_earlier();
        steps.settle_lone_byte();
        steps.move_groups_forward();
        if steps.best().case == before {
            break;
        }
    }
    let uniform = steps.with_one_symbol();
    [steps.witnesses, uniform].concat()
}

impl Steps<'_, '_> {
    fn best(&self) -> &Witness {
        &self.witnesses[self.witnesses.len() - 1]
    }

    fn alike(&mut self, case: Case) -> Option<Witness> {
        let call = self.session.try_case(case);
        let found = Witness::of(&self.session.judge, &call, |_| true)?;
        let (new, old) = (&found.symptom, &self.best().symptom);
        let is_alike = new.is_alike(old) && new.misreads == old.misreads;
        let loses_alike = self.loses_data(&found) && self.loses_data(self.best());
        (is_alike && (new.shape == old.shape || loses_alike || !self.keeps_shape)).then_some(found)
    }

    /// Whether an encoder writes the text of less data. With padding, that text need not be shorter.
    fn loses_data(&self, witness: &Witness) -> bool {
        let written =
            witness.reply.output().and_then(|text| self.session.judge.format.decode(text).ok());
        let data = &witness.case.input;
        witness.case.op == Op::Encode
            && written.is_some_and(|it| it.len() < data.len() && data.starts_with(&it))
    }

    fn attempt(&mut self, case: Case) -> bool {
        let Some(found) = self.alike(case) else { return false };
        self.witnesses.push(found);
        true
    }

    /// Valid input is shrunk as its data and as its symbols, and any other as it is.
    fn shrink(&mut self) {
        let format = self.session.judge.decoding();
        let case = self.best().case.clone();
        let Some(data) = self.best().data(&self.session.judge) else {
            self.replace_pads();
            self.shorten_padding();
            shrink_input(format, &self.best().case.clone(), &mut |case| self.attempt(case));
            return;
        };
        let mut attempt_data = |data: &[u8]| {
            !data.is_empty()
                && self.attempt(case.with_input(Case::valid(format, case.op, data.into()).input))
        };
        let data =
            shrink_input(format, &Case::encode(data), &mut |it| attempt_data(&it.input)).input;
        if format.encoding.layer().is_none() {
            let bare = format.bare().on_one_line().no_padding();
            shrink(
                bare.encode(&data),
                format.encoding.group_symbols(),
                format.symbols(),
                &mut |symbols| {
                    // A symbol of zero gives the last one room for its bits.
                    let text = nearest_canonical(bare, &[symbols, &format.symbols()[..1]].concat());
                    bare.decode(&text).is_ok_and(|data| attempt_data(&data))
                },
            );
        }
    }

    /// Pads are no letters, so shrinking leaves them, though any symbol may do in their place. Tries that for all of
    /// them, and then for those from ever later runs on.
    fn replace_pads(&mut self) {
        let format = self.session.judge.decoding();
        let case = self.best().case.clone();
        let is_pad = |at: usize| format.is_pad(case.input[at]);
        let starts = (0..case.input.len()).filter(|&at| is_pad(at) && (at == 0 || !is_pad(at - 1)));
        for start in starts.take(MOST_PLACES) {
            let mut input = case.input.clone();
            for byte in input[start..].iter_mut().filter(|byte| format.is_pad(**byte)) {
                *byte = format.symbols()[0];
            }
            if self.attempt(case.with_input(input)) {
                return;
            }
        }
    }

    /// Leaves as few of the first run of pads as will do.
    fn shorten_padding(&mut self) {
        let format = self.session.judge.decoding();
        let case = self.best().case.clone();
        let Some(start) = case.input.iter().position(|&byte| format.is_pad(byte)) else { return };
        let pads = case.input[start..].iter().take_while(|&&byte| format.is_pad(byte)).count();
        for replaced in (1..pads.min(MOST_PLACES)).rev() {
            let mut input = case.input.clone();
            input[start..start + replaced].fill(format.symbols()[0]);
            if self.attempt(case.with_input(input)) {
                return;
            }
        }
    }

    /// Moves the one split of a stream to the first place at which it fails.
    fn split_earlier(&mut self) {
        let case = self.best().case.clone();
        let Call::Stream(splits) = &case.call else { return };
        let [split] = splits[..] else { return };
        for place in (1..split).take(MOST_PLACES) {
            if self.attempt(case.with(Call::Stream(vec![place]))) {
                return;
            }
        }
    }

    /// A text that needs its length may fail with its flawed group in any place. That group gets the first one.
    fn move_groups_forward(&mut self) {
        let format = self.session.judge.decoding();
        let case = self.best().case.clone();
        let unit = format.encoding.group_symbols();
        let is_filler = |group: &[u8]| group.iter().all(|&byte| byte == format.symbols()[0]);
        let Some(first) = case.input.chunks_exact(unit).position(|group| !is_filler(group)) else {
            return;
        };
        if case.op == Op::Encode || !case.call.is_plain() {
            return;
        }
        for place in (0..first).take(MOST_PLACES) {
            let mut input = case.input.clone();
            input[place * unit..(first + 1) * unit].rotate_right(unit);
            if self.attempt(case.with_input(input)) {
                return;
            }
        }
    }

    /// A short text with misplaced pads, with one and the same symbol in all other places.
    fn with_one_symbol(&mut self) -> Vec<Witness> {
        let format = self.session.judge.decoding();
        let case = self.best().case.clone();
        let has_pads = case.op == Op::Decode && case.input.iter().any(|&byte| format.is_pad(byte));
        if !has_pads
            || size_class(case.input.len()) > 0
            || self.best().data(&self.session.judge).is_some()
        {
            return Vec::new();
        }
        let mut found = Vec::new();
        for &symbol in format.symbols() {
            let input =
                case.input.iter().map(|&byte| if format.is_symbol(byte) { symbol } else { byte });
            found.extend(self.alike(case.with_input(Vec::from_iter(input))));
        }
        found
    }

    /// A long input may need just one byte of some kind, in any of several places. That gets its first place and its
    /// least value, among those at which the input still needs its length.
    fn settle_lone_byte(&mut self) {
        let format = self.session.judge.format;
        let case = self.best().case.clone();
        let filler = if case.op == Op::Encode { 0 } else { format.symbols()[0] };
        let is_needed = |at: &usize| {
            case.input[*at] != filler && (case.op == Op::Encode || !format.is_pad(case.input[*at]))
        };
        let needed: Vec<usize> = (0..case.input.len()).filter(is_needed).collect();
        let [place] = needed[..] else { return };
        if size_class(case.input.len()) != 1 {
            return;
        }
        let with = |at: usize, byte: u8| {
            let mut input = case.input.clone();
            input[place] = filler;
            input[at] = byte;
            case.with_input(input)
        };
        let byte = case.input[place];
        let place = (0..place).find(|&at| self.attempt(with(at, byte))).unwrap_or(place);
        let unit = if case.op == Op::Encode {
            format.encoding.group_bytes()
        } else {
            format.encoding.group_symbols()
        };
        for lower in 0..byte {
            let candidate = with(place, lower);
            let own_group = candidate.input.chunks(unit).nth(place / unit).unwrap_or_default();
            if self.alike(case.with_input(own_group)).is_none() && self.attempt(candidate) {
                break;
            }
        }
    }
}
