//! The witnesses of all releases, and what each does when it is replayed on the others.

use std::collections::BTreeMap;
use std::time::Duration;

use super::release::Release;
use crate::drivers::languages;
use crate::engine::codec::Reply;
use crate::engine::dialect::readable;
use crate::engine::findings::Finding;
use crate::engine::judge::Violation;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Op;
use crate::support::Result;

/// What a witness gives on one release.
#[derive(Clone)]
pub(crate) struct WitnessResult {
    pub(super) reply: Reply,
    pub(super) violation: Option<Violation>,
    /// The call is right for some valid input. One that refuses everything has mended nothing.
    pub(super) works: bool,
}

/// A finding of one codec of one release.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FindingAt {
    pub(crate) release: usize,
    pub(crate) codec: usize,
    pub(crate) finding: usize,
}

impl FindingAt {
    pub(crate) fn finding(self, releases: &[Release]) -> &Finding {
        &releases[self.release].codecs()[self.codec].1.findings[self.finding]
    }

    pub(super) fn counterpart(self, releases: &[Release], release: usize) -> Option<usize> {
        let own = &releases[self.release].codecs()[self.codec].0;
        releases[release].counterpart(&releases[self.release], own, self.finding(releases).case.op)
    }
}

/// Every finding, those of the newest release first.
pub(super) fn homes(releases: &[Release]) -> Vec<FindingAt> {
    let mut homes = Vec::new();
    for (release, own) in releases.iter().enumerate().rev() {
        for (codec, (_, report)) in own.codecs().iter().enumerate() {
            homes.extend((0..report.findings.len()).map(|finding| FindingAt {
                release,
                codec,
                finding,
            }));
        }
    }
    homes
}

/// Replays on one release every witness that is not among those `known`.
pub(super) fn replay(
    releases: &[Release],
    release: usize,
    known: &BTreeMap<(FindingAt, usize), WitnessResult>,
    timeout: Duration,
) -> Result<Vec<(FindingAt, WitnessResult)>> {
    let mut replays: Vec<(FindingAt, WitnessResult)> = Vec::new();
    for (at, (codec, report)) in releases[release].codecs().iter().enumerate() {
        let mut due = homes(releases);
        due.retain(|&home| {
            home.finding(releases).can_be_replayed() && !known.contains_key(&(home, release))
        });
        due.retain(|home| home.counterpart(releases, release) == Some(at));
        if due.is_empty() || report.run == 0 {
            continue;
        }
        let mut started = languages::start(codec, timeout)?;
        let session = &mut Session::unprobed(&mut *started.runner, report.used, report.profile);
        let first = replays.len();
        for home in due {
            let Finding { case, prelude, .. } = home.finding(releases);
            // Most releases have the same witnesses.
            let is_twin = |(other, _): &&(FindingAt, WitnessResult)| {
                (&other.finding(releases).case, &other.finding(releases).prelude) == (case, prelude)
            };
            let twin = replays[first..].iter().find(is_twin).map(|(_, replay)| replay.clone());
            replays.push((
                home,
                twin.unwrap_or_else(|| {
                    let call = session.confirm(prelude, case);
                    let violation = call.verdict.map(|verdict| verdict.violation);
                    WitnessResult { reply: call.reply, violation, works: works(session, case.op) }
                }),
            ));
        }
        session.raw.ledger.halt.take().map_or(Ok(()), Err)?;
    }
    Ok(replays)
}

fn works(session: &mut Session, op: Op) -> bool {
    let format = session.judge.format;
    (1..=12).any(|length| {
        let call = session.try_case(Case::valid(format, op, format.fitted(readable(length))));
        call.reply.output().is_some() && call.verdict.is_none()
    })
}
