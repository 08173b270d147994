//! Time-outs, pauses and signals.

use crate::support::{needs, sh};

fn python(imports: &str, call: &str) -> String {
    format!("-e base64 --lang python --import 'import base64, os, time; {imports}' {call}")
}

#[test]
fn one_stall_is_no_finding_and_hides_none() {
    needs!("python3");
    let stall = "stall = lambda d: len(d) > 8000 and os.path.exists(\"s\") and (os.remove(\"s\"), time.sleep(60))";
    let codec = python(stall, "--encode '(stall(data), base64.b64encode(data[:65535]))[1]'");
    let run = sh(&format!(
        "touch s; basediff audit --max-cases 20000 --case-timeout 1s --format json {codec}"
    ))
    .exits(1);
    assert!(matches!(&run.findings()[..], [only] if only.starts_with("encode.wrong-output")));
    run.says("1 time-out did not repeat");
}

#[test]
fn a_cliff_at_a_size_is_a_hang_for_audit_and_diff() {
    needs!("python3");
    let codec = python(
        "",
        "--decode 'time.sleep(60) if len(text) > 8192 else base64.b64decode(text, validate=True)'",
    );
    let flags = "--max-cases 3000 --case-timeout 500ms";
    sh(&format!("basediff diff {flags} python/base64-strict {codec}"))
        .exits(1)
        .says("one-crashes")
        .says("decode above");
    let cliff =
        python("", "--encode 'time.sleep(60) if len(data) > 200000 else base64.b64encode(data)'");
    sh(&format!("basediff audit {flags} {cliff}")).exits(1).says("[encode.hang]");
}
