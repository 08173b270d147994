//! Calls from several threads at once. A race is a matter of chance, so such a call is tried many times.

use super::Session;
use crate::engine::codec::Reply;
use crate::engine::judge::Assessment;
use crate::spec::case::Case;

impl Session<'_> {
    /// Each try is on a fresh codec, as a table that is filled at the first call races only then. There is none if
    /// the codec cannot take the case, or if one of the two inputs breaks it without any threads.
    pub(crate) fn races(&mut self, case: &Case, tries: usize) -> impl Iterator<Item = Assessment> {
        let sent = case.with_rival(self.judge.format);
        let mut alone = Vec::new();
        for input in sent.chunks() {
            alone.push(self.raw.alone(&Case::new(case.op, input)));
        }
        let breaks_alone = alone.iter().any(|reply| *reply == Reply::Skip || reply.is_accident());
        let tries = if self.raw.can_run()(case) && !breaks_alone { tries } else { 0 };
        (0..tries).map_while(move |_| {
            self.raw.restart();
            let reply = self.raw.ask(std::slice::from_ref(&sent)).remove(0);
            self.raw.ledger.run += 1;
            if self.raw.is_halted() {
                return None;
            }
            Some(self.assess(case.clone(), reply, Some(alone[0].clone())))
        })
    }
}
