//! Exported data reads back.

use serde_json::{Value, json};

use crate::support::{Folder, text};

fn demands(folder: &Folder, arguments: &str) -> Vec<Value> {
    let mut vectors = folder.sh(&format!("basediff export --to json {arguments}")).exits(0).json()
        ["vectors"]
        .as_array()
        .unwrap()
        .clone();
    for vector in &mut vectors {
        vector
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["found", "comment", "encoding"].contains(&key.as_str()));
    }
    vectors.sort_by_key(|vector| vector["id"].to_string());
    vectors
}

#[test]
fn every_data_format_reads_back_exactly() {
    let folder = Folder::new();
    for format in ["json", "wycheproof", "csv"] {
        folder.sh(&format!("basediff export --to {format} --out all")).exits(0);
        assert_eq!(demands(&folder, "--vectors all"), demands(&folder, ""), "{format}");
    }
    let wycheproof = folder
        .sh("basediff export --to wycheproof -e base45 --rule decode.overflow --result invalid")
        .json();
    let tests = wycheproof["testGroups"][0]["tests"].as_array().unwrap();
    assert_eq!(wycheproof["numberOfTests"], tests.len());
    assert_eq!(
        (&tests[0]["tcId"], &tests[0]["text"], &tests[0]["result"]),
        (&json!(1), &json!("GGW"), &json!("invalid"))
    );
    assert_eq!(
        (text(&wycheproof["schema"]), text(&wycheproof["testGroups"][0]["source"]["name"])),
        ("base_encoding_test_schema_v1.json", "basediff")
    );
    folder
        .sh("basediff export --to wycheproof -e base64 --profile whatwg")
        .says("\"DecodeOnly\": {");
    assert!(wycheproof["notes"][text(&tests[0]["flags"][0])].is_object());
}

#[test]
fn no_csv_cell_can_become_a_formula() {
    let folder = Folder::new();
    let vector = |text: &str| json!({"result": "invalid", "text": text, "id": text, "comment": text, "rules": [text]});
    let vectors = ["=1+1", "+00", "-00", "@x", " =1", "\t=1", "a;=1"].map(vector);
    folder.write(
        "v.json",
        json!({"format": 1, "encoding": "base45", "vectors": vectors}).to_string(),
    );
    let table = folder.sh("basediff export --to csv --vectors v.json").exits(0).stdout;
    assert!(
        !table
            .split([',', ';', '\n', '\t'])
            .any(|cell| cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@'])),
        "{table}"
    );
}

#[test]
fn a_corpus_has_a_file_for_each_input() {
    let folder = Folder::new();
    folder
        .write("v.csv", "id,hex,base45\n../../escape,0010,G00\n")
        .sh("basediff export --to corpus --vectors v.csv --out seeds")
        .exits(0);
    assert_eq!(folder.sh("cat seeds/*").stdout, "\0\x10G00");
}
