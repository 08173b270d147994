//! Which faults the default audit finds, beside three simpler methods. It prints Markdown.
//! An argument runs one part alone.

#[path = "support/broken.rs"]
mod broken;
#[path = "support/census.rs"]
mod census;
#[path = "support/discovery.rs"]
mod discovery;
#[path = "support/known.rs"]
mod known;
#[path = "support/names.rs"]
mod names;
#[path = "support/native.rs"]
mod native;
#[path = "support/pairs.rs"]
mod pairs;
mod support;
#[path = "support/survey.rs"]
mod survey;

use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use basediff::Encoding;
use serde_json::Value;
use support::{basediff, fuzz_target, json, timed};

const CONFIG: [&str; 2] = ["--config", "benches/published.toml"];
const ROUND_TRIPS: usize = 10_000;
const LONGEST_RANDOM: usize = 64;

/// Codecs in which any finding would be a false alarm.
const CORRECT: &[&str] = &[
    "python/base16",
    "ruby/base64-strict",
    "rust/qr-base45",
    "rust/base16ct",
    "rust/base64",
    "rust/base64-url",
    "rust/base64-unpadded",
    "rust/base64-stream",
    "rust/base64-simd",
    "rust/base64ct",
    "rust/base64-bcrypt",
    "rust/bs58",
    "rust/bs58-ripple",
    "rust/data-encoding-modhex",
    "rust/data-encoding-base16",
    "rust/data-encoding-base32hex-unpadded",
];

/// Libraries in which a `memory` or `buffer` finding would be a false alarm.
const CONTROLS: &[&str] =
    &["libsodium", "mbedtls", "nettle", "base64", "data-encoding", "base64ct"];

fn report(command: &str, codec: &str, more: &[&str]) -> Value {
    let plain: &[&str] = if command == "audit" { &["--no-remedies"] } else { &[] };
    json(&[&[command, codec], &CONFIG[..], plain, more].concat())["audits"][0].take()
}

fn findings(audit: &Value) -> &[Value] {
    audit["findings"].as_array().map_or(&[], Vec::as_slice)
}

fn examples_find(codec: &str) -> bool {
    let folders =
        ["vectors/rfc", "vectors/specs"].map(|folder| Path::new(support::ROOT).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().expect("it exists")).flatten();
    let files: Vec<String> =
        files.map(|file| format!("--vectors={}", file.path().display())).collect();
    !findings(&report("check", codec, &Vec::from_iter(files.iter().map(String::as_str)))).is_empty()
}

/// Sends each input through one operation of the codec. `None` is any answer but `ok`.
fn through(codec: &str, op: &str, inputs: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
    let mut requests = tempfile::NamedTempFile::new().expect("a temporary file");
    let line = |(id, input): (usize, &Vec<u8>)| {
        format!("{id} {op} {}\n", if input.is_empty() { "-".into() } else { hex::encode(input) })
    };
    requests
        .write_all(inputs.iter().enumerate().map(line).collect::<String>().as_bytes())
        .expect("the requests are written");
    let replies = basediff(&[&["adapter", codec], &CONFIG[..]].concat())
        .stdin(requests.reopen().expect("it exists"))
        .output()
        .expect("basediff starts");
    let output = |reply: &str| hex::decode(reply.split_once(" ok ")?.1.trim_matches('-')).ok();
    String::from_utf8_lossy(&replies.stdout).lines().skip(1).map(output).collect()
}

/// The reference stands in for an operation that the codec lacks.
fn round_trips_find(codec: &str, audit: &Value) -> bool {
    let mut rng = fastrand::Rng::with_seed(0);
    let data: Vec<Vec<u8>> = (0..ROUND_TRIPS)
        .map(|_| (0..rng.usize(..=LONGEST_RANDOM)).map(|_| rng.u8(..)).collect())
        .collect();
    let encoding: Encoding = audit["encoding"]
        .as_str()
        .and_then(|name| name.parse().ok())
        .expect("a report names its encoding");
    // Z85 has only whole blocks, which the reference fills up.
    let whole = |data: &Vec<u8>| basediff::decode(encoding, basediff::encode(encoding, data));
    let data: Vec<Vec<u8>> = data.iter().flat_map(whole).collect();
    let has = |op: &str| audit["operations"].as_array().is_some_and(|ops| ops.contains(&op.into()));
    let texts: Option<Vec<Vec<u8>>> = match has("encode") {
        true => through(codec, "encode", &data).into_iter().collect(),
        false => data.iter().map(|data| Some(basediff::encode(encoding, data).into())).collect(),
    };
    let back = texts.and_then(|texts| match has("decode") {
        true => through(codec, "decode", &texts).into_iter().collect(),
        false => texts.iter().map(|text| basediff::decode(encoding, text).ok()).collect(),
    });
    back != Some(data)
}

fn fuzzing_finds(target: &Path, codec: &str, seconds: f64) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut fuzzer = Command::new(target);
    fuzzer
        .arg("-seed=1")
        .env("BASEDIFF_CODEC", codec)
        .env("RUST_BACKTRACE", "0")
        .current_dir(&folder)
        .stderr(Stdio::null());
    let (mut fuzzer, began) = (fuzzer.spawn().expect("the target starts"), Instant::now());
    while began.elapsed().as_secs_f64() < seconds
        && fuzzer.try_wait().is_ok_and(|status| status.is_none())
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    fuzzer.kill().and_then(|()| fuzzer.wait()).expect("the target ends");
    folder.path().read_dir().expect("it exists").next().is_some()
}

/// Prints one fault's row. Returns whether each method found it; fuzzing applies only in process.
fn measure(target: &Path, codec: &str, bug: Option<&known::Bug>) -> [Option<bool>; 4] {
    let (audit, seconds) = timed(|| report("audit", codec, &[]));
    let first_error = || {
        findings(&audit)
            .iter()
            .filter(|finding| finding["level"] == "error")
            .min_by_key(|finding| finding["found_at"].as_u64())
    };
    let found = bug.map_or_else(first_error, |bug| bug.is_in(&audit));
    let by_vectors = examples_find(codec);
    let by_fuzzing =
        basediff::builtin(codec).is_ok().then(|| fuzzing_finds(target, codec, seconds));
    let methods = [
        Some(found.is_some()),
        Some(by_vectors),
        Some(by_vectors || round_trips_find(codec, &audit)),
        by_fuzzing,
    ];
    let [audit_mark, vectors, round_trips, fuzzing] =
        methods.map(|found| found.map_or("", |found| if found { "yes" } else { "no" }));
    let (rule, case, length) = found.map_or(("", 0, 0), |finding| {
        (
            finding["rule"].as_str().unwrap_or(""),
            finding["found_at"].as_u64().unwrap_or(0),
            finding["input"].as_str().map_or(0, str::len) / 2,
        )
    });
    println!(
        "| {codec} | {rule} | {audit_mark} | {case} | {length} | {} | {vectors} | {round_trips} | {fuzzing} |",
        findings(&audit).len()
    );
    methods
}

/// Prints the planted faults and the published bugs, and returns whether all are found.
fn faults() -> bool {
    let target = fuzz_target("round_trip", "none");
    println!(
        "| codec | rule | audit | first case | witness bytes | findings | examples | + round trips | libFuzzer round trip |\n|---|---|---|--:|--:|--:|---|---|---|"
    );
    let faulty = json(&["list", "faulty"]);
    let names = faulty["codecs"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| entry["codec"].as_str());
    let planted: Vec<_> = names.map(|codec| measure(&target, codec, None)).collect();
    let published: Vec<_> =
        known::BUGS.iter().map(|bug| measure(&target, bug.codec, Some(bug))).collect();

    println!(
        "\n| faults | audit | examples | + round trips | libFuzzer round trip |\n|---|--:|--:|--:|--:|"
    );
    for (name, rows) in [("planted", &planted), ("published", &published)] {
        let score = |method: usize| {
            format!(
                "{} of {}",
                rows.iter().filter(|row| row[method] == Some(true)).count(),
                rows.iter().filter_map(|row| row[method]).count()
            )
        };
        println!("| {name} | {} |", [0, 1, 2, 3].map(score).join(" | "));
    }
    let is_clean = |codec: &&&str| {
        Some(report("audit", codec, &[]))
            .is_some_and(|audit| audit["status"] == "pass" && findings(&audit).is_empty())
    };
    let clean = CORRECT.iter().filter(is_clean).count();
    println!("\nNo finding in {clean} of {} correct codecs.", CORRECT.len());

    let missed: Vec<_> =
        known::BUGS.iter().zip(&published).filter(|(_, row)| row[0] != Some(true)).collect();
    missed.iter().for_each(|(bug, _)| {
        println!("Not found: {} of {}, which needs version {}.", bug.rule, bug.codec, bug.version)
    });
    clean == CORRECT.len() && missed.is_empty() && planted.iter().all(|row| row[0] == Some(true))
}

/// Prints what `--quick` misses of `faults`, and returns whether it finds nine in ten.
fn quick() -> bool {
    let audit = |codec: &str| report("audit", codec, &["--quick"]);
    let faulty = json(&["list", "faulty"]);
    let names =
        faulty["codecs"].as_array().into_iter().flatten().flat_map(|it| it["codec"].as_str());
    let planted = names.map(|codec| (codec, audit(codec)["status"] == "fail"));
    let published =
        known::BUGS.iter().map(|bug| (bug.codec, bug.is_in(&audit(bug.codec)).is_some()));
    let rows: Vec<(&str, bool)> = planted.chain(published).collect();
    let missed: Vec<&str> =
        rows.iter().filter(|(_, is_found)| !is_found).map(|(codec, _)| *codec).collect();
    println!(
        "--quick finds {} of {}, and misses: {}.",
        rows.len() - missed.len(),
        rows.len(),
        missed.join(", ")
    );
    10 * missed.len() <= rows.len()
}

/// Prints the faults that are planted in C and C++, and returns whether all are found and the controls are clean.
fn memory() -> bool {
    println!("| fault | found | seconds | first finding |\n|---|---|--:|---|");
    let is_found = |fault: &&native::Fault| {
        let flags = fault.description();
        let arguments: Vec<&str> =
            ["audit"].into_iter().chain(flags.iter().map(String::as_str)).collect();
        let (audit, seconds) = timed(|| json(&arguments)["audits"][0].take());
        let (is_found, summary) =
            (fault.is_all_of(&audit), audit["findings"][0]["summary"].as_str());
        println!(
            "| {} | {} | {seconds:.0} | {} |",
            fault.name,
            if is_found { "yes" } else { "no" },
            summary.unwrap_or("")
        );
        is_found
    };
    let found = native::FAULTS.iter().filter(is_found).count();
    let correct = native::CORRECT.iter().filter(is_found).count();
    let is_clean = |name: &&&str| {
        native::is_free_of_memory_findings(&report("audit", &format!("control {name}"), &[]))
    };
    let clean = CONTROLS.iter().filter(is_clean).count();
    println!(
        "\nFound {found} of {}. No finding in {correct} of {} correct codecs, and no memory or buffer finding in {clean} of {} libraries.",
        native::FAULTS.len(),
        native::CORRECT.len(),
        CONTROLS.len()
    );
    (found, correct, clean) == (native::FAULTS.len(), native::CORRECT.len(), CONTROLS.len())
}

/// Prints the faults of `rare.toml`, and returns whether `fuzz` finds and shrinks each one that the audit misses.
fn rare() -> bool {
    const LONGEST_WITNESS: usize = 16;
    println!(
        "| fault | audit | fuzz | engine | witness bytes | finding |\n|---|---|---|---|--:|---|"
    );
    let run = |arguments: &[&str]| {
        json(&[arguments, &["--config=benches/rare.toml"]].concat())["audits"].take()
    };
    let (audited, fuzzed) = (run(&["audit"]), run(&["fuzz", "--budget=30s"]));
    let pairs: Vec<_> = audited
        .as_array()
        .into_iter()
        .flatten()
        .zip(fuzzed.as_array().into_iter().flatten())
        .collect();
    let is_found = |(audit, fuzz): &&(&Value, &Value)| {
        let text = |value: &Value| value.as_str().unwrap_or("").to_owned();
        let finding = &fuzz["findings"][0];
        let length = text(&finding["input"]).len() / 2;
        let row = [&audit["codec"], &audit["status"], &fuzz["status"], &fuzz["engine"]["name"]]
            .map(text)
            .join(" | ");
        println!("| {row} | {length} | {} |", text(&finding["summary"]));
        audit["status"] == "pass"
            && fuzz["status"] == "fail"
            && findings(fuzz).len() == 1
            && length <= LONGEST_WITNESS
    };
    let found = pairs.iter().filter(is_found).count();
    println!("\nFound {found} of {}.", pairs.len());
    found == pairs.len()
}

fn main() -> ExitCode {
    support::run_parts(&[
        ("rare", &rare),
        ("faults", &faults),
        ("quick", &quick),
        ("memory", &memory),
        ("waivers", &pairs::measure),
        ("survey", &survey::measure),
        ("discovery", &discovery::measure),
        ("broken", &broken::measure),
        ("names", &names::measure),
        ("census", &census::measure),
        ("unseen", &census::measure_unseen),
    ])
}
