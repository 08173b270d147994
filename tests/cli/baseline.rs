//! The CI gate.

use crate::support::Folder;

/// Audits `codec` under one name, as if it were a project that changes.
fn gate(folder: &Folder, codec: &str, flags: &str) -> crate::support::Run {
    folder.sh(&format!("basediff audit -e base45 --name ours --verbose --max-cases 5000 --baseline known.toml {flags} -- basediff adapter {codec}"))
}

#[test]
fn new_findings_fail_stale_entries_fail_and_an_update_keeps_reasons() {
    let folder = Folder::new();
    gate(&folder, "rust/base45", "")
        .exits(2)
        .says("create it with: basediff audit --update-baseline");
    gate(&folder, "rust/base45", "--update-baseline").exits(0);
    let theirs = "\n[[finding]]\ncodec = \"theirs\"\nrule = \"decode.length\"\ntext = \"0\"\n";
    folder.write(
        "known.toml",
        folder
            .read("known.toml")
            .replace("reason = \"\"", "# agreed in review\nreason = \"old tickets\"")
            + theirs,
    );
    gate(&folder, "rust/base45", "--seed 9")
        .exits(0)
        .says("waived[decode.tail-overflow]")
        .says("old tickets");

    let before = folder.read("known.toml");
    gate(&folder, "rust/base45", "--update-baseline").exits(0);
    assert_eq!(folder.read("known.toml"), before);

    let run = gate(&folder, "faulty/base45-triplet-wraps", "")
        .exits(1)
        .says("error[decode.overflow]")
        .says("no longer behaves as recorded");
    folder.sh(run.stderr.split("run: ").nth(1).unwrap()).exits(0).says("(reason: old tickets)");
    let after = folder.read("known.toml");
    assert!(after.contains("GGW") && !after.contains("V5") && after.contains(theirs), "{after}");
    gate(&folder, "rust/qr-base45", "").exits(1).says("stale");
}

#[test]
fn an_entry_written_by_hand_may_have_any_witness_of_its_cause() {
    let folder = Folder::new();
    folder.write("known.toml", "\u{feff}format = 1\r\n[[finding]]\r\ncodec = \"ours\"\r\nrule = \"decode.tail-overflow\"\r\ntext = \"BB8::\"\r\nticket = 7\r\n");
    gate(&folder, "rust/base45", "").exits(0);
    folder.write(
        "known.toml",
        "format = 1\n\n[[finding]]\ncodec = \"ours\"\nrule = \"decode.tail-overflow\"\n",
    );
    gate(&folder, "rust/base45", "--update-baseline")
        .exits(2)
        .says("known.toml:3: an entry needs one witness");
}

#[test]
fn an_incomplete_audit_changes_no_entry() {
    let folder = Folder::new();
    gate(&folder, "rust/base45", "--update-baseline").exits(0);
    let before = folder.read("known.toml");
    gate(&folder, "no/such-codec", "--update-baseline").exits(2);
    assert_eq!(folder.read("known.toml"), before);
}

#[test]
fn a_waived_bug_with_state_stays_green_under_another_seed_sample_or_budget() {
    let codecs = "faulty/base64-stale-buffer";
    for (written, runs) in [
        ("", ["--seed 7 --budget 300ms", "--max-cases 900"]),
        ("--max-cases 40000", ["--seed 2", "--max-cases 700"]),
    ] {
        let folder = Folder::new();
        let gate = |flags: &str| {
            folder.sh(&format!("basediff audit {codecs} --baseline known.toml {flags}"))
        };
        gate(&format!("{written} --update-baseline")).exits(0);
        runs.iter().for_each(|flags| drop(gate(flags).exits(0)));
    }
}

#[test]
fn an_entry_without_a_footprint_keeps_its_meaning_and_an_update_tightens_it() {
    let folder = Folder::new();
    folder.write("known.toml", "format = 1\r\n\r\n[[finding]]\r\ncodec = \"ours\"\r\nrule = \"decode.tail-overflow\"\r\ntext = \"V5\"\r\n");
    let run = gate(&folder, "rust/base45", "")
        .exits(0)
        .says("whether a second bug hides behind a waived one");
    folder.sh(run.stderr.split("run: ").nth(1).unwrap()).exits(0);
    let text = folder.read("known.toml");
    assert!(
        text.contains("footprint = { plan = ") && !text.replace("\r\n", "").contains('\n'),
        "{text}"
    );
    assert!(!gate(&folder, "rust/base45", "").exits(0).stdout.contains("waived errors"));
}

#[test]
fn a_waived_bug_with_several_smallest_inputs_stays_green_under_another_seed() {
    let folder = Folder::new();
    let faults =
        "faulty/base64-counts-characters faulty/base45-limit-in-block faulty/base32-pads-anywhere";
    let gate = format!("basediff audit {faults} --baseline known.toml");
    folder.sh(&format!("{gate} --update-baseline")).exits(0);
    folder.sh(&format!("{gate} --seed 1")).exits(0);
}
