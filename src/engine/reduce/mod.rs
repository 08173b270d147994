//! The third step of an audit: collects failures, shrinks them, and makes one finding of each cause.

mod cause;
mod collector;
mod cover;
mod explain;
mod extents;
mod flawed_text;
mod group;
mod other_profiles;
mod rarity;
mod refute;
mod sample;
mod shrink_bytes;
mod shrink_witness;
mod signature;
mod summary;
mod symptom;
#[cfg(test)]
mod tests;
mod undefined;
mod unstable;
mod witness;

pub(crate) use collector::{Collector, Failures};
pub(crate) use cover::cover_ledger;
pub(crate) use extents::ExhaustiveSet;
use extents::Label;
pub(crate) use rarity::needs_rare_input;
pub(crate) use sample::Origin;
pub(crate) use shrink_bytes::{shrink_input, size_class};
pub(crate) use shrink_witness::shrink_witness;
pub(crate) use summary::finding_of;
pub(crate) use symptom::Symptom;
pub(crate) use witness::Witness;

use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::session::Session;
use crate::spec::reference::{Op, Rule};
use crate::support::show;

pub(crate) fn reduce(session: &mut Session, failures: Failures) -> Vec<Finding> {
    let (mut findings, mut unconfirmed) = explain::departures(session, &failures);
    let (groups, more_unconfirmed) = group::groups(session, failures.residue);
    for group in groups {
        let finding = group.finding(session);
        if !explain::is_restated(&session.judge, &finding, &findings) {
            let is_own = |label: &Label| matches!(label, Label::Residue(symptom) if group.symptoms.contains(symptom));
            findings
                .push(Finding { extent: failures.extents.of(&finding.case, is_own), ..finding });
        }
    }
    tell_apart(&mut findings);
    unconfirmed.extend(more_unconfirmed.into_iter().chain(failures.changed));
    // A codec that reads or spoils other memory has every reason to be unstable.
    if !findings
        .iter()
        .any(|finding| finding.actual.site().is_some() && matches!(finding.rule, Rule::Memory(_)))
    {
        findings.extend(unstable::findings(session, unconfirmed));
    }
    findings.extend(undefined::findings(session));
    findings.extend(slow_findings(session));
    findings
}

/// No finding appears twice. Two that would read alike are told apart by their witnesses.
fn tell_apart(findings: &mut Vec<Finding>) {
    let mut told: Vec<Finding> = Vec::new();
    for mut finding in std::mem::take(findings) {
        let is_alike = |known: &&Finding| {
            (known.rule, &known.summary, &known.site)
                == (finding.rule, &finding.summary, &finding.site)
        };
        let is_same = |known: &Finding| {
            finding.departure.is_none()
                && (known.rule, &known.case) == (finding.rule, &finding.case)
        };
        match told.iter().find(is_alike) {
            _ if told.iter().any(is_same) => continue,
            // The words of a flawed text already name its cause.
            Some(_) if finding.expected.rule.is_some() && finding.case.call.is_plain() => continue,
            Some(_) => finding.summary += &format!(", also for {}", finding.case.describe()),
            None => {}
        }
        told.push(finding);
    }
    *findings = told;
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
