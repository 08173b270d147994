//! Subcommands, exit codes and bad input, with nothing but Rust installed.

use serde_json::json;

use crate::support::{Folder, sh, text};

#[test]
fn the_report_has_the_keys_of_the_contract() {
    let report =
        sh("basediff audit faulty/base45-trailing-zero --format json --seed 3").exits(1).json();
    assert_eq!((&report["format"], &report["seed"]), (&json!(1), &json!(3)));
    let (audit, finding) = (&report["audits"][0], &report["audits"][0]["findings"][0]);
    let expected = json!({"codec": "faulty/base45-trailing-zero", "version": env!("CARGO_PKG_VERSION"), "encoding": "base45", "profile": "rfc", "status": "fail"});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&audit[key], value));
    assert!(
        (300_000..400_000).contains(&audit["cases"]["run"].as_u64().unwrap())
            && audit["cases"]["skipped"] == 0
    );
    let expected = json!({
        "rule": "encode.wrong-output", "level": "error", "clause": "RFC 9285 §4", "op": "encode", "input": "0000",
        "expected": {"result": "valid", "output": "303030"}, "actual": {"outcome": "ok", "output": "3030"},
        "extent": {"count": 2025, "total": 65536, "of": "pairs"},
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&finding[key], value));
    assert_eq!(text(&finding["id"]).len(), 12);
    sh(text(&finding["reproduce"])).exits(1).says("error[encode.wrong-output]");
}

#[test]
fn a_saved_vector_fails_its_codec_and_not_the_reference() {
    let folder = Folder::new();
    let codecs = "faulty/base45-trailing-zero faulty/base64-stream-forgets-padding";
    folder.sh(&format!("basediff audit {codecs} --max-cases 2000 --save found.json")).exits(1);
    folder.sh("basediff check --vectors found.json").exits(0);
    let checks = folder.sh(&format!("basediff check {codecs} --vectors found.json")).exits(1);
    checks.says("2 codecs: 2 failed");
}

#[test]
fn the_built_in_crates_diverge_exactly_as_the_fuzzer_knows() {
    sh("basediff audit rust --max-cases 20000 --profile canonical --baseline \"$ROOT/vectors/known-divergences.toml\"").exits(0);
    sh("basediff audit rust/base45 --verbose")
        .exits(1)
        .says("error[decode.tail-overflow] rust/base45 3.2.0")
        .says("1,769 of 2,025 two-symbol texts");
}

#[test]
fn check_runs_the_built_in_vectors_or_the_files_given() {
    sh("basediff check").exits(0);
    sh("basediff check rust/base32ct-lower-unpadded rust/hex rust/base64-stream").exits(0);
    sh("basediff check faulty/base45-trailing-zero --vectors \"$ROOT/vectors/rfc/base45.json\"")
        .exits(0);
    for fault in
        ["base45-trailing-zero", "base32-symbol-count", "base32-pads-anywhere", "base64-pad-count"]
    {
        sh(&format!("basediff check faulty/{fault}")).exits(1);
    }
    let folder = Folder::new();
    folder
        .write("wrong.csv", "hex,base45\n0010,G0\n")
        .write("lax.csv", "hex,base64,result\n67,Zg,acceptable\n");
    folder.sh("basediff check --vectors wrong.csv").exits(1).says("encode.wrong-output");
    folder.sh("basediff check --verbose --vectors lax.csv").exits(1).says("decode.wrong-output");
    folder.sh("basediff check rust/base64 --vectors wrong.csv").exits(2).says("no base64 vector");
}

#[test]
fn bad_input_is_exit_2_with_the_cause() {
    let folder = Folder::new();
    folder
        .write("none.json", r#"{"format": 1, "encoding": "base45", "vectors": []}"#)
        .write("broken.json", "{\n\"format\": 1,\noops");
    folder.write("typo.toml", "[[codec]]\nencoding = \"base45\"\nlang = \"python\"\nencode = \"data\"\ndecod = \"text\"\n");
    std::fs::File::create(folder.path("huge.csv")).unwrap().set_len(1 << 30).unwrap();
    let table = [
        ("check --vectors none.json", "none.json:1: the file has no vectors"),
        ("check --vectors broken.json", "broken.json:3: key must be a string"),
        ("check --vectors absent.json", "cannot read absent.json"),
        ("check --vectors huge.csv", "larger than the limit of 64 MiB"),
        ("audit rust/base54", "the nearest is `rust/base"),
        ("audit pyhton", "the nearest is `python`"),
        ("audit -e bas64 rust", "base64"),
        ("audit", "name a codec"),
        ("audit --config typo.toml", "typo.toml:5: unknown key \"decod\"; the nearest is `decode`"),
        ("audit -e base45 --encode data", "--encode needs --lang"),
        ("audit --lang python --encode data", "pass -e"),
        ("audit rust/base45 --profile whatwg", "is for base64 and base64url"),
        ("audit rust/base64 --lowercase", "--lowercase does not apply"),
        (
            "audit rust/base45 --save broken.json",
            "not saving over a file that cannot be read: broken.json:3",
        ),
        ("audit rust/base45 --save same --out same", "would overwrite"),
        ("export --to go rust/base45", "not described in go"),
        ("export --to csv --rule decode.symbl", "the nearest is `decode.symbol`"),
        ("export --to csv -e base45 --rule decode.case", "no vector to export"),
        ("diff rust/base45 rust/base64", "cannot be meant to read the same text"),
        ("triage absent", "cannot read absent"),
    ];
    for (arguments, message) in table {
        folder.sh(&format!("basediff {arguments}")).exits(2).says(message);
    }
    assert_eq!(folder.read("broken.json"), "{\n\"format\": 1,\noops");
}

#[test]
fn a_failed_save_still_reports_and_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.sh("basediff export --to json -e base45 --out old.json").exits(0);
    let old = folder.read("old.json");
    // No file may grow past one block, so the new version cannot be written.
    folder
        .sh("trap '' XFSZ; ulimit -f 1; basediff audit faulty/base16-no-zero-fill --save old.json")
        .exits(2)
        .says("cannot write old.json")
        .says("encode.wrong-output");
    assert_eq!(folder.read("old.json"), old);
    assert_eq!(folder.sh("ls -A").stdout, "old.json\n");
}

#[test]
fn triage_shrinks_an_artifact_to_a_regression_vector() {
    let folder = Folder::new();
    folder
        .write("base45_diff/crash-1", b"any long prefix.\x07\x41")
        .write("base45_diff/crash-2", "V5");
    folder.sh("basediff triage base45_diff").exits(0).says("no new divergence");
    folder
        .sh("BASEDIFF_FAULT=base45-trailing-zeros basediff triage base45_diff")
        .exits(2)
        .says("the nearest is `faulty/base45-trailing-zero`");
    folder.sh("BASEDIFF_FAULT=base45-trailing-zero basediff triage base45_diff/crash-1 --save found.json").exits(1).says("expected  \"000\"");
    let saved: serde_json::Value = serde_json::from_str(&folder.read("found.json")).unwrap();
    let vector = &saved["vectors"][0];
    assert_eq!(
        (text(&vector["data"]), text(&vector["text"]), text(&vector["found"][0]["output"])),
        ("0000", "000", "3030")
    );
    assert!(text(&vector["found"][0]["original"]).ends_with("0741"));
}

#[test]
fn try_shows_each_decoder_beside_the_reason() {
    sh("basediff try -e base45 V5")
        .exits(1)
        .says("a final pair above 255 at 0")
        .says("error[decode.tail-overflow]")
        .says("rust/qr-base45");
    sh("basediff try -e base64url -- -w== rust/base64-url").exits(0).says("fb");
    sh("basediff try -e base64 AA==AA== --splits 4 faulty/base64-stream-forgets-padding")
        .exits(1)
        .says("decode.chunking");
}

#[test]
fn diff_puts_what_one_writes_and_the_other_misreads_first() {
    sh("basediff diff rust/base64 rust/base64-simd --max-cases 20000")
        .exits(0)
        .says("0 differences");
    let report =
        sh("basediff diff faulty/base45-trailing-zero rust/base45 --max-cases 20000 --format json")
            .exits(1)
            .json();
    let found: Vec<_> = report["differences"]
        .as_array()
        .unwrap()
        .iter()
        .map(|difference| (text(&difference["kind"]), text(&difference["input"])))
        .collect();
    assert_eq!(found, [("misread", "0000"), ("one-accepts", "5635")]);
}

#[test]
fn a_group_with_a_missing_runtime_never_passes() {
    let bare = "B=$(command -v basediff); PATH=/nonexistent; $B";
    sh(&format!("{bare} audit ruby")).exits(2).says("`ruby` was not found");
    sh(&format!("{bare} list ruby")).exits(0).says("no: needs ruby");
}

#[test]
fn vector_files_of_several_seeds_merge_cleanly() {
    let folder = Folder::new();
    folder.sh("basediff audit rust/qr-base45 --max-cases 999 --save 0.json; for s in 1 2; do basediff audit rust/base45 --max-cases 999 --seed $s --save $s.json; done").exits(1);
    let merged = folder
        .sh("basediff export --to json --vectors 0.json --vectors 1.json --vectors 2.json")
        .exits(0)
        .json();
    assert_eq!(merged["vectors"].as_array().unwrap().len(), 1);
}
