//! One case, run as a finding or a vector describes it, and held to what is expected.

use super::Session;
use crate::codec::{Case, History, Outcome};
use crate::judge::{Judge, Violation};
use crate::reference::{Reading, Rule};

impl Session<'_> {
    /// Runs `case` after its history. Returns the result that tells most, and the rule that it breaks.
    pub(crate) fn examine(
        &mut self,
        judge: &Judge,
        history: &History,
        case: &Case,
        expected: &Reading,
    ) -> (Outcome, Option<Violation>) {
        let violation =
            |outcome: &Outcome| judge.violation(case.op, &case.input, expected, outcome);
        let unstable = Some(Violation::error(Rule::Unstable(case.op)));
        let alone = self.alone(case);
        if !history.is_empty() {
            let replay = self.replay(history, case);
            let results = [Some(replay.first), replay.change.map(|(_, outcome)| outcome)];
            if let Some(other) = results.into_iter().flatten().find(|it| !it.same_as(&alone)) {
                return (other, unstable.filter(|_| !self.is_halted()));
            }
        }
        let depends_on_split = case.is_stream()
            && alone != Outcome::Skip
            && !alone.same_as(&self.alone(&case.whole()));
        let violation = if depends_on_split {
            Some(Violation::error(Rule::Chunking(case.op)))
        } else {
            violation(&alone)
        };
        (alone, violation)
    }
}
