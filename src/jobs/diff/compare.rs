//! Runs a batch of cases on every side, and says where the results differ.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::difference::{Difference, Disagreement, Key, Pair};
use crate::engine::codec::{Kind, Reply};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, Profile};

/// Runs the cases on one side, and returns a reply for each.
pub(super) type Run<'a> = dyn FnMut(usize, &[Case]) -> Vec<Reply> + 'a;

/// What one side makes of each text that another has written.
type Readings = HashMap<Vec<u8>, Reply>;

/// Compares the sides on `cases`, which are all of one operation. Returns how many of them at least two could run.
pub(super) fn compare(
    format: Format,
    sides: usize,
    cases: &[Case],
    run: &mut Run,
    found: &mut dyn FnMut(Difference),
) -> usize {
    let results: Vec<Vec<Reply>> = (0..sides).map(|side| run(side, cases)).collect();
    let read_back = |reader: usize| -> Readings {
        let others = results
            .iter()
            .enumerate()
            .filter(|(writer, _)| *writer != reader && cases[0].op == Op::Encode);
        let texts: BTreeSet<&[u8]> =
            others.flat_map(|(_, replies)| replies).filter_map(Reply::output).collect();
        let texts: Vec<Case> = texts.into_iter().map(Case::decode).collect();
        let replies = run(reader, &texts);
        texts.into_iter().map(|case| case.input).zip(replies).collect()
    };
    let readings: Vec<Readings> = (0..sides).map(read_back).collect();
    let mut compared = 0;
    for (at, case) in cases.iter().enumerate() {
        let replies: Vec<&Reply> = results.iter().map(|replies| &replies[at]).collect();
        let row = CaseRow { format, case, replies, readings: &readings };
        compared += usize::from(row.is_compared());
        row.exchanges().into_iter().chain(row.results()).for_each(&mut *found);
    }
    compared
}

/// One case, on all sides.
struct CaseRow<'a> {
    format: Format,
    case: &'a Case,
    replies: Vec<&'a Reply>,
    readings: &'a [Readings],
}

impl CaseRow<'_> {
    fn pairs(&self) -> impl Iterator<Item = Pair> + use<> {
        let sides = self.replies.len();
        (0..sides).flat_map(move |a| (0..sides).map(move |b| (a, b))).filter(|(a, b)| a != b)
    }

    /// What `reader` makes of the text that `writer` has written.
    fn read(&self, (writer, reader): Pair) -> Option<&Reply> {
        let text = self.replies[writer].output().filter(|_| self.case.op == Op::Encode)?;
        self.readings[reader].get(text).filter(|reply| **reply != Reply::Skip)
    }

    fn is_compared(&self) -> bool {
        let answers = self.replies.iter().filter(|reply| ***reply != Reply::Skip);
        answers.count() > 1 || self.pairs().any(|pair| self.read(pair).is_some())
    }

    fn difference(&self, key: Key, pairs: BTreeSet<Pair>, written: Option<&[u8]>) -> Difference {
        let replies = match written {
            Some(text) => self
                .readings
                .iter()
                .map(|own| own.get(text).cloned().unwrap_or(Reply::Skip))
                .collect(),
            None => self.replies.iter().map(|&reply| reply.clone()).collect(),
        };
        let (case, written) = (self.case.clone(), written.map(<[u8]>::to_vec));
        Difference {
            key,
            case,
            written,
            replies,
            pairs,
            cause: None,
            is_from_sample: false,
            waived: None,
        }
    }

    /// Data that does not arrive, when one side writes it and another reads it.
    fn exchanges(&self) -> Vec<Difference> {
        if self.case.op != Op::Encode {
            return Vec::new();
        }
        let mut failures: BTreeMap<(Disagreement, Option<&[u8]>), BTreeSet<Pair>> = BTreeMap::new();
        for pair in self.pairs() {
            let kind = match self.read(pair).map(Reply::output) {
                Some(Some(data)) if data != self.case.input => Disagreement::Misread,
                Some(None) => Disagreement::Refused,
                _ => continue,
            };
            failures.entry((kind, self.replies[pair.0].output())).or_default().insert(pair);
        }
        failures
            .into_iter()
            .map(|((kind, text), pairs)| self.difference(Key { kind, flaw: None }, pairs, text))
            .collect()
    }

    /// Sides whose own results differ.
    fn results(&self) -> Vec<Difference> {
        if self.replies.iter().all(|reply| reply.same_as(self.replies[0])) {
            return Vec::new();
        }
        let mut kinds: BTreeMap<Disagreement, BTreeSet<Pair>> = BTreeMap::new();
        for (a, b) in self.pairs().filter(|(a, b)| a < b) {
            let (first, second) = (self.replies[a], self.replies[b]);
            let are_exchanged = self.read((a, b)).is_some() && self.read((b, a)).is_some();
            let (kind, pair) = match (first.kind(), second.kind()) {
                (Kind::Skip, _) | (_, Kind::Skip) => continue,
                _ if first.same_as(second) || are_exchanged => continue,
                (Kind::Ok, Kind::Ok) if self.case.op == Op::Encode => {
                    (Disagreement::DifferentText, (a, b))
                }
                (Kind::Ok, Kind::Ok) => (Disagreement::DifferentBytes, (a, b)),
                (Kind::Ok, Kind::Reject) => (Disagreement::OneAccepts, (a, b)),
                (Kind::Reject, Kind::Ok) => (Disagreement::OneAccepts, (b, a)),
                (Kind::Ok | Kind::Reject, _) => (Disagreement::OneCrashes, (b, a)),
                _ => (Disagreement::OneCrashes, (a, b)),
            };
            kinds.entry(kind).or_default().insert(pair);
        }
        let difference = |(kind, pairs)| {
            let has_flaw = self.case.op == Op::Decode && kind != Disagreement::OneCrashes;
            let flaw =
                has_flaw.then(|| Profile::Rfc.read(self.format, &self.case.input).rule).flatten();
            self.difference(Key { kind, flaw }, pairs, None)
        };
        kinds.into_iter().map(difference).collect()
    }
}
