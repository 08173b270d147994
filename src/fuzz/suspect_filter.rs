//! Judges a worker's replies, and passes on a bounded sample of the errors that the dialect does not predict.

use std::collections::HashMap;
use std::sync::mpsc::Sender;

use crate::codec::{Case, Reply};
use crate::judge::{Judge, Verdict};
use crate::reduce::Symptom;
use crate::reference::Level;

/// So many failures that look alike are passed on, and after that one at each power of two.
const ALIKE: usize = 8;

/// Cases of which one has failed in a worker.
pub(super) struct Suspect(pub(super) Vec<Case>);

pub(super) struct SuspectFilter<'a> {
    judge: &'a Judge,
    suspects: Sender<Suspect>,
    last_plain: Option<(Case, Reply)>,
    /// By symptom and the magnitude of the input's length.
    seen: HashMap<(Symptom, u32), usize>,
}

impl<'a> SuspectFilter<'a> {
    pub(super) fn new(judge: &'a Judge, suspects: Sender<Suspect>) -> Self {
        Self { judge, suspects, last_plain: None, seen: HashMap::new() }
    }

    /// Any other call comes right after the plain call of its input.
    pub(super) fn add(&mut self, case: Case, reply: Reply) {
        if !self.judge.format.covers(case.op, &case.input) {
            return;
        }
        let symptom = self.symptom(&case, &reply);
        if let Some(symptom) = symptom.filter(|symptom| symptom.violation.level == Level::Error) {
            let count = self.seen.entry((symptom, (case.input.len() + 1).ilog2())).or_default();
            *count += 1;
            if *count <= ALIKE || count.is_power_of_two() {
                let other = Some(case.clone()).filter(|case| !case.call.is_plain());
                self.pass_on([case.whole()].into_iter().chain(other).collect());
            }
        }
        if case.call.is_plain() {
            self.last_plain = Some((case, reply));
        }
    }

    fn symptom(&self, case: &Case, reply: &Reply) -> Option<Symptom> {
        if !case.call.is_plain() {
            let is_same =
                |(plain, _): &&(Case, Reply)| (plain.op, &plain.input) == (case.op, &case.input);
            let (_, plain) = self.last_plain.as_ref().filter(is_same)?;
            return Symptom::of_call(self.judge, case, reply, plain);
        }
        let expected = self.judge.expect(case.op, &case.input);
        match self.judge.verdict(case.op, &case.input, &expected, reply) {
            Verdict::Residue(violation) => {
                Some(Symptom::new(self.judge, case, &expected, reply, violation))
            }
            Verdict::Lawful | Verdict::Explained(..) => None,
        }
    }

    pub(super) fn pass_on(&self, cases: Vec<Case>) {
        self.suspects.send(Suspect(cases)).expect("the receiver outlives the workers");
    }
}
