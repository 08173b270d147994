//! Runs vectors, and nothing else. Here the file says what is right, and the reference only names the rule.

use std::collections::{BTreeMap, HashMap};

use crate::codec::{Case, Outcome, Runner};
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
    vector.ops().map(move |op| if streams { vector.case(op) } else { vector.case(op).whole() })
}

/// Checks vectors against the reference. It accepts an `acceptable` text only to show that its `data` is wrong.
pub(crate) fn reference(subject: &Subject, vectors: &[Vector]) -> Report {
    let mut report = grade(subject, vectors, false, &mut |vector, case, expected| {
        let reading = judge_of(vector).expect(case.op, &case.input);
        let disputes = vector.result == Validity::Acceptable
            && reading.natural.as_ref().is_some_and(|data| *data != vector.data);
        let outcome = match reading.natural {
            Some(output)
                if reading.validity == Validity::Valid
                    || reading.rule == Some(Rule::Symbol)
                    || disputes =>
            {
                Outcome::Ok(output)
            }
            _ => Outcome::Reject(
                vector
                    .format
                    .decode(&case.input)
                    .err()
                    .map(|error| error.to_string())
                    .unwrap_or_default(),
            ),
        };
        Some(judged(vector, case, expected, outcome))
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
        Op::ALL
            .iter()
            .filter_map(|&op| Some((session.ledger.slow(op)?.timed_out.clone(), Outcome::Hang))),
    );
    if !streams && vectors.iter().any(|vector| !vector.splits.is_empty()) {
        let sentence = "The codec has no stream call, so vectors with splits were run whole.";
        session.ledger.more.push(Unchecked::Other("splits", sentence.into()));
    }
    let report = grade(subject, vectors, streams, &mut |vector, case, expected| {
        let outcome = outcomes.get(case).filter(|outcome| **outcome != Outcome::Skip)?;
        Some(match vector.history.is_empty() {
            true => judged(vector, case, expected, outcome.clone()),
            false => session.examine(&judge_of(vector), &vector.history, case, expected),
        })
    });
    report.finish(session)
}

/// An outcome, and the rule that it breaks.
type Judged = (Outcome, Option<Violation>);

fn judged(vector: &Vector, case: &Case, expected: &Reading, outcome: Outcome) -> Judged {
    let violation = judge_of(vector).violation(case.op, &case.input, expected, &outcome);
    (outcome, violation)
}

/// Makes one finding for each rule, with the shortest vector as its witness.
fn grade(
    subject: &Subject,
    vectors: &[Vector],
    streams: bool,
    run: &mut dyn FnMut(&Vector, &Case, &Reading) -> Option<Judged>,
) -> Report {
    let mut report = Report::new(subject);
    let mut witnesses: BTreeMap<Violation, Finding> = BTreeMap::new();
    let mut failed: HashMap<Violation, Vec<String>> = HashMap::new();
    for (vector, case) in
        vectors.iter().flat_map(|vector| cases(vector, streams).map(move |case| (vector, case)))
    {
        let expected = demand(vector, case.op);
        let Some((outcome, violation)) = run(vector, &case, &expected) else { continue };
        report.run += 1;
        let Some(violation) = violation else { continue };
        failed.entry(violation).or_default().push(vector.id());
        if witnesses.get(&violation).is_none_or(|known| case.input.len() < known.case.input.len()) {
            let finding = Finding::new(
                &judge_of(vector),
                violation,
                summary(vector, violation),
                case,
                outcome,
            );
            witnesses.insert(
                violation,
                Finding {
                    expected,
                    found_at: report.run,
                    history: vector.history.clone(),
                    ..finding
                },
            );
        }
    }
    for (violation, finding) in witnesses {
        let ids = failed.remove(&violation).unwrap_or_default();
        let extent = Some(Extent { count: ids.len(), total: vectors.len(), what: "vectors" });
        report.findings.push(Finding { extent, vectors: ids, ..finding });
    }
    match report.run {
        0 => report.because(format!(
            "there is no {} vector that this codec can run",
            subject.format.encoding
        )),
        _ => report,
    }
}

fn summary(vector: &Vector, violation: Violation) -> String {
    let what =
        if violation.rule.is_catch_all() { "fails vector" } else { "accepts the text of vector" };
    let comment =
        if vector.comment.is_empty() { String::new() } else { format!(" ({})", vector.comment) };
    show::line(&format!("{what} {}{comment}", vector.id()))
}
