//! For the speed benchmark: a round trip through the base45 crate, with nothing of basediff linked in.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| assert_eq!(
    base45::decode(base45::encode(data)).as_deref(),
    Ok(data)
));
