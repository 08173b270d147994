//! The limits that keep a codec which dies or hangs from making a run endless.

use std::time::Duration;

/// Deaths of one operation. One sweep may use half, so that later sweeps still run.
pub(super) const DEATHS: usize = 160;
/// The time that one operation may spend in hangs, which is at least `MIN_HANGS` of them.
const HANG_TIME: Duration = Duration::from_secs(12);
const MIN_HANGS: usize = 6;
/// Time-outs that do not repeat. With more, the machine is too busy for a verdict.
const STALLS: usize = 20;
/// Breaks in a row after which a sweep gives an operation up.
const IN_A_ROW: usize = 10;

pub(super) fn hangs_allowed(timeout: Option<Duration>) -> usize {
    // Each hang is waited for twice.
    (HANG_TIME.div_duration_f64(2 * timeout.unwrap_or(HANG_TIME)) as usize).clamp(MIN_HANGS, DEATHS)
}

/// What one operation has cost in restarts.
#[derive(Clone, Copy, Default)]
pub(super) struct Restarts {
    pub(super) deaths: usize,
    pub(super) hangs: usize,
    pub(super) stalls: usize,
    pub(super) in_a_row: usize,
    pub(super) has_answered: bool,
}

impl Restarts {
    pub(super) fn total(self) -> usize {
        self.deaths + self.hangs + self.stalls
    }

    /// Whether a sweep that began at `start` may send more cases.
    pub(super) fn allow_more(self, start: Self, hangs_allowed: usize) -> bool {
        let is_within = |now: usize, before: usize, most: usize| now < most.min(before + most / 2);
        let never_works = !self.has_answered && self.deaths + 3 * self.hangs >= IN_A_ROW;
        let keeps_breaking = never_works || self.in_a_row >= IN_A_ROW || self.stalls >= STALLS;
        !keeps_breaking
            && is_within(self.deaths, start.deaths, DEATHS)
            && is_within(self.hangs, start.hangs, hangs_allowed)
    }
}
