//! What a codec can be asked. Each offer is a word of an adapter's greeting.

use enumset::{EnumSet, EnumSetType};

use crate::spec::case::{Call, Case};
use crate::spec::reference::Op;

/// What one operation offers, beside being there at all.
#[derive(EnumSetType, Debug)]
pub(crate) enum Offer {
    /// It takes an output buffer.
    Into,
    /// It states the size of that buffer.
    Size,
    /// It has no other call, so that is what a plain request gets.
    IntoOnly,
    Offset,
    Again,
    Write,
    Read,
    /// It takes a stream. The bare word `chunks` offers that for both operations, unless one names it.
    Chunks,
    /// A stream's chunks may be empty. The bare word offers that for both operations.
    EmptyChunks,
    /// It has a size function of a bare length.
    Length,
    InPlace,
    /// Its call cannot be given input with a NUL, or past some length, and skips that.
    Limited,
    /// It has a second build, in which C's `char` is of this kind.
    SignedChar,
    UnsignedChar,
}

impl Offer {
    /// The greeting has this after the operation's name: `decode-into`.
    fn word(self) -> &'static str {
        match self {
            Self::Into => "into",
            Self::Size => "size",
            Self::IntoOnly => "into-only",
            Self::Offset => "offset",
            Self::Again => "again",
            Self::Write => "write",
            Self::Read => "read",
            Self::Chunks => "chunks",
            Self::Length => "len",
            Self::InPlace => "in-place",
            Self::Limited => "limited",
            Self::SignedChar => "signed-char",
            Self::UnsignedChar => "unsigned-char",
            Self::EmptyChunks => "empty-chunks",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Abilities {
    pub(crate) encode: bool,
    pub(crate) decode: bool,
    pub(crate) offers: [EnumSet<Offer>; 2],
    /// How many threads may call it at once, if it promises that.
    pub(crate) threads: Option<usize>,
    /// It takes input above 256 KiB.
    pub(crate) large: bool,
    /// It runs under AddressSanitizer.
    pub(crate) sanitized: bool,
    /// Every case costs a process, so the plan is sampled.
    pub(crate) costly: bool,
}

impl Abilities {
    pub(crate) fn from_words(words: &[&str]) -> Self {
        let has = |word: &str| words.contains(&word);
        let streams_both_ways = has("chunks") && !has("encode-chunks") && !has("decode-chunks");
        let offers = |op: Op| {
            let is_offered = |offer: &Offer| has(&format!("{op}-{}", offer.word()));
            let named = EnumSet::<Offer>::all().iter().filter(is_offered);
            let mut own: EnumSet<Offer> =
                named.chain(streams_both_ways.then_some(Offer::Chunks)).collect();
            if own.contains(Offer::Chunks) && has("empty-chunks") {
                own |= Offer::EmptyChunks;
            }
            own
        };
        Self {
            encode: has("encode"),
            decode: has("decode"),
            offers: [offers(Op::Encode), offers(Op::Decode)],
            threads: words.iter().find_map(|word| match Call::from_word(word)? {
                Call::Threads { count, .. } => Some(count),
                _ => None,
            }),
            large: has("large"),
            sanitized: has("sanitized"),
            costly: false,
        }
    }

    pub(crate) fn words(self) -> String {
        let plain = [
            (self.encode, "encode"),
            (self.decode, "decode"),
            (self.has_streams(), "chunks"),
            (self.offers.iter().any(|offers| offers.contains(Offer::EmptyChunks)), "empty-chunks"),
            (self.large, "large"),
            (self.sanitized, "sanitized"),
        ];
        let mut words: Vec<String> =
            plain.iter().filter(|(has, _)| *has).map(|(_, word)| word.to_string()).collect();
        for (op, offers) in Op::ALL.iter().zip(self.offers) {
            words.extend(
                (offers - Offer::EmptyChunks).iter().map(|offer| format!("{op}-{}", offer.word())),
            );
        }
        words.extend(self.threads.and_then(|count| Call::threads(count).word()));
        words.join(" ")
    }

    pub(crate) fn has(self, op: Op) -> bool {
        if op == Op::Encode { self.encode } else { self.decode }
    }

    /// Whether it has no call at all.
    pub(crate) fn is_empty(self) -> bool {
        Op::ALL.iter().all(|&op| !self.has(op) && !self.offers(op, Offer::Length))
    }

    pub(crate) fn has_streams(self) -> bool {
        self.offers.iter().any(|offers| offers.contains(Offer::Chunks))
    }

    pub(crate) fn offers(self, op: Op, offer: Offer) -> bool {
        self.offers[op as usize].contains(offer)
    }

    pub(crate) fn can_run(self, case: &Case) -> bool {
        let offers = |offer| self.offers(case.op, offer);
        let takes_call = match case.call {
            Call::Plain => true,
            Call::Trial(_) => false,
            Call::Stream(_) if case.has_empty_chunk() => offers(Offer::EmptyChunks),
            Call::Stream(_) => offers(Offer::Chunks),
            // A codec that states a size gets that size and no other.
            Call::Buffer(_) | Call::ExactBuffer(_) => offers(Offer::Into) && !offers(Offer::Size),
            Call::StatedBuffer => offers(Offer::Size),
            Call::Offset(_) => offers(Offer::Offset),
            Call::WriteSize(_) => offers(Offer::Write),
            Call::ReadSize(_) => offers(Offer::Read),
            Call::Again => offers(Offer::Again),
            Call::InPlace => offers(Offer::InPlace),
            Call::Char { is_signed: true } => offers(Offer::SignedChar),
            Call::Char { is_signed: false } => offers(Offer::UnsignedChar),
            Call::Threads { .. } => self.threads.is_some(),
            // A size function needs no codec beside it.
            Call::Length(_) => return offers(Offer::Length),
        };
        takes_call && self.has(case.op)
    }

    /// The case, or if the codec lacks its call, the plain one.
    pub(crate) fn nearest(self, case: Case) -> Case {
        if self.can_run(&case) { case } else { case.whole() }
    }
}
