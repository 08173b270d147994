//! What is said of decoders that work as real ones do, and how much each finding weighs.

use serde_json::Value;

use crate::support::{Folder, needs, sh, text};

const DECODERS: &str = r#"
import base64, re
SYMBOLS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
def word(group):
    return sum(max(SYMBOLS.find(c), 0) << 6 * (3 - at) for at, c in enumerate(group)).to_bytes(3, "big")
def in_groups(text):
    text = bytes(c for c in text if c in SYMBOLS + b"=")
    groups = [text[at:at + 4] for at in range(0, len(text) - 3, 4)]
    return bytes(b for g in groups for at, b in enumerate(word(g)) if at == 0 or g[at + 1] != 61)
def sized(text):
    size = len(text) * 3 // 4 - text[-2:].count(b"=") * text.endswith(b"=")
    return b"".join(word(text[at:at + 4]) for at in range(0, len(text), 4))[:max(size, 0)]
def strict(text):
    data = base64.b64decode(text, validate=True)
    return data if base64.b64encode(data) == text else None
def high_bytes(text):
    return strict(re.sub(b"[\x80-\xff]", b"/", text))
"#;

fn audit(call: &str) -> Value {
    let flags =
        "-e base64 --lang python --import 'from decoders import *' --max-cases 3000 --format json";
    Folder::new()
        .write("decoders.py", DECODERS)
        .sh(&format!("basediff audit {flags} {call}"))
        .audits()
        .remove(0)
}

/// Each finding, as `impact: summary`.
fn sentences(audit: &Value) -> Vec<String> {
    let sentence =
        |finding: &Value| format!("{}: {}", text(&finding["impact"]), text(&finding["summary"]));
    audit["findings"].as_array().unwrap().iter().map(sentence).collect()
}

#[test]
fn a_pipeline_is_predicted_and_each_of_its_steps_is_said_once() {
    needs!("python3");
    for (decoder, sentence) in [
        ("in_groups(text)", "misreads: silently drops an incomplete last group"),
        ("sized(text)", "misreads: sizes its output from the raw length"),
        ("high_bytes(text)", "misreads: reads \"\\x80\" to \"\\xff\" as \"/\""),
        ("strict(text.removeprefix(b\"base64:\"))", "lenient: strips \"base64:\" from the start"),
        (
            "strict(re.sub(b\"\\r?\\n\", b\"\", text))",
            "lenient: skips \"\\r\" straight before a line feed",
        ),
        (
            "base64.b64decode(text + b\"=\" * (-len(text) % 4))",
            "lenient: pads the text by its raw length",
        ),
    ] {
        let audit = audit(&format!("--decode '{decoder}'"));
        let said = sentences(&audit);
        assert_eq!(
            audit["dialect"]["predicted"], audit["dialect"]["fresh"],
            "{decoder}: {said:#?}"
        );
        assert_eq!(
            said.iter().filter(|it| it.starts_with(sentence)).count(),
            1,
            "{decoder}: {said:#?}"
        );
        assert!(!said.iter().any(|it| it.contains("drops one symbol")), "{said:#?}");
    }
}

#[test]
fn the_dialect_line_owns_up_to_findings_that_it_does_not_explain() {
    needs!("python3");
    let audit = audit("--decode 'strict(text.replace(b\"%3D\", b\"\"))'");
    assert!(
        text(&audit["dialect"]["summary"]).starts_with("the model does not explain"),
        "{audit:#}"
    );
}

#[test]
fn a_profile_is_named_only_if_the_codec_passes_it() {
    needs!("node");
    sh("basediff audit node/atob --max-cases 2000").exits(1).says("passes --profile whatwg");
    assert!(
        !sh("basediff audit node/base64 --max-cases 2000")
            .exits(1)
            .stdout
            .contains("passes --profile")
    );
}

#[test]
fn the_witness_of_garbage_gives_some_bytes() {
    needs!("python3");
    let decoder = r#"
SYMBOLS = b"ybndrfg8ejkmcpqxot1uwisza345h769"
def from_the_right(text):
    number = sum(max(SYMBOLS.find(c), 0) << 5 * at for at, c in enumerate(reversed(text[-2000:])))
    size = len(text) * 5 // 8
    return (number % 256 ** size).to_bytes(size, "big")
"#;
    let flags = "-e z-base-32 --lang python --import 'from decoder import *' --max-cases 2000";
    let audit = Folder::new()
        .write("decoder.py", decoder)
        .sh(&format!("basediff audit {flags} --format json --decode 'from_the_right(text)'"))
        .audits()
        .remove(0);
    let is_garbage = |finding: &&Value| text(&finding["summary"]).starts_with("returns garbage");
    let finding = audit["findings"].as_array().unwrap().iter().find(is_garbage).unwrap();
    assert_ne!(text(&finding["actual"]["output"]), "", "{finding}");
}
