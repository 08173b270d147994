//! The calls that `basediff fuzz` makes for each input, with no harness. It repeats one of the three.
#![no_main]

use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = base45::encode(input);
    for step in [1, 2, input.len() % 3] {
        match step {
            0 => drop(black_box(base45::encode(input))),
            1 => drop(black_box(base45::decode(&text))),
            _ => drop(black_box(base45::decode(input))),
        }
    }
});
