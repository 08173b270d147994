//! `basediff diff`, for a whole system.

use serde_json::json;

use crate::support::{Folder, sh, text};

const SYSTEM: &str = "rust/base32ct rust/data-encoding-base32 rust/base32 faulty/base32-empty-input --max-cases 2000";

#[test]
fn each_witness_shows_every_codec_and_the_groups_come_last() {
    let report = sh(&format!("basediff diff {SYSTEM} --format json")).exits(1).json();
    assert!(report["a"].is_null() && report["groups"].as_array().unwrap().len() == 4);
    assert!(
        report["differences"].as_array().unwrap().iter().all(|it| it["results"]
            .as_array()
            .unwrap()
            .len()
            == 4)
    );
    let run =
        sh("basediff diff rust/base64 rust/data-encoding-base64 rust/base64ct --max-cases 2000 --no-remedies")
            .exits(1);
    assert!(
        run.stdout.ends_with(
            "given: rust/base64, rust/base64ct\nIn no such group: rust/data-encoding-base64\n"
        ),
        "{}",
        run.stdout
    );
    run.says("rejects: rust/base64, rust/base64ct");
}

#[test]
fn a_baseline_and_vectors_are_written() {
    let folder = Folder::new();
    let diff = "basediff diff rust/base32 rust/base32ct --max-cases 500 --baseline known.toml";
    folder.sh(&format!("{diff} --update-baseline --save found.json")).exits(0);
    folder.sh("basediff check --vectors found.json").exits(0);
    folder.sh("basediff check rust/base32 --vectors found.json").exits(1);
    folder.write(
        "known.toml",
        folder.read("known.toml").replace("reason = \"\"", "reason = \"legacy\""),
    );
    folder.sh(diff).exits(0).says("reason    legacy");
}

#[test]
fn a_sample_is_the_stuff_of_the_witnesses() {
    let token = "eyJzdWIiOiJhZGEifQ==";
    let codecs = "rust/base64 rust/data-encoding-base64 --max-cases 500 --format json";
    let report = sh(&format!("basediff diff {codecs} --sample {token}")).exits(1).json();
    let difference = &report["differences"][0];
    assert!(text(&difference["input"]).starts_with(&hex::encode(token)), "{report:#}");
    assert_eq!((&difference["side"], &difference["a"]["outcome"]), (&json!("b"), &json!("reject")));
    sh(&format!("basediff diff {codecs} --sample ''")).exits(2).says("--sample takes");
}
