//! Helpers that know nothing about codecs.

pub(crate) mod files;
pub(crate) mod hex;
pub(crate) mod interrupt;
pub(crate) mod json;
pub(crate) mod names;
pub(crate) mod secrets;
pub(crate) mod show;
pub(crate) mod store;

use sha2::{Digest, Sha256};

/// Why basediff could not do its job: an unknown name, a malformed file, a codec that cannot start.
///
/// The message is for people and names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Builds an [`Error`] from a format string, less any secret in it.
macro_rules! error {
    ($($message:tt)*) => { $crate::support::Error($crate::support::secrets::redacted(&format!($($message)*)).into_owned()) };
}
pub(crate) use error;

/// A hash of `parts` that is long enough to stand for them.
pub(crate) fn digest(parts: &[&[u8]]) -> [u8; 32] {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().into()
}

/// A name for people. Among millions of things, two may get the same.
pub(crate) fn short_id(digest: [u8; 32]) -> String {
    hex::encode(&digest[..6])
}

/// A short id that depends only on `parts`.
pub(crate) fn content_id(parts: &[&[u8]]) -> String {
    short_id(digest(parts))
}
