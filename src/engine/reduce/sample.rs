//! A failure as the sweep met it.

use std::rc::Rc;

use super::witness::Witness;
use crate::engine::findings::Origin;
use crate::spec::case::Case;

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) witness: Witness,
    pub(crate) origin: Origin,
    /// The number of the case, from 1.
    pub(crate) seen_at: usize,
    pub(crate) earlier: Vec<Rc<Case>>,
}
