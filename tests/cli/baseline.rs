//! The CI gate.

use crate::support::{Folder, needs};

/// Audits `codec` under one name, as if it were a project that changes.
fn gate(folder: &Folder, codec: &str, flags: &str) -> crate::support::Run {
    folder.sh(&format!("basediff audit -e base45 --name ours --baseline known.toml {flags} -- basediff adapter {codec}"))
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
fn one_waiver_does_not_hide_the_next_bug() {
    needs!("python3");
    let folder = Folder::new();
    let audit = |encode: &str, skipped: &str, flags: &str| {
        let decode = format!("base64.b16decode(text.translate(None, b\"{skipped}\"))");
        folder.sh(&format!("basediff audit -e base16 --lang python --import 'import base64' --encode 'base64.b16encode({encode})' --decode '{decode}' --baseline known.toml {flags}"))
    };
    let first = "data.replace(b\"\\x07\\x07\", b\"\\x07\")";
    audit(first, "\\n", "--update-baseline").exits(0);
    audit(first, "\\n", "").exits(0);
    audit(&format!("{first}[:200]"), "\\n", "").exits(1).says("201 bytes");
    audit(&format!("{first}.replace(b\"\\x09\\x09\", b\"\\x09\")"), "\\n", "")
        .exits(1)
        .says("reaches more inputs");
    audit(first, "\\n!", "").exits(1).says("reaches more inputs");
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
