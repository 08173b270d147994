//! Base58Check, Bech32 and Bech32m against the reference.
#![no_main]

use basediff_fuzz::{check, start};

libfuzzer_sys::fuzz_target!(init: start("checksums_diff"), |input: &[u8]| check(input));
