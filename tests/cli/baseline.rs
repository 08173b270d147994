//! The CI gate.

use crate::support::{Folder, needs};

/// Audits `codec` under one name, as if it were a project that changes.
fn gate(folder: &Folder, codec: &str, flags: &str) -> crate::support::Run {
    folder.sh(&format!("basediff audit -e base45 --name ours --max-cases 5000 --baseline known.toml {flags} -- basediff adapter {codec}"))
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
        folder.sh(&format!("basediff audit -e base16 --lang python --import 'import base64' --encode 'base64.b16encode({encode})' --decode '{decode}' --baseline known.toml --max-cases 5000 {flags}"))
    };
    let first = "data.replace(b\"\\x07\", b\"\")";
    audit(first, "\\n", "--update-baseline").exits(0);
    audit(first, "\\n", "").exits(0);
    audit(&format!("{first}[:200]"), "\\n", "").exits(1).says("201 bytes");
    audit(&format!("{first}.replace(b\"\\x09\", b\"\")"), "\\n", "")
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

/// A strict base64 decoder, with the bugs that `$BUGS` names.
const BUGGY: &str = r#"
import base64, os
BUGS, calls, previous = os.environ["BUGS"].split(), 0, b""
def decode(text):
    global calls, previous
    calls, before, previous = calls + 1, previous, text
    if "stray" in BUGS: text = text[:40] + text[40:].replace(b"!", b"B")
    if "high" in BUGS: text = text[:40] + text[40:].translate(bytes(range(128)) + b"A" * 128)
    data = base64.b64decode(text, validate=True)
    if base64.b64encode(data) != text: raise ValueError
    if "remembers" in BUGS and before == b"Zg==": return data + b"!"
    if "tires" in BUGS and calls > 1500: return data[::-1]
    return data[:-1] if str(len(data)) in BUGS else data
"#;

#[test]
fn a_second_bug_that_groups_with_a_waived_one_fails_the_gate() {
    needs!("python3");
    for (first, second, words) in [
        ("57", "100", "second bug"),
        ("stray", "high", "second bug"),
        ("remembers", "tires", "decode.unstable"),
    ] {
        let folder = Folder::new();
        folder.write("buggy.py", BUGGY);
        let gate = |bugs: &str, flags: &str| {
            folder.sh(&format!("BUGS='{bugs}' basediff audit -e base64 --lang python --import 'import buggy' --decode 'buggy.decode(text)' --baseline known.toml --max-cases 30000 {flags}"))
        };
        gate(first, "--update-baseline").exits(0);
        gate(first, "--seed 5").exits(0);
        gate(&format!("{first} {second}"), "").exits(1).says(words);
    }
}

#[test]
fn a_waived_bug_stays_green_under_another_seed_sample_or_budget() {
    let codecs = "faulty/base64url-replaces-once faulty/base64-vector-hole faulty/base64-stale-buffer faulty/base16-vector-lane";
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
    let run = gate(&folder, "rust/base45", "").exits(0).says("the reach of waived errors");
    folder.sh(run.stderr.split("run: ").nth(1).unwrap()).exits(0);
    let text = folder.read("known.toml");
    assert!(
        text.contains("footprint = { plan = ") && !text.replace("\r\n", "").contains('\n'),
        "{text}"
    );
    assert!(!gate(&folder, "rust/base45", "").exits(0).stdout.contains("waived errors"));
}
