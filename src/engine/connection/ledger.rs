//! The one record of what ran and what did not, from which every job says what its pass means.

use std::collections::BTreeMap;

use super::restarts::Restarts;
use super::unchecked::Unchecked;
use crate::engine::codec::{Abilities, Kind, Offer, Reply};
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Format, Op, Profile, Validity};
use crate::support::{Error, show};

/// Texts up to this length are judged for [`Ledger::plain_invalid`].
const SHORT: usize = 64;

#[derive(Default)]
pub(super) struct Answers {
    given: usize,
    skipped: usize,
}

impl Answers {
    fn count(&mut self, reply: &Reply) {
        if *reply == Reply::Skip {
            self.skipped += 1;
        } else {
            self.given += 1;
        }
    }

    fn are_mostly_skipped(&self) -> bool {
        self.skipped > self.given
    }
}

/// A time-out that the codec's growth predicts.
pub(crate) struct Slow {
    pub(crate) timed_out: Case,
    /// The smallest input of its kind that was seen to time out.
    pub(crate) smallest: Case,
}

/// The record of one operation.
#[derive(Default)]
pub(super) struct OpLedger {
    pub(super) restarts: Restarts,
    /// Cases that were not sent, because the codec kept breaking.
    pub(super) given_up: usize,
    pub(super) largest_answered: usize,
    /// Longer input is not sent, as it would only time out.
    pub(super) size_limit: Option<usize>,
    /// The shortest input that hung, and was longer than all that were answered.
    pub(super) large_hang: Option<usize>,
    pub(super) slow: Option<Slow>,
    skipped_valid: Option<Case>,
    has_filled_buffer: bool,
    streams: Answers,
}

pub(crate) struct Ledger {
    /// What tells valid text from invalid.
    pub(crate) format: Format,
    profile: Profile,
    abilities: Abilities,
    pub(crate) run: usize,
    /// Cases that the codec could not be given.
    refused: usize,
    /// Cases that were held back, as they are known to hang.
    pub(super) hung_before: usize,
    /// Cases that time out for their size.
    pub(super) too_large: usize,
    /// Cases of the plan that a case limit had no room for.
    pub(crate) left_out: usize,
    /// Why nothing more can be run. From then on every call is skipped.
    pub(crate) halt: Option<Error>,
    /// What the job itself has left unchecked.
    more: Vec<Unchecked>,
    /// Why the job itself is incomplete.
    more_problems: Vec<String>,
    /// The shortest plain call that met each kind of accident. Probes are made before there is a judge.
    pub(crate) accidents: BTreeMap<(Op, Kind), (Case, Reply)>,
    pub(super) ops: [OpLedger; 2],
    /// Invalid texts in printable ASCII, which every type of string can hold.
    plain_invalid: Answers,
}

impl Ledger {
    pub(super) fn new(
        abilities: Abilities,
        caveats: Vec<(&'static str, String)>,
        format: Format,
        profile: Profile,
    ) -> Self {
        Self {
            format,
            profile,
            abilities,
            run: 0,
            refused: 0,
            hung_before: 0,
            too_large: 0,
            left_out: 0,
            halt: None,
            more: caveats
                .into_iter()
                .map(|(brief, sentence)| Unchecked::Other(brief, sentence))
                .collect(),
            more_problems: Vec::new(),
            accidents: BTreeMap::new(),
            ops: Default::default(),
            plain_invalid: Answers::default(),
        }
    }

    pub(super) fn of(&mut self, op: Op) -> &mut OpLedger {
        &mut self.ops[op as usize]
    }

    pub(crate) fn leave_unchecked(&mut self, item: Unchecked) {
        if !self.more.contains(&item) {
            self.more.push(item);
        }
    }

    pub(crate) fn add_problem(&mut self, problem: String) {
        if !self.more_problems.contains(&problem) {
            self.more_problems.push(problem);
        }
    }

    pub(crate) fn skipped(&self) -> usize {
        self.refused + self.hung_before + self.too_large
    }

    pub(crate) fn slow(&self, op: Op) -> Option<&Slow> {
        self.ops[op as usize].slow.as_ref()
    }

    pub(super) fn note_accident(&mut self, case: &Case, reply: &Reply) {
        if reply.is_accident() && case.call.is_plain() {
            let key = (case.op, reply.kind());
            if self
                .accidents
                .get(&key)
                .is_none_or(|(known, _)| case.input.len() < known.input.len())
            {
                self.accidents.insert(key, (case.clone(), reply.clone()));
            }
        }
    }

    pub(super) fn record(&mut self, case: &Case, reply: &Reply) {
        self.note_accident(case, reply);
        let is_skipped = *reply == Reply::Skip;
        if case.call.length().is_some() {
            // A length beyond the codec's own type is no case for it.
            self.run += usize::from(!is_skipped);
            return;
        }
        if is_skipped {
            self.refused += 1;
        } else {
            self.run += 1;
        }
        if !matches!(reply, Reply::Skip | Reply::Hang) {
            let largest = &mut self.of(case.op).largest_answered;
            *largest = case.input.len().max(*largest);
        }
        if case.is_stream() {
            self.of(case.op).streams.count(reply);
        } else if !case.call.is_plain() {
            let is_buffer = matches!(case.call, Call::Buffer(_) | Call::StatedBuffer);
            self.of(case.op).has_filled_buffer |= is_buffer && reply.output().is_some();
        } else if is_skipped && self.is_beyond_its_call(case) {
            // The report has it as not checked.
        } else if is_skipped && self.is_valid(case) {
            self.of(case.op).skipped_valid.get_or_insert_with(|| case.clone());
        } else if self.is_plain_invalid(case) {
            self.plain_invalid.count(reply);
        }
    }

    /// A C string holds no NUL, and a length of one byte ends here for a text twice as long as its data.
    fn is_beyond_its_call(&self, case: &Case) -> bool {
        const SHORTEST_LIMIT: usize = 63;
        let may_be_beyond =
            case.input.contains(&0) || case.input.len() >= SHORTEST_LIMIT || !self.is_valid(case);
        self.abilities.offers(case.op, Offer::Limited) && may_be_beyond
    }

    fn is_valid(&self, case: &Case) -> bool {
        case.op == Op::Encode || self.validity(&case.input) == Validity::Valid
    }

    fn is_plain_invalid(&self, case: &Case) -> bool {
        let is_plain = case.input.len() <= SHORT && show::is_printable(&case.input);
        case.op == Op::Decode && is_plain && self.validity(&case.input) == Validity::Invalid
    }

    fn validity(&self, text: &[u8]) -> Validity {
        self.profile.read(self.format, text).validity
    }

    /// Whether the codec was given up on, for one operation or for all.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.halt.is_some() || self.ops.iter().any(|record| record.given_up > 0)
    }

    /// Grows with each case that is lost to the codec's speed or its breaks, and so depends on the machine.
    pub(crate) fn lost(&self) -> usize {
        self.too_large + self.ops.iter().map(|record| record.given_up).sum::<usize>()
    }

    /// Why the run is incomplete.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut problems = self.more_problems.clone();
        for case in self.ops.iter().filter_map(|record| record.skipped_valid.as_ref()) {
            problems.push(format!(
                "the codec skips valid input, such as {} {}",
                case.op,
                case.describe()
            ));
        }
        if self.plain_invalid.are_mostly_skipped() {
            let share = if self.plain_invalid.given == 0 { "all" } else { "most" };
            problems.push(format!("the codec skips {share} invalid text"));
        }
        for (op, record) in Op::ALL.iter().zip(&self.ops) {
            if record.streams.skipped > 0 && record.streams.given == 0 {
                problems.push(format!(
                    "the codec offers `chunks`, and skips every stream to {op}; `encode-chunks` or `decode-chunks` offers one direction"
                ));
            }
        }
        for (op, record) in Op::ALL.iter().zip(&self.ops).filter(|(_, record)| record.given_up > 0)
        {
            problems.push(format!(
                "{} did not run: the codec kept dying or hanging ({})",
                show::counted(record.given_up, &format!("{op} case")),
                show::counted(record.restarts.total(), "restart")
            ));
        }
        if let Some(cause) = &self.halt {
            problems.push(format!("stopped after {}: {cause}", show::counted(self.run, "case")));
        }
        problems
    }

    /// What a pass says nothing about.
    pub(crate) fn unchecked(&self) -> Vec<Unchecked> {
        let lacking = Op::ALL.iter().filter(|&&op| !self.abilities.has(op));
        let mut list: Vec<Unchecked> = lacking.map(|&op| Unchecked::Operation(op)).collect();
        list.extend((!self.abilities.sanitized).then_some(Unchecked::Memory));
        let lacks_sizes = |&op: &Op| {
            let has_only_its_size = self.abilities.offers(op, Offer::IntoOnly)
                && self.abilities.offers(op, Offer::Size);
            self.abilities.has(op) && !self.ops[op as usize].has_filled_buffer && !has_only_its_size
        };
        match Op::ALL.iter().copied().filter(lacks_sizes).collect::<Vec<_>>()[..] {
            [] => {}
            [op] if self.abilities.encode && self.abilities.decode => {
                list.push(Unchecked::BufferSizes(Some(op)))
            }
            _ => list.push(Unchecked::BufferSizes(None)),
        }
        let answered = |op: Op| self.ops[op as usize].largest_answered;
        let encoding = self.format.encoding;
        let as_data = encoding.bytes_in(answered(Op::Decode));
        let sizes = [(Op::Encode, answered(Op::Encode)), (Op::Decode, as_data)];
        let largest =
            sizes.iter().filter(|(op, _)| self.abilities.has(*op)).map(|&(_, size)| size).min();
        for (&op, record) in Op::ALL.iter().zip(&self.ops) {
            list.extend(record.size_limit.map(|limit| Unchecked::TooSlowAbove(op, limit)));
        }
        list.extend(largest.map(Unchecked::Above));
        if self.abilities.encode && encoding.data_step() > 1 {
            list.push(Unchecked::PartBlocks(encoding.data_step()));
        }
        if self.format.is_for_strings && self.abilities.decode {
            let sentence = "Text whose bytes are not UTF-8 was checked only for crashes.";
            list.push(Unchecked::Other("text for bytes that are not UTF-8", sentence.into()));
        }
        let lacks_empty_chunks = |&op: &Op| {
            self.abilities.offers(op, Offer::Chunks)
                && !self.abilities.offers(op, Offer::EmptyChunks)
        };
        if Op::ALL.iter().any(lacks_empty_chunks) {
            let sentence =
                "Streams got no empty chunk, as the adapter's greeting lacks `empty-chunks`.";
            list.push(Unchecked::Other("empty chunks", sentence.into()));
        }
        let stalls = self.ops.iter().map(|record| record.restarts.stalls).sum();
        list.extend((self.refused > 0).then_some(Unchecked::Skipped(self.refused)));
        list.extend((self.left_out > 0).then_some(Unchecked::LeftOut(self.left_out)));
        list.extend((stalls > 0).then_some(Unchecked::Stalls(stalls)));
        list.into_iter().chain(self.more.iter().cloned()).collect()
    }
}
