//! What the harness costs, as ratios within one run. It prints Markdown. Peak memory is read from `/proc`.

#[path = "support/engines.rs"]
mod engines;
mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use basediff::Encoding;
use support::{BINARY, basediff, fuzz_target, json, timed};

const REPEATS: usize = 9;
const FUZZ_SECONDS: usize = 10;
/// A case limit that leaves out large input, whose fixed cost would hide how the rest grows.
const MANY_CASES: &str = "90000";

/// The median seconds of each command. They take turns, so that a busy moment hits both alike.
fn race(commands: [&dyn Fn() -> Command; 2]) -> [f64; 2] {
    let run = |command: &dyn Fn() -> Command| timed(|| command().status().expect("it starts")).1;
    let rounds: Vec<[f64; 2]> = (0..REPEATS).map(|_| commands.map(run)).collect();
    [0, 1].map(|side| {
        let mut seconds: Vec<f64> = rounds.iter().map(|round| round[side]).collect();
        seconds.sort_by(f64::total_cmp);
        seconds[REPEATS / 2]
    })
}

fn quiet(arguments: &[&str]) -> Command {
    let mut command = basediff(arguments);
    command.stdout(Stdio::null());
    command
}

fn row(what: &str, figures: &str, ratio: f64, target: &str) {
    println!("| {what} | {figures} | {ratio:.2} | {target} |");
}

fn adapter_overhead(folder: &Path, codec: &str) {
    let requests = folder.join(codec.replace('/', "-"));
    let record = [
        "sh",
        "-c",
        "tee -a \"$0\" | \"$1\" adapter \"$2\"",
        &requests.to_string_lossy(),
        BINARY,
        codec,
    ];
    json(&[&["audit", "-e", "base64", "--"], &record[..]].concat());
    let alone = || {
        let mut adapter = basediff(&["adapter", codec]);
        adapter
            .stdin(File::open(&requests).expect("it was recorded"))
            .stdout(File::create(folder.join("replies")).expect("it can be made"));
        adapter
    };
    let [audit, alone] = race([&|| quiet(&["audit", "--no-remedies", codec]), &alone]);
    row(
        &format!("audit of {codec} / its adapter alone"),
        &format!("{audit:.2} s / {alone:.2} s"),
        audit / alone,
        "at most 1.25",
    );
}

fn fuzz_rate(folder: &Path, target: &str, length: usize) -> f64 {
    let mut fuzzer = Command::new(fuzz_target(target, "address"));
    fuzzer.args([
        "-seed=1",
        "-len_control=0",
        &format!("-max_len={length}"),
        &format!("-max_total_time={FUZZ_SECONDS}"),
    ]);
    let (output, seconds) =
        timed(|| fuzzer.current_dir(folder).output().expect("the target starts"));
    let log = String::from_utf8_lossy(&output.stderr);
    let runs = log
        .lines()
        .find_map(|line| line.strip_prefix("Done ")?.split(' ').next()?.parse::<f64>().ok());
    runs.expect("libFuzzer counts its runs") / seconds
}

fn fuzz_rates(folder: &Path, length: usize) {
    for (target, bare) in [("base45_diff", "bare_peers"), ("base64_diff", "bare_base64_peers")] {
        let [full, peers] = [target, bare].map(|target| fuzz_rate(folder, target, length));
        let what = format!("`{target}` / its peers' calls alone, up to {length} bytes");
        row(&what, &format!("{full:.0} / {peers:.0} a second"), full / peers, "at least 0.75");
    }
}

fn scaling_in_cases() {
    let arguments = |case_limit: &'static str| {
        ["audit", "--no-remedies", "rust/base45", "--max-cases", case_limit]
    };
    let [many, few] = [MANY_CASES, "4000"].map(|case_limit| {
        json(&arguments(case_limit))["audits"][0]["cases"]["run"].as_f64().expect("a count")
    });
    let [long, short] = race([&|| quiet(&arguments(MANY_CASES)), &|| quiet(&arguments("4000"))]);
    row(
        &format!("time for {many} / {few} cases"),
        &format!("{long:.2} s / {short:.2} s"),
        long / short,
        &format!("at most {:.1}", many / few),
    );
}

fn scaling_in_vectors(folder: &Path) {
    let file = |count: u32| {
        let vector = |n: u32| {
            format!(
                r#"{{"result":"valid","data":"{n:08x}","text":"{}"}}"#,
                basediff::encode(Encoding::Base45, n.to_be_bytes())
            )
        };
        let path = folder.join(format!("{count}.json")).to_string_lossy().into_owned();
        let vectors = (0..count).map(vector).collect::<Vec<_>>().join(",\n");
        fs::write(&path, format!(r#"{{"format":1,"encoding":"base45","vectors":[{vectors}]}}"#))
            .expect("it can be written");
        path
    };
    let (large, small) = (file(300_000), file(30_000));
    for command in [&["check"][..], &["export", "--to", "json"]] {
        let [long, short] = race([&|| quiet(&[command, &["--vectors", &large]].concat()), &|| {
            quiet(&[command, &["--vectors", &small]].concat())
        }]);
        row(
            &format!("`{}` of 300,000 / 30,000 vectors", command[0]),
            &format!("{long:.2} s / {short:.2} s"),
            long / short,
            "about 10",
        );
    }
}

/// The harness's own peak, in MB.
fn peak_memory(arguments: &[&str]) -> f64 {
    let mut audit = quiet(arguments).spawn().expect("basediff starts");
    let mut peak = 0.0;
    while audit.try_wait().is_ok_and(|status| status.is_none()) {
        let status = fs::read_to_string(format!("/proc/{}/status", audit.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
            .unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    audit.wait().expect("it has ended");
    peak / 1000.0
}

fn shrinking(folder: &Path) {
    let artifact = folder.join("kibibyte");
    let mut data = [0; 1024];
    fastrand::Rng::with_seed(0).fill(&mut data);
    (data[1022], data[531]) = (0, 0x80);
    fs::write(&artifact, data).expect("it can be written");
    for (fault, encoding) in [
        ("base45-trailing-zero", "base45"),
        ("base16-vector-lane", "base16"),
        ("base64-long-line", "base64"),
    ] {
        let output = basediff(&["triage", "--format=json", "-e", encoding])
            .arg(&artifact)
            .env("BASEDIFF_FAULT", fault)
            .output()
            .expect("basediff starts");
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a report");
        println!(
            "| shrinking 1 KiB for {fault} | {} calls | | a few hundred |",
            report["audits"][0]["cases"]["run"]
        );
    }
}

fn sanitizers(_: &Path) {
    let audit = |more: &[&str]| {
        let codec =
            ["audit", "-e", "base64", "--lang=c", "--import=#include \"benches/planted/base64.c\""];
        let calls =
            ["--encode=encode(data, len, out, cap)", "--decode=decode(text, len, out, cap)"];
        quiet(&[&codec[..], &calls, more].concat())
    };
    let [with, without] = race([&|| audit(&[]), &|| audit(&["--no-sanitize"])]);
    row(
        "audit of a C codec, sanitized / not",
        &format!("{with:.2} s / {without:.2} s"),
        with / without,
        "at most 5",
    );
    let peak = peak_memory(&["audit", "go/hex", "go/base64", "--jobs", "2"]);
    println!("| peak memory with input of 16 MiB | {peak:.0} MB | | at most 200 |");
}

fn harness(folder: &Path) {
    adapter_overhead(folder, "python/base64");
    adapter_overhead(folder, "node/base64");
    scaling_in_cases();
    scaling_in_vectors(folder);
    let [long, short] = ["20s", "2s"].map(|budget| {
        peak_memory(&["audit", "rust/base32", "--max-cases", MANY_CASES, "--budget", budget])
    });
    row(
        "peak memory with `--budget` 20s / 2s",
        &format!("{long:.0} MB / {short:.0} MB"),
        long / short,
        "flat",
    );
    shrinking(folder);
}

fn fuzz_targets(folder: &Path) {
    fuzz_rates(folder, 64);
    fuzz_rates(folder, 4096);
}

fn main() -> ExitCode {
    println!("| measure | figures | ratio | target |\n|---|---|--:|---|");
    // Times are noisy, so they are shown and never fail the run.
    let part = |measure: fn(&Path)| {
        move || {
            measure(tempfile::tempdir().expect("a temporary folder").path());
            true
        }
    };
    support::run_parts(&[
        ("harness", &part(harness)),
        ("sanitizers", &part(sanitizers)),
        ("engines", &part(engines::measure)),
        ("targets", &part(fuzz_targets)),
    ])
}
