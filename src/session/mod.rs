//! All calls of one audit, and the limits that keep a broken codec from making it endless.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crate::codec::{Abilities, Break, Case, Outcome, Runner};
use crate::reference::Op;
use crate::support::{Error, show};

/// Is told how many cases are done, and how many are planned.
pub(crate) type Progress<'a> = &'a dyn Fn(usize, usize);

/// A timeout on input this large is `slow`, whatever the other cases took.
const LARGE: usize = 8_000;
/// From this size, it is `slow` if an answered case already took a sixteenth of the time allowed.
const SIZEABLE: usize = 1_000;
/// Restarts for one operation. One sweep may use half, so that later sweeps still run.
const DEATHS: usize = 160;
/// The time that one operation may spend in hangs, which is at least `MIN_HANGS` of them.
const HANG_TIME: Duration = Duration::from_secs(12);
const MIN_HANGS: usize = 6;
/// Breaks in a row after which a sweep gives an operation up.
const IN_A_ROW: usize = 10;
/// Calls for shrinking and confirming, for a fast codec and for one that costs a process a call.
const CALLS: [usize; 2] = [60_000, 1_500];
const CACHED_LENGTH: usize = 512;

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) answered: usize,
    pub(crate) not_run: usize,
    deaths: usize,
    hangs: usize,
    /// The first input that was too much for the codec.
    pub(crate) slow: Option<Case>,
}

pub(crate) struct Session<'a> {
    runner: &'a mut dyn Runner,
    pub(crate) abilities: Abilities,
    progress: Progress<'a>,
    pub(crate) planned: usize,
    /// Why nothing more can be run. From then on every call is skipped.
    pub(crate) halt: Option<Error>,
    pub(crate) tallies: [Tally; 2],
    pub(crate) run: usize,
    pub(crate) skipped: usize,
    /// Single calls, made for shrinking and confirming.
    pub(crate) calls: usize,
    /// What single calls have cost in restarts; a hang counts for more.
    restart_cost: usize,
    cache: HashMap<Case, Outcome>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(runner: &'a mut dyn Runner, progress: Progress<'a>) -> Self {
        let abilities = runner.abilities();
        Self {
            runner,
            abilities,
            progress,
            planned: 0,
            halt: None,
            tallies: Default::default(),
            run: 0,
            skipped: 0,
            calls: 0,
            restart_cost: 0,
            cache: HashMap::new(),
        }
    }

    fn hangs_allowed(&self) -> usize {
        let timeout = self.runner.pace().map_or(HANG_TIME, |(timeout, _)| timeout);
        (HANG_TIME.div_duration_f64(timeout) as usize).clamp(MIN_HANGS, DEATHS)
    }

    /// Runs many cases, pipelined. Those that are not run never reach `sink`.
    pub(crate) fn sweep(
        &mut self,
        cases: impl IntoIterator<Item = Case>,
        sink: &mut dyn FnMut(Case, Outcome),
    ) {
        let abilities = self.abilities;
        let mut cases = cases.into_iter().filter(|case| abilities.can_run(case));
        let mut again = VecDeque::new();
        let before = self.tallies.each_ref().map(|tally| (tally.deaths, tally.hangs));
        let mut in_a_row = [0; 2];
        while self.halt.is_none() {
            let hangs = self.hangs_allowed();
            let open = [0, 1].map(|op: usize| {
                let (tally, (deaths_before, hangs_before)) = (&self.tallies[op], before[op]);
                let has_worked = tally.answered > 0 || tally.deaths + 3 * tally.hangs < IN_A_ROW;
                has_worked
                    && in_a_row[op] < IN_A_ROW
                    && tally.deaths < DEATHS.min(deaths_before + DEATHS / 2)
                    && tally.hangs < hangs.min(hangs_before + hangs / 2)
            });
            let Self { runner, tallies, cache, run, skipped, progress, planned, .. } = self;
            let counts = RefCell::new((tallies, run, skipped));
            let mut admitted = std::iter::from_fn(|| again.pop_front().or_else(|| cases.next()))
                .filter(|case| {
                    let (tallies, _, skipped) = &mut *counts.borrow_mut();
                    let tally = &mut tallies[case.op as usize];
                    let too_slow = tally
                        .slow
                        .as_ref()
                        .is_some_and(|slow| case.input.len() * 4 > slow.input.len() * 3);
                    // It is already reported, and would only cost another timeout.
                    let hung_before = tally.hangs > 0 && cache.get(case) == Some(&Outcome::Hang);
                    **skipped += usize::from(too_slow || hung_before);
                    tally.not_run +=
                        usize::from(!open[case.op as usize] && !too_slow && !hung_before);
                    open[case.op as usize] && !too_slow && !hung_before
                });
            let result = runner.stream(&mut admitted, &mut |case, outcome| {
                let (tallies, run, skipped) = &mut *counts.borrow_mut();
                let ran = usize::from(outcome != Outcome::Skip);
                (**run, **skipped) = (**run + ran, **skipped + 1 - ran);
                tallies[case.op as usize].answered += ran;
                in_a_row[case.op as usize] = 0;
                if abilities.costly || run.is_multiple_of(1024) {
                    progress(**run + **skipped, *planned);
                }
                sink(case, outcome);
            });
            match result {
                Ok(None) => return,
                Ok(Some(Break { case, outcome, unanswered })) => {
                    unanswered.into_iter().rev().for_each(|case| again.push_front(case));
                    in_a_row[case.op as usize] += 1;
                    self.broke(case, outcome, sink);
                }
                Err(cause) => self.halt = Some(cause),
            }
        }
    }

    fn broke(&mut self, case: Case, outcome: Outcome, sink: &mut dyn FnMut(Case, Outcome)) {
        self.run += 1;
        let is_near_timeout =
            self.runner.pace().is_some_and(|(timeout, slowest)| slowest * 16 >= timeout);
        let tally = &mut self.tallies[case.op as usize];
        if outcome != Outcome::Hang {
            tally.deaths += 1;
        } else if tally.answered > 0
            && case.input.len() >= if is_near_timeout { SIZEABLE } else { LARGE }
        {
            tally.slow = Some(case);
            return;
        } else {
            tally.hangs += 1;
            self.cache.insert(case.clone(), Outcome::Hang);
        }
        sink(case, outcome);
    }

    /// Runs cases that are not part of the plan, and returns their outcomes. Those not run are `Skip`.
    fn ask(&mut self, cases: &[Case]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        while self.halt.is_none() && outcomes.len() < cases.len() {
            let mut rest = cases[outcomes.len()..].iter().cloned();
            match self.runner.stream(&mut rest, &mut |_, outcome| outcomes.push(outcome)) {
                Ok(None) => {}
                Ok(Some(Break { outcome, .. })) => {
                    self.restart_cost += if outcome == Outcome::Hang {
                        2 * DEATHS / self.hangs_allowed()
                    } else {
                        1
                    };
                    outcomes.push(outcome);
                }
                Err(cause) => self.halt = Some(cause),
            }
        }
        self.calls += cases.len();
        outcomes.resize(cases.len(), Outcome::Skip);
        outcomes
    }

    pub(crate) fn may_shrink(&self) -> bool {
        self.halt.is_none()
            && self.calls < CALLS[usize::from(self.abilities.costly)]
            && self.restart_cost < DEATHS
    }

    /// One call for the shrinker. Once its allowance is spent, the answer is `Skip`.
    pub(crate) fn call(&mut self, case: &Case) -> Outcome {
        if let Some(outcome) = self.cache.get(case) {
            return outcome.clone();
        }
        if !self.may_shrink() || !self.abilities.can_run(case) {
            return Outcome::Skip;
        }
        let outcome = self.ask(std::slice::from_ref(case)).remove(0);
        if case.input.len() <= CACHED_LENGTH
            && outcome.output().is_none_or(|output| output.len() <= 4 * CACHED_LENGTH)
        {
            if self.cache.len() >= 8_192 {
                self.cache.clear();
            }
            self.cache.insert(case.clone(), outcome.clone());
        }
        outcome
    }

    /// Runs `cases` on a codec that has seen nothing else. A codec in this process cannot be restarted,
    /// so it runs them twice, and the first round absorbs what earlier calls left behind.
    pub(crate) fn afresh(&mut self, cases: &[Case]) -> Vec<Outcome> {
        if !cases.is_empty() {
            self.runner.reset();
        }
        if self.runner.pace().is_none() {
            self.ask(cases);
        }
        self.ask(cases)
    }

    pub(crate) fn alone(&mut self, case: &Case) -> Outcome {
        match self.abilities.can_run(case) {
            true => self.afresh(std::slice::from_ref(case)).remove(0),
            false => Outcome::Skip,
        }
    }

    /// Why the cases that were asked for did not all run.
    pub(crate) fn problems(&self) -> Vec<String> {
        let gave_up = |(op, tally): (&Op, &Tally)| {
            let (cases, restarts) = (
                show::counted(tally.not_run, &format!("{op} case")),
                show::counted(tally.deaths + tally.hangs, "restart"),
            );
            (tally.not_run > 0).then(|| {
                format!("{cases} did not run: the codec kept dying or hanging ({restarts})")
            })
        };
        let halt = self
            .halt
            .iter()
            .map(|cause| format!("stopped after {}: {cause}", show::counted(self.run, "case")));
        Op::ALL.iter().zip(&self.tallies).filter_map(gave_up).chain(halt).collect()
    }
}
