//! A rule that one reply breaks.

use crate::engine::codec::Reply;
use crate::spec::reference::{Level, Op, Reading, Rule, Validity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Violation {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
}

impl Violation {
    pub(crate) fn error(rule: Rule) -> Self {
        Self { rule, level: Level::Error }
    }

    /// How `reply` falls short of `expected`, if it does.
    pub(super) fn of(op: Op, expected: &Reading, reply: &Reply) -> Option<Self> {
        let rule = match reply {
            Reply::Skip => return None,
            // Whatever it returned, it did not reject the text.
            Reply::Crash(_) if reply.is_not_bytes() && expected.natural.is_none() => {
                expected.rule.unwrap_or(Rule::Crash(op))
            }
            Reply::Crash(_) => Rule::Crash(op),
            Reply::Memory(_) => Rule::Memory(op),
            Reply::Hang => Rule::Hang(op),
            Reply::Reject(_) if expected.validity == Validity::Valid => Rule::RejectsValid(op),
            Reply::Reject(_) => return None,
            Reply::Ok(output)
                if expected.natural.as_ref().is_some_and(|natural| natural != output) =>
            {
                Rule::WrongOutput(op)
            }
            Reply::Ok(_) => match expected.validity {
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
