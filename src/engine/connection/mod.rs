//! All calls to one codec, without verdicts: restarts, retries, and the record of what was not checked.

mod exact_buffers;
mod ledger;
mod restarts;
mod sweep;
mod timeouts;
mod unchecked;

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use exact_buffers::ExactBuffers;
pub(crate) use ledger::Ledger;
use restarts::DEATHS;
pub(crate) use unchecked::Unchecked;

use crate::engine::codec::{Abilities, Batch, Fault, Reply, Runner, Timing};
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Format, Op, Profile};

/// Is told how many cases are done, and how many are planned.
pub(crate) type Progress<'a> = &'a dyn Fn(usize, usize);

/// Calls for shrinking and confirming, for a fast codec and for one that costs a process a call.
const CALLS: [usize; 2] = [60_000, 1_500];
const CACHED_CASES: usize = 8_192;
const CACHED_LENGTH: usize = 512;

/// How much input is made at once for the rounds of a prelude.
const BATCH_BYTES: usize = 1 << 20;

/// What a case gives with its prelude.
pub(crate) struct Replay {
    pub(crate) first: Reply,
    /// The first round with another result, from 1, and that result.
    pub(crate) change: Option<(usize, Reply)>,
}

pub(crate) struct Connection<'a> {
    runner: &'a mut dyn Runner,
    exact_buffers: ExactBuffers,
    pub(crate) abilities: Abilities,
    /// Input that this format does not cover is never sent.
    domain: Option<Format>,
    pub(crate) ledger: Ledger,
    progress: Progress<'a>,
    pub(crate) planned: usize,
    /// Single calls, made for shrinking and confirming.
    pub(crate) calls: usize,
    /// What single calls have cost in restarts; a hang counts for more.
    restart_cost: usize,
    /// How many cases outside sweeps have cost the codec its process.
    breaks: usize,
    cache: HashMap<Case, Reply>,
    /// Cases that have timed out twice, once on a fresh process. They are not sent again.
    hangs: HashSet<Case>,
    /// The last cases of a sweep that this process has answered.
    recent: VecDeque<Case>,
    /// The cases of sweeps in which the sanitizer reported undefined behaviour or a leak, with its words.
    pub(crate) remarks: Vec<(Case, Fault)>,
    /// What it reported in the last calls outside a sweep.
    last_remarks: Vec<Fault>,
}

/// The reply, unless it tells nothing: a decoder of strings may do anything but crash with other bytes.
fn unless_meaningless(domain: Option<Format>, case: &Case, reply: Reply) -> Reply {
    let is_open = |format: Format| {
        case.op == Op::Decode && !reply.is_accident() && format.is_no_string(&case.input)
    };
    if domain.is_some_and(is_open) { Reply::Skip } else { reply }
}

impl<'a> Connection<'a> {
    pub(crate) fn new(runner: &'a mut dyn Runner, format: Format, profile: Profile) -> Self {
        let exact_buffers = ExactBuffers::learn(runner, format);
        let abilities = exact_buffers.restrict(runner.abilities());
        let ledger = Ledger::new(abilities, runner.caveats(), format, profile);
        Self {
            exact_buffers,
            domain: Some(format).filter(|format| !format.takes_any_data()),
            remarks: Vec::new(),
            last_remarks: Vec::new(),
            runner,
            abilities,
            ledger,
            progress: &|_, _| {},
            planned: 0,
            calls: 0,
            restart_cost: 0,
            breaks: 0,
            cache: HashMap::new(),
            hangs: HashSet::new(),
            recent: VecDeque::new(),
        }
    }

    pub(crate) fn reporting_to(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// For input that a user has chosen, which is sent whatever its length.
    pub(crate) fn asking_anything(self) -> Self {
        Self { domain: None, ..self }
    }

    /// Takes the format that the codec has turned out to use.
    pub(crate) fn settle_on(&mut self, format: Format) {
        self.ledger.format = format;
        self.domain = self.domain.map(|_| format);
    }

    /// A test of whether a case can be sent.
    pub(crate) fn can_run(&self) -> impl Fn(&Case) -> bool + use<> {
        let (abilities, domain) = (self.abilities, self.domain);
        move |case| {
            abilities.can_run(case)
                && domain.is_none_or(|format| format.covers(case.op, &case.input))
        }
    }

    /// Makes the codec forget earlier calls, where that is possible.
    pub(crate) fn restart(&mut self) {
        self.runner.reset();
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.ledger.halt.is_some()
    }

    fn hangs_allowed(&self) -> usize {
        restarts::hangs_allowed(self.runner.timing().map(|timing| timing.allowed))
    }

    /// The reply of each case, with no second try. Those that are not run are `Skip`.
    fn run_once(&mut self, cases: &[Case]) -> Vec<Reply> {
        let mut replies = Vec::new();
        while !self.is_halted() && replies.len() < cases.len() {
            let mut batch = Batch::of(&cases[replies.len()..]);
            let result = self.exact_buffers.stream(self.runner, &mut batch);
            self.last_remarks = batch.remarks;
            replies.append(&mut batch.replies);
            match result {
                Ok(None) => {}
                Ok(Some(broken)) => {
                    self.breaks += 1;
                    replies.push(broken.reply);
                }
                Err(cause) => self.ledger.halt = Some(cause),
            }
        }
        // A time-out is not confirmed yet.
        for (case, reply) in cases.iter().zip(&replies).filter(|(_, reply)| **reply != Reply::Hang)
        {
            self.ledger.note_accident(case, reply);
        }
        replies.resize(cases.len(), Reply::Skip);
        cases
            .iter()
            .zip(replies)
            .map(|(case, reply)| unless_meaningless(self.domain, case, reply))
            .collect()
    }

    /// Runs cases that are not part of the plan. A time-out counts only if a fresh process repeats it.
    pub(crate) fn ask(&mut self, cases: &[Case]) -> Vec<Reply> {
        if matches!(cases, [case] if self.hangs.contains(case)) {
            return vec![Reply::Hang];
        }
        self.calls += cases.len();
        let breaks = self.breaks;
        let mut replies = self.run_once(cases);
        if replies.contains(&Reply::Hang) {
            self.restart_cost += 2 * DEATHS / self.hangs_allowed();
            self.runner.reset();
            for (first, second) in replies.iter_mut().zip(self.run_once(cases)) {
                if *first == Reply::Hang {
                    *first = second;
                }
            }
        }
        if let ([case], [Reply::Hang]) = (cases, &replies[..]) {
            self.hangs.insert(case.clone());
        }
        self.restart_cost += self.breaks - breaks;
        replies
    }

    pub(crate) fn may_shrink(&self) -> bool {
        let has_calls = self.calls < CALLS[usize::from(self.abilities.costly)];
        !self.is_halted() && has_calls && self.restart_cost < DEATHS
    }

    /// Gives the shrinker its whole allowance again.
    pub(crate) fn renew_allowance(&mut self) {
        self.calls = 0;
        self.restart_cost = 0;
    }

    /// One call for the shrinker. Once its allowance is spent, the answer is `Skip`.
    pub(crate) fn call(&mut self, case: &Case) -> Reply {
        if let Some(reply) = self.cache.get(case) {
            return reply.clone();
        }
        if !self.may_shrink() || !self.can_run()(case) {
            return Reply::Skip;
        }
        let reply = self.ask(std::slice::from_ref(case)).remove(0);
        if case.input.len() <= CACHED_LENGTH
            && reply.output().is_none_or(|output| output.len() <= 4 * CACHED_LENGTH)
        {
            if self.cache.len() >= CACHED_CASES {
                self.cache.clear();
            }
            self.cache.insert(case.clone(), reply.clone());
        }
        reply
    }

    /// Runs `cases` on a codec that has seen nothing else. A codec in this process cannot be restarted,
    /// so it runs them twice, and the first round absorbs what earlier calls left behind.
    pub(crate) fn afresh(&mut self, cases: &[Case]) -> Vec<Reply> {
        if !cases.is_empty() {
            self.runner.reset();
        }
        if self.runner.timing().is_none() {
            self.ask(cases);
        }
        self.ask(cases)
    }

    /// Runs `case` with its prelude on a fresh codec, and returns the first round's result, and the
    /// first that is unlike it.
    pub(crate) fn replay(&mut self, prelude: &Prelude, case: &Case) -> Replay {
        let can_run = self.can_run();
        let round: Vec<Case> =
            prelude.after.iter().chain([case]).filter(|case| can_run(case)).cloned().collect();
        if !can_run(case) {
            return Replay { first: Reply::Skip, change: None };
        }
        let round_bytes: usize = round.iter().map(|case| case.input.len() + 64).sum();
        let (first, mut done) = (self.afresh(&round).remove(round.len() - 1), 1);
        while done < prelude.rounds && !self.is_halted() {
            let rounds = (prelude.rounds - done).min(done).min(BATCH_BYTES.div_ceil(round_bytes));
            let cases: Vec<Case> =
                round.iter().cycle().take(rounds * round.len()).cloned().collect();
            for reply in
                self.run_once(&cases).into_iter().skip(round.len() - 1).step_by(round.len())
            {
                // A time-out that is met once proves nothing.
                done += 1;
                if !reply.same_as(&first) && !matches!(reply, Reply::Hang | Reply::Skip) {
                    return Replay { first, change: Some((done, reply)) };
                }
            }
        }
        Replay { first, change: None }
    }

    /// What the sanitizer reports beside the result when a fresh codec gets `case`.
    pub(crate) fn remarks_on(&mut self, case: &Case) -> Vec<Fault> {
        self.alone(case);
        self.take_last_remarks()
    }

    /// What the sanitizer has reported in the last calls outside a sweep.
    pub(crate) fn take_last_remarks(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.last_remarks)
    }

    /// Runs a case of the plan by itself, with its time. It has no reply if it is too large for the codec.
    pub(crate) fn timed(&mut self, case: Case) -> Option<(Case, Reply, Duration)> {
        let mut answer = None;
        self.sweep([case], &mut |case, reply| answer = Some((case, reply)));
        answer.map(|(case, reply)| {
            (case, reply, self.timing().map_or(Duration::ZERO, |timing| timing.last))
        })
    }

    pub(crate) fn timing(&self) -> Option<Timing> {
        self.runner.timing()
    }

    pub(crate) fn alone(&mut self, case: &Case) -> Reply {
        if !self.can_run()(case) {
            return Reply::Skip;
        }
        self.afresh(std::slice::from_ref(case)).remove(0)
    }
}
