//! Marks the leniencies that a codec shares with its language's own decoder.

use super::run::CodecReport;
use super::starter::Starter;
use crate::drivers::description::{Description, Provider, Role};
use crate::drivers::flags::catalogue;
use crate::engine::findings::Finding;
use crate::spec::reference::Op;

fn may_be_inherited(finding: &Finding) -> bool {
    finding.is_about_invalid_text()
        && finding.case.op == Op::Decode
        && finding.case.call.is_plain()
        && finding.prelude.is_empty()
        && finding.actual.output().is_some()
}

/// For each finding that could be inherited, whether `standard` gives the same result.
fn matches(starter: Starter, standard: &Description, report: &CodecReport) -> Vec<bool> {
    let findings = Vec::from_iter(report.findings.iter().filter(|it| may_be_inherited(it)));
    let cases = Vec::from_iter(findings.iter().map(|it| it.case.clone()));
    let replies = starter.replies(standard, &cases).unwrap_or_default();
    findings.iter().map(|it| replies.get(&it.case) == Some(&it.actual)).collect()
}

/// The entry of the catalogue that shares the most with the codec is the one that its findings name.
pub(super) fn marked(starter: Starter, report: &CodecReport) -> Option<Vec<Finding>> {
    let codec = report.description.as_ref()?;
    if codec.setup.is_standard() || !report.findings.iter().any(may_be_inherited) {
        return None;
    }
    let mut best: Option<(String, Vec<bool>)> = None;
    let count = |same: &[bool]| same.iter().filter(|&&it| it).count();
    for standard in catalogue::beside(codec) {
        if standard.setup.provider != Provider::Runtime
            || standard.terms.encoding != report.used.encoding
            || standard.code.get(Op::Decode, Role::Plain).is_none()
        {
            continue;
        }
        let same = matches(starter, &standard, report);
        let is_whole = count(&same) == same.len();
        if count(&same) > best.as_ref().map_or(0, |(_, known)| count(known)) {
            best = Some((standard.name, same));
        }
        if is_whole {
            break;
        }
    }
    let (name, same) = best?;
    let mut findings = report.findings.clone();
    for (finding, is_same) in findings.iter_mut().filter(|it| may_be_inherited(it)).zip(same) {
        if is_same {
            finding.same_as = Some(name.clone());
        }
    }
    Some(findings)
}
