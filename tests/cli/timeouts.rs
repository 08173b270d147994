//! Time-outs, pauses and signals.

use crate::support::{Folder, needs, sh};

fn python(imports: &str, call: &str) -> String {
    format!("-e base64 --lang python --import 'import base64, os, time; {imports}' {call}")
}

#[test]
fn one_stall_is_no_finding_and_hides_none() {
    needs!("python3");
    let stall = "stall = lambda d: len(d) > 8000 and os.path.exists(\"s\") and (os.remove(\"s\"), time.sleep(60))";
    let codec = python(stall, "--encode '(stall(data), base64.b64encode(data[:65535]))[1]'");
    let run = sh(&format!(
        "touch s; basediff audit --max-cases 20000 --case-timeout 1s --format json {codec}"
    ))
    .exits(1);
    assert!(matches!(&run.findings()[..], [only] if only.starts_with("encode.wrong-output")));
    run.says("1 time-out did not repeat");
}

#[test]
fn a_cliff_at_a_size_is_a_hang_for_audit_and_diff() {
    needs!("python3");
    let codec = python(
        "",
        "--decode 'time.sleep(60) if len(text) > 8192 else base64.b64decode(text, validate=True)'",
    );
    let flags = "--max-cases 3000 --case-timeout 500ms";
    sh(&format!("basediff diff {flags} python/base64-strict {codec}"))
        .exits(1)
        .says("one-crashes")
        .says("decode above");
    let cliff =
        python("", "--encode 'time.sleep(60) if len(data) > 200000 else base64.b64encode(data)'");
    sh(&format!("basediff audit {flags} {cliff}")).exits(1).says("error[encode.hang]");
}

#[test]
fn time_in_which_basediff_was_stopped_does_not_count() {
    // The codec stops basediff for longer than it may take, on every try.
    let pause = "read -r t; [ \"$t\" = 4142 ] || exit 0; kill -STOP $PPID; sleep 1.5; kill -CONT $PPID; sleep 0.1; printf AB";
    sh(&format!(
        "basediff try -e base16 4142 --case-timeout 1s --lang sh --decode '{pause}'; exit $?"
    ))
    .exits(0);
}

#[test]
fn no_adapter_outlives_a_killed_basediff() {
    needs!("ps");
    let script = "basediff audit -e base16 --case-timeout 1m -- sh -c 'echo $$ >pid; sleep 100' & \
        until [ -s pid ]; do sleep 0.05; done; sleep 0.2; kill -KILL $!; \
        for try in $(seq 200); do ps -o stat= -p $(cat pid) | grep -qv Z || exit 0; sleep 0.1; done; exit 1";
    sh(script).exits(0);
}

#[test]
fn a_wait_for_a_lock_ends_on_a_signal_and_still_reports() {
    let folder = Folder::new();
    let lock = std::fs::File::open(folder.path(".")).unwrap();
    lock.lock().unwrap();
    let script = "basediff audit rust/base45 --max-cases 10 --save found.json & sleep 2; kill -TERM $!; wait $!";
    folder.sh(script).exits(2).says("another process holds its lock").says("rust/base45");
}
