//! A codec together with its judge. It has three verbs: `sweep`, `try_case` and `confirm`.

#[cfg(test)]
mod tests;
mod worst;

use std::cell::Cell;
use std::sync::Arc;

use worst::WorstVerdicts;

use crate::engine::checks::threads;
use crate::engine::codec::{Reply, Runner};
use crate::engine::connection::Connection;
use crate::engine::judge::{Assessment, Assessor, Judge, Violation};
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Format, Profile, Rule};

pub(crate) struct Session<'a> {
    /// The codec, for calls whose replies are compared with each other and need no verdict.
    pub(crate) raw: Connection<'a>,
    pub(crate) judge: Arc<Judge>,
    /// Every verdict passes through this on its way to the caller.
    pub(crate) worst: WorstVerdicts,
    /// No sweep goes on once there has been an error.
    pub(crate) ends_at_first_error: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn new(raw: Connection<'a>, judge: Arc<Judge>) -> Self {
        Self { raw, judge, worst: WorstVerdicts::default(), ends_at_first_error: false }
    }

    /// A session that holds the codec to `format` without probing it first.
    pub(crate) fn unprobed(runner: &'a mut dyn Runner, format: Format, profile: Profile) -> Self {
        let raw = Connection::new(runner, format, profile);
        let judge = Judge::new(format, profile).knowing(raw.abilities);
        Self::new(raw, Arc::new(judge))
    }

    /// For input that a user has chosen, which is sent whatever its length.
    pub(crate) fn asking_anything(self) -> Self {
        Self { raw: self.raw.asking_anything(), ..self }
    }

    /// A handle on the judge, which can be held across calls to the codec.
    pub(crate) fn judge(&self) -> Arc<Judge> {
        Arc::clone(&self.judge)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ends_at_first_error && self.worst.iter().any(Assessment::is_error)
    }

    /// Runs many cases in order. Those that are not run never reach `sink`.
    pub(crate) fn sweep(
        &mut self,
        cases: impl IntoIterator<Item = Case>,
        sink: &mut dyn FnMut(&Assessment),
    ) {
        let mut assessor = Assessor::new(&self.judge);
        let has_ended = Cell::new(self.has_ended());
        self.raw.sweep(cases.into_iter().take_while(|_| !has_ended.get()), &mut |case, reply| {
            assessor.add(case, reply, |assessment| {
                if self.ends_at_first_error && assessment.is_error() {
                    has_ended.set(true);
                }
                self.worst.add(assessment);
                sink(assessment);
            });
        });
    }

    /// Runs one case, as the shrinker does. Once the allowance for that is spent, the reply is `Skip`.
    pub(crate) fn try_case(&mut self, case: Case) -> Assessment {
        let reply = self.raw.call(&case);
        let plain = (!case.call.is_plain()).then(|| self.raw.call(&case.whole()));
        self.assess(case, reply, plain)
    }

    /// Runs `case` as a finding or a vector describes it: on a fresh codec, and after its prelude.
    /// Returns the result that tells most.
    pub(crate) fn confirm(&mut self, prelude: &Prelude, case: &Case) -> Assessment {
        if case.call.is_threaded() {
            let race = threads::races(self, case, prelude.rounds).next();
            return race.unwrap_or_else(|| self.confirm(&Prelude::default(), &case.whole()));
        }
        let alone = self.raw.alone(case);
        if let Some(other) = self.other_reply_after(prelude, case, &alone) {
            return self.breaking(Violation::error(Rule::Unstable(case.op)), case, other);
        }
        let remarks = self.raw.take_last_remarks();
        let assessment = self.assess_with_plain_call(case, alone);
        if let Some(remark) = remarks.first()
            && !assessment.is_error()
        {
            let violation = self.judge.breach(remark.remarked_rule(case.op));
            return self.breaking(violation, case, assessment.reply);
        }
        assessment
    }

    /// Judges a call that has been made.
    pub(crate) fn assess(&mut self, case: Case, reply: Reply, plain: Option<Reply>) -> Assessment {
        let assessment = Assessment::new(&self.judge, case, reply, plain);
        self.worst.add(&assessment);
        assessment
    }

    /// What `case` gives after its prelude, if that is not what it gives `alone`.
    fn other_reply_after(
        &mut self,
        prelude: &Prelude,
        case: &Case,
        alone: &Reply,
    ) -> Option<Reply> {
        if prelude.is_empty() {
            return None;
        }
        let replay = self.raw.replay(prelude, case);
        if self.raw.is_halted() {
            return None;
        }
        let later = replay.change.map(|(_, reply)| reply);
        [replay.first].into_iter().chain(later).find(|reply| !reply.same_as(alone))
    }

    /// A call that is no worse than the plain one still shares its fault.
    fn assess_with_plain_call(&mut self, case: &Case, reply: Reply) -> Assessment {
        if case.call.is_plain() || reply == Reply::Skip {
            return self.assess(case.clone(), reply, None);
        }
        let plain = self.raw.alone(&case.whole());
        let own = self.assess(case.clone(), reply, Some(plain.clone()));
        if own.verdict.is_some() || case.call.length().is_some() {
            return own;
        }
        let of_plain = self.assess(case.whole(), plain, None);
        if of_plain.verdict.is_some() { of_plain } else { own }
    }

    /// The assessment of a reply under a rule that no single reply shows to be broken.
    fn breaking(&self, violation: Violation, case: &Case, reply: Reply) -> Assessment {
        let verdict = Some(self.judge.verdict(case, &reply, violation));
        Assessment { case: case.clone(), reply, plain: None, verdict }
    }
}
