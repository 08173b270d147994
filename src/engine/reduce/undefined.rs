//! Undefined behaviour that the sanitizer reports beside a result. Each place is one note.

use std::collections::BTreeMap;

use super::shrink_bytes::shrink_input;
use crate::engine::codec::{Fault, Site};
use crate::engine::connection::Unchecked;
use crate::engine::findings::Finding;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Rule;
use crate::support::show;

const MOST_FINDINGS: usize = 4;
/// A place is reported once by each process, so every try costs a restart.
const TRIES: usize = 25;

pub(super) fn findings(session: &mut Session) -> Vec<Finding> {
    let mut first: BTreeMap<Option<Site>, (Case, Fault)> = BTreeMap::new();
    for (case, fault) in std::mem::take(&mut session.raw.undefined) {
        first.entry(fault.site.clone()).or_insert((case, fault));
    }
    if first.len() > MOST_FINDINGS {
        let more = show::counted(first.len() - MOST_FINDINGS, "more place");
        let sentence = format!("Undefined behaviour in {more} has no finding of its own.");
        session
            .raw
            .ledger
            .leave_unchecked(Unchecked::Other("further undefined behaviour", sentence));
    }
    let finding = |(site, (case, mut fault)): (Option<Site>, (Case, Fault))| {
        let mut tries = 0..TRIES;
        let case = shrink_input(session.judge.format, &case, &mut |case| {
            let reports = tries.next().map(|_| session.raw.undefined_in(&case)).unwrap_or_default();
            reports.into_iter().find(|report| report.site == site).map(|it| fault = it).is_some()
        });
        let summary = format!("has undefined behaviour: {}", show::line(&fault.words));
        let (violation, reply) =
            (session.judge.breach(Rule::Undefined(case.op)), session.raw.call(&case));
        Finding { site, ..Finding::new(&session.judge, violation, summary, case, reply) }
    };
    first.into_iter().take(MOST_FINDINGS).map(finding).collect()
}
