//! Names that users type: parsing them, and suggesting the nearest one.

use super::{Error, error, show};

/// `name`, or else with the first number after it that makes it new.
pub(crate) fn numbered(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// The error for a `name` that is not among `known`.
pub(crate) fn unknown(kind: &str, name: &str, known: &[impl AsRef<str>]) -> Error {
    let typed = name.to_lowercase();
    let distance = |known: &&str| {
        let last_part = known.rsplit('/').next().unwrap_or(known);
        strsim::damerau_levenshtein(&typed, known)
            .min(strsim::damerau_levenshtein(&typed, last_part) + 1)
    };
    let quoted = show::text(name.as_bytes());
    let names = known.iter().map(AsRef::as_ref);
    match names.filter(|_| name.len() < 200).min_by_key(distance) {
        Some(nearest) => error!("unknown {kind} {quoted}; the nearest is `{nearest}`"),
        None => error!("unknown {kind} {quoted}"),
    }
}

/// Gives an enum of unit variants `ALL`, `name`, `Display`, `FromStr`, serde and clap support.
macro_rules! named {
    ($type:ident, $kind:literal, { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::support::Error;

            fn from_str(name: &str) -> std::result::Result<Self, $crate::support::Error> {
                let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| $crate::support::names::unknown($kind, name, &[$($name),+]))
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }

        #[cfg(feature = "cli")]
        #[doc(hidden)]
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(self.name().into())
            }
        }
    };
}
pub(crate) use named;
