//! The files of `vectors/`, embedded.

use std::sync::LazyLock;

use super::{Assumed, Vector, json};

macro_rules! embed {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../vectors/", $name)))),+] };
}

pub(super) const FILES: &[(&str, &str)] = embed![
    "rfc/base16.json",
    "rfc/base32.json",
    "rfc/base32hex.json",
    "rfc/base64.json",
    "rfc/base45.json",
    "rules/base16.json",
    "rules/base32.json",
    "rules/base32hex.json",
    "rules/base64.json",
    "rules/base64url.json",
    "rules/base45.json",
    "regressions/base45-trailing-zero.json",
    "regressions/base32-padding.json",
    "regressions/base64-padding.json",
    "regressions/crates.json",
    "regressions/catalogue.json",
];

pub(crate) fn builtin() -> &'static [Vector] {
    static VECTORS: LazyLock<Vec<Vector>> = LazyLock::new(|| {
        let parse = |(name, text): &(&str, &str)| {
            json::parse_own(name, text, Assumed::default())
                .expect("the built-in files are tested")
                .vectors
        };
        FILES.iter().flat_map(parse).collect()
    });
    &VECTORS
}
