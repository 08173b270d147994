//! Encodings beyond the RFCs, and alphabets of the user's own.

use crate::support::{Folder, findings, needs, sh};

#[test]
fn a_codec_is_never_asked_what_its_encoding_does_not_cover() {
    needs!("python3");
    let table =
        [("z85", "len(data) % 4 == 0", "rust/z85"), ("base58", "len(data) <= 1024", "rust/bs58")];
    for (encoding, limit, peer) in table {
        // It writes nothing for what is covered, and crashes on the rest.
        let flags = format!("-e {encoding} --lang python --encode '\"\" if {limit} else [][0]'");
        let audit = &sh(&format!("basediff audit {flags} --max-cases 9000 --format json"))
            .exits(1)
            .audits()[0];
        assert!(
            findings(audit).iter().all(|it| it.starts_with("encode.wrong-output")),
            "{audit:#}"
        );
        sh(&format!("basediff diff {peer} {peer} --max-cases 900")).exits(0);
    }
    sh("basediff try -e z85 --op encode abc").exits(2).says("whole blocks of 4 bytes");
}

#[test]
fn discovery_learns_a_radix() {
    needs!("python3");
    let folder = Folder::new();
    folder.write(
        "base36.py",
        r#"
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
def encode(data):
    number, text = int.from_bytes(data, "big"), ""
    while number:
        number, text = number // 36, DIGITS[number % 36] + text
    return text
def decode(text):
    number = int(text + "", 36)
    return number.to_bytes((number.bit_length() + 7) // 8, "big")
"#,
    );
    let found = folder.sh("basediff discover .").exits(0).says(".#radix36");
    found.says("radix:0123456789abcdefghijklmnopqrstuvwxyz").says("base36.decode(text)");
}
