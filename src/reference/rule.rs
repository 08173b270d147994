//! The rules that a codec can break.

use std::fmt;
use std::str::FromStr;

use super::Encoding;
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
    /// A base45 triplet is above 65535.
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
    /// Base16 or base32 text is in the other letter case.
    Case,
    /// Line ends are not where the wire format puts them.
    Layout,
    /// The encoder writes another wire format.
    Format,
    /// A large input timed out where small ones pass.
    Slow(Op),
}

impl Rule {
    pub(crate) fn all() -> Vec<Self> {
        use Rule::*;
        let either: [fn(Op) -> Self; 7] =
            [WrongOutput, RejectsValid, Crash, Hang, Chunking, Unstable, Slow];
        let mut rules = vec![Symbol, Length, PaddingInside, Overflow, TailOverflow, PaddingMissing];
        rules.extend([PaddingShort, PaddingExcess, TrailingBits, Case, Layout, Format]);
        rules.extend(either.iter().flat_map(|rule| [rule(Op::Encode), rule(Op::Decode)]));
        rules.sort();
        rules
    }

    fn facts(self) -> (Op, &'static str, &'static str) {
        use Op::{Decode, Encode};
        match self {
            Self::WrongOutput(op) => (op, "wrong-output", "a wrong result"),
            Self::RejectsValid(op) => (op, "rejects-valid", "a refusal of valid input"),
            Self::Crash(op) => (op, "crash", "a crash"),
            Self::Hang(op) => (op, "hang", "no answer in time"),
            Self::Chunking(op) => (op, "chunking", "a result that depends on the split"),
            Self::Unstable(op) => (op, "unstable", "different results for one input"),
            Self::Slow(op) => (op, "slow", "a timeout on large input"),
            Self::Format => (Encode, "format", "another wire format"),
            Self::Symbol => (Decode, "symbol", "a byte outside the alphabet"),
            Self::Length => (Decode, "length", "a symbol count that no input produces"),
            Self::PaddingInside => (Decode, "padding-inside", "padding before the end"),
            Self::Overflow => (Decode, "overflow", "a triplet above 65535"),
            Self::TailOverflow => (Decode, "tail-overflow", "a final pair above 255"),
            Self::PaddingMissing => (Decode, "padding-missing", "missing padding"),
            Self::PaddingShort => (Decode, "padding-short", "too little padding"),
            Self::PaddingExcess => (Decode, "padding-excess", "too much padding"),
            Self::TrailingBits => (Decode, "trailing-bits", "non-zero spare bits"),
            Self::Case => (Decode, "case", "the other letter case"),
            Self::Layout => (Decode, "layout", "missing or misplaced line ends"),
        }
    }

    pub(crate) fn op(self) -> Op {
        self.facts().0
    }

    /// What the rule forbids, as a noun phrase.
    pub(crate) fn subject(self) -> &'static str {
        self.facts().2
    }

    /// Whether the rule names a symptom that unrelated bugs share, rather than a kind of text.
    pub(crate) fn is_catch_all(self) -> bool {
        !(Self::Symbol..=Self::Layout).contains(&self)
    }

    /// Whether a text that breaks the rule still stands for one string of bytes.
    pub(crate) fn is_leniency(self) -> bool {
        (Self::PaddingMissing..=Self::Layout).contains(&self)
    }

    pub(crate) fn clause(self, encoding: Encoding) -> &'static str {
        match (self, encoding) {
            (Self::Symbol | Self::Overflow, Encoding::Base45) => "RFC 9285 §6",
            (Self::Length | Self::TailOverflow, Encoding::Base45) => "RFC 9285 §4, §6",
            (Self::Symbol | Self::PaddingInside | Self::PaddingExcess, _) => "RFC 4648 §3.3",
            (Self::PaddingMissing | Self::PaddingShort, _) => "RFC 4648 §3.2",
            (Self::TrailingBits, _) => "RFC 4648 §3.5",
            (Self::Case, _) => "RFC 4648 §3.4",
            (Self::Layout, _) => "RFC 4648 §3.1",
            _ => encoding.clause(),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (op, name, _) = self.facts();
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
