//! An example: a fuzz target for a codec of your own. The `qr-base45` crate stands in for it.
#![no_main]

use std::sync::LazyLock;

use basediff::{Audit, Encoding, Fuzzer};

static FUZZER: LazyLock<Fuzzer> = LazyLock::new(|| {
    let decode = |text: &[u8]| str::from_utf8(text).map(qr_base45::decode);
    Fuzzer::new(Audit::new(Encoding::Base45), basediff::codec(qr_base45::encode, decode))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| FUZZER.check(input));
