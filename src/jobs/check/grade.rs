//! Runs vectors, and nothing else. Here the file says what is right, and the reference only names the rule.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::engine::codec::{Abilities, Reply, Runner};
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Extent, Finding, Report, Subject};
use crate::engine::judge::{Assessment, Judge, Verdict, Violation};
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Op, Reading, Validity};
use crate::spec::vectors::Vector;
use crate::support::show;

/// `judge`, taking the vector's word for what is right.
fn holding_to(vector: &Vector, op: Op, judge: Judge) -> Arc<Judge> {
    let is_invalid = vector.result == Validity::Invalid;
    let stated = || vector.rules.iter().find_map(|rule| rule.parse().ok()).filter(|_| is_invalid);
    let demand = match op {
        Op::Encode => Reading::valid(vector.text.clone()),
        Op::Decode => Reading {
            validity: vector.result,
            rule: judge.expect(op, &vector.text).rule.or_else(stated),
            natural: (!is_invalid).then(|| vector.data.clone()),
        },
    };
    Arc::new(Judge { demand: Some(demand), ..judge })
}

fn judge_of(vector: &Vector) -> Judge {
    Judge::new(vector.format, vector.profile.unwrap_or_default())
}

/// The vector's cases, with the plain call where the codec lacks the vector's own.
pub(crate) fn cases(vector: &Vector, abilities: Abilities) -> impl Iterator<Item = Case> {
    vector.ops().map(move |op| abilities.nearest(vector.case(op)))
}

/// Checks vectors against the reference. It accepts an `acceptable` text only to show that its `data` is wrong.
pub(crate) fn reference(subject: &Subject, vectors: &[Vector]) -> Report {
    let mut report = grade(subject, vectors, Abilities::default(), &mut |vector, judge, case| {
        let reading = judge_of(vector).expect(case.op, &case.input);
        let disputes = vector.result == Validity::Acceptable
            && reading.natural.as_ref().is_some_and(|data| *data != vector.data);
        let is_invited = judge_of(vector).profile.invites(vector.format, &reading);
        let reply = match reading.natural {
            Some(output) if reading.validity == Validity::Valid || is_invited || disputes => {
                Reply::Ok(output)
            }
            _ => Reply::Reject(
                vector
                    .format
                    .decode(&case.input)
                    .err()
                    .map(|error| error.to_string())
                    .unwrap_or_default(),
            ),
        };
        Assessment::new(judge, case, reply, None)
    });
    report.ops = Op::ALL.to_vec();
    report
}

pub(crate) fn codec(subject: &Subject, vectors: &[Vector], runner: &mut dyn Runner) -> Report {
    let session = &mut Session::unprobed(runner, subject.format, subject.profile).asking_anything();
    let (abilities, mut replies) = (session.raw.abilities, HashMap::new());
    session
        .raw
        .sweep(vectors.iter().flat_map(|vector| cases(vector, abilities)), &mut |case, reply| {
            drop(replies.insert(case, reply))
        });
    // A vector has to pass, however large it is.
    replies.extend(
        Op::ALL
            .iter()
            .filter_map(|&op| Some((session.raw.ledger.slow(op)?.timed_out.clone(), Reply::Hang))),
    );
    if vectors.iter().any(|vector| cases(vector, abilities).any(|case| case.call != vector.call)) {
        let sentence = "Some vectors are for a stream, a buffer or another call that the codec lacks, and were run with its plain call.";
        session
            .raw
            .ledger
            .leave_unchecked(Unchecked::Other("calls that it lacks", sentence.into()));
    }
    let report = grade(subject, vectors, abilities, &mut |vector, judge, case| {
        let reply = replies.get(&case).cloned().unwrap_or(Reply::Skip);
        let has_remark = session.raw.remarks.iter().any(|(known, _)| *known == case);
        session.judge = Arc::clone(judge);
        if reply == Reply::Skip || (is_one_plain_call(vector, &case) && !has_remark) {
            session.assess(case, reply, None)
        } else {
            session.confirm(&vector.prelude, &case)
        }
    });
    report.finish(&session.raw)
}

pub(crate) fn is_one_plain_call(vector: &Vector, case: &Case) -> bool {
    vector.prelude.is_empty() && case.call.is_plain()
}

/// Makes one finding for each rule, with the shortest of its worst vectors as its witness.
fn grade(
    subject: &Subject,
    vectors: &[Vector],
    abilities: Abilities,
    run: &mut dyn FnMut(&Vector, &Arc<Judge>, Case) -> Assessment,
) -> Report {
    let mut report = Report::new(subject);
    let mut witnesses: BTreeMap<Violation, Finding> = BTreeMap::new();
    let mut failed: HashMap<Violation, Vec<String>> = HashMap::new();
    for (vector, case) in
        vectors.iter().flat_map(|vector| cases(vector, abilities).map(move |case| (vector, case)))
    {
        let judge = &holding_to(vector, case.op, judge_of(vector).knowing(abilities));
        let Assessment { case, reply, verdict, .. } = run(vector, judge, case);
        report.run += usize::from(reply != Reply::Skip);
        let Some(Verdict { violation, impact, .. }) = verdict else { continue };
        failed.entry(violation).or_default().push(vector.id());
        let is_better =
            |known: &Finding| (impact, case.input.len()) < (known.impact, known.case.input.len());
        if witnesses.get(&violation).is_none_or(is_better) {
            let finding = Finding::new(judge, violation, summary(vector, violation), case, reply);
            let prelude = vector.prelude.clone();
            witnesses.insert(violation, Finding { found_at: report.run, prelude, ..finding });
        }
    }
    for (violation, finding) in witnesses {
        let ids = failed.remove(&violation).unwrap_or_default();
        let extent = Some(Extent { count: ids.len(), total: vectors.len(), what: "vectors" });
        report.findings.push(Finding { extent, vectors: ids, ..finding });
    }
    report.findings.sort_by_key(|finding| finding.impact);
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
