//! Adapters and commands that do not play by the protocol.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Folder, Run, needs, sh};

const TRIGGER: &str = "666f6f626172";

fn command(mode: &str, flags: &str) -> String {
    format!(
        "basediff audit -e base16 --format json --max-cases 5000 {flags} -- python3 \"$ROOT/tests/fixtures/adapter.py\" {mode}"
    )
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn assert_none_is_left(folder: &Folder) {
    for pid in std::fs::read_to_string(folder.path("pids")).unwrap_or_default().split_whitespace() {
        // A zombie is dead, and only waits for init.
        wait_until("the process is gone", || {
            sh(&format!("ps -o stat= -p {pid} | grep -v Z")).code != 0
        });
    }
}

fn audit(mode: &str, flags: &str) -> Run {
    let folder = Folder::new();
    let run = folder.sh(&command(mode, flags));
    assert_none_is_left(&folder);
    run
}

#[test]
fn stray_lines_and_unknown_words_are_ignored() {
    needs!("python3", "ps");
    assert!(audit("behaves", "").exits(0).findings().is_empty());
}

#[test]
fn an_adapter_that_never_greets_cannot_be_audited() {
    sh("basediff audit -e base16 -- ./no-such-adapter")
        .exits(2)
        .says("`./no-such-adapter` was not found");
    needs!("python3", "ps");
    audit("fails-to-import", "").exits(2).says("No module named 'codec'");
    audit("never-greets", "--case-timeout 200ms").exits(2).says("did not greet within 10s");
}

#[test]
fn a_death_is_a_confirmed_crash_and_the_audit_goes_on() {
    needs!("python3", "ps");
    let full = audit("behaves", "").audits()[0]["cases"]["run"].as_u64().unwrap();
    for (mode, words) in [
        ("dies", "signal 6"),
        ("exits", "status 0"),
        ("cuts-a-line", "in the middle of a line"),
        ("leaves-a-grandchild", "status 1"),
        ("endless-reply", "reply too long"),
    ] {
        let run = audit(mode, "").exits(1).says(words);
        assert_eq!(run.findings(), [format!("encode.crash {TRIGGER}")]);
        // The probes are repeated twice, without the one that crashed.
        assert!(run.audits()[0]["cases"]["run"].as_u64().unwrap() >= full - 2);
    }
}

#[test]
fn a_hang_is_a_finding_and_its_whole_process_group_dies() {
    needs!("python3", "ps");
    for mode in ["hangs", "endless-line"] {
        assert_eq!(
            audit(mode, "--case-timeout 500ms").exits(1).findings(),
            [format!("encode.hang {TRIGGER}")]
        );
    }
}

#[test]
fn an_adapter_that_stops_reading_does_not_block_the_harness() {
    needs!("python3", "ps");
    let run = audit("stops-reading", "--case-timeout 500ms").exits(2).says("did not run");
    assert!(run.findings()[0].starts_with("encode.hang"));
}

#[test]
fn a_failure_that_needs_earlier_requests_is_unstable_and_lists_them() {
    needs!("python3", "ps");
    for mode in ["remembers", "dies-later"] {
        let run = audit(mode, "").exits(1);
        assert_eq!(run.findings(), [format!("encode.unstable {TRIGGER}")]);
        assert_eq!(
            run.audits()[0]["findings"][0]["after"],
            serde_json::json!(["encode 666f6f6261"])
        );
    }
}

#[test]
fn a_flood_leaves_memory_flat() {
    needs!("python3", "ps");
    // The adapter writes 300 MB each time that it sees the trigger. Its limit is lifted again by the inner shell.
    let limited = command("floods", "--case-timeout 60s --jobs 1")
        .replace("-- python3", "-- sh -c 'ulimit -S -d unlimited; exec \"$@\"' sh python3");
    assert!(sh(&format!("ulimit -S -d 100000 && {limited}")).exits(0).findings().is_empty());
}

#[test]
fn a_wrong_id_or_bad_hex_is_a_protocol_error_that_quotes_the_line() {
    sh("basediff audit -e base16 -- printf 'basediff 1 encode\\n9 ok 00\\n'")
        .exits(2)
        .says("9 ok 00")
        .says("protocol error");
    needs!("python3", "ps");
    audit("wrong-id", "").exits(2).says("protocol error").says("99999 ok 3636");
    audit("bad-hex", "").exits(2).says("bad hex").says(" ok 6g");
}

#[test]
fn a_quadratic_codec_is_slow_and_not_hung() {
    needs!("python3", "ps");
    let findings = audit("quadratic", "--case-timeout 500ms").exits(0).findings();
    assert!(findings.len() == 1 && findings[0].starts_with("encode.slow"));
}

#[test]
fn ctrl_c_reports_and_saves_what_was_found() {
    needs!("python3", "ps");
    let folder = Folder::new();
    let script = format!(
        "exec {}",
        command("waits-for-ctrl-c", "--case-timeout 5m --save found.json")
            .replace("--max-cases 5000", "")
    );
    let child =
        folder.command(&script).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the adapter waits", || {
        std::fs::read(folder.path("pids")).is_ok_and(|pids| !pids.is_empty())
    });
    sh(&format!("kill -INT {}", child.id())).exits(0);
    let run = Run::from(child.wait_with_output().unwrap()).exits(2).says("interrupted");
    assert_eq!(run.findings(), [format!("encode.wrong-output {TRIGGER}")]);
    assert!(folder.read("found.json").contains(TRIGGER));
    assert_none_is_left(&folder);
}
