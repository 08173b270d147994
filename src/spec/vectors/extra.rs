//! Keys that this version does not know. They survive a save to the letter, even a number of 30 digits.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

/// The keys of an object, with their JSON text.
pub(super) type Keys<'a> = BTreeMap<String, &'a RawValue>;

/// As a flattened field it learns only the keys, because serde has parsed the values by then.
/// [`Extra::fill_from`] adds their text.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Extra(pub(super) BTreeMap<String, Box<RawValue>>);

impl Extra {
    pub(super) fn fill_from(&mut self, object: &Keys) {
        for (key, value) in &mut self.0 {
            *value = object[key].to_owned();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &str)> {
        self.0.iter().map(|(key, value)| (key, value.get()))
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

impl<'de> Deserialize<'de> for Extra {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let keys = BTreeMap::<String, IgnoredAny>::deserialize(from)?.into_keys();
        Ok(Self(keys.map(|key| (key, RawValue::NULL.to_owned())).collect()))
    }
}
