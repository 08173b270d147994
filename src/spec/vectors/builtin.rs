//! The files of `vectors/`, embedded.

use std::sync::LazyLock;

use super::{Assumed, Vector, derived, json};
use crate::spec::reference::{Encoding, Scheme};

macro_rules! embed {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../../vectors/", $name)))),+] };
}

pub(super) const FILES: &[(&str, &str)] = embed![
    "rfc/base16.json",
    "rfc/base32.json",
    "rfc/base32hex.json",
    "rfc/base64.json",
    "rfc/base45.json",
    "specs/z-base-32.json",
    "specs/base64-bcrypt.json",
    "specs/z85.json",
    "specs/base58.json",
    "specs/base32-crockford.json",
    "specs/base58check.json",
    "specs/bech32.json",
    "specs/bech32m.json",
    "specs/ascii85.json",
    "specs/base85.json",
    "rules/base16.json",
    "rules/base32.json",
    "rules/base32hex.json",
    "rules/base64.json",
    "rules/base64url.json",
    "rules/base45.json",
    "rules/base32-crockford.json",
    "rules/z-base-32.json",
    "rules/base64-bcrypt.json",
    "rules/z85.json",
    "rules/base58.json",
    "regressions/base45-trailing-zero.json",
    "regressions/base32-padding.json",
    "regressions/base64-padding.json",
    "regressions/crates.json",
    "regressions/catalogue.json",
    "regressions/packages.json",
];

pub(super) fn builtin() -> &'static [Vector] {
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

/// Whether stored files could name the encoding from the start. Baselines hold the footprint of its plan,
/// which takes its flawed texts from the files alone.
fn is_in_first_edition(encoding: Scheme) -> bool {
    use Encoding::{Base16, Base32, Base32Hex, Base45, Base64, Base64Url};
    [Base16, Base32, Base32Hex, Base64, Base64Url, Base45].map(Scheme::of).contains(&encoding)
}

/// The vectors of the files for one encoding, and those that follow from its record.
pub(crate) fn builtin_for(encoding: Scheme) -> Vec<Vector> {
    let mut own: Vec<Vector> =
        builtin().iter().filter(|vector| vector.format.encoding == encoding).cloned().collect();
    if !is_in_first_edition(encoding) {
        own.extend(derived::vectors(encoding));
    }
    own
}
