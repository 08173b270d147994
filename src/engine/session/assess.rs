//! Calls with their verdicts. Each verdict passes through the ledger on its way to the caller.

use super::Session;
use crate::engine::codec::Reply;
use crate::engine::judge::{Assessment, Assessor, Judge, Violation};
use crate::spec::case::{Case, History};
use crate::spec::reference::Rule;

impl Session<'_> {
    /// Judges a call that has been made.
    pub(crate) fn assess(
        &mut self,
        judge: &Judge,
        case: Case,
        reply: Reply,
        plain: Option<Reply>,
    ) -> Assessment {
        let assessment = Assessment::new(judge, case, reply, plain);
        self.ledger.worst.add(&assessment);
        assessment
    }

    /// [`Session::call`], with its verdict.
    pub(crate) fn assess_call(&mut self, judge: &Judge, case: Case) -> Assessment {
        let reply = self.call(&case);
        let plain = (!case.call.is_plain()).then(|| self.call(&case.whole()));
        self.assess(judge, case, reply, plain)
    }

    /// [`Session::sweep`], with the verdicts.
    pub(crate) fn assess_all(
        &mut self,
        judge: &Judge,
        cases: impl IntoIterator<Item = Case>,
        sink: &mut dyn FnMut(&Assessment),
    ) {
        let (mut assessor, mut worst) =
            (Assessor::new(judge), std::mem::take(&mut self.ledger.worst));
        self.sweep(cases, &mut |case, reply| {
            assessor.add(case, reply, |assessment| {
                worst.add(assessment);
                sink(assessment);
            });
        });
        self.ledger.worst = worst;
    }

    /// Runs `case` as a finding or a vector describes it: on a fresh codec, and after its history.
    /// Returns the result that tells most.
    pub(crate) fn examine(&mut self, judge: &Judge, history: &History, case: &Case) -> Assessment {
        let judge = &judge.clone().knowing(self.abilities);
        let breaking = |violation: Violation, reply: Reply| {
            let verdict = Some(judge.verdict(case, &reply, violation));
            Assessment { case: case.clone(), reply, plain: None, verdict }
        };
        if case.call.is_threaded() {
            let race = self.races(judge, case, history.rounds).find(Assessment::is_error);
            return race.unwrap_or_else(|| self.examine(judge, &History::default(), &case.whole()));
        }
        let alone = self.alone(case);
        if !history.is_empty() {
            let replay = self.replay(history, case);
            let results = [Some(replay.first), replay.change.map(|(_, reply)| reply)];
            let other = results.into_iter().flatten().find(|it| !it.same_as(&alone));
            if let Some(other) = other.filter(|_| !self.is_halted()) {
                return breaking(Violation::error(Rule::Unstable(case.op)), other);
            }
        }
        let has_undefined = !std::mem::take(&mut self.last_undefined).is_empty();
        let plain =
            (!case.call.is_plain() && alone != Reply::Skip).then(|| self.alone(&case.whole()));
        let mut own = self.assess(judge, case.clone(), alone, plain.clone());
        // A call that is no worse than the plain one still shares its fault.
        if let Some(plain) = plain.filter(|_| own.verdict.is_none() && case.call.length().is_none())
        {
            own = Some(self.assess(judge, case.whole(), plain, None))
                .filter(|it| it.verdict.is_some())
                .unwrap_or(own);
        }
        match has_undefined && !own.is_error() {
            true => breaking(judge.breach(Rule::Undefined(case.op)), own.reply),
            false => own,
        }
    }
}
