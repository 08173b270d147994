//! Calls from several threads at once. A race is a matter of chance, so such a call is tried many times.

use super::Session;
use crate::engine::codec::Reply;
use crate::engine::judge::{Assessment, Judge};
use crate::spec::case::Case;

impl Session<'_> {
    /// Each try is on a fresh codec, as a table that is filled at the first call races only then. There is none if
    /// the codec cannot take the case, or if one of the two inputs breaks it without any threads.
    pub(crate) fn races(
        &mut self,
        judge: &Judge,
        case: &Case,
        tries: usize,
    ) -> impl Iterator<Item = Assessment> {
        let sent = case.with_rival(judge.format);
        let alone =
            Vec::from_iter(sent.chunks().map(|input| self.alone(&Case::new(case.op, input))));
        let can_race =
            self.can_run()(case) && !alone.iter().any(|it| *it == Reply::Skip || it.is_accident());
        (0..if can_race { tries } else { 0 }).map_while(move |_| {
            self.restart();
            let reply = self.ask(std::slice::from_ref(&sent)).remove(0);
            self.ledger.run += 1;
            (!self.is_halted())
                .then(|| self.assess(judge, case.clone(), reply, Some(alone[0].clone())))
        })
    }
}
