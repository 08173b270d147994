//! Finds where a base16, base32, base45, base58, base64, base85 or Bech32 codec departs from its specification, and
//! shrinks each departure to the smallest input that shows it.
//!
//! ```
//! use basediff::{Audit, Encoding};
//!
//! # fn my_encode(data: &[u8]) -> String { basediff::encode(Encoding::Base45, data) }
//! # fn my_decode(text: &[u8]) -> Option<Vec<u8>> { basediff::decode(Encoding::Base45, text).ok() }
//! let codec = basediff::codec(my_encode, my_decode);
//! Audit::new(Encoding::Base45).run(codec).assert_pass();
//! ```
//!
//! - [`encode`] and [`decode`] are the strict reference.
//! - [`Audit`] runs the whole input plan against a [`Codec`], and returns a [`Report`].
//! - [`Fuzzer`] does the same judging and shrinking inside a fuzz target.

mod audit;
mod baseline;
#[cfg(feature = "peers")]
mod builtin;
mod cargo_fuzz;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
mod codec;
#[cfg(feature = "cli")]
mod codec_report;
#[cfg(feature = "cli")]
mod description;
mod dialect;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod discover;
#[cfg(any(feature = "cli", fuzzing))]
mod export;
mod findings;
#[cfg(feature = "cli")]
mod fuzz;
#[cfg(feature = "cli")]
mod history;
mod inputs;
mod judge;
#[cfg(feature = "cli")]
mod languages;
mod probe;
#[cfg(any(feature = "cli", fuzzing))]
mod process;
mod reduce;
mod reference;
#[cfg(feature = "cli")]
mod remedy;
mod report;
#[cfg(feature = "cli")]
mod scan;
mod session;
mod support;
mod vectors;

pub use audit::Audit;
#[cfg(feature = "peers")]
pub use builtin::builtin;
pub use cargo_fuzz::Fuzzer;
#[cfg(fuzzing)]
pub use cargo_fuzz::parsers::fuzz_parsers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use codec::{Codec, Outcome, codec};
pub use findings::{Finding, Report, Status};
pub use judge::Impact;
pub use reference::{DecodeError, Encoding, Format, Level, Op, Profile, Rule, decode, encode};
pub use support::Error;
