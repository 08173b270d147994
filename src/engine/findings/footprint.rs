//! Exactly which cases of a run fail, and how, in a form small enough to store.
//!
//! It depends on the reference and the cases alone, never on the dialect or on grouping.

use std::collections::BTreeMap;

use crate::engine::codec::Reply;
use crate::engine::judge::Assessment;
use crate::spec::case::Case;
use crate::spec::reference::Op;
use crate::support::digest;

/// How many failures of a section are kept whole, and how long each may be, to name one that is new.
const EXAMPLES: usize = 256;
const EXAMPLE_LENGTH: usize = 4_096;
/// Digests are cut to 48 bits.
const MASK: u64 = (1 << 48) - 1;

/// The section of a run that a case comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub(crate) seeded: bool,
    pub(crate) name: &'static str,
    /// The section holds every input of its kind, so failures in it are counted.
    pub(crate) counted: bool,
    /// The edition of the plan that has fixed its cases. Without one, they may be others in another run.
    pub(crate) edition: Option<u32>,
}

impl Origin {
    pub(crate) const fn fixed(name: &'static str, edition: u32) -> Self {
        Self { seeded: false, name, counted: false, edition: Some(edition) }
    }

    pub(crate) const fn seeded(name: &'static str) -> Self {
        Self { seeded: true, name, counted: false, edition: None }
    }

    pub(crate) fn fixed_section(self) -> Option<&'static str> {
        (!self.seeded).then_some(self.name)
    }
}

/// Some results, as their number and the sum of their digests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) count: usize,
    pub(crate) sum: u64,
}

impl Mark {
    pub(crate) fn add(&mut self, digest: u64) {
        self.count += 1;
        self.sum = (self.sum + digest) & MASK;
    }
}

/// Stands for a case with its result. Messages do not count.
pub(crate) fn result_digest(case: &Case, reply: &Reply) -> u64 {
    let output = reply.output().unwrap_or_default();
    short_digest(&[case.request().as_bytes(), reply.kind().name().as_bytes(), output])
}

fn short_digest(parts: &[&[u8]]) -> u64 {
    let [a, b, c, d, e, f, ..] = digest(parts);
    u64::from_be_bytes([0, 0, a, b, c, d, e, f])
}

/// One section, as this run met it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SectionPrint {
    pub(crate) edition: Option<u32>,
    /// Its inputs, if no edition has fixed them.
    pub(crate) inputs: Mark,
    /// Its errors.
    pub(crate) mark: Mark,
    /// The digest of each error.
    pub(crate) errors: Vec<u64>,
    /// Some of its cases did not run, so the mark says nothing.
    pub(crate) is_partial: bool,
    examples: Vec<(u64, Case, Reply)>,
}

impl SectionPrint {
    /// A failure that is certainly not among those of `old`, if one can be told.
    pub(crate) fn new_since(&self, old: Mark) -> Option<(&Case, &Reply)> {
        let difference = self.mark.sum.wrapping_sub(old.sum) & MASK;
        let new = self.examples.iter().find(|(own, ..)| old.count == 0 || *own == difference);
        new.map(|(_, case, reply)| (case, reply))
    }
}

/// The footprint of one pass through the plan. The default takes none, as digests cost time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    pub(crate) is_taken: bool,
    /// The case limit that the plan was sampled down to.
    pub(crate) case_limit: Option<usize>,
    sections: BTreeMap<(Op, &'static str), SectionPrint>,
}

impl Footprint {
    pub(crate) fn new(case_limit: Option<usize>, is_taken: bool) -> Self {
        Self { is_taken, case_limit, sections: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, origin: Origin, call: &Assessment) {
        self.add_result(origin, &call.case, &call.reply, call.is_error());
    }

    pub(crate) fn add_result(
        &mut self,
        origin: Origin,
        case: &Case,
        reply: &Reply,
        is_error: bool,
    ) {
        if !self.is_taken {
            return;
        }
        let print = self.section(origin, case.op);
        if origin.edition.is_none() {
            print.inputs.add(short_digest(&[&case.input]));
        }
        if is_error {
            let own = result_digest(case, reply);
            print.mark.add(own);
            print.errors.push(own);
            if print.examples.len() < EXAMPLES && case.input.len() <= EXAMPLE_LENGTH {
                print.examples.push((own, case.clone(), reply.clone()));
            }
        }
    }

    pub(crate) fn mark_partial(&mut self, origin: Origin, op: Op) {
        self.section(origin, op).is_partial = true;
    }

    fn section(&mut self, origin: Origin, op: Op) -> &mut SectionPrint {
        let new = || SectionPrint { edition: origin.edition, ..SectionPrint::default() };
        self.sections.entry((op, origin.name)).or_insert_with(new)
    }

    pub(crate) fn sections(&self, op: Op) -> impl Iterator<Item = (&'static str, &SectionPrint)> {
        let own = self.sections.iter().filter(move |((own, _), _)| *own == op);
        own.map(|((_, name), print)| (*name, print))
    }
}
