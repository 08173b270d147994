//! Files that earlier releases wrote. Every later one reads them whole.

use serde_json::Value;

use crate::support::{Folder, needs};

fn released(number: usize) -> Folder {
    let folder = Folder::new();
    folder.sh(&format!("cp -R \"$ROOT\"/tests/fixtures/released-{number}/* .")).exits(0);
    folder
}

/// Whether `new` has every key of `old`, with the same value. Words for people and counts of work may change.
fn assert_keeps(old: &Value, new: &Value, path: &str) {
    let may_change = [
        "summary",
        "message",
        "version",
        "reproduce",
        "found_at",
        "shrink_calls",
        "run",
        "skipped",
        "left_out",
    ];
    match old {
        Value::Object(keys) => {
            for (key, value) in keys {
                assert!(new.get(key).is_some(), "{path}.{key} is gone");
                if !may_change.contains(&key.as_str()) {
                    assert_keeps(value, &new[key], &format!("{path}.{key}"));
                }
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                let has_its_id =
                    |other: &&Value| item.get("id").is_some_and(|id| other["id"] == *id);
                let twin = new.as_array().and_then(|all| all.iter().find(has_its_id));
                match twin {
                    // Findings are sorted by impact, and one may have a witness that shows its sentence better.
                    None if item.get("rule").is_some() && item.get("id").is_some() => {
                        let is_heir = |other: &Value| {
                            ["rule", "level", "waived", "bytes"]
                                .iter()
                                .all(|key| other[key] == item[key])
                                && item
                                    .as_object()
                                    .unwrap()
                                    .keys()
                                    .all(|key| other.get(key).is_some() || key == "extent")
                        };
                        assert!(
                            new.as_array().unwrap().iter().any(is_heir),
                            "{path}[{at}] is gone"
                        );
                    }
                    _ => assert_keeps(item, twin.unwrap_or(&new[at]), &format!("{path}[{at}]")),
                }
            }
        }
        // How far the sizes climb depends on the machine's load, and a wider plan has more cases to skip.
        Value::String(sentence)
            if ["Input for more than", "The codec could not be given"]
                .iter()
                .any(|it| sentence.starts_with(it)) => {}
        _ => assert_eq!(old, new, "{path}"),
    }
}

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
    let old: Value = serde_json::from_str(&folder.read("vectors.json")).unwrap();
    let new = folder.sh("basediff export --to json --vectors vectors.json").json();
    assert_keeps(&old["vectors"], &new["vectors"], "vectors");
    folder.sh("basediff check --vectors vectors.csv").exits(0);
}

#[test]
fn a_baseline_from_before_codecs_for_strings_waives_only_their_leniencies() {
    needs!("node");
    let folder = Folder::new();
    let gate = "basediff audit . --max-cases 900 --no-remedies --baseline known.toml";
    let bytes =
        "exports.toBytes = exports.decode = (text) => Buffer.from(text.concat(), 'base64');";
    let strings = |end: &str| {
        format!("{bytes} exports.decodeText = (text) => exports.decode(text).toString(){end};")
    };
    folder.write("index.js", bytes).sh(&format!("{gate} --update-baseline")).exits(0);
    folder.write("index.js", strings("")).sh(gate).exits(1);
    folder.sh("sed -i.old '/^plan = /d' known.toml").exits(0);
    folder.sh(gate).exits(0).says("leniencies that the baseline is too old for");
    folder.write("index.js", strings(".trim()")).sh(gate).exits(1);
}
