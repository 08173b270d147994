//! The rules that a codec can break.

use std::fmt;
use std::str::FromStr;

use crate::support::Error;
use crate::support::names::{self, named};

/// The direction of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    /// Data to text.
    Encode,
    /// Text to data.
    Decode,
}

named!(Op, "operation", { Encode => "encode", Decode => "decode" });

/// How much a finding weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// The codec breaks the profile. This fails the run.
    Error,
    /// The profile allows it, but another codec may disagree.
    Note,
}

named!(Level, "level", { Error => "error", Note => "note" });

/// What is wrong. It prints as its stable name, such as `decode.tail-overflow`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// The result is not the right one.
    WrongOutput(Op),
    /// Valid input is refused.
    RejectsValid(Op),
    /// A panic, an accidental exception, a dead process, or a result that is not bytes.
    Crash(Op),
    /// No answer in time.
    Hang(Op),
    /// The result depends on how a stream is split.
    Chunking(Op),
    /// The same input gives different results.
    Unstable(Op),
    /// The text has a byte outside the alphabet.
    Symbol,
    /// The text has a symbol count that no data produces.
    Length,
    /// The text has padding before its end.
    PaddingInside,
    /// A block is above the largest value of its bytes: in base45, a triplet above 65535.
    Overflow,
    /// A final base45 pair is above 255.
    TailOverflow,
    /// The text lacks its padding.
    PaddingMissing,
    /// The text has only part of its padding.
    PaddingShort,
    /// The text has too much padding.
    PaddingExcess,
    /// The spare bits of the last symbol are not zero.
    TrailingBits,
    /// The text is in the other letter case.
    Case,
    /// Line ends are not where the wire format puts them.
    Layout,
    /// The encoder writes another wire format.
    Format,
    /// A large input timed out where small ones pass.
    Slow(Op),
    /// It touches memory that is not its own, changes its input or an earlier result, or depends on either.
    Memory(Op),
    /// It loses output, or fails, for the size of its output buffer or the pace of its writer.
    Buffer(Op),
    /// Undefined behaviour of another kind, such as a signed shift.
    Undefined(Op),
    /// A decoder without an encoder reads another wire format.
    DecodeFormat,
    /// The checksum of the text is wrong.
    Checksum,
    /// A call gives another result, or fails, while other threads call the codec too.
    Race(Op),
    /// The decoder keeps memory each time that it rejects a text.
    Leak,
}

/// What a rule is about.
#[derive(PartialEq)]
enum RuleKind {
    /// Something that the codec does, whatever the input.
    Symptom,
    /// A text that stands for no bytes.
    Flaw,
    /// A text that no encoder writes, but that plainly stands for some bytes.
    Leniency,
}

/// The facts about one rule.
struct RuleRow {
    op: Op,
    name: &'static str,
    kind: RuleKind,
    subject: &'static str,
}

impl Rule {
    pub(crate) fn all() -> Vec<Self> {
        use Rule::*;
        let either: [fn(Op) -> Self; 11] = [
            WrongOutput,
            RejectsValid,
            Crash,
            Hang,
            Chunking,
            Unstable,
            Slow,
            Memory,
            Buffer,
            Undefined,
            Race,
        ];
        let mut rules = vec![Symbol, Length, PaddingInside, Overflow, TailOverflow, PaddingMissing];
        rules.extend([
            PaddingShort,
            PaddingExcess,
            TrailingBits,
            Case,
            Layout,
            Format,
            DecodeFormat,
            Checksum,
            Leak,
        ]);
        rules.extend(either.iter().flat_map(|rule| [rule(Op::Encode), rule(Op::Decode)]));
        rules.sort();
        rules
    }

    #[rustfmt::skip]
    fn row(self) -> RuleRow {
        use RuleKind::{Flaw, Leniency, Symptom};
        use Op::{Decode, Encode};
        let row = |op, name, kind, subject| RuleRow { op, name, kind, subject };
        match self {
            Self::WrongOutput(op) => row(op, "wrong-output", Symptom, "a wrong result"),
            Self::RejectsValid(op) => row(op, "rejects-valid", Symptom, "a refusal of valid input"),
            Self::Crash(op) => row(op, "crash", Symptom, "a crash"),
            Self::Hang(op) => row(op, "hang", Symptom, "no answer in time"),
            Self::Chunking(op) => row(op, "chunking", Symptom, "a result that depends on the split"),
            Self::Unstable(op) => row(op, "unstable", Symptom, "different results for one input"),
            Self::Slow(op) => row(op, "slow", Symptom, "too much time for large input"),
            Self::Memory(op) => row(op, "memory", Symptom, "a memory fault"),
            Self::Buffer(op) => row(op, "buffer", Symptom, "a fault with an output buffer"),
            Self::Undefined(op) => row(op, "undefined", Symptom, "undefined behaviour"),
            Self::Race(op) => row(op, "race", Symptom, "a result that depends on other threads"),
            Self::Leak => row(Decode, "leak", Symptom, "memory that is kept after a rejection"),
            Self::Format => row(Encode, "format", Symptom, "another wire format"),
            Self::DecodeFormat => row(Decode, "format", Symptom, "another wire format"),
            Self::Symbol => row(Decode, "symbol", Flaw, "a byte outside the alphabet"),
            Self::Length => row(Decode, "length", Flaw, "a symbol count that no input produces"),
            Self::PaddingInside => row(Decode, "padding-inside", Flaw, "padding before the end"),
            Self::Overflow => row(Decode, "overflow", Flaw, "a block above the largest value of its bytes"),
            Self::TailOverflow => row(Decode, "tail-overflow", Flaw, "a final pair above 255"),
            Self::Checksum => row(Decode, "checksum", Flaw, "a wrong checksum"),
            Self::PaddingMissing => row(Decode, "padding-missing", Leniency, "missing padding"),
            Self::PaddingShort => row(Decode, "padding-short", Leniency, "too little padding"),
            Self::PaddingExcess => row(Decode, "padding-excess", Leniency, "too much padding"),
            Self::TrailingBits => row(Decode, "trailing-bits", Leniency, "non-zero spare bits"),
            Self::Case => row(Decode, "case", Leniency, "the other letter case"),
            Self::Layout => row(Decode, "layout", Leniency, "missing or misplaced line ends"),
        }
    }

    pub(crate) fn op(self) -> Op {
        self.row().op
    }

    /// What the rule forbids, as a noun phrase.
    pub(crate) fn subject(self) -> &'static str {
        self.row().subject
    }

    /// Whether the rule names a symptom that unrelated bugs share, rather than a kind of text.
    pub(crate) fn is_catch_all(self) -> bool {
        self.row().kind == RuleKind::Symptom
    }

    /// Whether a text that breaks the rule still stands for one string of bytes.
    pub(crate) fn is_leniency(self) -> bool {
        self.row().kind == RuleKind::Leniency
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RuleRow { op, name, .. } = self.row();
        write!(f, "{op}.{name}")
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let rules = Self::all();
        let known: Vec<String> = rules.iter().map(Self::to_string).collect();
        let found = known.iter().position(|known| known == name);
        found.map(|at| rules[at]).ok_or_else(|| names::unknown("rule", name, &known))
    }
}
