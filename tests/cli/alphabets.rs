//! Encodings beyond the RFCs, and alphabets of the user's own.

use crate::support::{Folder, sh, text};

/// It holds what would end a string, a comment, a cell or a tag.
const HOSTILE: &str = r#"-*/"\;=<>`$|',? "#;

fn summaries(command: &str) -> Vec<String> {
    let audit =
        sh(&format!("basediff audit --max-cases 2000 --format json {command}")).audits().remove(0);
    let findings = audit["findings"].as_array().unwrap().iter();
    findings.map(|it| format!("{} {}", text(&it["level"]), text(&it["summary"]))).collect()
}

#[test]
fn a_bad_alphabet_is_refused_with_its_cause() {
    let table = [
        ("-e base16 --alphabet 012", "has 3 symbols, and base16 needs 16"),
        ("-e radix --alphabet 0120", "repeats the symbol \"0\""),
        ("-e base32 --alphabet 0123456789ABCDEFGHJKMNPQRSTVWXY=", "the pad of base32"),
        ("-e radix --alphabet 01é", "not printable ASCII"),
        ("-e radix:0", "needs at least 2"),
        ("-e radix", "radix needs its symbols"),
        ("--alphabet 01", "--alphabet needs -e"),
        ("-e base32 --fill-left", "is for base32-crockford"),
    ];
    for (flags, cause) in table {
        sh(&format!("basediff check {flags}")).exits(2).says(cause);
    }
    let folder = Folder::new();
    folder.write(
        "c.toml",
        "[[codec]]\nencoding = 'radix'\nalphabet = '00'\nlang = 'sh'\nencode = 'cat'",
    );
    folder.sh("basediff audit --config c.toml").exits(2).says("c.toml:1: the alphabet repeats");
}

#[test]
fn an_alphabet_is_stored_in_the_name_and_stays_text_in_every_export() {
    let folder = Folder::new();
    folder.write("symbols", HOSTILE);
    let export = r#"basediff export -e base16 --alphabet "$(cat symbols)""#;
    let stored = folder.sh(&format!("{export} --to json")).exits(0).json();
    assert_eq!(stored["encoding"], format!("base16:{HOSTILE}"));
    for to in ["csv", "wycheproof"] {
        folder.sh(&format!("{export} --to {to} --out {to}")).exits(0);
        let again = folder.sh(&format!("basediff export --to json --vectors {to}")).exits(0).json();
        assert_eq!(
            (&again["encoding"], again["vectors"].as_array().unwrap().len()),
            (&stored["encoding"], stored["vectors"].as_array().unwrap().len())
        );
    }
    assert!(!folder.read("csv").contains(";="));
    folder.sh(&format!("{export} --to corpus --out seeds && ls seeds/base16-text-*")).exits(0);
}

#[test]
fn another_alphabet_is_one_finding_and_the_audit_goes_on() {
    assert_eq!(
        summaries("-e base32 rust/base32-crockford"),
        [
            "error writes another wire format, and was audited as that: pass -e base32-crockford",
            "error drops a last symbol that completes no byte",
            "note ignores spare bits",
            "note refuses some text, though the format asks decoders to ignore \"-\"",
        ]
    );
    let advice =
        |command: &str| summaries(command).join("\n").split_once("that: ").unwrap().1.to_owned();
    assert_eq!(advice("-e base16 rust/data-encoding-modhex"), "pass --alphabet cbdefghijklnrtuv");
    assert!(
        advice("-e base58 rust/bs58-ripple")
            .ends_with("--alphabet rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz")
    );
    // It has a bug as well.
    let both = summaries(
        "-e base58 --alphabet rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz faulty/base58-loses-leading-zeros",
    );
    assert!(
        both.len() == 2 && both[1].ends_with("pass -e base58, and leave out --alphabet"),
        "{both:?}"
    );
}

#[test]
fn multibase_tables_and_arrays_of_pairs_load_as_they_are() {
    let folder = Folder::new();
    folder.write("m.csv", "\u{feff}encoding, \"\\x00f\"\r\nbase8, \"7000630\"\r\nbase58btc, \"z12m\"\r\nbase36, \"k02u\"\r\n");
    folder
        .sh("basediff check --vectors m.csv")
        .exits(0)
        .says("left out 1 row, as basediff has no such encoding: base8");
    folder.sh("basediff check faulty/base58-loses-leading-zeros --vectors m.csv").exits(1);
    folder
        .write("strict.json", r#"[["Zg==", [102]], [" Zg==", null]]"#)
        .write("bad.json", "[\n[\"Zg==\", [256]]]");
    folder
        .sh("basediff check rust/base64 --vectors strict.json")
        .exits(0)
        .says("the profile `rfc`");
    folder.sh("basediff check --vectors bad.json").exits(2).says("bad.json:2:");
    for row in ["base16, \"f6869\", \"note\"", "base16;f6869;note"] {
        folder.write("three.csv", format!("encoding, \"hi\"\nbase16, \"f6869\",,\n{row}\n"));
        folder
            .sh("basediff check --vectors three.csv")
            .exits(2)
            .says("three.csv:3: the row has a third column");
    }
    // A column that is named after a newer encoding does not take the place of the text.
    folder
        .write("old.csv", "hex,base45,base58\n0010,G00,1H\n")
        .write("new.csv", "hex,z-base-32\n66,ca\n");
    folder
        .sh("basediff check --vectors old.csv --vectors new.csv")
        .exits(0)
        .says("(base45)")
        .says("(z-base-32)");
}
