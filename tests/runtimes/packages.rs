//! A verdict on a package covers each of its calls, and is about the right code.

use serde_json::Value;

use crate::support::{Folder, Run, has, needs, text};

const AUDIT: &str = "basediff audit . --max-cases 300 --format json";
const ENCODE: &str = "(data) => Buffer.from(data).toString('hex')";
const DECODE: &str = "(text) => { if (!/^([0-9a-f]{2})*$/.test(text)) throw new Error('no'); return Buffer.from(text, 'hex'); }";

fn node(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("index.js", source);
    folder
}

/// Each call of the package, with its status.
fn statuses(run: &Run) -> Vec<String> {
    let line = |call: &Value| format!("{} {}", text(&call["call"]), text(&call["status"]));
    let mut lines: Vec<String> =
        run.json()["packages"][0]["calls"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_call_whose_name_binds_fails_however_broken_it_is() {
    needs!("node");
    let audit = |encode: &str, decode: &str| {
        node(&format!("exports.hexEncode = {encode}; exports.hexDecode = {decode};")).sh(AUDIT)
    };
    audit(ENCODE, DECODE).exits(0);
    for broken in ["(x) => missing()", "(x) => undefined", "(x) => Buffer.from('??')"] {
        for run in [audit(ENCODE, broken), audit(broken, DECODE)] {
            assert_ne!(run.code, 0, "{broken}: {}", run.stdout);
            assert_eq!(statuses(&run), ["lib.hexDecode audited", "lib.hexEncode audited"]);
        }
    }
}

#[test]
fn every_candidate_has_a_status_and_what_is_no_codec_raises_no_alarm() {
    needs!("node");
    let folder = node(&format!(
        "exports.hexEncode = {ENCODE}; exports.hexDecode = {DECODE};
         exports.hexDecodeFast = (text) => Buffer.from(text, 'hex');
         exports.sha256Hex = (data) => require('crypto').createHash('sha256').update(data).digest('hex');
         exports.toHex = (n) => {{ if (typeof n !== 'number') throw new TypeError('no'); return n.toString(16); }};
         exports.fromBase64 = (text) => text.replaceAll('=', '').replaceAll('+', '-').replaceAll('/', '_');
         exports.encodeFile = (path) => path;"
    ));
    let run = folder.sh(AUDIT).exits(1);
    let expected = [
        "lib.encodeFile uncalled",
        "lib.fromBase64 other",
        "lib.hexDecode audited",
        "lib.hexDecodeFast audited",
        "lib.hexEncode audited",
        "lib.sha256Hex other",
        "lib.toHex other",
    ];
    assert_eq!(statuses(&run), expected);
    assert!(run.audits()[0]["unchecked"].to_string().contains("lib.encodeFile"));
    let run = folder.sh(&format!("{AUDIT} --skip-call '*Fast'")).exits(0);
    assert!(statuses(&run).contains(&"lib.hexDecodeFast skipped".into()));
}

#[test]
fn half_a_codec_is_incomplete_until_the_other_half_is_skipped() {
    needs!("python3");
    let folder = Folder::new();
    folder.write(
        "mine.py",
        "import base64\ndef b32encode(data): return base64.b32encode(data)\ndef b32decode(text, table, mode): return table[mode](text)",
    );
    folder.sh(AUDIT).exits(2).says("--skip-call mine.b32decode");
    folder.sh(&format!("{AUDIT} --skip-call mine.b32decode")).exits(0);
}

#[test]
fn a_folder_is_the_same_however_it_is_spelt() {
    needs!("node");
    let folder = Folder::new();
    folder.write("app/package.json", r#"{"name": "app", "version": "4.5.6"}"#);
    folder.write("app/index.js", "exports.hexDecode = (text) => Buffer.from(text, 'hex');");
    let audit = "basediff audit --max-cases 300 --format json --baseline known.toml";
    folder.sh(&format!("{audit} ./app --update-baseline")).exits(0);
    for spelling in ["app", "app/", "\"$PWD/app\""] {
        let report = folder.sh(&format!("{audit} {spelling}")).exits(0).json();
        assert_eq!(report["packages"][0]["version"], "4.5.6");
    }
}

#[test]
fn a_package_of_the_same_name_from_another_place_is_not_taken_from_the_cache() {
    if !has("python3 -m pip --version") {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "wheels.py",
        r#"
import os, zipfile
for place, data in [("good", "data"), ("bad", "data.rstrip(b'\\0')")]:
    os.mkdir(place)
    with zipfile.ZipFile(f"{place}/mine-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("mine.py", f"import base64\ndef b32encode(data): return base64.b32encode({data})")
        wheel.writestr("mine-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
        wheel.writestr("mine-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("mine-1.0.dist-info/RECORD", "mine.py,,\n")
"#,
    );
    folder.sh("python3 wheels.py").exits(0);
    for (place, code) in [("good", 0), ("bad", 1)] {
        let from = format!("PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD/{place} BASEDIFF_CACHE=$PWD/cache");
        folder.sh(&format!("{from} basediff audit pypi:mine==1.0 --max-cases 3000")).exits(code);
    }
}
