//! The `[[audited]]` tables: what each codec was when the baseline was written, with findings or without.

use serde::Deserialize;

use crate::engine::findings::Report;
use crate::spec::reference::{Op, Scheme, Wire};

#[derive(Clone, Debug, Deserialize)]
pub(super) struct AuditedCodec {
    pub(super) codec: String,
    pub(super) encoding: Scheme,
    #[serde(default)]
    pub(super) wire: Wire,
    pub(super) operations: Vec<Op>,
    /// The edition of the plan of the release that wrote it.
    #[serde(default)]
    pub(super) plan: u32,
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
