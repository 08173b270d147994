//! Audits one codec, wherever it runs. With `spec`, this is the library.

pub(crate) mod audit;
pub(crate) mod checks;
pub(crate) mod codec;
pub(crate) mod connection;
pub(crate) mod dialect;
pub(crate) mod findings;
pub(crate) mod fuzzer;
pub(crate) mod gate;
pub(crate) mod judge;
pub(crate) mod plan;
pub(crate) mod probe;
pub(crate) mod reduce;
pub(crate) mod session;
