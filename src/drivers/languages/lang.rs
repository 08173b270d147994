//! A language, as flags, config files and reports name it.

use std::fmt;

use super::{LANGUAGES, Language};
use crate::drivers::description::Traits;
use crate::support::names;

#[derive(Clone, Copy)]
pub(crate) struct Lang(pub(super) &'static Language);

impl Lang {
    pub(crate) fn traits(self) -> &'static Traits {
        &self.0.traits
    }
}

impl std::ops::Deref for Lang {
    type Target = Language;

    fn deref(&self) -> &Language {
        self.0
    }
}

impl PartialEq for Lang {
    fn eq(&self, other: &Self) -> bool {
        self.traits.name == other.traits.name
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.traits.name)
    }
}

impl fmt::Debug for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.traits.name)
    }
}

impl<'de> serde::Deserialize<'de> for Lang {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        let known: Vec<&str> = LANGUAGES.iter().map(|lang| lang.traits.name).collect();
        clap::ValueEnum::from_str(&name, true)
            .map_err(|_| serde::de::Error::custom(names::unknown("language", &name, &known)))
    }
}

impl clap::ValueEnum for Lang {
    fn value_variants<'a>() -> &'a [Self] {
        LANGUAGES
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.traits.name.into())
    }
}
