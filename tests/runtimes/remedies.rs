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
    assert_eq!(kinds("python/base64url"), ["call"]);
    let java = "-e base64 --profile canonical --lang java --import 'import java.util.Base64;' \
        --encode 'Base64.getEncoder().encodeToString(data)' --decode 'Base64.getMimeDecoder().decode(text)'";
    // No crate of the catalogue has this prefix.
    let rust = "-e base16 --prefix x --lang rust --no-sanitize --text-as str \
        --encode 'data.iter().map(|b| format!(\"{b:02X}\")).fold(String::from(\"x\"), |all, it| all + &it)' \
        --decode '(0..text.len().saturating_sub(1) / 2).map(|at| u8::from_str_radix(text.get(2 * at + 1..2 * at + 3)?, 16).ok()).collect::<Option<Vec<u8>>>()'";
    for codec in ["node/base64", "ruby/hex", "php/base64", "perl/base64", "go/base64", java, rust] {
        assert!(kinds(codec).contains(&"guard".into()), "{codec}");
    }
}

#[test]
fn no_call_of_another_wire_format_is_offered() {
    needs!("ruby", "python3");
    assert!(kinds("ruby/base64").is_empty());
    assert!(kinds("python/base64url --no-padding").is_empty());
    assert!(kinds("python/base64 --no-remedies").is_empty());
}

#[test]
fn a_guard_keeps_the_lines_of_its_code() {
    needs!("node");
    let codec = "-e base64 --lang node --encode 'data.toString(\"base64\")' --decode 'Buffer.from( // ours\n text, \"base64\")'";
    let summary = text(&remedies(&Folder::with_remedies(), codec)[0]["summary"]).to_owned();
    assert!(
        summary.contains("// ours\n") && summary.contains("refuses text with a byte outside"),
        "{summary}"
    );
}

#[test]
fn diff_ends_with_calls_that_agree() {
    needs!("node", "python3");
    let folder = Folder::new();
    let report = folder
        .sh("basediff diff python/base64 node/base64 --max-cases 300 --format json")
        .exits(1)
        .json();
    let remedies = report["remedies"].as_array().unwrap();
    assert_eq!(remedies.len(), 2);
    for remedy in remedies {
        let flags = shlex::try_join(remedy["flags"].as_array().unwrap().iter().map(text)).unwrap();
        folder.sh(&format!("basediff diff --max-cases 300 rust/base64 {flags}")).exits(0);
    }
}

#[test]
fn a_habit_of_the_standard_decoder_is_one_line_and_names_its_entry() {
    needs!("node");
    let folder = Folder::new();
    folder.write(
        "index.js",
        "exports.decodeBase64 = (text) => Buffer.from(text.toString(), 'base64');",
    );
    let audit = "basediff audit . --max-cases 300";
    let run = folder
        .sh(audit)
        .exits(1)
        .says(r#"invalid text as the standard Buffer.from(text, "base64") does"#);
    assert!(run.stdout.lines().count() <= 12, "{}", run.stdout);
    let audits = folder.sh(&format!("{audit} --format json")).audits();
    assert!(
        audits[0]["findings"].as_array().unwrap().iter().all(|it| it["same_as"] == "node/base64")
    );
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
