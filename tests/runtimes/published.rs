//! Known bugs of published versions, on the real packages: one for each registry. The detection benchmark has all.

use serde_json::Value;

use crate::support::{has, needs, sh, skip, text};

#[path = "../../benches/support/known.rs"]
mod known;

/// Checks that each audit has the known bugs of its codec, with a witness as short as the known one. Returns how
/// many bugs that were.
pub(crate) fn assert_known_bugs(audits: &[Value]) -> usize {
    let mut count = 0;
    for audit in audits {
        for bug in known::BUGS.iter().filter(|bug| audit["codec"] == bug.codec) {
            count += 1;
            if text(&audit["version"]).starts_with(bug.version) {
                assert!(bug.is_in(audit).is_some(), "no {} in {audit:#}", bug.rule);
            } else {
                // A package is installed in its exact version. A runtime is whichever one is here.
                assert!(bug.codec.contains('/'), "{audit:#}");
                skip(&format!("the bug of {} is known in version {}", bug.codec, bug.version));
            }
        }
    }
    count
}

fn bugs_found_in(codecs: &str) -> usize {
    let flags = "--config \"$ROOT/benches/published.toml\" --format json --max-cases 4000";
    assert_known_bugs(&sh(&format!("basediff audit {flags} {codecs}")).exits(1).audits())
}

#[test]
fn crates() {
    assert_eq!(bugs_found_in("rust/base45 rust/base32"), 2);
    if has("cargo info base45@3.0.0") {
        assert_eq!(bugs_found_in("'crate base45 3.0.0'"), 1);
    }
}

#[test]
fn pypi() {
    if has("python3 -m pip index versions base45") {
        assert_eq!(bugs_found_in("'PyPI base45 0.4.1'"), 1);
        sh("basediff audit -e base45 --lang python --package base45==9.9.9 --decode text")
            .exits(2)
            .says("installing base45==9.9.9 with pip failed");
    }
}

#[test]
fn npm() {
    needs!("node", "npm");
    if has("npm view base45 version") {
        assert_eq!(bugs_found_in("'npm base45 3.0.0'"), 4);
    }
}
