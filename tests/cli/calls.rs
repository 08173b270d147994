//! The flags for strings, size functions, threads and decoding in place.

use crate::support::sh;

#[test]
fn a_flag_that_a_language_cannot_honour_is_refused_with_the_reason() {
    let table = [
        ("--lang python --decode text --threads 2", "only C, C++, Rust, Go and Java"),
        ("--lang go --decode text --threads 1", "--threads takes 2 to 64"),
        ("--lang rust --decode text --in-place", "only in C and C++"),
        ("--lang c --encode 'f(out)' --in-place", "needs a --decode"),
        ("--lang node --encode-len n", "integers of fixed size"),
        ("--lang sh --encode cat --data-as str", "no type for strings"),
        ("python/base64 --data-as str", "does not change what python/base64 takes"),
        ("rust/base64 --threads 2", "describe the crate"),
        ("--threads 2 -- ./adapter", "whose greeting says"),
    ];
    for (flags, reason) in table {
        sh(&format!("basediff audit -e base64 {flags}")).exits(2).says(reason);
    }
}
