//! What has to come before a case, for a failure that the case alone does not show.

use super::{Case, parse_request};

/// The most calls that a prelude in a file may ask for.
const CALLS: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prelude {
    pub(crate) after: Vec<Case>,
    /// How often those requests and the case are run. Every result of the case counts.
    pub(crate) rounds: usize,
}

impl Default for Prelude {
    fn default() -> Self {
        Self { after: Vec::new(), rounds: 1 }
    }
}

impl Prelude {
    /// Reads requests as the adapter protocol spells them. The error is the cause alone.
    pub(crate) fn parse(after: &[String], rounds: Option<usize>) -> Result<Self, String> {
        let request = |text: &String| {
            parse_request(text).ok_or("`after` takes requests such as `decode 5a67`")
        };
        let prelude = Self {
            after: after.iter().map(request).collect::<Result<_, _>>()?,
            rounds: rounds.unwrap_or(1),
        };
        match prelude.rounds.saturating_mul(prelude.after.len() + 1) {
            1..=CALLS => Ok(prelude),
            _ => Err(format!("`rounds` must be at least 1, and make at most {CALLS} calls")),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.after.iter().map(Case::request).collect()
    }

    /// The number of rounds, if it is worth saying.
    pub(crate) fn stated_rounds(&self) -> Option<usize> {
        Some(self.rounds).filter(|&rounds| rounds > 1)
    }
}
