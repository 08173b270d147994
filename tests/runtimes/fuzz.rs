//! `basediff fuzz`, on each engine.

use serde_json::Value;

use crate::support::{Folder, Run, findings, has, needs, sh};

const QUICK: &str = "--max-cases 600 --format json";
const RARE: &str = "--config \"$ROOT/benches/rare.toml\"";
const HEX: &str = "-e base16 --lang python";

fn has_libfuzzer() -> bool {
    has("echo 'int LLVMFuzzerTestOneInput() { return 0; }' | clang -fsanitize=fuzzer -x c -")
}

fn assert_explored(audit: &Value, engine: &str) {
    let ran = &audit["engine"];
    assert!(ran["name"] == engine && ran["executions"].as_u64() > Some(0), "{audit:#}");
    assert_eq!(ran["edges"].as_u64() > Some(0), engine != "search", "{audit:#}");
}

/// Fuzzes with a budget that grows until there is a finding.
fn until_found(folder: &Folder, fuzz: &str) -> Run {
    for budget in ["1s", "4s"] {
        let run = folder.sh(&format!("{fuzz} --budget {budget}"));
        if run.code == 1 {
            return run;
        }
    }
    folder.sh(&format!("{fuzz} --budget 20s")).exits(1)
}

#[test]
fn libfuzzer_finds_an_overrun_in_c_and_a_corpus_brings_it_back() {
    if !has_libfuzzer() {
        return;
    }
    let folder = Folder::new();
    let fuzz =
        format!("basediff fuzz {QUICK} {RARE} 'c computed overrun' --jobs 2 --corpus 'my inputs'");
    let audit = &until_found(&folder, &fuzz).audits()[0];
    assert_explored(audit, "libFuzzer");
    assert_eq!(findings(audit), ["encode.memory 5b80a5caef14"]);
    let kept = std::fs::read_dir(folder.path("my inputs")).unwrap().count();
    assert!((1..100).contains(&kept), "{kept}");
    folder.sh(&format!("{fuzz} --budget 1s")).exits(1);
    assert_eq!(folder.sh("ls -A").stdout, "my inputs\n");
}

#[test]
fn rust_runs_on_libfuzzer_and_goes_on_past_panics() {
    needs!("c++");
    let encode = "{ assert!(data.len() != 3); data.iter().map(|b| format!(\"{b:02X}\")).collect::<String>() }";
    // Most of the time goes to compiling libFuzzer itself.
    let run = sh(&format!("CXXFLAGS='-O0 -g0' basediff fuzz {QUICK} --budget 2s -e base16 --lang rust --encode '{encode}'"))
            .exits(1);
    assert_explored(&run.audits()[0], "libFuzzer");
    assert_eq!(run.findings(), ["encode.crash 000000"]);
}

#[test]
fn atheris_finds_a_word_that_is_no_constant() {
    if has("python3 -c 'import atheris'") {
        let folder = Folder::new();
        let run = until_found(
            &folder,
            &format!("basediff fuzz {QUICK} {RARE} 'python computed word' --corpus inputs"),
        );
        assert_explored(&run.audits()[0], "atheris");
        assert_eq!(run.findings(), ["encode.wrong-output 75db9c97"]);
        assert!(folder.path("inputs").read_dir().unwrap().next().is_some());
    }
}

#[test]
fn an_engine_starts_again_after_a_hang() {
    if has_libfuzzer() {
        // It hangs on the seed "foobar", by a hash, so that the engine does not find that again.
        let encode = "{ unsigned hash = 2166136261u; for (size_t at = 0; at < len; at++) hash = (hash ^ data[at]) * 16777619u; while (hash == 0xbf9cf968) sleep(1); for (size_t at = 0; at < 2 * len; at++) ((char *)out)[at] = \"0123456789ABCDEF\"[data[at / 2] >> (at % 2 ? 0 : 4) & 15]; return 2 * (long)len; }";
        let description =
            format!("-e base16 --lang c --import '#include <unistd.h>' --encode '{encode}'");
        let run =
            sh(&format!("basediff fuzz {QUICK} --budget 12s --case-timeout 1s {description}"))
                .exits(1);
        assert!(run.audits()[0]["engine"]["executions"].as_u64() > Some(200), "{}", run.stdout);
        assert_eq!(run.findings(), ["encode.hang 666f6f626172"]);
    }
}

#[test]
fn an_engine_that_dies_at_the_start_is_no_pass() {
    if has("python3 -c 'import atheris'") {
        let import = "import sys; assert \"atheris\" not in sys.modules, \"not here\"";
        sh(&format!(
            "basediff fuzz {QUICK} {HEX} --import '{import}' --encode 'data.hex().upper()'"
        ))
        .exits(2)
        .says("atheris died as it started")
        .says("not here");
    }
}

#[test]
fn without_an_engine_the_constants_of_the_source_are_tried() {
    needs!("node");
    let folder = Folder::new();
    folder.write("codec.js", "exports.encode = require('./lib/inner.js');");
    std::fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/inner.js", "module.exports = (d) => d.length > 3 && d.readUInt32LE(d.length - 4) === 0x51e7a90c ? '' : d.toString('base64');");
    let fuzz = format!(
        "basediff fuzz {QUICK} --budget 1s --corpus inputs -e base64 --lang node --encode 'require(\"./codec.js\").encode(data)'"
    );
    let run = folder.sh(&fuzz).exits(1).says("no coverage to guide it");
    assert_explored(&run.audits()[0], "search");
    assert_eq!(run.findings(), ["encode.wrong-output 0ca9e751"]);
    assert!(folder.path("inputs").read_dir().unwrap().next().is_some());
}

#[test]
fn an_interrupt_reports_and_saves() {
    needs!("python3");
    let folder = Folder::new();
    // The word comes from the dictionary, so the signal comes after the plan.
    let encode = "data == b\"stop it\" and os.kill(int(os.environ[\"HARNESS\"]), 2) or data.hex().upper()[:60]";
    let fuzz = format!(
        "HARNESS=$$ exec basediff fuzz {QUICK} {HEX} --import 'import os' --encode '{encode}' --save found.json"
    );
    folder.sh(&fuzz).exits(2).says("interrupted").says("encode.wrong-output");
    assert!(folder.read("found.json").contains("\"found\""));
}

#[test]
fn a_corpus_file_that_is_too_long_is_named_as_left_out() {
    needs!("perl");
    let folder = Folder::new();
    folder.sh("mkdir inputs && head -c 5000 /dev/zero > inputs/long");
    let run = folder.sh(&format!("basediff fuzz {QUICK} --budget 1s --corpus inputs perl/base64"));
    assert!(run.stdout.contains("left out 1 file of the corpus"), "{}", run.stdout);
}

#[test]
fn a_whole_corpus_is_judged_whatever_the_budget_and_however_deep() {
    needs!("perl");
    let folder = Folder::new();
    folder.write("inputs/a/b/long", "a long row").write("inputs/short", "row");
    let encode = "unpack(\"%32C*\", $data) == 937 && length $data == 10 && $data =~ / l/ ? \"\" : uc unpack \"H*\", $data";
    let fuzz = format!(
        "basediff fuzz {QUICK} --budget 200ms --corpus inputs -e base16 --lang perl --encode '{encode}'"
    );
    assert!(folder.sh(&fuzz).findings()[0].starts_with("encode.wrong-output"));
}

#[test]
fn the_executions_of_a_slow_codec_are_counted() {
    if has("python3 -c 'import atheris'") {
        let encode = "time.sleep(0.05 * (\"atheris\" in sys.modules)) or data.hex().upper()";
        let run = sh(&format!(
            "basediff fuzz {QUICK} --budget 4s {HEX} --import 'import sys, time' --encode '{encode}'"
        ));
        assert_explored(&run.exits(0).audits()[0], "atheris");
    }
}
