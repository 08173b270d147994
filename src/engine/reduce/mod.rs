//! The third step of an audit: collects failures, shrinks them, and makes one finding of each cause.

mod cause;
mod collector;
mod cover;
mod explain;
mod extents;
mod flawed_text;
mod group;
mod other_profiles;
mod refute;
mod remarks;
mod sample;
mod shrink_bytes;
mod shrink_further;
mod shrink_witness;
mod summary;
mod symptom;
#[cfg(test)]
mod tests;
mod trigger;
mod unstable;
mod witness;

use std::collections::HashSet;

pub(crate) use collector::{Collector, Failures};
pub(crate) use cover::cover_ledger;
pub(crate) use extents::ExhaustiveSet;
use extents::Label;
use group::Grouping;
pub(crate) use group::Shrunk;
pub(crate) use shrink_bytes::shrink_input;
pub(crate) use shrink_further::shrink_further;
pub(crate) use shrink_witness::shrink_witness;
pub(crate) use summary::finding_of;
pub(crate) use symptom::Symptom;
pub(crate) use witness::Witness;

use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::session::Session;
use crate::spec::reference::{Op, Rule};
use crate::support::show;

/// Returns the findings, and what each failure that was sampled has shrunk to.
pub(crate) fn reduce(session: &mut Session, failures: Failures) -> (Vec<Finding>, Vec<Shrunk>) {
    let (mut findings, mut unconfirmed) = explain::departures(session, &failures);
    let grouping = Grouping::of(session, failures.residue);
    for group in grouping.groups {
        let finding = group.finding(session);
        if !explain::is_restated(&session.judge, &finding, &findings) {
            let is_own = |label: &Label| matches!(label, Label::Residue(symptom) if group.symptoms.contains(symptom));
            findings
                .push(Finding { extent: failures.extents.of(&finding.case, is_own), ..finding });
        }
    }
    tell_apart(&mut findings);
    unconfirmed.extend(grouping.unconfirmed.into_iter().chain(failures.changed));
    // A codec that reads or spoils other memory has every reason to be unstable.
    if !findings
        .iter()
        .any(|finding| finding.actual.site().is_some() && matches!(finding.rule, Rule::Memory(_)))
    {
        findings.extend(unstable::findings(session, unconfirmed));
    }
    findings.extend(remarks::findings(session));
    findings.extend(slow_findings(session));
    (findings, grouping.shrunk)
}

/// Two findings that would read alike are told apart.
fn tell_apart(findings: &mut [Finding]) {
    let mut told = HashSet::new();
    for finding in findings {
        if !told.insert((finding.rule, finding.summary.clone(), finding.site.clone())) {
            finding.summary += ", in a second way";
        }
    }
}

fn slow_findings(session: &Session) -> Vec<Finding> {
    let finding = |&op: &Op| {
        let case = session.raw.ledger.slow(op)?.smallest.clone();
        let summary = format!(
            "does not {op} {} bytes within the time allowed; input of about that size and above was skipped",
            show::count(case.input.len())
        );
        Some(Finding::new(
            &session.judge,
            session.judge.breach(Rule::Slow(op)),
            summary,
            case,
            Reply::Hang,
        ))
    };
    Op::ALL.iter().filter_map(finding).collect()
}
