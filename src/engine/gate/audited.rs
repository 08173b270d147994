//! The `[[audited]]` tables: what each codec was when the baseline was written, with findings or without.

use serde::Deserialize;

use super::Baseline;
use crate::engine::findings::{Report, Subject};
use crate::spec::reference::{Op, Scheme, Wire};

#[derive(Clone, Debug, Deserialize)]
pub(super) struct AuditedCodec {
    pub(super) codec: String,
    /// Of a package. Among several copies of it, a scan gives this one the name.
    version: Option<String>,
    pub(super) encoding: Scheme,
    #[serde(default)]
    pub(super) wire: Wire,
    pub(super) operations: Vec<Op>,
}

impl AuditedCodec {
    pub(super) fn is_of(&self, report: &Report) -> bool {
        self.codec == report.codec && self.encoding == report.format.encoding
    }

    /// How the codec of a finished report is no longer this one.
    pub(super) fn changes(&self, report: &Report) -> Vec<String> {
        let lost = self.operations.iter().filter(|op| !report.ops.contains(op));
        let mut changes: Vec<String> =
            lost.map(|op| format!("the baseline has its {op} call, which it now lacks")).collect();
        let (old, new) = (self.wire.apply(self.encoding), report.used.wire().apply(self.encoding));
        let writes = [&self.operations, &report.ops].iter().all(|ops| ops.contains(&Op::Encode));
        if writes && old != new {
            changes.push(format!("it now writes {new}, and the baseline has {old}"));
        }
        changes
    }
}

impl Baseline {
    /// The version that the first codec whose name `is_wanted` had.
    pub(crate) fn version_of(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        self.audited.iter().find(|it| is_wanted(&it.codec))?.version.as_deref()
    }

    /// Adds to a finished report how its codec has changed since the baseline was written.
    pub(crate) fn compare_codec(&self, mut report: Report) -> Report {
        // A codec that was cut short has shown no wire format.
        if report.problems.is_empty()
            && let Some(known) = self.audited.iter().find(|known| known.is_of(&report))
        {
            report.changes = known.changes(&report);
        }
        report
    }

    /// A failing report for each codec that `is_expected`, and that is not among those `present`.
    pub(crate) fn vanished(
        &self,
        is_expected: impl Fn(&str, Scheme) -> bool,
        present: &[&Report],
    ) -> Vec<Report> {
        let mut reports = Vec::new();
        for known in &self.audited {
            if is_expected(&known.codec, known.encoding)
                && !present.iter().any(|it| known.is_of(it))
            {
                let subject = Subject {
                    codec: known.codec.clone(),
                    ..Subject::new(known.wire.apply(known.encoding))
                };
                let changes =
                    vec!["the baseline has this codec, and its package no longer does".into()];
                reports.push(Report { changes, ..Report::new(&subject) });
            }
        }
        reports
    }
}
