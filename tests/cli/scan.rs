//! `basediff scan`, and SARIF.

use serde_json::Value;

use crate::support::{Folder, text};

const SCAN: &str = "basediff scan --max-cases 900";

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
fn a_file_that_is_only_included_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("requirements.txt", "-r base.txt\n").write("base.txt", "flask==3.0.0\n");
    folder.sh("basediff scan --out base.txt").exits(2).says("would overwrite");
    assert_eq!(folder.read("base.txt"), "flask==3.0.0\n");
}
