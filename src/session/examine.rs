//! One case, run as a finding or a vector describes it, and held to what is expected.

use super::Session;
use crate::codec::{Case, History, Reply};
use crate::judge::{Judge, Violation};
use crate::reference::{Level, Reading, Rule};

impl Session<'_> {
    /// Runs `case` after its history. Returns the result that tells most, and the rule that it breaks.
    pub(crate) fn examine(
        &mut self,
        judge: &Judge,
        history: &History,
        case: &Case,
        expected: &Reading,
    ) -> (Reply, Option<Violation>) {
        let judge = &judge.clone().knowing(self.abilities);
        let violation = |reply: &Reply| judge.violation(case.op, &case.input, expected, reply);
        let unstable = Some(Violation::error(Rule::Unstable(case.op)));
        let alone = self.alone(case);
        if !history.is_empty() {
            let replay = self.replay(history, case);
            let results = [Some(replay.first), replay.change.map(|(_, reply)| reply)];
            if let Some(other) = results.into_iter().flatten().find(|it| !it.same_as(&alone)) {
                return (other, unstable.filter(|_| !self.is_halted()));
            }
        }
        let undefined = std::mem::take(&mut self.last_undefined)
            .pop()
            .map(|_| judge.breach(Rule::Undefined(case.op)));
        let (reply, violation) = match case.call.is_plain() || alone == Reply::Skip {
            true => (alone.clone(), violation(&alone)),
            false => {
                let plain = self.alone(&case.whole());
                match (judge.compare(case, &alone, &plain), violation(&plain)) {
                    (None, Some(violation)) => (plain, Some(violation)),
                    (violation, _) => (alone, violation),
                }
            }
        };
        let is_error = violation.is_some_and(|it| it.level == Level::Error);
        (reply, if is_error { violation } else { undefined.or(violation) })
    }
}
