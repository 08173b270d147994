//! Files that earlier releases wrote. Every later one reads them whole.

use serde_json::Value;

use crate::support::released::{assert_keeps, released};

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

#[test]
fn the_vector_files_of_later_releases_open_whole() {
    for number in [2, 3] {
        let folder = released(number);
        let old: Value = serde_json::from_str(&folder.read("vectors.json")).unwrap();
        let new = folder.sh("basediff export --to json --vectors vectors.json").json();
        assert_keeps(&old["vectors"], &new["vectors"], "vectors");
        folder.sh("basediff check --vectors vectors.csv").exits(0);
        let table = folder.sh("basediff export --to json --vectors vectors.csv").json();
        let rows = folder.read("vectors.csv").lines().count() - 1;
        assert_eq!(table["vectors"].as_array().unwrap().len(), rows);
    }
}
