//! basediff's own readers of vector files, baselines and adapter replies.
#![no_main]

libfuzzer_sys::fuzz_target!(init: basediff_fuzz::copy_seeds("parsers"), |input: &[u8]| {
    #[cfg(fuzzing)]
    basediff::fuzz_parsers(input);
    let _ = input;
});
