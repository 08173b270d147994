//! A failure as the sweep met it.

use std::rc::Rc;

use super::witness::Witness;
use crate::spec::case::Case;

/// Where in the plan a case comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub(crate) seeded: bool,
    pub(crate) name: &'static str,
    /// The section holds every input of its kind, so failures in it are counted.
    pub(crate) counted: bool,
}

impl Origin {
    pub(super) fn fixed_section(self) -> Option<&'static str> {
        (!self.seeded).then_some(self.name)
    }

    pub(crate) const fn fixed(name: &'static str) -> Self {
        Self { seeded: false, name, counted: false }
    }

    pub(crate) const fn seeded(name: &'static str) -> Self {
        Self { seeded: true, name, counted: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) witness: Witness,
    pub(crate) origin: Origin,
    /// The number of the case, from 1.
    pub(crate) seen_at: usize,
    pub(crate) earlier: Vec<Rc<Case>>,
}
