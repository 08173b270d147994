//! What a run did not check, in a few words for each thing.

use crate::engine::connection::Unchecked;
use crate::jobs::run::CodecReport;
use crate::support::show;

/// Whether another codec of its package has the direction that this one lacks.
fn is_covered(reports: &[&CodecReport], report: &CodecReport, item: &Unchecked) -> bool {
    let Unchecked::Operation(op) = item else { return false };
    let has_it = |other: &&CodecReport| {
        other.package() == report.package()
            && other.used.encoding == report.used.encoding
            && other.ops.contains(op)
    };
    report.package().is_some() && reports.iter().any(has_it)
}

/// Only what holds for every codec goes without their number.
pub(super) fn briefs(reports: &[&CodecReport]) -> Vec<String> {
    let sizes = reports.iter().flat_map(|report| &report.unchecked).filter_map(|item| match item {
        Unchecked::Above(size) => Some(*size),
        _ => None,
    });
    // Of several sizes, the least is the one that all codecs have reached.
    let least_size = sizes.min().unwrap_or_default();
    let mut gaps: Vec<(String, usize)> = Vec::new();
    let mut skipped = 0;
    for report in reports {
        for item in report.unchecked.iter().filter(|item| !is_covered(reports, report, item)) {
            let brief = match item {
                Unchecked::Skipped(count) => {
                    skipped += count;
                    continue;
                }
                Unchecked::LeftOut(_) if reports.len() > 1 => {
                    "cases left out (--max-cases runs more)".into()
                }
                Unchecked::Above(_) => Unchecked::Above(least_size).brief(),
                _ => item.brief(),
            };
            match gaps.iter_mut().find(|(known, _)| *known == brief) {
                Some((_, count)) => *count += 1,
                None => gaps.push((brief, 1)),
            }
        }
    }
    let mut briefs = Vec::new();
    for (brief, count) in gaps {
        if count >= reports.len() {
            briefs.push(brief);
        } else {
            briefs.push(format!("{brief} (in {count} of {} codecs)", reports.len()));
        }
    }
    if skipped > 0 {
        briefs.push(Unchecked::Skipped(skipped).brief());
    }
    briefs
}

/// `82,875 cases. Not checked: memory, data above 16 MiB.`
pub(super) fn sentence(reports: &[&CodecReport]) -> String {
    let mut ran = vec![show::counted(reports.iter().map(|report| report.run).sum(), "case")];
    ran.extend(reports.iter().filter_map(|report| Some(report.exploration.as_ref()?.describe())));
    let briefs = briefs(reports);
    if briefs.is_empty() {
        return format!("{}.", ran.join("; "));
    }
    format!("{}. Not checked: {}.", ran.join("; "), briefs.join(", "))
}
