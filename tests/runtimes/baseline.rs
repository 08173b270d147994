//! The CI gate.

use crate::support::Folder;

#[test]
fn a_folder_that_has_lost_a_codec_fails_the_gate_until_it_is_updated() {
    crate::support::needs!("python3");
    let folder = Folder::new();
    let gate = |source: &str, flags: &str| {
        folder.write(
            "app/tokens.py",
            format!("import base64\ndef b32encode(data): return base64.b32encode(data)\n{source}"),
        );
        folder.sh(&format!("basediff audit ./app --max-cases 100 --baseline known.toml {flags}"))
    };
    gate("def b64encode(data): return base64.b64encode(data)", "--update-baseline").exits(0);
    gate("", "").exits(1).says("./app#base64").says("no longer does");
    gate("", "-e base32").exits(0);
    gate("", "--update-baseline").exits(0);
    assert!(!folder.read("known.toml").contains("base64"));
}
