//! Other people's test sets, if they lie beside the repository. They are not part of it.

use crate::support::{Folder, ROOT, say_skipped};

/// Checks a file, as it is, against the reference. Returns how many cases ran, and what was said.
fn check_as_it_is(file: &str, flags: &str) -> Option<(u64, String)> {
    let path = format!("{ROOT}/../shared/public-vectors/{file}");
    if !std::path::Path::new(&path).exists() {
        say_skipped("../shared/public-vectors is absent");
        return None;
    }
    let run = Folder::new()
        .sh(&format!("basediff check --vectors '{path}' {flags} --format json"))
        .exits(0);
    Some((run.audits().iter().filter_map(|audit| audit["cases"]["run"].as_u64()).sum(), run.stderr))
}

#[test]
fn whatwg_agrees_with_wpt() {
    if let Some((cases, said)) = check_as_it_is("wpt-base64/base64.json", "") {
        assert!(cases == 80 && said.contains("`whatwg`"), "{cases} {said}");
    }
}

#[test]
fn the_reference_agrees_with_multibase() {
    for (name, count) in
        [("basic", 40), ("leading_zero", 40), ("two_leading_zeros", 40), ("case_insensitivity", 12)]
    {
        let Some((cases, said)) = check_as_it_is(&format!("multibase/{name}.csv"), "") else {
            return;
        };
        assert_eq!(
            (cases, said.contains("base2, base8, base256emoji")),
            (count, count == 40),
            "{name}"
        );
    }
}

#[test]
fn the_reference_agrees_with_every_list_of_cases() {
    let table = [
        ("base-x/fixtures.json", "", 249, "2 cases with no text"),
        ("bech32/fixtures.json", "", 51, "1 case with no bytes (bech32m.valid[4])"),
        ("bitcoin-core/base58_encode_decode.json", "-e base58", 24, ""),
        ("bs58/fixtures.json", "-e base58", 33, ""),
        ("bs58check/fixtures.json", "-e base58check", 104, ""),
        ("scure-base/base58.json", "-e base58", 28, ""),
        ("scure-base/base58_check.json", "-e base58check", 104, ""),
        ("dgc-testdata/pairs.json", "", 61, ""),
        ("test262/cases.json", "", 79, "72 cases with an option that no profile has"),
    ];
    for (file, flags, count, left_out) in table {
        let Some((cases, said)) = check_as_it_is(file, flags) else { return };
        assert!(
            cases == count && said.contains(left_out) && said.is_empty() == left_out.is_empty(),
            "{file}: {cases} {said}"
        );
    }
}
