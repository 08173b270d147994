//! Nothing of the user's is lost when basediff writes.

use crate::support::{Folder, sh};

const AUDIT: &str = "basediff audit rust/base45 --max-cases 10";

#[test]
fn a_descriptor_is_added_to_and_never_replaced() {
    for (out, redirection) in [("/dev/stdout", ">"), ("/dev/stdout", ">>"), ("/dev/fd/1", ">")] {
        let log = sh(&format!(
            "{{ echo before; {AUDIT} --out {out}; echo after; }} {redirection} log; cat log"
        ))
        .stdout;
        assert!(log.starts_with("before\nrust/base45") && log.ends_with("\nafter\n"), "{log}");
    }
    sh(&format!("echo before > log; {AUDIT} --save /dev/fd/7 7>> log; cat log")).says("before\n{");
}

#[test]
fn no_output_is_another_output_or_an_input() {
    let set_up = "mkdir a; ln -s a b; ln -s a/new link; echo x > a/artifact; ln a/artifact twin; echo x > mine.py; echo x > run.sh";
    for arguments in [
        "audit rust/base45 --save a/x --out b/x",
        "audit rust/base45 --save a/new --out link",
        "audit rust/base45 --save x > x",
        "triage a --out a/artifact",
        "check --vectors a/artifact --out twin",
        "audit -e base16 --out run.sh -- sh run.sh",
        "export --to pytest -e base16 --lang python --import 'import mine' --encode 'mine.go(data)' --out mine.py",
    ] {
        sh(&format!("{set_up}; basediff {arguments}")).exits(2).says("would overwrite");
    }
}

#[test]
fn a_save_keeps_links_and_the_text_of_unknown_keys() {
    let folder = Folder::new();
    let number = "123456789012345678901234567890";
    folder.write("old.json", format!(r#"{{"format":1,"encoding":"base45","a":{number},"vectors":[{{"result":"invalid","text":"0","b":{number},"found":[{{"c":{number}}}]}}]}}"#));
    folder.sh(&format!("{AUDIT} --save old.json")).exits(1);
    assert_eq!(folder.read("old.json").matches(number).count(), 3);
    folder
        .sh(&format!("ln -s new.json link; {AUDIT} --save link; test -L link && grep V5 new.json"))
        .exits(0);
}

#[test]
fn a_save_that_could_not_be_read_back_is_refused() {
    let folder = Folder::new();
    let frame = r#"{"format":1,"encoding":"base45","source":"","vectors":[]}"#;
    let full = frame.replace("\"\"", &format!("\"{}\"", "x".repeat((64 << 20) - frame.len())));
    folder
        .write("full.json", &full)
        .sh(&format!("{AUDIT} --save full.json"))
        .exits(2)
        .says("was left as it is")
        .says("V5");
    assert!(folder.read("full.json") == full);
}

#[test]
fn odd_paths_and_endless_input_get_an_answer() {
    sh(&format!("{AUDIT} --baseline \"$(printf 'k\\377')\"")).exits(2).says(r"$'k\xff'");
    sh("mkdir d; ln -s . d/a; ln -s . d/b; echo x > d/f; basediff triage -e base45 d").exits(0);
    let folder = Folder::new();
    folder.write("rows.csv", format!("hex,base16\n{}", "00,00\n".repeat(2_600_000)));
    folder.sh("basediff check --vectors rows.csv").exits(2).says("more rows than the limit");
}
