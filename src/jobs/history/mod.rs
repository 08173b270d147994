//! Which releases of a package have each finding.

mod job;
mod release;
mod witnesses;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

pub(crate) use job::HistoryJob;
pub(crate) use release::{Audited, Release};
use witnesses::{FindingAt, WitnessResult};

use crate::engine::codec::Reply;
use crate::engine::findings::Status;
use crate::support::Result;

/// A bug may live in a single release, so up to this many are all audited.
const AUDITED_WHOLE: usize = 30;
/// How many of more than that are audited before bisecting.
const SAMPLED: usize = 16;

pub(crate) struct Timeline {
    /// Oldest first.
    pub(crate) releases: Vec<Release>,
    replays: BTreeMap<(FindingAt, usize), WitnessResult>,
}

/// One finding, through all releases.
pub(crate) struct Trace {
    /// Where it is told: in the newest release whose audit found it.
    pub(crate) home: FindingAt,
    /// For each release, whether it has the finding. `None` if that is not known.
    pub(crate) has: Vec<Option<bool>>,
}

impl Trace {
    pub(crate) fn first(&self) -> usize {
        self.has.iter().position(|has| *has == Some(true)).unwrap_or(self.home.release)
    }

    pub(crate) fn last(&self) -> usize {
        self.has.iter().rposition(|has| *has == Some(true)).unwrap_or(self.home.release)
    }

    /// The first release after the last that is known to lack it.
    pub(crate) fn fixed(&self) -> Option<usize> {
        (self.last()..self.has.len()).find(|&at| self.has[at] == Some(false))
    }
}

impl Timeline {
    pub(crate) fn new(versions: Vec<String>) -> Self {
        let releases =
            versions.into_iter().map(|version| Release { version, audited: None }).collect();
        Self { releases, replays: BTreeMap::new() }
    }

    /// The releases to begin with: all, or an even spread with both ends.
    pub(crate) fn sample(&self, takes_all: bool) -> Vec<usize> {
        match self.releases.len() {
            count if count <= AUDITED_WHOLE || takes_all => (0..count).collect(),
            count => (0..SAMPLED).map(|nth| nth * (count - 1) / (SAMPLED - 1)).collect(),
        }
    }

    /// For each finding that comes or goes between two releases, the middle one of those between them.
    pub(crate) fn bisect(&self) -> Vec<usize> {
        let mut middles = BTreeSet::new();
        for trace in self.traces() {
            // A release that does not build counts as a change too, so that the finding's ends are exact.
            let has = |at: usize| trace.has[at] == Some(true);
            let audited: Vec<usize> = (0..self.releases.len())
                .filter(|&at| self.releases[at].audited.is_some())
                .collect();
            let changes = audited
                .windows(2)
                .filter(|ends| has(ends[0]) != has(ends[1]) && ends[1] > ends[0] + 1);
            middles.extend(changes.map(|ends| ends[0].midpoint(ends[1])));
        }
        middles.into_iter().collect()
    }

    pub(crate) fn replay_on(
        &self,
        release: usize,
        timeout: Duration,
    ) -> Result<Vec<(FindingAt, WitnessResult)>> {
        witnesses::replay(&self.releases, release, &self.replays, timeout)
    }

    pub(crate) fn add_replays(
        &mut self,
        release: usize,
        replays: Result<Vec<(FindingAt, WitnessResult)>>,
    ) {
        match (replays, &mut self.releases[release].audited) {
            (Ok(replays), _) => self
                .replays
                .extend(replays.into_iter().map(|(home, replay)| ((home, release), replay))),
            (Err(cause), Some(audited)) if !audited.problems.contains(&cause.0) => {
                audited.problems.push(cause.0)
            }
            _ => {}
        }
    }

    /// Whether a release has a finding of another. It lacks it only if it answers the witness rightly, and is complete.
    fn has(&self, home: FindingAt, release: usize) -> Option<bool> {
        let (finding, codec) =
            (home.finding(&self.releases), home.counterpart(&self.releases, release)?);
        if (release, codec) == (home.release, home.codec) {
            return Some(true);
        }
        let Some(own) = self.replays.get(&(home, home.release)).filter(|it| it.violation.is_some())
        else {
            // No witness brings it back, so nothing can show that it is gone.
            let findings = &self.releases[release].codecs()[codec].1.findings;
            return findings.iter().any(|other| other.rule == finding.rule).then_some(true);
        };
        let theirs = self.replays.get(&(home, release)).filter(|it| it.reply != Reply::Skip)?;
        // A departure is its very result. Another bug may give other wrong bytes in each release.
        let is_alike = match finding.departure {
            Some(_) => theirs.reply.same_as(&own.reply),
            None => theirs.reply.kind() == own.reply.kind(),
        };
        let is_right = theirs.works && theirs.violation.is_none_or(|it| it.level > finding.level);
        match theirs.violation == own.violation && is_alike {
            true => Some(true),
            false => (is_right && self.releases[release].is_complete()).then_some(false),
        }
    }

    /// Each finding once, worst first.
    pub(crate) fn traces(&self) -> Vec<Trace> {
        let mut traces: Vec<(Trace, Vec<FindingAt>)> = Vec::new();
        for home in witnesses::homes(&self.releases) {
            let has: Vec<Option<bool>> =
                (0..self.releases.len()).map(|release| self.has(home, release)).collect();
            let own = home.finding(&self.releases);
            // Two findings of one audit are two causes, however alike they are.
            let is_same = |(trace, members): &&mut (Trace, Vec<FindingAt>)| {
                let known = trace.home.finding(&self.releases);
                let is_mutual =
                    trace.has[home.release] == Some(true) && has[trace.home.release] == Some(true);
                let is_free = members.iter().all(|other| other.release != home.release);
                let is_counterpart =
                    trace.home.counterpart(&self.releases, home.release) == Some(home.codec);
                known.rule == own.rule && is_mutual && is_free && is_counterpart
            };
            let alike = traces.iter_mut().filter(is_same);
            match alike.min_by_key(|(trace, _)| {
                trace.home.finding(&self.releases).departure != own.departure
            }) {
                Some((_, members)) => members.push(home),
                None => traces.push((Trace { home, has }, vec![home])),
            }
        }
        let mut traces: Vec<Trace> = traces.into_iter().map(|(trace, _)| trace).collect();
        traces.sort_by_key(|trace| {
            (trace.home.finding(&self.releases).impact, trace.home.finding(&self.releases).level)
        });
        traces
    }

    pub(crate) fn status(&self) -> Status {
        self.releases.iter().filter_map(Release::status).max().unwrap_or(Status::Incomplete)
    }
}

#[test]
fn many_releases_are_sampled_with_both_ends() {
    let sample = |count: usize| Timeline::new(vec![String::new(); count]).sample(false);
    assert_eq!(sample(30), Vec::from_iter(0..30));
    let spread = sample(31);
    assert_eq!((spread.len(), spread[0], spread[15]), (16, 0, 30));
}
