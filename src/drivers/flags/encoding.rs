//! `-e` and `--alphabet`, and the keys of a config file that stand for them.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use serde::{Deserialize, Deserializer};

use super::CodecFlags;
use crate::spec::reference::Scheme;
use crate::support::{Result, error};

/// A name, which may be a bare `radix`, or a name with its symbols.
fn parse(name: &str) -> Result<Scheme> {
    if name.contains(':') { name.parse() } else { Scheme::parse_stem(name) }
}

pub(crate) fn from_config<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Scheme>, D::Error> {
    parse(&String::deserialize(from)?).map(Some).map_err(serde::de::Error::custom)
}

/// It lists the names for help and completion, and takes `NAME:SYMBOLS` too.
#[derive(Clone)]
pub(crate) struct EncodingParser;

impl TypedValueParser for EncodingParser {
    type Value = Scheme;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Scheme, clap::Error> {
        if !value.as_encoded_bytes().contains(&b':') {
            PossibleValuesParser::new(Scheme::stems().map(Scheme::name))
                .parse_ref(command, flag, value)?;
        }
        StringValueParser::new().try_map(|name| parse(&name)).parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(Scheme::stems().map(|stem| stem.name().into())))
    }
}

impl CodecFlags {
    /// Makes the alphabet part of the encoding. It has to be done before either is used.
    pub(crate) fn settle_alphabet(&mut self) -> Result<()> {
        self.encoding = match (self.encoding, self.alphabet.take()) {
            (None, None) => None,
            (None, Some(_)) => {
                return Err(error!("--alphabet needs -e, the encoding whose symbols it replaces"));
            }
            (Some(encoding), None) => Some(encoding.name().parse()?),
            (Some(encoding), Some(_)) if encoding.own_symbols().is_some() => {
                return Err(error!(
                    "the encoding's name has its symbols already; leave out --alphabet"
                ));
            }
            (Some(encoding), Some(symbols)) => Some(encoding.with_symbols(symbols.as_bytes())?),
        };
        Ok(())
    }
}
