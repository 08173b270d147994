//! Other people's test sets, if they lie beside the repository. They are not part of it.

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, say_skipped};

/// Turns each case into a vector, and checks them all against the reference.
fn check(file: &str, vector: impl Fn(&Value) -> Option<Value>, count: usize) {
    let Ok(cases) = std::fs::read(format!("{ROOT}/../shared/public-vectors/{file}")) else {
        return say_skipped("../shared/public-vectors is absent");
    };
    let vectors: Vec<Value> =
        serde_json::from_slice::<Vec<Value>>(&cases).unwrap().iter().filter_map(vector).collect();
    assert_eq!(vectors.len(), count);
    let folder = Folder::new();
    folder
        .write("vectors.json", json!({"format": 1, "vectors": vectors}).to_string())
        .sh("basediff check --vectors vectors.json")
        .exits(0);
}

fn result(data: &Value) -> &'static str {
    if data.is_null() { "invalid" } else { "valid" }
}

fn forgiving(encoding: &Value, text: &Value, data: Value) -> Value {
    json!({"encoding": encoding, "profile": "whatwg", "only": "decode", "result": result(&data), "text": text, "data": data})
}

#[test]
fn whatwg_agrees_with_wpt() {
    let hex =
        |bytes: &Value| serde_json::from_value::<Vec<u8>>(bytes.clone()).ok().map(hex::encode);
    check(
        "wpt-base64/base64.json",
        |case| Some(forgiving(&json!("base64"), &case[0], json!(hex(&case[1])))),
        80,
    );
}

#[test]
fn whatwg_agrees_with_the_loose_cases_of_test262() {
    let is_loose =
        |case: &Value| case["fn"] == "fromBase64" && case["lastChunkHandling"] == "loose";
    check(
        "test262/cases.json",
        |case| {
            is_loose(case).then(|| forgiving(&case["alphabet"], &case["text"], case["hex"].clone()))
        },
        59,
    );
}

#[test]
fn base45_agrees_with_the_certificate_payloads() {
    let vector = |case: &Value| {
        Some(
            json!({"encoding": "base45", "result": result(&case["hex"]), "text": case["base45"], "data": case["hex"]}),
        )
    };
    check("dgc-testdata/pairs.json", vector, 31);
}
