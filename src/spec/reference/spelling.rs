//! The name of an encoding in files and flags: `base64`, or `base64:SYMBOLS`.
//!
//! A reader that does not know of alphabets thus refuses a file, and does not misread it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Scheme;
use crate::support::{Error, Result, error, names};

impl Scheme {
    /// Also takes `radix`, whose symbols are yet to come.
    pub(crate) fn parse_stem(name: &str) -> Result<Self> {
        let stems = Vec::from_iter(Self::stems());
        let found = stems.iter().find(|stem| stem.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            names::unknown("encoding", name, &Vec::from_iter(stems.iter().map(|stem| stem.name())))
        })
    }

    pub(crate) fn stems() -> impl Iterator<Item = Self> {
        Self::named().chain([Self::RADIX])
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.split_once(':') {
            Some((stem, symbols)) => Self::parse_stem(stem)?.with_symbols(symbols.as_bytes()),
            None => {
                Some(Self::parse_stem(name)?).filter(|&stem| stem != Self::RADIX).ok_or_else(|| {
                    error!(
                        "radix needs its symbols: pass --alphabet SYMBOLS, or write radix:SYMBOLS"
                    )
                })
            }
        }
    }
}

impl Serialize for Scheme {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Scheme {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
