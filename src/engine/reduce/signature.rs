//! What a minimal witness says about its bug: the length, the content and the call that it needs.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use super::shrink_bytes::size_class;
use super::witness::Witness;
use crate::engine::session::Session;
use crate::spec::case::Call;
use crate::spec::reference::Op;

/// Takes the place of zero bytes, to see whether a bug needs them.
const FILLER: u8 = 0x55;
/// One of these offsets is aligned, and the other is not.
const OFFSETS: [usize; 2] = [0, 1];

pub(super) struct Signature {
    /// The data, if the witness is canonical.
    pub(super) data: Option<Vec<u8>>,
    /// The length of that data, or else of the text.
    pub(super) length: usize,
    pub(super) group_bytes: usize,
    pub(super) is_other_call: bool,
    pub(super) has_empty_chunk: bool,
    /// The kind of setting that the call has.
    pub(super) setting: Option<Discriminant<Call>>,
    /// The result depends on where the input lies in memory.
    pub(super) depends_on_address: bool,
    /// The bytes (`Encode`) and symbol values (`Decode`) that the bug needs. A bug of length alone has none.
    pub(super) ingredients: BTreeSet<(Op, u8)>,
    /// The pads and foreign bytes of a text.
    pub(super) marks: BTreeSet<u8>,
}

impl Signature {
    pub(super) fn of(session: &mut Session, witness: &Witness) -> Self {
        let (case, data) = (&witness.case, witness.data(&session.judge));
        let is_other_call = !case.call.is_plain();
        let short_data = data.as_ref().filter(|data| size_class(data.len()) == 0 && !is_other_call);
        Self {
            ingredients: short_data
                .map(|data| ingredients(session, witness, data))
                .unwrap_or_default(),
            length: data.as_ref().map_or(case.input.len(), Vec::len),
            data,
            group_bytes: session.judge.format.encoding.group_bytes(),
            is_other_call,
            has_empty_chunk: case.has_empty_chunk(),
            setting: case.call.word().map(|_| discriminant(&case.call)),
            depends_on_address: depends_on_address(session, witness),
            marks: session
                .judge
                .format
                .without_affixes(&case.input)
                .iter()
                .copied()
                .filter(|&byte| !session.judge.format.is_symbol(byte))
                .collect(),
        }
    }

    pub(super) fn is_long(&self) -> bool {
        size_class(self.length) > 0
    }

    pub(super) fn has_size_of(&self, other: &Self) -> bool {
        size_class(self.length) == size_class(other.length)
    }

    pub(super) fn shares_ingredient(&self, other: &Self) -> bool {
        !self.ingredients.is_disjoint(&other.ingredients)
    }

    /// Whether both need the same length, or like content.
    pub(super) fn has_trigger_of(&self, other: &Self) -> bool {
        self.length == other.length
            || self.shares_ingredient(other)
            || self.ingredients == other.ingredients
    }

    /// Whether it needs nothing but a short last group.
    pub(super) fn is_tail(&self) -> bool {
        self.ingredients.is_empty() && (1..self.group_bytes).contains(&self.length)
    }
}

fn ingredients(session: &mut Session, witness: &Witness, data: &[u8]) -> BTreeSet<(Op, u8)> {
    let text = session.judge.format.encode(data);
    let values =
        text.into_iter().filter_map(|symbol| session.judge.format.alphabet().value(symbol));
    let all =
        data.iter().map(|&byte| (Op::Encode, byte)).chain(values.map(|value| (Op::Decode, value)));
    // Shrinking has made zero of whatever it could.
    let mut needed: BTreeSet<(Op, u8)> = all.filter(|&(_, value)| value != 0).collect();
    let filled: Vec<u8> = data.iter().map(|&byte| if byte == 0 { FILLER } else { byte }).collect();
    if filled != data && session.raw.may_shrink() && witness.with_data(session, &filled).is_none() {
        needed.insert((Op::Encode, 0));
    }
    needed
}

fn depends_on_address(session: &mut Session, witness: &Witness) -> bool {
    let case = &witness.case;
    let mut differs_at = |offset| session.try_case(case.with(Call::Offset(offset))).is_error();
    match case.call {
        Call::Offset(_) => true,
        Call::Plain => OFFSETS.into_iter().any(&mut differs_at),
        _ => false,
    }
}
