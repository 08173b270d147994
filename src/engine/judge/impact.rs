//! How much harm a failure does. That follows from what happened, and not from the rule.

use super::{Judge, TextForm, Violation};
use crate::engine::codec::Reply;
use crate::engine::dialect::{Departure, Departures};
use crate::spec::case::Case;
use crate::spec::reference::{Level, Reading, Rule, Validity, ZERO_GROUP};
use crate::support::names::named;

/// How much harm a finding does. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Impact {
    /// The codec touches memory that is not its own.
    Memory,
    /// It gives a wrong result for valid input, or refuses it.
    Corrupts,
    /// It crashes or hangs.
    Crash,
    /// It accepts invalid text, and invents, changes or drops data.
    Misreads,
    /// It accepts invalid text, and returns just what its symbols stand for.
    Lenient,
    /// It is slow, leaks, has harmless undefined behaviour, or has a wire format that was not named.
    Other,
}

named!(Impact, "impact", {
    Memory => "memory",
    Corrupts => "corrupts",
    Crash => "crash",
    Misreads => "misreads",
    Lenient => "lenient",
    Other => "other",
});

impl Judge {
    pub(super) fn impact(
        &self,
        case: &Case,
        expected: &Reading,
        reply: &Reply,
        violation: Violation,
    ) -> Impact {
        match (violation.rule, reply) {
            (Rule::Memory(_), _) | (_, Reply::Memory(_)) => Impact::Memory,
            (Rule::Slow(_) | Rule::Undefined(_) | Rule::Leak, _) => Impact::Other,
            (Rule::Format | Rule::DecodeFormat | Rule::RejectsValid(_) | Rule::Buffer(_), _)
                if violation.level == Level::Note =>
            {
                Impact::Other
            }
            (_, Reply::Ok(data))
                if violation.level == Level::Note
                    && expected
                        .natural
                        .as_ref()
                        .is_some_and(|it| self.format.drops_bom(it, data)) =>
            {
                Impact::Other
            }
            (_, Reply::Hang | Reply::Crash(_)) if !reply.is_not_bytes() => Impact::Crash,
            _ if violation.level == Level::Note => Impact::Lenient,
            _ if expected.validity == Validity::Valid => Impact::Corrupts,
            // The text is right, though a codec may refuse it.
            _ if expected.validity == Validity::Acceptable
                && self.form(case) == TextForm::Canonical =>
            {
                Impact::Corrupts
            }
            (_, Reply::Ok(data)) if self.symbols_stand_for(&case.input, data) => Impact::Lenient,
            // Another call, or another time, accepts the text.
            (_, Reply::Reject(_)) => Impact::Lenient,
            _ => Impact::Misreads,
        }
    }

    /// The same for a text that the dialect explains. It knows what becomes of the data.
    pub(crate) fn impact_of_departures(
        &self,
        expected: &Reading,
        level: Level,
        departures: Departures,
    ) -> Impact {
        let misreads =
            |it: Departure| !it.keeps_data() && self.profile.level(it.rule()) == Level::Error;
        match level {
            Level::Error if expected.validity == Validity::Valid => Impact::Corrupts,
            Level::Error if departures.iter().any(misreads) => Impact::Misreads,
            _ => Impact::Lenient,
        }
    }

    /// Whether `data` is what all symbols of `text` stand for: as one text, or as one between each two pads.
    fn symbols_stand_for(&self, text: &[u8], data: &[u8]) -> bool {
        let (format, text) =
            (self.decoding().bare().on_one_line().no_padding(), self.format.without_affixes(text));
        let read = |piece: &[u8]| {
            let is_symbol = |byte: &u8| {
                format.is_symbol(*byte)
                    || format.other_case(*byte).is_some()
                    || format.invitation(*byte).is_some()
                    || (format.is_ascii85() && *byte == ZERO_GROUP)
            };
            let (hrp, rest) = piece.split_at(format.data_start(piece));
            let hrp = hrp.iter().copied().filter(u8::is_ascii_graphic);
            let symbols: Vec<u8> = hrp.chain(rest.iter().copied().filter(is_symbol)).collect();
            crate::spec::reference::Profile::Rfc.read(format, &symbols).natural
        };
        let pieces: Option<Vec<Vec<u8>>> =
            text.split(|&byte| format.is_pad(byte)).map(read).collect();
        read(text).is_some_and(|whole| whole == data)
            || pieces.is_some_and(|pieces| pieces.concat() == data)
    }
}
