//! The open-ended search of `--budget`: it keeps inputs that bring a new outcome, and edits those.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::inputs::random_case;
use crate::judge::Judge;
use crate::reduce::{Collector, Origin};
use crate::session::Session;

/// Bounds on what is kept, so that memory does not grow with the budget.
const KEPT: usize = 4_096;
const KEPT_LENGTH: usize = 1_024;

pub(super) fn search(
    session: &mut Session,
    judge: &Judge,
    collector: &mut Collector,
    seed: u64,
    budget: Duration,
) {
    let began = Instant::now();
    let utf8 = judge.dialect.as_ref().is_some_and(|dialect| dialect.takes_str);
    let round = if session.abilities.costly { 16 } else { 8_192 };
    let (mut kept, mut outcomes, mut indexes) = (Vec::new(), HashSet::new(), 0..);
    let has_time = || began.elapsed() < budget;
    while has_time() && !session.is_halted() {
        let (parents, before) = (kept.clone(), session.ledger.run);
        let cases = indexes
            .by_ref()
            .take(round)
            .take_while(|_| has_time())
            .flat_map(|index| random_case(judge.format, utf8, seed, index, &parents));
        session.sweep(cases, &mut |case, outcome| {
            if !case.is_stream() && case.input.len() <= KEPT_LENGTH && kept.len() < KEPT {
                let flaw = judge.expect(case.op, &case.input).rule;
                let predicted = judge.predicts(&case.input, &outcome);
                let size = (
                    (case.input.len() + 1).ilog2(),
                    case.input.len() % judge.format.encoding.group_symbols(),
                );
                if outcomes.insert((case.op, outcome.kind(), outcome.gist(), flaw, predicted, size))
                {
                    kept.push(case.clone());
                }
            }
            collector.add(Origin::seeded("search"), &case, &outcome);
        });
        if session.ledger.run == before {
            return;
        }
    }
}
