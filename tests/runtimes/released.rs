//! Files that earlier releases wrote. Every later one reads them whole.

use serde_json::Value;

use crate::support::released::{assert_keeps, released};
use crate::support::{has, needs};

#[test]
fn the_baseline_and_the_config_still_pass_and_the_report_keeps_its_keys() {
    needs!("python3", "node", "cc");
    let folder = released(1);
    let old: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    let codecs = "tokens resolv truncates node/base64 rust/base45 rust/base32 faulty/base64-stream-forgets-padding faulty/base45-trailing-zero";
    let run = folder.sh(&format!(
        "basediff audit --config basediff.toml {codecs} --baseline baseline.toml --format json"
    ));
    let new = run.exits(0).says("to tighten them").json();
    assert_keeps(&old, &new, "report");
}

#[test]
fn the_second_releases_footprints_and_discovered_names_still_pass() {
    needs!("python3", "cc");
    let folder = released(2);
    let codecs = "short-buffer chunks modhex ./project rust/base45 faulty/z85-overflow-wraps faulty/base58-loses-leading-zeros";
    for (command, report) in [
        (format!("audit --config basediff.toml {codecs}"), "audit.json"),
        ("diff rust/base32 rust/base32ct".into(), "diff.json"),
    ] {
        let run = folder.sh(&format!(
            "basediff {command} --baseline baseline.toml --case-timeout 20s --format json"
        ));
        assert_keeps(
            &serde_json::from_str(&folder.read(report)).unwrap(),
            &run.exits(0).json(),
            report,
        );
    }
}

#[test]
fn the_third_releases_gates_still_pass_and_its_reports_keep_their_keys() {
    needs!("python3", "node", "cc");
    if !has("python3 -m pip index versions base45") {
        return;
    }
    let folder = released(3);
    let codecs = "prefixed strings sizes ./project faulty/base58check-compares-strings faulty/bech32m-ignores-last-symbol";
    for (command, report) in [
        (format!("audit --config basediff.toml {codecs}"), "audit.json"),
        ("scan app".into(), "scan.json"),
        ("diff rust/base32 rust/base32ct".into(), "diff.json"),
    ] {
        let run = folder.sh(&format!(
            "basediff {command} --baseline baseline.toml --case-timeout 20s --format json"
        ));
        assert_keeps(
            &serde_json::from_str(&folder.read(report)).unwrap(),
            &run.exits(0).json(),
            report,
        );
    }
}
