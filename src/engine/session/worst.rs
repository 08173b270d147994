//! The worst verdicts of a run. Its report has to cover them.

use std::collections::BTreeMap;

use crate::engine::judge::{Assessment, Impact, Verdict};
use crate::spec::reference::Op;

/// Of inputs up to this length the first is kept, so that the seed has no say.
const SHORT_ENOUGH: usize = 64;

/// For each operation and impact, the verdict of the worst level, with its case.
#[derive(Default)]
pub(crate) struct WorstVerdicts(BTreeMap<(Op, Impact), Assessment>);

impl WorstVerdicts {
    pub(super) fn add(&mut self, new: &Assessment) {
        let Some(verdict) = &new.verdict else { return };
        let rank = |it: &Assessment| (!it.is_error(), it.case.input.len().max(SHORT_ENOUGH));
        let key = (new.case.op, verdict.impact);
        if self.0.get(&key).is_none_or(|known| rank(new) < rank(known)) {
            self.0.insert(key, new.clone());
        }
    }

    /// Puts a verdict in the place of the one that `call` has here.
    pub(crate) fn correct(&mut self, call: Assessment, verdict: Verdict) {
        self.0.retain(|_, known| known.case != call.case || known.reply != call.reply);
        self.add(&Assessment { verdict: Some(verdict), ..call });
    }

    /// Within each operation, the worst impact comes first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Assessment> {
        self.0.values()
    }
}
