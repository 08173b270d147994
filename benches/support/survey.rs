//! The findings of real decoders, and how well their dialects predict them.

use std::path::Path;

use serde_json::Value;

use crate::support::{ROOT, json};

/// The second is other people's, and is read only if it lies beside the repository.
const LISTS: [&str; 2] = ["benches/survey.toml", "../shared/real-codecs.toml"];

fn row(audit: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or("").replace('|', "\\|");
    let finding =
        |finding: &Value| format!("{}: {}", text(&finding["impact"]), text(&finding["summary"]));
    let findings: Vec<String> = crate::findings(audit).iter().map(finding).collect();
    let (name, dialect) =
        (format!("{} {}", text(&audit["codec"]), text(&audit["version"])), &audit["dialect"]);
    let counts = format!("{} of {} | {}", dialect["predicted"], dialect["fresh"], findings.len());
    format!("| {name} | {} | {counts} | {} |", text(&audit["status"]), findings.join("<br>"))
}

fn print_table(audits: &[Value]) {
    println!("| codec | status | predicted | findings | what it does |\n|---|---|--:|--:|---|");
    audits.iter().for_each(|audit| println!("{}", row(audit)));
}

/// Prints a table for each list. It fails only if a codec could not be audited.
pub(crate) fn measure() -> bool {
    let survey = |list: &&str| {
        let report = json(&["audit", "--config", list]);
        let audits = report["audits"].as_array().expect("a report has audits");
        print_table(audits);
        let is_exact = |audit: &&Value| {
            audit["dialect"]["fresh"].is_u64()
                && audit["dialect"]["predicted"] == audit["dialect"]["fresh"]
        };
        println!(
            "\n{list}: {} of {} are predicted on all fresh inputs.\n",
            audits.iter().filter(is_exact).count(),
            audits.len()
        );
        audits.iter().all(|audit| audit["status"] != "incomplete")
    };
    LISTS
        .iter()
        .filter(|list| Path::new(ROOT).join(list).exists())
        .filter(|list| !survey(list))
        .count()
        == 0
}
