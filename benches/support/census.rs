//! Real packages, audited by name alone. docs/findings.md is the result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use basediff::{Encoding, Format};
use serde_json::Value;

use crate::support::basediff;

const LIST: &str = include_str!("../census.txt");
const UNSEEN: &str = include_str!("../unseen.txt");
const FLAGS: [&str; 4] = ["--case-timeout=1s", "--no-remedies", "--format=json", "--jobs=1"];
const WORKERS: usize = 2;
const KINDS: [&str; 6] = ["memory", "corrupts", "crash", "empty input", "misreads", "lenient"];
/// The first few of those are bugs by any reading of a specification.
const SEVERE: usize = 4;
/// A longer input is given by its length.
const LONGEST_SHOWN: usize = 24;

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The audits of a package. Its report is kept for a closer look.
fn audit(package: &str, effort: &[&str]) -> Vec<Value> {
    let output = basediff(&[&["audit", package], &FLAGS[..], effort].concat())
        .output()
        .expect("basediff starts");
    let name = format!("census-{}.json", package.replace(['/', ':'], "-"));
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), &output.stdout)
        .expect("it can be written");
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    serde_json::from_value(report["audits"].take()).unwrap_or_default()
}

fn errors(audits: &[Value]) -> impl Iterator<Item = (&Value, &Value)> {
    let all =
        audits.iter().flat_map(|audit| crate::findings(audit).iter().map(move |it| (audit, it)));
    all.filter(|(_, finding)| finding["level"] == "error")
}

/// The impact of an error. How a codec takes no data at all, or the text of that, is counted apart.
fn kind(finding: &Value) -> &str {
    let is_text_of_nothing =
        finding["expected"]["result"] == "valid" && finding["expected"]["output"] == "";
    let is_about_nothing = finding["input"] == "" || is_text_of_nothing;
    match text(&finding["impact"]) {
        "corrupts" | "crash" if is_about_nothing => "empty input",
        impact => impact,
    }
}

fn verdict(audits: &[Value]) -> &'static str {
    if audits.is_empty() || audits.iter().any(|audit| audit["status"] == "incomplete") {
        return "not covered";
    }
    let worst = KINDS.iter().find(|&&worst| errors(audits).any(|(_, it)| kind(it) == worst));
    worst.copied().unwrap_or("strict")
}

fn input(finding: &Value) -> String {
    let hex = text(&finding["input"]);
    let bytes =
        basediff::decode(Format::new(Encoding::Base16).lowercase(), hex).unwrap_or_default();
    match bytes.len() {
        0 => "empty".into(),
        length if length > LONGEST_SHOWN => format!("{length} bytes"),
        _ if finding["op"] == "encode" => format!("`{hex}`"),
        _ => format!("`\"{}\"`", bytes.escape_ascii()),
    }
}

/// A row for each rule that a package breaks severely, with the smallest input among its codecs.
fn print_bugs(package: &str, audits: &[Value]) {
    let mut severe =
        Vec::from_iter(errors(audits).filter(|(_, it)| KINDS[..SEVERE].contains(&kind(it))));
    severe.sort_by_key(|(_, it)| (kind(it), text(&it["rule"]), text(&it["input"]).len()));
    severe.dedup_by_key(|(_, it)| (kind(it), text(&it["rule"])));
    for (audit, finding) in severe {
        let variant = text(&audit["codec"]).rsplit('#').next().unwrap_or_default();
        let cells = [
            package,
            variant,
            kind(finding),
            text(&finding["op"]),
            text(&finding["summary"]),
            &input(finding),
        ];
        println!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    }
}

/// Prints the packages by their worst error, and then the bugs. It fails if under nine in ten are covered.
pub(crate) fn measure() -> bool {
    let packages = Vec::from_iter(LIST.lines().filter(|line| !line.starts_with('#')));
    let (queue, results) = (Mutex::new(packages.iter()), Mutex::new(BTreeMap::new()));
    let next = || queue.lock().expect("no worker panics").next();
    let work = || {
        while let Some(&package) = next() {
            let audits = audit(package, &[]);
            results.lock().expect("no worker panics").insert(package, audits);
        }
    };
    std::thread::scope(|scope| (0..WORKERS).for_each(|_| drop(scope.spawn(work))));
    let results = results.into_inner().expect("no worker panics");

    let with = |wanted: &str| {
        Vec::from_iter(
            results.iter().filter(|(_, it)| verdict(it) == wanted).map(|(name, _)| *name),
        )
    };
    let codecs: usize = results.values().map(Vec::len).sum();
    println!(
        "{} packages, with {codecs} codecs.\n\n| worst error | packages | which |\n|---|--:|---|",
        packages.len()
    );
    for verdict in KINDS.into_iter().chain(["strict", "not covered"]) {
        println!("| {verdict} | {} | {} |", with(verdict).len(), with(verdict).join(", "));
    }
    println!(
        "\n| package | codec | impact | in | what it does | smallest input |\n|---|---|---|---|---|---|"
    );
    results.iter().for_each(|(package, audits)| print_bugs(package, audits));
    10 * with("not covered").len() <= packages.len()
}

/// Prints what is missed of each package of `unseen.txt`. It fails if under nine in ten are covered in full.
pub(crate) fn measure_unseen() -> bool {
    let lines = Vec::from_iter(UNSEEN.lines().filter(|line| !line.starts_with('#')));
    let is_covered = |line: &&&str| {
        let mut words = line.split(' ');
        let package = words.next().unwrap_or_default();
        let audits = audit(package, &["--quick"]);
        let is_audited = |encoding: &str, op: &str| {
            let has_it = |it: &&Value| it["encoding"] == encoding && it["status"] != "incomplete";
            audits
                .iter()
                .filter(has_it)
                .any(|it| it["operations"].as_array().is_some_and(|all| all.contains(&op.into())))
        };
        let missed = Vec::from_iter(words.filter(|word| match word.split_once(':') {
            Some((encoding, op)) => !is_audited(encoding, op),
            None => !is_audited(word, "encode") || !is_audited(word, "decode"),
        }));
        println!("| {package} | {} | {} |", verdict(&audits), missed.join(", "));
        missed.is_empty()
    };
    println!("| package | worst error | missed |\n|---|---|---|");
    let covered = lines.iter().filter(is_covered).count();
    println!("\n{covered} of {} packages are covered in full.", lines.len());
    10 * covered >= 9 * lines.len()
}
