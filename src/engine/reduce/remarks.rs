//! Undefined behaviour and leaks, which the sanitizer reports beside a result. Each place is one note.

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
    let mut first: BTreeMap<(bool, Option<Site>), (Case, Fault)> = BTreeMap::new();
    for (case, fault) in std::mem::take(&mut session.raw.remarks) {
        let is_undefined = fault.remarked_rule(case.op) != Rule::Leak;
        first.entry((is_undefined, fault.site.clone())).or_insert((case, fault));
    }
    if first.len() > MOST_FINDINGS {
        let more = show::counted(first.len() - MOST_FINDINGS, "more place");
        let sentence = format!("Undefined behaviour in {more} has no finding of its own.");
        session
            .raw
            .ledger
            .leave_unchecked(Unchecked::Other("further undefined behaviour", sentence));
    }
    first
        .into_values()
        .take(MOST_FINDINGS)
        .map(|(case, fault)| finding(session, &case, fault))
        .collect()
}

fn finding(session: &mut Session, case: &Case, mut fault: Fault) -> Finding {
    let (rule, site) = (fault.remarked_rule(case.op), fault.site.clone());
    let mut tries = 0..TRIES;
    let case = shrink_input(session.judge.format, case, &mut |case| {
        let reports = tries.next().map(|_| session.raw.remarks_on(&case)).unwrap_or_default();
        let is_same = |report: &Fault| report.site == site && report.remarked_rule(case.op) == rule;
        reports.into_iter().find(is_same).map(|it| fault = it).is_some()
    });
    let words = show::line(&fault.words);
    let summary = if rule == Rule::Leak {
        format!("leaks {words} each time that it rejects the text")
    } else {
        format!("has undefined behaviour: {words}")
    };
    let (violation, reply) = (session.judge.breach(rule), session.raw.call(&case));
    Finding { site, ..Finding::new(&session.judge, violation, summary, case, reply) }
}
