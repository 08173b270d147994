//! Files that earlier releases wrote. Every later one reads them whole.

use serde_json::Value;

use crate::support::Folder;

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
fn vector_files_open_whole() {
    let folder = released(1);
    let old: Value = serde_json::from_str(&folder.read("vectors.json")).unwrap();
    assert_keeps(
        &old["vectors"],
        &folder.sh("basediff export --to json --vectors vectors.json").json()["vectors"],
        "vectors",
    );
    let table = folder.read("vectors.csv");
    let wycheproof: Value = serde_json::from_str(&folder.read("wycheproof.json")).unwrap();
    for (file, count) in [
        ("vectors.csv", table.lines().count() - 1),
        ("wycheproof.json", wycheproof["numberOfTests"].as_u64().unwrap() as usize),
    ] {
        folder.sh(&format!("basediff check --vectors {file}")).exits(0);
        let read =
            folder.sh(&format!("basediff export --to json --vectors {file}")).exits(0).json();
        assert_eq!(read["vectors"].as_array().unwrap().len(), count);
    }
    let again = folder.sh("basediff export --to csv --vectors vectors.csv").stdout;
    assert!(table.lines().zip(again.lines()).all(|(old, new)| new.starts_with(old)), "{again}");
}

#[test]
fn the_footprint_of_a_codec_with_state_outlives_a_wider_plan() {
    released(2).sh("basediff audit faulty/base64-stale-buffer --baseline stateful.toml").exits(0);
}
