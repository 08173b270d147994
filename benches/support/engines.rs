//! The executions of `basediff fuzz`, beside those of a bare target on the same engine.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{ROOT, json};

const SECONDS: usize = 10;

const C: &[&str] = &[
    "-ebase64",
    "--lang=c",
    "--import=#include \"benches/planted/base64.c\"",
    "--encode=encode(data, len, out, cap)",
    "--decode=decode(text, len, out, cap)",
];
const RUST: &[&str] = &[
    "-ebase45",
    "--lang=rust",
    "--package=base45@3.2.0",
    "--encode=base45::encode(data)",
    "--decode=base45::decode(text)",
];
const PYTHON: &[&str] = &["python/base32"];

const MANIFEST: &str = "[package]\nname = 'bare'\nedition = '2021'\n[workspace]\n[[bin]]\nname = 'bare'\npath = 'target.rs'\n\
    [dependencies]\nbase45 = '=3.2.0'\nlibfuzzer-sys = '0.4'\n";
const RUSTFLAGS: &str = "-Zsanitizer=address -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-prune-blocks=0 -Cllvm-args=-sanitizer-coverage-trace-compares -Cllvm-args=-simplifycfg-branch-fold-threshold=0";

/// The bare target starts from the corpus that basediff has left, and has the same flags.
fn compare(folder: &Path, language: &str, description: &[&str], bare: &str) {
    let corpus = folder.join(language).to_string_lossy().into_owned();
    let budget = format!("--budget={SECONDS}s");
    let report =
        json(&[&["fuzz", "--max-cases=1000", &budget, "--corpus", &corpus], description].concat());
    let ours = report["audits"][0]["engine"]["executions"].as_f64().expect("the engine ran");
    let flags = format!(
        "-use_value_profile=1 -max_len=4096 -detect_leaks=0 -max_total_time={SECONDS} '{corpus}'"
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{bare} {flags}")])
        .env("BARE", format!("{ROOT}/benches/bare"))
        .current_dir(folder);
    let log = String::from_utf8_lossy(&shell.output().expect("it starts").stderr).into_owned();
    let done = log.lines().find_map(|line| line.strip_prefix("Done ")?.split_once(" runs in "));
    let (runs, seconds) = done.unwrap_or_else(|| panic!("the bare target failed: {log}"));
    let number = |text: &str| {
        text.split(' ').next().and_then(|word| word.parse::<f64>().ok()).expect("a number")
    };
    let (ours, bare) = (ours / SECONDS as f64, number(runs) / number(seconds));
    let figures = format!("{ours:.0} / {bare:.0} a second");
    crate::row(
        &format!("`fuzz` of {language} / a bare target"),
        &figures,
        ours / bare,
        "at least 0.5",
    );
}

pub(crate) fn measure(folder: &Path) {
    fs::write(folder.join("Cargo.toml"), MANIFEST).expect("it can be written");
    let cargo = "cargo run --quiet --release --target \"$(rustc --print host-tuple)\" --";
    compare(
        folder,
        "C",
        C,
        "clang -O1 -fsanitize=fuzzer,address,array-bounds -fsanitize-coverage=no-prune \"$BARE/target.c\" && ./a.out",
    );
    compare(
        folder,
        "Rust",
        RUST,
        &format!("cp \"$BARE/target.rs\" . && RUSTC_BOOTSTRAP=1 RUSTFLAGS='{RUSTFLAGS}' {cargo}"),
    );
    compare(folder, "Python", PYTHON, "python3 \"$BARE/target.py\"");
}
