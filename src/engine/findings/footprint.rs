//! Exactly which cases of the fixed plan fail, and how, in a form small enough to store.
//!
//! It depends on the reference and the plan alone, never on the dialect or on grouping.

use std::collections::BTreeMap;

use crate::engine::codec::Reply;
use crate::spec::case::Case;
use crate::support::digest;

/// How many failures of a section are kept whole, and how long each may be, to name one that is new.
const EXAMPLES: usize = 256;
const EXAMPLE_LENGTH: usize = 4_096;
/// Digests are cut to 48 bits.
const MASK: u64 = (1 << 48) - 1;

/// The errors in one section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) count: usize,
    /// The sum of a digest of each case with its reply.
    pub(crate) sum: u64,
}

/// One section, as this run met it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SectionPrint {
    /// The edition of the plan that brought the section.
    pub(crate) since: u32,
    pub(crate) mark: Mark,
    /// Some of its cases did not run, so the mark says nothing.
    pub(crate) is_partial: bool,
    examples: Vec<(u64, Case, Reply)>,
}

impl SectionPrint {
    pub(crate) fn new(since: u32) -> Self {
        Self { since, ..Self::default() }
    }

    pub(crate) fn add(&mut self, case: &Case, reply: &Reply) {
        let parts = [case.request().into_bytes(), reply.kind().name().into()];
        let [a, b, c, d, e, f, ..] =
            digest(&[&parts[0], &parts[1], reply.output().unwrap_or_default()]);
        let own = u64::from_be_bytes([0, 0, a, b, c, d, e, f]);
        self.mark = Mark { count: self.mark.count + 1, sum: (self.mark.sum + own) & MASK };
        if self.examples.len() < EXAMPLES && case.input.len() <= EXAMPLE_LENGTH {
            self.examples.push((own, case.clone(), reply.clone()));
        }
    }

    /// A failure that is certainly not among those of `old`, if one can be told.
    pub(crate) fn new_since(&self, old: Mark) -> Option<(&Case, &Reply)> {
        let difference = self.mark.sum.wrapping_sub(old.sum) & MASK;
        let new = self.examples.iter().find(|(own, ..)| old.count == 0 || *own == difference);
        new.map(|(_, case, reply)| (case, reply))
    }
}

/// The footprint of one operation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    /// The case limit that the plan was sampled down to.
    pub(crate) case_limit: Option<usize>,
    pub(crate) sections: BTreeMap<&'static str, SectionPrint>,
}
