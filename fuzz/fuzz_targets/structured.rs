//! Near-valid text, wire formats and stream splits.
#![no_main]

use basediff_fuzz::{check, start};

libfuzzer_sys::fuzz_target!(init: start("structured"), |input: &[u8]| check(input));
