//! The open-ended search of `--budget`: it keeps inputs that bring a new reply, and edits those.

use std::collections::HashSet;

use crate::engine::judge::Assessment;
use crate::engine::plan::random_case;
use crate::engine::session::Session;
use crate::spec::case::Case;

/// Bounds on what is kept, so that memory does not grow with the budget.
const KEPT: usize = 4_096;
const KEPT_LENGTH: usize = 1_024;

/// Runs `known`, and then searches for as long as it `goes_on`. Returns the cases that it kept beside those.
pub(crate) fn search(
    session: &mut Session,

    seed: u64,
    known: Vec<Case>,
    goes_on: &dyn Fn() -> bool,
    sink: &mut dyn FnMut(&Assessment),
) -> Vec<Case> {
    let judge = &session.judge();
    let utf8 = judge.dialect.as_ref().is_some_and(|dialect| dialect.takes_str);
    let round = if session.raw.abilities.costly { 16 } else { 8_192 };
    let (mut kept, mut replies, mut indexes) = (Vec::new(), HashSet::new(), 0..);
    let mut note = |kept: &mut Vec<Case>, call: &Assessment| {
        let Assessment { case, reply, .. } = call;
        if !case.is_stream() && case.input.len() <= KEPT_LENGTH && kept.len() < KEPT {
            let flaw = judge.expect(case.op, &case.input).rule;
            let predicted = judge.predicts(&case.input, reply);
            let size = (
                (case.input.len() + 1).ilog2(),
                case.input.len() % judge.format.encoding.group_symbols(),
            );
            if replies.insert((
                case.op,
                reply.kind(),
                reply.gist().to_owned(),
                flaw,
                predicted,
                size,
            )) {
                kept.push(case.clone());
            }
        }
        sink(call);
    };
    session.sweep(known.into_iter().take_while(|_| goes_on()), &mut |call| note(&mut kept, call));
    let from_known = kept.len();
    while goes_on() && !session.raw.is_halted() {
        let (parents, before) = (kept.clone(), session.raw.ledger.run);
        let cases = indexes
            .by_ref()
            .take(round)
            .take_while(|_| goes_on())
            .flat_map(|index| random_case(judge.format, utf8, seed, index, &parents));
        session.sweep(cases, &mut |call| note(&mut kept, call));
        if session.raw.ledger.run == before {
            break;
        }
    }
    kept.split_off(from_known)
}
