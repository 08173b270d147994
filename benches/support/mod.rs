//! What both benchmarks need: the binary, and the fuzz targets.

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_basediff");
pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) fn basediff(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(ROOT).stderr(Stdio::null());
    command
}

pub(crate) fn json(arguments: &[&str]) -> Value {
    let output = basediff(&[&arguments[..1], &["--format", "json"], &arguments[1..]].concat())
        .output()
        .expect("basediff starts");
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("basediff {arguments:?} gave no report"))
}

/// Runs the parts that the command line names, or else all. Each says whether it met its target.
pub(crate) fn run_parts(parts: &[(&str, &dyn Fn() -> bool)]) -> ExitCode {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<&str> = parts.iter().map(|(name, _)| *name).collect();
    assert!(chosen.iter().all(|word| names.contains(&word.as_str())), "the parts are {names:?}");
    let wanted = parts
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name));
    ExitCode::from(u8::from(wanted.filter(|(_, run)| !run()).count() > 0))
}

/// What `work` returns, and the seconds that it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64())
}

/// Builds a fuzz target with a sanitizer (`address` or `none`), and returns its binary.
pub(crate) fn fuzz_target(name: &str, sanitizer: &str) -> PathBuf {
    let folder = PathBuf::from(ROOT).join("fuzz/target").join(if sanitizer == "address" {
        ""
    } else {
        sanitizer
    });
    let mut build = Command::new("cargo");
    build
        .args(["fuzz", "build", "--sanitizer", sanitizer, name, "--target-dir"])
        .arg(&folder)
        .current_dir(ROOT);
    assert!(build.status().is_ok_and(|status| status.success()), "the benchmarks need cargo-fuzz");
    let triples = std::fs::read_dir(&folder).expect("the build has made it").flatten();
    triples
        .map(|triple| triple.path().join("release").join(name))
        .find(|path| path.exists())
        .expect("the target is built")
}
