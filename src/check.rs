//! Runs vectors, and nothing else. Here the file says what is right, and the reference only names the rule.

use std::collections::{BTreeMap, HashMap};

use crate::codec::{Call, Case, Outcome, Runner};
use crate::findings::{Extent, Finding, Report, Subject};
use crate::judge::{Judge, Violation};
use crate::reference::{Op, Reading, Rule, Validity};
use crate::session::{Session, Unchecked};
use crate::support::show;
use crate::vectors::Vector;

fn judge_of(vector: &Vector) -> Judge {
    Judge::new(vector.format, vector.profile.unwrap_or_default())
}

fn demand(vector: &Vector, op: Op) -> Reading {
    if op == Op::Encode {
        return Reading::valid(vector.text.clone());
    }
    let stated = || {
        vector
            .rules
            .iter()
            .find_map(|rule| rule.parse().ok())
            .filter(|_| vector.result == Validity::Invalid)
    };
    Reading {
        validity: vector.result,
        rule: judge_of(vector).expect(op, &vector.text).rule.or_else(stated),
        natural: (vector.result != Validity::Invalid).then(|| vector.data.clone()),
    }
}

fn cases(vector: &Vector, streams: bool) -> impl Iterator<Item = Case> {
    vector.ops().map(move |op| Case {
        op,
        input: vector.input(op).to_vec(),
        call: if streams { Call::split_at(vector.splits.clone()) } else { Call::Whole },
    })
}

/// Checks vectors against the reference. It accepts an `acceptable` text only to show that its `data` is wrong.
pub(crate) fn reference(subject: &Subject, vectors: &[Vector]) -> Report {
    let mut report = grade(subject, vectors, false, &|vector, case| {
        let reading = judge_of(vector).expect(case.op, &case.input);
        let disputes = vector.result == Validity::Acceptable
            && reading.natural.as_ref().is_some_and(|data| *data != vector.data);
        match reading.natural {
            Some(output)
                if reading.validity == Validity::Valid
                    || reading.rule == Some(Rule::Symbol)
                    || disputes =>
            {
                Some(Outcome::Ok(output))
            }
            _ => Some(Outcome::Reject(
                vector
                    .format
                    .decode(&case.input)
                    .err()
                    .map(|error| error.to_string())
                    .unwrap_or_default(),
            )),
        }
    });
    report.ops = Op::ALL.to_vec();
    report
}

pub(crate) fn codec(subject: &Subject, vectors: &[Vector], runner: &mut dyn Runner) -> Report {
    let session = &mut Session::new(runner, subject.format, subject.profile);
    let (streams, mut outcomes) = (session.abilities.chunks, HashMap::new());
    session
        .sweep(vectors.iter().flat_map(|vector| cases(vector, streams)), &mut |case, outcome| {
            drop(outcomes.insert(case, outcome))
        });
    // A vector has to pass, however large it is.
    outcomes.extend(
        Op::ALL.iter().filter_map(|&op| Some((session.ledger.slow(op)?.clone(), Outcome::Hang))),
    );
    if !streams && vectors.iter().any(|vector| !vector.splits.is_empty()) {
        let sentence = "The codec has no stream call, so vectors with splits were run whole.";
        session.ledger.more.push(Unchecked::Other("splits", sentence.into()));
    }
    grade(subject, vectors, streams, &|_, case| outcomes.get(case).cloned()).finish(session)
}

/// Makes one finding for each rule, with the shortest vector as its witness.
fn grade(
    subject: &Subject,
    vectors: &[Vector],
    streams: bool,
    outcome_of: &dyn Fn(&Vector, &Case) -> Option<Outcome>,
) -> Report {
    let mut report = Report::new(subject);
    let mut failures: BTreeMap<Violation, (Finding, Vec<String>)> = BTreeMap::new();
    for vector in vectors {
        for case in cases(vector, streams) {
            let Some(outcome) = outcome_of(vector, &case) else { continue };
            let (judge, expected) = (judge_of(vector), demand(vector, case.op));
            if outcome == Outcome::Skip {
                continue;
            }
            report.run += 1;
            let Some(violation) = judge.violation(case.op, &case.input, &expected, &outcome) else {
                continue;
            };
            let is_shortest = failures
                .get(&violation)
                .is_none_or(|(known, _)| case.input.len() < known.case.input.len());
            let mut ids = failures
                .get_mut(&violation)
                .map(|(_, ids)| std::mem::take(ids))
                .unwrap_or_default();
            ids.push(vector.id());
            if is_shortest {
                let what = if violation.rule.is_catch_all() {
                    "fails vector"
                } else {
                    "accepts the text of vector"
                };
                let comment = if vector.comment.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", show::line(&vector.comment))
                };
                let finding = Finding::new(
                    &judge,
                    violation,
                    format!("{what} {}{comment}", show::line(&vector.id())),
                    case,
                    outcome,
                );
                failures.insert(
                    violation,
                    (Finding { expected, found_at: report.run, ..finding }, ids),
                );
            } else if let Some((_, known)) = failures.get_mut(&violation) {
                *known = ids;
            }
        }
    }
    for (finding, ids) in failures.into_values() {
        let extent = Some(Extent { count: ids.len(), total: vectors.len(), what: "vectors" });
        report.findings.push(Finding { extent, vectors: ids, ..finding });
    }
    if report.run == 0 {
        report.because(format!(
            "there is no {} vector that this codec can run",
            subject.format.encoding
        ))
    } else {
        report
    }
}
