//! Runs a batch of cases on every side, and says where the results differ.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::difference::{Difference, Disagreement, Key, Pair};
use crate::codec::{Case, Kind, Outcome};
use crate::reference::{Format, Op, Profile};

/// Runs the cases on one side, and returns an outcome for each.
pub(super) type Run<'a> = dyn FnMut(usize, &[Case]) -> Vec<Outcome> + 'a;

/// What one side makes of each text that another has written.
type Readings = HashMap<Vec<u8>, Outcome>;

/// Compares the sides on `cases`, which are all of one operation. Returns how many of them at least two could run.
pub(super) fn compare(
    format: Format,
    sides: usize,
    cases: &[Case],
    run: &mut Run,
    found: &mut dyn FnMut(Difference),
) -> usize {
    let results: Vec<Vec<Outcome>> = (0..sides).map(|side| run(side, cases)).collect();
    let read_back = |reader: usize| -> Readings {
        let others = results
            .iter()
            .enumerate()
            .filter(|(writer, _)| *writer != reader && cases[0].op == Op::Encode);
        let texts: BTreeSet<&[u8]> =
            others.flat_map(|(_, outcomes)| outcomes).filter_map(Outcome::output).collect();
        let texts: Vec<Case> = texts.into_iter().map(Case::decode).collect();
        let outcomes = run(reader, &texts);
        texts.into_iter().map(|case| case.input).zip(outcomes).collect()
    };
    let readings: Vec<Readings> = (0..sides).map(read_back).collect();
    let mut compared = 0;
    for (at, case) in cases.iter().enumerate() {
        let outcomes: Vec<&Outcome> = results.iter().map(|outcomes| &outcomes[at]).collect();
        let row = CaseRow { format, case, outcomes, readings: &readings };
        compared += usize::from(row.is_compared());
        row.exchanges().into_iter().chain(row.results()).for_each(&mut *found);
    }
    compared
}

/// One case, on all sides.
struct CaseRow<'a> {
    format: Format,
    case: &'a Case,
    outcomes: Vec<&'a Outcome>,
    readings: &'a [Readings],
}

impl CaseRow<'_> {
    fn pairs(&self) -> impl Iterator<Item = Pair> + use<> {
        let sides = self.outcomes.len();
        (0..sides).flat_map(move |a| (0..sides).map(move |b| (a, b))).filter(|(a, b)| a != b)
    }

    /// What `reader` makes of the text that `writer` has written.
    fn read(&self, (writer, reader): Pair) -> Option<&Outcome> {
        let text = self.outcomes[writer].output().filter(|_| self.case.op == Op::Encode)?;
        self.readings[reader].get(text).filter(|outcome| **outcome != Outcome::Skip)
    }

    fn is_compared(&self) -> bool {
        let answers = self.outcomes.iter().filter(|outcome| ***outcome != Outcome::Skip);
        answers.count() > 1 || self.pairs().any(|pair| self.read(pair).is_some())
    }

    fn difference(&self, key: Key, pairs: BTreeSet<Pair>, written: Option<&[u8]>) -> Difference {
        let outcomes = match written {
            Some(text) => self
                .readings
                .iter()
                .map(|own| own.get(text).cloned().unwrap_or(Outcome::Skip))
                .collect(),
            None => self.outcomes.iter().map(|&outcome| outcome.clone()).collect(),
        };
        let (case, written) = (self.case.clone(), written.map(<[u8]>::to_vec));
        Difference { key, case, written, outcomes, pairs, is_from_sample: false, waived: None }
    }

    /// Data that does not arrive, when one side writes it and another reads it.
    fn exchanges(&self) -> Vec<Difference> {
        let mut failures: BTreeMap<(Disagreement, Option<&[u8]>), BTreeSet<Pair>> = BTreeMap::new();
        for pair in self.pairs().filter(|_| self.case.op == Op::Encode) {
            let kind = match self.read(pair).map(Outcome::output) {
                Some(Some(data)) if data != self.case.input => Disagreement::Misread,
                Some(None) => Disagreement::Refused,
                _ => continue,
            };
            failures.entry((kind, self.outcomes[pair.0].output())).or_default().insert(pair);
        }
        failures
            .into_iter()
            .map(|((kind, text), pairs)| self.difference(Key { kind, flaw: None }, pairs, text))
            .collect()
    }

    /// Sides whose own results differ.
    fn results(&self) -> Vec<Difference> {
        if self.outcomes.iter().all(|outcome| outcome.same_as(self.outcomes[0])) {
            return Vec::new();
        }
        let mut kinds: BTreeMap<Disagreement, BTreeSet<Pair>> = BTreeMap::new();
        for (a, b) in self.pairs().filter(|(a, b)| a < b) {
            let (first, second) = (self.outcomes[a], self.outcomes[b]);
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
