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

// Some of the engine serves only the command. The default build, which has that, finds what is really dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Imports run down this list.
#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
mod output;

#[cfg(feature = "cli")]
mod jobs;

#[cfg(feature = "peers")]
mod drivers;

mod engine;

mod spec;

mod support;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "peers")]
pub use drivers::builtin::builtin;
pub use engine::audit::Audit;
pub use engine::codec::{Codec, Outcome, codec};
pub use engine::findings::{Finding, Report, Status};
pub use engine::fuzzer::Fuzzer;
#[cfg(fuzzing)]
pub use engine::fuzzer::parsers::fuzz_parsers;
pub use engine::judge::Impact;
pub use spec::reference::{
    DecodeError, Encoding, Format, Level, Op, Profile, Rule, decode, encode,
};
pub use support::Error;
