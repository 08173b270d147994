//! A rule that one outcome breaks.

use crate::codec::Outcome;
use crate::reference::{Level, Op, Reading, Rule, Validity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Violation {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
}

impl Violation {
    pub(crate) fn error(rule: Rule) -> Self {
        Self { rule, level: Level::Error }
    }

    /// How `outcome` falls short of `expected`, if it does.
    pub(crate) fn of(op: Op, expected: &Reading, outcome: &Outcome) -> Option<Self> {
        let rule = match outcome {
            Outcome::Skip => return None,
            // Whatever it returned, it did not reject the text.
            Outcome::Crash(_) if outcome.is_not_bytes() && expected.natural.is_none() => {
                expected.rule.unwrap_or(Rule::Crash(op))
            }
            Outcome::Crash(_) => Rule::Crash(op),
            Outcome::Memory(_) => Rule::Memory(op),
            Outcome::Hang => Rule::Hang(op),
            Outcome::Reject(_) if expected.validity == Validity::Valid => Rule::RejectsValid(op),
            Outcome::Reject(_) => return None,
            Outcome::Ok(output)
                if expected.natural.as_ref().is_some_and(|natural| natural != output) =>
            {
                Rule::WrongOutput(op)
            }
            Outcome::Ok(_) => match expected.validity {
                Validity::Valid => return None,
                Validity::Acceptable => {
                    return expected.rule.map(|rule| Self { rule, level: Level::Note });
                }
                Validity::Invalid => expected.rule.unwrap_or(Rule::WrongOutput(op)),
            },
        };
        Some(Self::error(rule))
    }
}
