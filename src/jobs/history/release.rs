//! One release of a package, and what its audits found.

use crate::drivers::description::Description;
use crate::engine::findings::{Report, Status};
use crate::spec::reference::Op;

pub(crate) struct Release {
    pub(crate) version: String,
    /// `None` until it is audited.
    pub(crate) audited: Option<Audited>,
}

#[derive(Default)]
pub(crate) struct Audited {
    pub(crate) codecs: Vec<(Description, Report)>,
    /// Why it could not be installed, built or started.
    pub(crate) problems: Vec<String>,
}

impl Release {
    pub(crate) fn codecs(&self) -> &[(Description, Report)] {
        self.audited.as_ref().map_or(&[], |audited| &audited.codecs)
    }

    pub(crate) fn problems(&self) -> Vec<&String> {
        let own = self.audited.iter().flat_map(|audited| &audited.problems);
        own.chain(self.codecs().iter().flat_map(|(_, report)| &report.problems)).collect()
    }

    pub(crate) fn status(&self) -> Option<Status> {
        let worst = self.codecs().iter().map(|(_, report)| report.status()).max();
        self.audited
            .as_ref()
            .map(|it| worst.filter(|_| it.problems.is_empty()).unwrap_or(Status::Incomplete))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.status().is_some_and(|status| status != Status::Incomplete)
    }

    /// Which of its codecs stands in for one of the release `home`. That is the same call, or if the API has
    /// changed, a call that `home` lacked: one that it had beside `other` does not replace that.
    pub(super) fn counterpart(&self, home: &Self, other: &Description, op: Op) -> Option<usize> {
        let is_same_call = |own: &Description| own.code.call(op) == other.code.call(op);
        let is_new = |own: &Description| {
            home.codecs().iter().all(|(old, _)| old.code.call(op) != own.code.call(op))
        };
        let codecs = self.codecs().iter().map(|(own, _)| own).enumerate();
        let able = codecs.filter(|(_, own)| {
            own.terms.encoding == other.terms.encoding
                && own.code.call(op).is_some()
                && (is_same_call(own) || is_new(own))
        });
        let distance = |own: &Description| {
            let has_other_text = op == Op::Decode && own.takes_str() != other.takes_str();
            (
                !is_same_call(own),
                has_other_text,
                own.name != other.name,
                own.terms.wire != other.terms.wire,
            )
        };
        able.min_by_key(|(_, own)| distance(own)).map(|(at, _)| at)
    }
}
