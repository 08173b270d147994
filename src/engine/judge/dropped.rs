//! A symbol that a decoder drops before it reads the text, as `trim` does with the space of base45.
//!
//! That one bug breaks most rules. It only groups residue: unlike a dialect, it excuses nothing.

use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};
use crate::support::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DropPlace {
    Anywhere,
    BothEnds,
    Start,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dropped {
    pub(crate) symbol: u8,
    pub(crate) place: DropPlace,
    /// Only one is dropped from an end, not a whole run.
    pub(crate) once: bool,
}

impl Dropped {
    /// What is left of the text of `case`, if something is dropped from it.
    pub(crate) fn rest(self, format: Format, case: &Case) -> Option<Vec<u8>> {
        if case.op != Op::Decode || case.is_stream() || !case.input.contains(&self.symbol) {
            return None;
        }
        let is_kept = |byte: &u8| *byte != self.symbol && format.is_symbol_or_pad(*byte);
        let first = case.input.iter().position(is_kept).unwrap_or(case.input.len());
        let after = case.input.iter().rposition(is_kept).map_or(0, |last| last + 1);
        let (first, after) = match self.once {
            true => (first.min(1), after.max(case.input.len() - 1)),
            false => (first, after),
        };
        let is_dropped = |at: usize| match self.place {
            DropPlace::Anywhere => true,
            DropPlace::BothEnds => at < first || at >= after,
            DropPlace::Start => at < first,
            DropPlace::End => at >= after,
        };
        let rest: Vec<u8> = (case.input.iter().enumerate())
            .filter_map(|(at, &byte)| (byte != self.symbol || !is_dropped(at)).then_some(byte))
            .collect();
        (rest.len() < case.input.len()).then_some(rest)
    }

    pub(crate) fn summary(self) -> String {
        let place = match self.place {
            DropPlace::Anywhere => "wherever it stands",
            DropPlace::BothEnds => "from both ends of the text",
            DropPlace::Start => "from the start of the text",
            DropPlace::End => "from the end of the text",
        };
        let article = if self.once { "one" } else { "the" };
        format!("drops {article} symbol {} {place}", show::text(&[self.symbol]))
    }
}
