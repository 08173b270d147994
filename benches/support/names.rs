//! Whether discovery still gives the codecs of the census their names and their calls.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::basediff;

const RECORDED: &str = include_str!("../census_calls.tsv");

fn lines_of(package: &str) -> Vec<String> {
    let output = basediff(&["discover", package]).output().expect("basediff starts");
    let config: Value = toml::from_slice(&output.stdout).unwrap_or_default();
    let line = |codec: &Value| {
        let call =
            |op: &str| codec[op].as_str().or(codec[format!("{op}-into")].as_str()).unwrap_or("-");
        let variant = codec["name"].as_str().and_then(|name| name.rsplit('#').next());
        [package, variant.unwrap_or_default(), call("encode"), call("decode")].join("\t")
    };
    config["codec"].as_array().into_iter().flatten().map(line).collect()
}

/// Prints each recorded codec that is no longer found, and returns whether there is none.
pub(crate) fn measure() -> bool {
    let recorded = Vec::from_iter(RECORDED.lines().filter(|line| !line.starts_with('#')));
    let packages = BTreeSet::from_iter(recorded.iter().filter_map(|line| line.split('\t').next()));
    let found = BTreeSet::from_iter(packages.into_iter().flat_map(lines_of));
    let mut kept = 0;
    for &line in &recorded {
        if found.contains(line) {
            kept += 1;
        } else {
            println!("No longer found: {line}");
        }
    }
    println!("{kept} of {} codecs have their names and calls.", recorded.len());
    kept == recorded.len()
}
