//! The default text, and the first commands that a new user types.

use crate::support::sh;

fn assert_fits(text: &str, lines: usize) {
    assert!(text.lines().count() <= lines, "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 120), "{text}");
}

#[test]
fn a_severe_finding_keeps_its_block_and_gets_no_comfort() {
    let run = sh("basediff audit faulty/base45-trailing-zero --quick").exits(1);
    assert!(!run.stdout.contains("read correctly"), "{}", run.stdout);
    run.says("expected \"000\"").says("repeat: basediff try").says("this was a --quick run");
}

#[test]
fn a_long_command_is_broken_so_that_it_still_runs() {
    let encode = "'od -An -v -tx1 | tr -d \" \\n\" | tr a-f A-F | sed \"s/^00//\" # drops a leading zero byte'";
    let run = sh(&format!("basediff audit -e base16 --lang sh --max-cases 20 --encode {encode}"));
    assert_fits(&run.stdout, 30);
    let command = run.stdout.split("repeat: ").nth(1).unwrap().split("\n\n").next().unwrap();
    assert!(command.contains("\\\n"), "{command}");
    sh(command).exits(1).says("error[encode.wrong-output]");
}

#[test]
fn several_codecs_end_in_one_table_and_a_clean_one_is_only_a_row() {
    let run = sh("basediff audit rust/base45 rust/qr-base45 rust/base64 --max-cases 500").exits(1);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("3 codecs: 1 failed, 2 passed; "), "{}", run.stdout);
    assert!(lines.iter().any(|it| it.starts_with("pass  rust/base64")), "{}", run.stdout);
    assert_eq!(run.stdout.matches("rust/base64").count(), 1);
}

#[test]
fn a_quick_run_is_a_sample_unless_it_writes_a_baseline() {
    let left_out = |flags: &str| {
        let command = format!("basediff audit rust/hex --quick --format json {flags}");
        crate::support::Folder::new().sh(&command).audits()[0]["cases"]["left_out"]
            .as_u64()
            .unwrap()
    };
    assert!(left_out("") > 100_000);
    assert_eq!(left_out("--baseline known.toml --update-baseline"), 0);
}

#[test]
fn the_first_commands_need_no_manual() {
    sh("basediff audit js-base64")
        .exits(2)
        .says("npm:js-base64, pypi:js-base64 or crate:js-base64");
    sh("basediff try V5 rust/base45").exits(1).says("decode.tail-overflow");
    sh("basediff try V5 rust/base45 rust/hex").exits(2).says("one of base16, base45");
    sh("basediff try --op encode V5").exits(2).says("pass -e");
    assert!(!sh("basediff list").exits(0).stdout.contains("faulty/"));
    sh("basediff list faulty").says("faulty/base45-trailing-zero");
    sh("basediff audit --help").says("How long it runs:").says("The report:");
}

#[test]
fn try_points_at_the_flaw_of_a_text_from_stdin_and_mends_it() {
    let run =
        sh("echo 'jbsw y3dp ehpk 3px0' | basediff try --stdin -e base32 rust/base32").exits(0);
    assert!(
        run.stdout.starts_with("input      \"jbsw y3dp ehpk 3px0\"\n                ^\n"),
        "{}",
        run.stdout
    );
    run.says("with the letter O for the digit 0").says("JBSWY3DPEHPK3PXO");
    let run = sh("basediff try 1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb rust/bs58-check")
        .says("a wrong checksum (");
    assert!(!run.stdout.contains('^'));
}

#[test]
fn try_says_which_encodings_take_each_part_of_a_token() {
    sh("basediff try eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.ab-_")
        .exits(0)
        .says("-e base64url --no-padding")
        .says(r#"{"a":1}"#);
    sh("basediff try 'a\"b c'").exits(1).says("valid in no encoding");
}
