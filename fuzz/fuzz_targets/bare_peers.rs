//! For the speed benchmark: the calls that `base45_diff` makes to its peers, with no reference and no judge.
#![no_main]

use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    black_box(base45::decode(base45::encode(input)).ok());
    black_box(base45::decode(input).ok());
    black_box(qr_base45::decode(&qr_base45::encode(input)).ok());
    black_box(str::from_utf8(input).map(qr_base45::decode).ok());
});
