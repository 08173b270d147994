//! `diff`, on the decoders of real runtimes.

use crate::support::{needs, sh, text};

#[test]
fn diff_finds_witnesses_as_short_as_the_known_ones() {
    needs!("python3", "node", "perl", "ruby", "php", "go", "basenc");
    let table = [
        ("python/base64 coreutils/base64", "different-bytes", 8),
        ("python/base64 php/base64", "different-bytes", 8),
        ("python/base64 node/base64", "different-bytes", 2),
        ("python/base64 perl/base64", "different-bytes", 5),
        ("perl/base64 ruby/base64", "different-bytes", 3),
        ("node/base64url python/base64url", "refused", 1),
        ("node/base64url go/base64url", "refused", 1),
    ];
    for (codecs, kind, length) in table {
        let report =
            sh(&format!("basediff diff {codecs} --format json --max-cases 100")).exits(1).json();
        let first = &report["differences"][0];
        assert!(
            first["kind"] == kind && text(&first["input"]).len() <= 2 * length,
            "{codecs}: {first}"
        );
    }
}
