//! For the detection benchmark: the usual round-trip target, on the codec that `BASEDIFF_CODEC` names.
#![no_main]

use std::sync::{LazyLock, Mutex};

use basediff::{Codec, Outcome};

static CODEC: LazyLock<Mutex<Box<dyn Codec + Send>>> = LazyLock::new(|| {
    let name = std::env::var("BASEDIFF_CODEC").unwrap_or("rust/base45".into());
    Mutex::new(Box::new(basediff::builtin(&name).expect("BASEDIFF_CODEC names a built-in codec").1))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut codec = CODEC.lock().expect("a panic ends the process");
    let Outcome::Ok(text) = codec.encode(data) else { panic!("the encoder refused data") };
    assert_eq!(codec.decode(&text), Outcome::Ok(data.to_vec()));
});
