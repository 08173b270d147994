//! The human-readable part of Bech32, as an option of the wire format.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Format;
use super::affix::Affix;
use crate::support::{Error, Result, error, show};

const DEFAULT: &str = "bc";

/// In lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Hrp(Affix);

impl Hrp {
    pub(super) fn is_default(self) -> bool {
        self.0.as_str() == DEFAULT
    }
}

impl FromStr for Hrp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !(1..=83).contains(&text.len()) || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(error!(
                "a human-readable part is 1 to 83 characters from `!` to `~`, and {} is not",
                show::text(text.as_bytes())
            ));
        }
        text.to_ascii_lowercase().parse().map(Self)
    }
}

impl TryFrom<String> for Hrp {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Hrp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Format {
    pub(crate) fn hrp(self) -> &'static str {
        self.hrp.map_or(DEFAULT, |hrp| hrp.0.as_str())
    }

    /// The same format with the human-readable part that `text` has, if that is a lawful one.
    pub(crate) fn with_hrp_of(self, text: &[u8]) -> Option<Self> {
        self.with_hrp(str::from_utf8(&text[..self.data_start(text).checked_sub(1)?]).ok()?).ok()
    }
}
