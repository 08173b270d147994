//! Whatever is printed or saved for a finding brings it back.

use crate::support::{Folder, needs, text};

/// A base16 codec with the bug that `$BUG` names.
const BUGGY: &str = r#"
import base64, os, time
BUG, calls, is_strict, carry = os.environ["BUG"], 0, False, b""
def decode(text):
    global calls, is_strict, carry
    calls, text, carry = calls + 1, carry + text, b""
    if BUG == "carries" and len(text) % 2 and text.isalnum(): carry = text[-1:]
    if BUG == "turns-strict" and calls > 1500: is_strict = True
    if BUG == "pauses" and len(text) == 10: time.sleep(1)
    data = base64.b16decode(text, casefold=not is_strict)
    if BUG == "tires" and calls > 1500: return data + b"!"
    return data[:3000] if BUG == "truncates" else data.replace(b"MAGIC", b"")
"#;
const CODEC: &str = "-e base16 --lang python --import 'import buggy' --decode 'buggy.decode(text)'";

#[test]
fn the_reproduce_line_the_vector_and_the_exported_test_all_fail() {
    needs!("python3", "pytest");
    for bug in ["carries", "turns-strict", "tires", "truncates"] {
        let folder = Folder::new();
        let sh = |script: &str| {
            folder.write("buggy.py", BUGGY).sh(&format!("export BUG={bug}; {script}"))
        };
        let audit = &sh(&format!(
            "basediff audit {CODEC} --max-cases 3000 --save found.json --format json"
        ))
        .exits(1)
        .audits()[0];
        let reproduce = text(&audit["findings"][0]["reproduce"]);
        assert!(reproduce.starts_with("basediff try") && reproduce.len() < 400, "{reproduce}");
        sh(reproduce).exits(1).says(text(&audit["findings"][0]["rule"]));
        sh(&format!("basediff export --to csv --vectors found.json --out found.csv; basediff check --vectors found.csv {CODEC}")).exits(1);
        sh(&format!("basediff export --to pytest --vectors found.json --out test_it.py {CODEC}"))
            .exits(0);
        sh("python3 -m pytest -q").exits(1);
        sh("BUG=none python3 -m pytest -q").exits(0);
    }
}

#[test]
fn a_reproduce_line_keeps_the_time_out_and_the_vector_files() {
    needs!("python3");
    let folder = Folder::new();
    let mut data = vec![0; 600];
    fastrand::Rng::with_seed(1).fill(&mut data);
    let long = hex::encode_upper([&data[..], b"MAGIC"].concat());
    folder
        .write("buggy.py", BUGGY)
        .write("v.csv", format!("hex,base16\n{long},{long}\n0102030405,0102030405\n"));
    let audit = &folder
        .sh(&format!(
            "BUG=pauses basediff check --vectors v.csv {CODEC} --case-timeout 500ms --format json"
        ))
        .audits()[0];
    let findings = audit["findings"].as_array().unwrap();
    assert_eq!(findings.len(), 2);
    for finding in findings {
        folder
            .sh(&format!("BUG=pauses {}", text(&finding["reproduce"])))
            .exits(1)
            .says(text(&finding["rule"]));
    }
}
