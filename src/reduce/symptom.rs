//! How a case fails.

use std::cmp::Ordering;

use crate::codec::{Case, Kind, Outcome};
use crate::judge::{Judge, Layer, Violation};
use crate::reference::{Reading, Rule};

/// How a case fails, apart from its size.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symptom {
    pub(crate) violation: Violation,
    pub(crate) layer: Layer,
    kind: Kind,
    /// For a stream, what the input gives when it is whole.
    whole: Option<Kind>,
    /// Whether wrong output is too short, too long, or only different.
    pub(crate) shape: Option<Ordering>,
    /// For text that is refused or misread, what keeps it from being canonical.
    pub(crate) leniency: Option<Rule>,
    /// The first words of a crash message.
    gist: String,
    /// It comes of the symbol that the decoder drops.
    pub(crate) drops: bool,
}

impl Symptom {
    pub(crate) fn new(
        judge: &Judge,
        case: &Case,
        expected: &Reading,
        outcome: &Outcome,
        violation: Violation,
    ) -> Self {
        let layer = if expected.rule.is_none() { Layer::Canonical } else { judge.layer(case) };
        let lengths = outcome
            .output()
            .zip(expected.natural.as_ref())
            .map(|(got, right)| got.len().cmp(&right.len()));
        Self {
            violation,
            layer,
            kind: outcome.kind(),
            whole: None,
            shape: lengths.filter(|_| {
                layer == Layer::Canonical && matches!(violation.rule, Rule::WrongOutput(_))
            }),
            leniency: expected
                .rule
                .filter(|_| matches!(violation.rule, Rule::RejectsValid(_) | Rule::WrongOutput(_))),
            gist: if outcome.kind() == Kind::Crash { outcome.gist() } else { String::new() },
            drops: judge.comes_of_dropped_symbol(case, outcome),
        }
    }

    /// The symptom of a stream, if splitting it changes the result.
    pub(crate) fn of_split(
        judge: &Judge,
        case: &Case,
        outcome: &Outcome,
        whole: &Outcome,
    ) -> Option<Self> {
        (!outcome.same_as(whole) && ![outcome, whole].contains(&&Outcome::Skip)).then(|| Self {
            violation: Violation::error(Rule::Chunking(case.op)),
            layer: judge.layer(case),
            kind: outcome.kind(),
            whole: Some(whole.kind()),
            shape: None,
            leniency: None,
            gist: String::new(),
            drops: false,
        })
    }

    /// Whether both could be one finding.
    pub(crate) fn is_akin(&self, other: &Self) -> bool {
        self.drops == other.drops && (self.drops || self.violation == other.violation)
    }

    /// Whether a smaller case with symptom `next` may stand in for one with this symptom.
    pub(super) fn admits(&self, next: &Self) -> bool {
        let is_repaired = next.layer < self.layer && next.violation.level <= self.violation.level;
        next == self
            || (is_repaired
                && (next.kind, next.whole, &next.gist) == (self.kind, self.whole, &self.gist))
    }
}
