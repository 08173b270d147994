//! `basediff scan`, and SARIF.

use serde_json::{Value, json};

use crate::support::{Folder, has, needs};

const SCAN: &str = "basediff scan --max-cases 900";

fn npm_lock(packages: Value) -> String {
    format!("{:#}", json!({"lockfileVersion": 3, "packages": packages}))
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
