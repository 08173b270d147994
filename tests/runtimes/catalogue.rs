//! Every entry of the catalogue, on its real runtime.

use serde_json::Value;

use crate::published::assert_known_bugs;
use crate::support::{findings, needs, sh, text};

/// Audits each entry of a group on a sample of the plan. Between them they have this many known bugs.
fn group(name: &str, bugs: usize) -> Vec<Value> {
    let audits = checked(&format!("{name} --max-cases 4000"));
    assert_eq!(assert_known_bugs(&audits), bugs);
    audits
}

/// Each one-shot decoder has at most 10 findings, and a dialect that predicts every fresh input.
fn checked(arguments: &str) -> Vec<Value> {
    let audits = sh(&format!("basediff audit {arguments} --format json --case-timeout 20s"))
        .exits(1)
        .audits();
    for audit in &audits {
        let (codec, dialect) = (text(&audit["codec"]), &audit["dialect"]);
        assert!(
            findings(audit).len() <= 10
                && !findings(audit).iter().any(|finding| finding.starts_with("encode.")),
            "{audit:#}"
        );
        assert!(
            codec.ends_with("-stream") || dialect["predicted"] == dialect["fresh"],
            "{codec}: {dialect}"
        );
    }
    audits
}

fn entry<'a>(audits: &'a [Value], name: &str) -> &'a Value {
    audits.iter().find(|audit| audit["codec"] == name).unwrap()
}

#[test]
fn python() {
    needs!("python3");
    let audits = group("python", 3);
    assert!(findings(entry(&audits, "python/base16")).is_empty());
    let dialect = text(&entry(&audits, "python/base64")["dialect"]["summary"]);
    assert!(
        dialect.starts_with("skips every byte outside the alphabet; ")
            && dialect.ends_with("; ignores spare bits"),
        "{dialect}"
    );
}

#[test]
fn node() {
    needs!("node");
    group("node", 1);
    assert!(
        sh("basediff audit node/atob --profile whatwg --max-cases 20000 --format json")
            .exits(0)
            .findings()
            .is_empty()
    );
}

#[test]
fn go() {
    needs!("go");
    assert_eq!(entry(&group("go", 3), "go/hex-stream")["status"], "pass");
}

#[test]
fn java() {
    needs!("javac", "java");
    assert_eq!(entry(&group("java", 0), "java/base64")["status"], "pass");
}

#[test]
fn ruby() {
    needs!("ruby");
    assert!(findings(entry(&group("ruby", 0), "ruby/base64-strict")).is_empty());
}

#[test]
fn php_perl_and_c() {
    needs!("php", "perl", "cc");
    if crate::support::has("getconf GNU_LIBC_VERSION") {
        for name in ["php", "perl", "c"] {
            group(name, 0);
        }
    }
}

#[test]
fn coreutils() {
    needs!("basenc");
    // Each case costs a process, so the others get only the vectors.
    assert_eq!(assert_known_bugs(&checked("coreutils/base32hex --max-cases 100")), 1);
    let checks = sh("basediff check coreutils --format json --case-timeout 20s").exits(1).audits();
    assert_eq!(checks.iter().filter(|check| check["status"] == "fail").count(), 5);
}

#[test]
fn openssl() {
    needs!("openssl");
    let audits =
        sh("basediff audit openssl/base64 --max-cases 300 --format json --case-timeout 20s")
            .exits(1)
            .audits();
    assert_eq!(assert_known_bugs(&audits), 1);
    // Its buffer of 1,024 bytes has faults of its own, beside those of the dialect.
    let (at_buffer_end, others): (Vec<String>, Vec<String>) =
        findings(&audits[0]).into_iter().partition(|finding| finding.len() > 2 * 1024);
    assert!(at_buffer_end.len() <= 2 && others.len() <= 9, "{:#}", audits[0]);
    sh("basediff check --verbose openssl/base64-one-line --case-timeout 20s")
        .exits(1)
        .says("decode.length");
}
