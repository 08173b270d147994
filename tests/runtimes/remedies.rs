//! A remedy is offered only if its own flags pass an audit.

use serde_json::Value;

use crate::support::{Folder, needs, text};

/// The kinds of the remedies for a codec, each of which is audited again by its flags.
fn remedies(folder: &Folder, codec: &str) -> Vec<Value> {
    let run = folder.sh(&format!("basediff audit --max-cases 300 --format json {codec}")).exits(1);
    let remedies = run.audits()[0]["remedies"].as_array().unwrap().clone();
    for remedy in &remedies {
        let flags = remedy["flags"].as_array().unwrap().iter().map(text);
        folder
            .sh(&format!("basediff audit --no-remedies {}", shlex::try_join(flags).unwrap()))
            .exits(0);
    }
    remedies
}

fn kinds(codec: &str) -> Vec<String> {
    remedies(&Folder::with_remedies(), codec)
        .iter()
        .map(|remedy| text(&remedy["kind"]).into())
        .collect()
}

#[test]
fn each_language_has_a_guard() {
    needs!("python3", "node", "ruby", "php", "perl", "go", "javac");
    assert_eq!(kinds("python/base64url"), ["call", "guard"]);
    let java = "-e base64 --lang java --import 'import java.util.Base64;' \
        --encode 'Base64.getEncoder().encodeToString(data)' --decode 'Base64.getMimeDecoder().decode(text)'";
    let rust = "-e base16 --lang rust --no-sanitize --text-as str \
        --encode 'data.iter().map(|b| format!(\"{b:02X}\")).collect::<String>()' \
        --decode '(0..text.len() / 2).map(|at| u8::from_str_radix(text.get(2 * at..2 * at + 2)?, 16).ok()).collect::<Option<Vec<u8>>>()'";
    for codec in ["node/base64", "ruby/hex", "php/base64", "perl/base64", "go/base64", java, rust] {
        assert!(kinds(codec).contains(&"guard".into()), "{codec}");
    }
}

#[test]
fn a_format_with_lines_gets_no_guard_and_another_format_is_named() {
    needs!("ruby");
    let [remedy] = &remedies(&Folder::with_remedies(), "ruby/base64")[..] else { panic!() };
    let summary = text(&remedy["summary"]);
    assert!(summary.contains("strict_decode64") && summary.contains("wire format"), "{summary}");
    assert!(summary.contains("refuses text with a byte outside the alphabet"), "{summary}");
    assert!(kinds("ruby/base64 --no-remedies").is_empty());
}

#[test]
fn another_call_of_the_package_comes_first() {
    needs!("python3");
    let folder = Folder::with_remedies();
    folder.write(
        "mine.py",
        "import base64\ndef b32encode(data): return base64.b32encode(data)\n\
         def b32encode_fast(data): return base64.b32encode(data.rstrip(b'\\0'))",
    );
    let audits = folder.sh("basediff audit . --max-cases 300 --format json").exits(1).audits();
    let failing = audits.iter().find(|audit| audit["status"] == "fail").unwrap();
    let found = remedies(&folder, &format!("'{}'", text(&failing["codec"])));
    assert_eq!(found[0]["summary"], "mine.b32encode(data) has no errors.");
}
