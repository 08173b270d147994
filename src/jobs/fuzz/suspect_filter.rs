//! Passes on a bounded sample of the errors that a worker meets.

use std::collections::HashMap;
use std::sync::mpsc::Sender;

use crate::engine::dialect::Departures;
use crate::engine::judge::{Assessment, Impact, Judge};
use crate::engine::reduce::Symptom;
use crate::spec::case::Case;

/// So many failures that look alike are passed on, and after that one at each power of two.
const ALIKE: usize = 8;

/// Cases of which one has failed in a worker.
pub(super) struct Suspect(pub(super) Vec<Case>);

pub(super) struct SuspectFilter<'a> {
    judge: &'a Judge,
    suspects: Sender<Suspect>,
    seen: HashMap<Likeness, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Explained(Departures, Impact),
    /// With the magnitude of the input's length.
    Residue(Symptom, u32),
}

impl<'a> SuspectFilter<'a> {
    pub(super) fn new(judge: &'a Judge, suspects: Sender<Suspect>) -> Self {
        Self { judge, suspects, seen: HashMap::new() }
    }

    pub(super) fn add(&mut self, call: &Assessment) {
        let Some(verdict) = call.verdict.as_ref().filter(|it| it.is_error()) else { return };
        let (case, magnitude) = (&call.case, (call.case.input.len() + 1).ilog2());
        let likeness = match verdict.is_explained() {
            true => Likeness::Explained(verdict.departures, verdict.impact),
            false => Likeness::Residue(Symptom::of(self.judge, call, verdict), magnitude),
        };
        let count = self.seen.entry(likeness).or_default();
        *count += 1;
        if *count <= ALIKE || count.is_power_of_two() {
            let other = Some(case.clone()).filter(|case| !case.call.is_plain());
            self.pass_on([case.whole()].into_iter().chain(other).collect());
        }
    }

    pub(super) fn pass_on(&self, cases: Vec<Case>) {
        self.suspects.send(Suspect(cases)).expect("the receiver outlives the workers");
    }
}
