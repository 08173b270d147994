//! A fixed text before and after the symbols: `0x`, a multibase letter, `<~` and `~>`.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Flaw, Format, Profile, Reading, Rule, Validity};
use crate::support::{Error, Result, error, show};

const LONGEST: usize = 256;
/// An affix lives as long as the process, so that a format can be copied. This bounds what a file can make it keep.
const MOST: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct Affix(&'static String);

impl Affix {
    pub(crate) fn as_str(self) -> &'static str {
        self.0
    }
}

impl FromStr for Affix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        static KNOWN: Mutex<BTreeSet<&'static String>> = Mutex::new(BTreeSet::new());
        if text.len() > LONGEST {
            return Err(error!("a prefix or a suffix has at most {LONGEST} bytes"));
        }
        let (mut known, text) =
            (KNOWN.lock().unwrap_or_else(PoisonError::into_inner), text.to_owned());
        if let Some(&kept) = known.get(&text) {
            return Ok(Self(kept));
        }
        if known.len() == MOST {
            return Err(error!("there are more prefixes than the limit of {}", show::count(MOST)));
        }
        let kept = &*Box::leak(Box::new(text));
        known.insert(kept);
        Ok(Self(kept))
    }
}

impl<'de> Deserialize<'de> for Affix {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Affix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl Format {
    pub(crate) fn prefix(self) -> &'static [u8] {
        self.prefix.map_or("", Affix::as_str).as_bytes()
    }

    pub(crate) fn suffix(self) -> &'static [u8] {
        self.suffix.map_or("", Affix::as_str).as_bytes()
    }

    pub(crate) fn has_affixes(self) -> bool {
        self.prefix.is_some() || self.suffix.is_some()
    }

    /// The format of what stands between the prefix and the suffix.
    pub(crate) fn bare(self) -> Self {
        Self { prefix: None, suffix: None, ..self }
    }

    pub(crate) fn add_affixes(self, bare: Vec<u8>) -> Vec<u8> {
        if self.has_affixes() { [self.prefix(), &bare, self.suffix()].concat() } else { bare }
    }

    /// What stands between them, if `text` has both.
    pub(crate) fn inside_affixes(self, text: &[u8]) -> Option<&[u8]> {
        text.strip_prefix(self.prefix())?.strip_suffix(self.suffix())
    }

    /// `text` without whichever of them it has.
    pub(crate) fn without_affixes(self, text: &[u8]) -> &[u8] {
        let text = text.strip_prefix(self.prefix()).unwrap_or(text);
        text.strip_suffix(self.suffix()).unwrap_or(text)
    }

    /// The words for a text that lacks one of them.
    pub(super) fn missing_affix(self, text: &[u8]) -> Option<&'static str> {
        let words = if text.starts_with(self.prefix()) { "no suffix" } else { "no prefix" };
        self.inside_affixes(text).is_none().then_some(words)
    }
}

pub(super) fn decode(
    format: Format,
    text: &[u8],
    decode: impl Fn(&[u8]) -> Result<Vec<u8>, Flaw>,
) -> Result<Vec<u8>, Flaw> {
    let missing_at = if text.starts_with(format.prefix()) { text.len() } else { 0 };
    let inside = format.inside_affixes(text).ok_or((missing_at, Rule::Layout))?;
    decode(inside).map_err(|(position, rule)| (format.prefix().len() + position, rule))
}

/// A text without them may be another valid thing, as `f00` is to a multibase decoder. So it is never invalid
/// for what else it holds, and only to return just its natural bytes breaks a rule.
pub(super) fn read(profile: Profile, format: Format, text: &[u8]) -> Reading {
    let reading = profile.read(format.bare(), format.without_affixes(text));
    match reading.natural {
        _ if format.inside_affixes(text).is_some() => reading,
        Some(data) if reading.validity != Validity::Invalid => Reading {
            validity: profile.validity(Rule::Layout),
            rule: Some(Rule::Layout),
            natural: Some(data),
        },
        _ => Reading { validity: Validity::Acceptable, rule: Some(Rule::Layout), natural: None },
    }
}
