//! JSON report format 1. Bytes are hex. Keys are only ever added.

use serde_json::{Value, json};

use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Report, reproduce};
use crate::jobs::run::Run;
use crate::spec::reference::{Reading, Validity};
use crate::support::hex;
pub(crate) use crate::support::json::{to_text, without_nulls};

fn unless_empty<T>(items: &[T]) -> Option<&[T]> {
    Some(items).filter(|items| !items.is_empty())
}

pub(crate) fn reply(reply: &Reply) -> Value {
    let message = Some(reply.message()).filter(|message| !message.is_empty());
    without_nulls(
        json!({"outcome": reply.kind(), "output": reply.output().map(hex::encode), "message": message}),
    )
}

pub(crate) fn expected(reading: &Reading) -> Value {
    let output = reading.natural.as_deref().filter(|_| reading.validity != Validity::Invalid);
    without_nulls(json!({"result": reading.validity, "output": output.map(hex::encode)}))
}

pub(super) fn finding(report: &Report, finding: &Finding) -> Value {
    without_nulls(json!({
        "id": finding.id(&report.codec),
        "rule": finding.rule.to_string(),
        "level": finding.level,
        "impact": finding.impact,
        "clause": finding.clause(),
        "summary": finding.summary,
        "op": finding.case.op,
        "input": hex::encode(&finding.case.input),
        "splits": unless_empty(finding.case.call.splits()),
        "call": finding.case.call.word(),
        "site": finding.site,
        "after": unless_empty(&finding.prelude.requests()),
        "rounds": finding.prelude.stated_rounds(),
        "expected": expected(&finding.expected),
        "actual": reply(&finding.actual),
        "alone": finding.unsplit.as_ref().or(finding.alone.as_ref()).map(reply),
        "read_back": finding.read_back.as_ref().map(reply),
        "extent": finding.extent,
        "bytes": unless_empty(&finding.bytes).map(hex::encode),
        "vectors": unless_empty(&finding.vectors),
        "same_as": finding.same_as,
        "found_at": finding.found_at,
        "shrink_calls": finding.shrink_calls,
        "waived": finding.is_waived(),
        "reason": finding.waived,
        "outgrown": finding.outgrown.as_ref().filter(|_| !finding.is_waived()),
        "reproduce": reproduce::command(report, finding),
    }))
}

fn audit(report: &Report) -> Value {
    let dialect = report.dialect().zip(report.fit).map(
        |(words, fit)| json!({"summary": words, "predicted": fit.predicted, "fresh": fit.fresh}),
    );
    let stale = report.stale.iter().map(|entry| json!({"rule": entry.rule.to_string(), "input": hex::encode(&entry.case.input), "reason": entry.reason}));
    without_nulls(json!({
        "codec": report.codec,
        "version": report.version,
        "encoding": report.format.encoding,
        "audited_as": Some(report.used.encoding).filter(|&used| used != report.format.encoding),
        "wire": report.used.wire(),
        "profile": report.profile,
        "status": report.status(),
        "passes": report.passes,
        "operations": report.ops,
        "cases": {"run": report.run, "skipped": report.skipped, "left_out": report.left_out},
        "unchecked": report.unchecked.iter().map(Unchecked::sentence).collect::<Vec<_>>(),
        "calls": unless_empty(&report.discovered).map(|calls| calls.iter().map(|(flag, code)| json!({"flag": flag, "value": code})).collect::<Vec<_>>()),
        "dialect": dialect,
        "engine": report.exploration,
        "findings": report.findings.iter().map(|each| finding(report, each)).collect::<Vec<_>>(),
        "remedies": report.remedy.as_slice(),
        "stale": stale.collect::<Vec<_>>(),
        "changes": report.changes,
        "problems": report.problems,
    }))
}

pub(crate) fn render(run: &Run) -> String {
    let (reports, application) = (&run.codecs, run.scan.as_ref());
    let seed = reports.first().map_or(0, |report| report.seed);
    to_text(&without_nulls(json!({
        "format": 1,
        "seed": seed,
        "status": run.status(),
        "left_out": unless_empty(&run.left_out),
        "audits": reports.iter().map(|report| audit(report)).collect::<Vec<_>>(),
        "packages": super::packages::json(run),
        "scan": application.map(|it| super::application::json(run, it)),
    })))
}
