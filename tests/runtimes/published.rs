//! Known bugs of published versions, on the real packages.

use serde_json::Value;

use crate::support::{findings, has, needs, sh, skip, text};

#[path = "../../benches/support/known.rs"]
mod known;

/// Checks that each audit has the known bugs of its codec, with a witness as short as the known one.
pub(crate) fn assert_known_bugs(audits: &[Value]) {
    for audit in audits {
        for bug in known::BUGS.iter().filter(|bug| audit["codec"] == bug.codec) {
            if text(&audit["version"]).starts_with(bug.version) {
                assert!(bug.is_in(audit).is_some(), "no {} in {audit:#}", bug.rule);
            } else {
                // A package is installed in its exact version. A runtime is whichever one is here.
                assert!(bug.codec.contains('/'), "{audit:#}");
                skip(&format!("the bug of {} is known in version {}", bug.codec, bug.version));
            }
        }
    }
}

fn audit(registry: &str) -> Vec<Value> {
    // A sample of the plan has no input of megabytes; the benchmark finds those bugs.
    let names = known::BUGS
        .iter()
        .filter(|bug| bug.codec.starts_with(registry) && bug.length < 1 << 20)
        .map(|bug| format!("'{}' ", bug.codec));
    let config = "--config \"$ROOT/benches/published.toml\" --format json --max-cases 20000";
    let audits =
        sh(&format!("basediff audit --no-remedies {config} {}", names.collect::<String>()))
            .exits(1)
            .audits();
    assert_known_bugs(&audits);
    audits
}

#[test]
fn crates() {
    assert_known_bugs(
        &sh("basediff audit rust/base45 rust/base32 --max-cases 4000 --format json").audits(),
    );
    if has("cargo info base45@3.0.0") {
        assert_eq!(audit("crate").len(), 8);
    }
}

#[test]
fn pypi() {
    needs!("python3");
    if has("python3 -m pip index versions base45") {
        assert_eq!(audit("PyPI").len(), 2);
        sh("basediff audit -e base45 --lang python --package base45==9.9.9 --decode text")
            .exits(2)
            .says("installing base45==9.9.9 with pip failed");
    }
}

#[test]
fn npm() {
    needs!("node", "npm");
    if has("npm view base45 version") {
        assert_eq!(findings(&audit("npm")[0]).len(), 4);
    }
}
