//! Time-outs, pauses and signals.

use crate::support::{Folder, needs, sh};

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
