//! Report formats, with a codec whose name, version and messages are hostile.

use crate::support::sh;

#[test]
fn markdown_has_the_call_the_version_and_the_clause() {
    let report = sh("basediff audit rust/base45 --max-cases 500 --format markdown").exits(1);
    [
        "**call:** `base45::decode(text)",
        "3.2.0",
        "**input:** `\"V5\"`",
        "**expected:** `rejection`",
        "**got:** `00`",
        "RFC 9285 §4, §6",
        "basediff try -e base45 V5 rust/base45",
    ]
    .iter()
    .fold(report, |report, part| report.says(part));
}
