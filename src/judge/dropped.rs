//! A symbol that a decoder drops before it reads the text, as `trim` does with the space of base45.
//!
//! That one bug breaks most rules. It only groups residue: unlike a dialect, it excuses nothing.

use crate::codec::{Case, Outcome};
use crate::judge::{Judge, Verdict};
use crate::reference::{Format, Op};
use crate::session::Session;
use crate::support::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Anywhere,
    BothEnds,
    Start,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dropped {
    symbol: u8,
    place: Place,
    /// Only one is dropped from an end, not a whole run.
    once: bool,
}

impl Dropped {
    /// Probes the decoder, and adds the probes to `log`.
    pub(crate) fn learn(
        session: &mut Session,
        format: Format,
        log: &mut Vec<(Case, Outcome)>,
    ) -> Option<Self> {
        let group = format.encoding.group_symbols();
        // In no encoding does the text of these bytes hold the symbol 0, or a space.
        let data = vec![0x55; 2 * format.encoding.group_bytes()];
        let text = format.without_line_ends(&format.encode(&data));
        let probe = |symbol: u8, count: usize, at: usize| {
            Case::decode(
                format.add_line_ends([&text[..at], &vec![symbol; count], &text[at..]].concat()),
            )
        };
        let mut unseen = |cases: Vec<Case>| {
            let start = log.len();
            session.sweep(cases, &mut |case, outcome| log.push((case, outcome)));
            let same = log[start..].iter().filter(|(_, outcome)| outcome.output() == Some(&data));
            same.map(|(case, _)| case.clone()).collect::<Vec<_>>()
        };

        // A lone symbol at the end proves nothing, as it may be lost for its length alone.
        let rounds: [(usize, &[usize]); 2] = [(group, &[0, text.len()]), (1, &[0])];
        let (symbol, count) = rounds.into_iter().find_map(|(count, places)| {
            let ends = |symbol: u8| places.iter().map(move |&at| probe(symbol, count, at));
            let hits = unseen(format.symbols().iter().copied().flat_map(ends).collect());
            let is_hit = |symbol: &u8| ends(*symbol).any(|case| hits.contains(&case));
            match format.symbols().iter().copied().filter(is_hit).collect::<Vec<_>>()[..] {
                [symbol] => Some((symbol, count)),
                _ => None,
            }
        })?;
        let [start, middle, end] = [0, group, text.len()]
            .map(|at| unseen(vec![probe(symbol, 1, at), probe(symbol, count, at)]).len() == 2);
        let place = match (start, middle, end) {
            (true, true, true) => Place::Anywhere,
            (true, _, true) => Place::BothEnds,
            (true, _, false) => Place::Start,
            (false, _, true) => Place::End,
            (false, _, false) => return None,
        };
        Some(Self { symbol, place, once: count == 1 })
    }

    /// Whether `outcome` would be no residue for the text that is left.
    pub(crate) fn explains(self, judge: &Judge, case: &Case, outcome: &Outcome) -> bool {
        self.rest(judge, case).is_some_and(|rest| {
            let expected = judge.expect(Op::Decode, &rest);
            !matches!(judge.verdict(Op::Decode, &rest, &expected, outcome), Verdict::Residue(_))
        })
    }

    /// What is left of the text of `case`, if something is dropped from it.
    pub(crate) fn rest(self, judge: &Judge, case: &Case) -> Option<Vec<u8>> {
        if case.op != Op::Decode || case.is_stream() || !case.input.contains(&self.symbol) {
            return None;
        }
        let is_kept = |byte: &u8| *byte != self.symbol && judge.format.is_symbol_or_pad(*byte);
        let first = case.input.iter().position(is_kept).unwrap_or(case.input.len());
        let after = case.input.iter().rposition(is_kept).map_or(0, |last| last + 1);
        let (first, after) = match self.once {
            true => (first.min(1), after.max(case.input.len() - 1)),
            false => (first, after),
        };
        let is_dropped = |at: usize| match self.place {
            Place::Anywhere => true,
            Place::BothEnds => at < first || at >= after,
            Place::Start => at < first,
            Place::End => at >= after,
        };
        let rest: Vec<u8> = (case.input.iter().enumerate())
            .filter_map(|(at, &byte)| (byte != self.symbol || !is_dropped(at)).then_some(byte))
            .collect();
        (rest.len() < case.input.len()).then_some(rest)
    }

    pub(crate) fn summary(self) -> String {
        let place = match self.place {
            Place::Anywhere => "wherever it stands",
            Place::BothEnds => "from both ends of the text",
            Place::Start => "from the start of the text",
            Place::End => "from the end of the text",
        };
        let article = if self.once { "one" } else { "the" };
        format!("drops {article} symbol {} {place}", show::text(&[self.symbol]))
    }
}
