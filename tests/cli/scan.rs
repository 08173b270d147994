//! `basediff scan`, and SARIF.

use serde_json::{Value, json};

use crate::support::{Folder, has, needs, text};

const SCAN: &str = "basediff scan --max-cases 900";

fn npm_lock(packages: Value) -> String {
    format!("{:#}", json!({"lockfileVersion": 3, "packages": packages}))
}

/// `name line: why`, for each package of a scan that fetches nothing.
fn left_out(folder: &Folder) -> Vec<String> {
    let report = folder.sh(&format!("{SCAN} --format json")).exits(0).json();
    let line =
        |it: &Value| format!("{} {}: {}", text(&it["name"]), it["line"], text(&it["unchecked"]));
    report["packages"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn what_is_not_from_a_registry_is_listed_and_never_fetched() {
    let folder = Folder::new();
    folder.write("package-lock.json", r#"{"lockfileVersion": 3, "packages": {"": {},
        "node_modules/left-pad": {"version": "1.3.0"},
        "node_modules/short": {"name": "base64-js", "version": "1.5.1"},
        "node_modules/a/node_modules/bs58": {"version": "4.0.1", "resolved": "git+ssh://example.test/bs58.git#0"},
        "node_modules/hex": {"resolved": "packages/hex", "link": true},
        "node_modules/plain": {"version": "1.0.0", "resolved": "https://example.test/plain.tgz"}}}"#);
    folder.write("node_modules/plain/package.json", r#"{"name": "plain", "keywords": ["base32"]}"#);
    folder.write(
        "old/package-lock.json",
        r#"{"lockfileVersion": 1, "dependencies": {"a": {"version": "1.0.0", "dependencies": {
        "z85": {"version": "file:../z85"}}}}}"#,
    );
    folder.write("Cargo.lock", "[[package]]\nname = 'my-codec'\nversion = '1.0.0'\n[[package]]\nname = 'hex'\nversion = '0.4.3'\nsource = 'sparse+https://example.test/'");
    folder.write(
        "uv.lock",
        "[[package]]\nname = 'base45'\nversion = '1'\nsource = { git = 'https://example.test' }",
    );
    folder.write("requirements.txt", "\u{feff}# Ours.\r\nrequests[socks]==2.0 ; python_version > '3' \\\r\n  --hash=sha256:0\r\n-r more.txt\r\nbase58>=2  # any\r\n");
    folder.write("more.txt", "-r requirements.txt\n-e git+https://example.test/x#egg=b64tools\nbech32 @ https://example.test/b.zip");
    folder.write("yarn.lock", "");
    assert_eq!(
        left_out(&folder),
        [
            "pypi:b64tools 2: it comes from git",
            "pypi:bech32 3: it comes from a URL",
            "pypi:base58 5: it is not pinned to one version",
            "pypi:base45 2: it comes from git",
            "npm:short 3: it is an alias of base64-js",
            "npm:bs58 4: it comes from git",
            "npm:hex 5: it comes from a path",
            "npm:plain 6: it comes from a URL",
            "npm:z85 2: it comes from a path",
            "crate:my-codec 2: it comes from a path",
            "crate:hex 5: it comes from another registry",
        ]
    );
    for format in ["text", "markdown", "html", "junit", "sarif"] {
        let run = folder.sh(&format!("{SCAN} --format {format}")).exits(0);
        run.says("and 3 passed over")
            .says("yarn.lock: basediff does not read")
            .says("alias of base64-js");
    }
}

#[test]
fn a_lock_file_that_cannot_be_read_is_named_with_the_cause() {
    let table = [
        ("package-lock.json", "{\n<<<<<<< HEAD", "package-lock.json: this is not npm's lock file"),
        ("package-lock.json", r#"{"lockfileVersion": 9}"#, "lockfileVersion is 9"),
        ("Cargo.lock", "[[package]]\nname = 'hex'", "Cargo.lock:1: missing field `version`"),
        ("uv.lock", "version = 1\n[[package", "uv.lock:2:"),
        (
            "requirements.txt",
            "six==1\n<<<<<<< HEAD",
            "requirements.txt:2: \"<<<<<<< HEAD\" is not a requirement",
        ),
        ("requirements.txt", "-r gone.txt", "requirements.txt:1: cannot read gone.txt"),
        ("yarn.lock", "", "yarn.lock is of a kind that is not read"),
    ];
    for (name, content, words) in table {
        Folder::new().write(name, content).sh(SCAN).exits(2).says(words);
    }
    Folder::new().sh("basediff scan gone").exits(2).says("cannot scan");
    let folder = Folder::new();
    folder
        .write("requirements.txt", "six==1")
        .sh("basediff scan --out requirements.txt")
        .exits(2)
        .says("would overwrite");
}

#[test]
fn an_application_is_audited_gated_and_compared() {
    if !has("npm view hi-base32 version") {
        return;
    }
    let folder = Folder::new();
    let mut packages = json!({
        "node_modules/a/node_modules/hi-base32": {"version": "0.5.0"},
        "node_modules/encodeurl": {"version": "2.0.0"},
        "node_modules/hi-base32": {"version": "0.5.1"},
    });
    folder.write("package-lock.json", npm_lock(packages.clone()));
    let scan = format!("{SCAN} --data-as bytes");
    let run = folder.sh(&scan).exits(1).says("npm:hi-base32@0.5.0#base32 0.5.0 fails");

    run.says("No codec of ours was found in npm:encodeurl 2.0.0")
        .says("The base32 decoders of 2 packages disagree");
    folder.sh(&format!("{scan} --baseline known.toml --update-baseline")).exits(0);

    packages["node_modules/base64-js"] = json!({"version": "99.0.0"});
    folder.write("package-lock.json", npm_lock(packages));
    let sarif = folder
        .sh(&format!("{scan} --baseline known.toml --format sarif"))
        .exits(2)
        .says("npm:base64-js 99.0.0")
        .json();
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], false);
    let first = &sarif["runs"][0]["results"][0];
    assert_eq!(
        first["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "package-lock.json"}, "region": {"startLine": 4}})
    );
    assert_eq!(first["suppressions"][0]["kind"], "external");
}

#[test]
fn sarif_puts_a_finding_at_its_site() {
    needs!("cc");
    let folder = Folder::new();
    folder.write("my hex.h", "static long encode(const unsigned char *data, size_t len, char *out) {\n  return out[0] = (char)data[len], 0;\n}");
    let flags = r#"-e base16 --lang c --import '#include <stddef.h>' --import '#include "my hex.h"' --encode 'encode(data, len, out)'"#;
    let sarif = folder
        .sh(&format!("basediff audit --max-cases 300 --format sarif {flags}"))
        .exits(1)
        .json();
    let first = &sarif["runs"][0]["results"][0];
    assert_eq!([&first["ruleId"], &first["level"]], ["encode.memory", "error"]);
    assert_eq!(
        first["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "my%20hex.h"}, "region": {"startLine": 2}})
    );
}
