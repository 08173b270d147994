//! The fixtures of earlier releases, and how their reports may change.

use serde_json::Value;

use super::Folder;

pub(crate) fn released(number: usize) -> Folder {
    let folder = Folder::new();
    folder.sh(&format!("cp -R \"$ROOT\"/tests/fixtures/released-{number}/* .")).exits(0);
    folder
}

/// Whether `new` has every key of `old`, with the same value. Words for people and counts of work may change.
pub(crate) fn assert_keeps(old: &Value, new: &Value, path: &str) {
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
        "fresh",
        "predicted",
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
        // What is left out depends on the machine's load, the plan, and whether a gate has to run all of it.
        Value::Array(_) if path.ends_with(".unchecked") => assert!(new.is_array(), "{path}"),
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
        _ => assert_eq!(old, new, "{path}"),
    }
}
