//! The net under grouping, shrinking and every cap: the findings have to cover the ledger.

use super::summary::finding_of;
use super::witness::Witness;
use crate::engine::codec::{Kind, Reply};
use crate::engine::findings::Finding;
use crate::engine::judge::{Assessment, Impact, Violation};
use crate::engine::session::Session;
use crate::spec::reference::{Level, Rule};

/// Makes a finding, as it is, of each of the ledger's verdicts that is worse than the findings say.
pub(crate) fn cover_ledger(session: &mut Session, findings: &mut Vec<Finding>) {
    loop {
        for (case, reply) in std::mem::take(&mut session.raw.ledger.accidents).into_values() {
            session.assess(case, reply, None);
        }
        let is_lost = |call: &&Assessment| !findings.iter().any(|finding| covers(finding, call));
        let Some(lost) = session.worst.iter().find(is_lost).cloned() else { return };
        if is_mistaken_for_memory(session, &lost) {
            let violation = Violation::error(Rule::Unstable(lost.case.op));
            let verdict = session.judge.verdict(&lost.case, &lost.reply, violation);
            session.worst.correct(lost, verdict);
        } else {
            findings.extend(finding_as_it_is(session, &lost));
        }
    }
}

/// Another result at another address is taken for a memory fault. Like a time-out, that has to be confirmed:
/// a codec with state gives other results anyway.
fn is_mistaken_for_memory(session: &mut Session, call: &Assessment) -> bool {
    let is_inferred = call.verdict.as_ref().is_some_and(|it| it.impact == Impact::Memory)
        && call.reply.kind() != Kind::Memory;
    is_inferred && {
        let (reply, plain) = (session.raw.alone(&call.case), session.raw.alone(&call.case.whole()));
        !session.raw.is_halted() && session.judge.assess(&call.case, &reply, Some(&plain)).is_none()
    }
}

fn covers(finding: &Finding, call: &Assessment) -> bool {
    call.verdict.as_ref().is_none_or(|verdict| {
        // A wrong result does more harm than a crash, but it does not tell of one.
        let hides_crash = (finding.impact, verdict.impact) == (Impact::Corrupts, Impact::Crash);
        let is_as_bad =
            finding.level <= verdict.violation.level && finding.impact <= verdict.impact;
        // One race gives any kind of result.
        let is_its_race =
            matches!(finding.rule, Rule::Race(_)) && finding.rule == verdict.violation.rule;
        is_its_race || (finding.case.op == call.case.op && is_as_bad && !hides_crash)
    })
}

fn finding_as_it_is(session: &mut Session, call: &Assessment) -> Option<Finding> {
    let (op, witness) = (call.case.op, Witness::of(&session.judge, call, |_| true)?);
    let finding = Finding {
        impact: call.verdict.as_ref()?.impact,
        found_at: session.raw.ledger.run,
        ..finding_of(session, &witness, &call.case)
    };
    Some(match session.raw.alone(&call.case) {
        alone if alone == Reply::Skip || alone.same_as(&call.reply) => finding,
        alone => Finding {
            rule: Rule::Unstable(op),
            level: Level::Error,
            summary: format!("{}, though not in a fresh process", finding.summary),
            alone: Some(alone),
            ..finding
        },
    })
}
