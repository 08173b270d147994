//! Whether a package's name alone gives the findings that a description written for it does.

use serde_json::Value;

use crate::support::{basediff, json};

const LIST: &str = "benches/packages.toml";
const FLAGS: [&str; 4] = ["--max-cases=20000", "--no-sanitize", "--no-remedies", "--format=json"];
const TARGET_PERCENT: usize = 90;
const MOST_INCOMPLETE: usize = 2;

/// Discovery states the wire format, so it gets no note about that.
fn causes(audit: &Value) -> Vec<[&Value; 3]> {
    let findings =
        crate::findings(audit).iter().filter(|finding| finding["rule"] != "encode.format");
    findings.map(|finding| ["rule", "impact", "input"].map(|key| &finding[key])).collect()
}

/// Prints a row. Says whether one of the discovered codecs is the described one, and whether any is incomplete.
fn agrees(described: &Value) -> (bool, bool) {
    let text = |key: &str| described[key].as_str().unwrap_or_default();
    let output =
        basediff(&[&["audit", text("codec"), "-e", text("encoding")], &FLAGS[..]].concat())
            .output();
    let report: Value =
        serde_json::from_slice(&output.expect("basediff starts").stdout).unwrap_or_default();
    let audits = report["audits"].as_array().map_or(&[][..], Vec::as_slice);
    let is_twin = |audit: &&Value| {
        let is_whole = audit["operations"].as_array().is_some_and(|all| all.len() == 2)
            && audit["status"] != "incomplete";
        is_whole && audit["wire"] == described["wire"] && causes(audit) == causes(described)
    };
    let twin = audits.iter().find(is_twin).and_then(|audit| audit["codec"].as_str());
    println!(
        "| {} | {} | {} | {} |",
        text("codec"),
        audits.len(),
        causes(described).len(),
        twin.unwrap_or("none")
    );
    let is_incomplete = |audit: &Value| audit["status"] == "incomplete";
    (
        twin.is_some() && !is_incomplete(described),
        audits.is_empty() || audits.iter().any(is_incomplete),
    )
}

pub(crate) fn measure() -> bool {
    println!(
        "| package | codecs of that encoding | findings | the codec that has the same |\n|---|--:|--:|---|"
    );
    let report = json(&[&["audit", "--config", LIST], &FLAGS[..3]].concat());
    let described = report["audits"].as_array().expect("a report has audits");
    let rows: Vec<(bool, bool)> = described.iter().map(agrees).collect();
    let count = rows.iter().filter(|(agrees, _)| *agrees).count();
    let incomplete = rows.iter().filter(|(_, is_incomplete)| *is_incomplete).count();
    println!("\n{count} of {} packages; {incomplete} incomplete.", rows.len());
    100 * count >= TARGET_PERCENT * rows.len() && incomplete <= MOST_INCOMPLETE
}
