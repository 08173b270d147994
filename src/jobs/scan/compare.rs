//! Where the decoders of an application disagree.

use std::collections::BTreeMap;

use crate::drivers::description::{CodecName, Description};
use crate::jobs::audit::AuditJob;
use crate::jobs::diff::{self, Comparison, Options};
use crate::jobs::run::CodecReport;
use crate::spec::reference::{Op, Scheme};

/// The decoders of one encoding are compared on about this many cases.
const COMPARED_CASES: usize = 2_000;

/// For each encoding, compares the first decoder of each package that reads it without a prefix.
pub(super) fn decoders(job: &AuditJob, reports: &[CodecReport]) -> Vec<(Vec<String>, Comparison)> {
    let mut decoders: BTreeMap<(Scheme, bool), Vec<Description>> = BTreeMap::new();
    for report in reports {
        let format = report.format;
        let is_plain_decoder =
            report.ops.contains(&Op::Decode) && !format.has_affixes() && format.hrp.is_none();
        if is_plain_decoder && let Some(codec) = &report.description {
            let alike = decoders.entry((format.encoding, format.is_for_strings)).or_default();
            let is_of_its_package = |it: &Description| {
                CodecName::parse(&it.name).source == CodecName::parse(&codec.name).source
            };
            if !alike.iter().any(is_of_its_package) {
                alike.push(codec.clone());
            }
        }
    }
    let groups = Vec::from_iter(decoders.into_values().filter(|codecs| codecs.len() > 1));
    let options =
        Options { seed: job.seed, case_limit: Some(COMPARED_CASES), sample: None, waivers: &[] };
    let label = |codecs: &Vec<Description>| codecs[0].terms.encoding.to_string();
    job.workers.map_named("comparisons", &groups, label, |codecs, _| {
        let mut comparison = diff::compare(codecs, job.starter, &options)
            .unwrap_or_else(|cause| Comparison::failed(cause.0));
        comparison.differences.retain(|it| it.case.op == Op::Decode);
        (words_for_diff(codecs), comparison)
    })
}

/// One command can name only the codecs of one project, so it has those that share the first one's.
fn words_for_diff(codecs: &[Description]) -> Vec<String> {
    let flags = &codecs[0].address[1..];
    let of_its_project = codecs.iter().filter(|it| it.address[1..] == *flags);
    of_its_project.map(|it| it.address[0].clone()).chain(flags.iter().cloned()).collect()
}
