//! The lines in a Markdown report are run for real.

use crate::support::{Folder, needs};

/// Runs the snippet of the first finding that has `witness`, and expects `shows` in what it prints.
fn shows(codec: &str, witness: &str, file: &str, command: &str, shows: &str) {
    let folder = Folder::new();
    let report =
        folder.sh(&format!("basediff audit --max-cases 200 --format markdown {codec}")).stdout;
    let finding =
        report.split("### ").find(|part| part.contains(&format!("**input:** `{witness}")));
    let snippet = finding.and_then(|part| part.split("```").nth(1)?.split_once('\n'));
    folder.write(file, snippet.unwrap_or_else(|| panic!("{report}")).1).sh(command).says(shows);
}

#[test]
fn interpreted_languages() {
    needs!("python3", "node", "ruby", "php", "perl", "base64");
    shows("python/base64", "\"Zg==A", "main.py", "python3 main.py", "b'f'");
    shows("node/base64", "\"Z-9v", "main.js", "node main.js", "67 ef 6f");
    // These return the text as it is.
    shows("-e base16 --lang ruby --decode text", "\"00", "main.rb", "ruby main.rb", "\"00\"");
    shows("-e base16 --lang php --decode '$text'", "\"00", "main.php", "php main.php", "3030");
    shows("-e base16 --lang perl --decode '$text'", "\"00", "main.pl", "perl main.pl", "3030");
    shows("-e base16 --lang sh --encode 'cat'", "00", "main.sh", "sh main.sh | od -An -tx1", "00");
}

#[test]
fn compiled_languages() {
    needs!("go", "javac", "cc");
    shows("go/base64", "\"Zm\\n9v", "main.go", "go run main.go", "666f6f <nil>");
    shows(
        "-e base16 --lang java --decode 'text.getBytes()'",
        "\"00",
        "Main.java",
        "java Main.java",
        "3030",
    );
    let rust = "-e base16 --lang rust --no-sanitize --encode 'data.to_vec()'";
    shows(rust, "00", "main.rs", "rustc main.rs && ./main", "[00]");
    let c = "-e base16 --lang c --encode '(memset(out, 120, len), len)'";
    shows(c, "00", "main.c", "cc main.c && ./a.out", "length 1: x");
}

#[test]
fn code_on_disk_is_named_by_its_commit() {
    needs!("git", "python3");
    let folder = Folder::new();
    let git = "git -c user.name=basediff -c user.email=basediff@example.com";
    let commit = folder
        .sh(&format!(
            "git init -q && {git} commit -q --allow-empty -m start && git rev-parse --short=12 HEAD"
        ))
        .exits(0)
        .stdout;
    folder
        .sh("basediff audit -e base16 --lang python --encode data --max-cases 50 --format markdown")
        .says(&format!("`{}`", commit.trim()));
}

#[test]
fn every_snippet_of_a_report_prints_what_the_report_says_it_got() {
    needs!("python3");
    let folder = Folder::new();
    let lossy = "-e base64 --lang python --import 'import base64' --decode 'base64.b64decode(text).lstrip(bytes(1))'";
    let report =
        folder.sh(&format!("basediff audit {lossy} --max-cases 200 --format markdown")).stdout;
    let findings: Vec<&str> = report.split("### ").filter(|it| it.contains("**got:**")).collect();
    assert!(findings.len() >= 2 && findings[0].starts_with("Bug in the decoder"), "{report}");
    for finding in findings {
        let snippet = finding.split("```").nth(1).unwrap().strip_prefix("python").unwrap();
        let got = finding.split("**got:** `").nth(1).unwrap().split('`').next().unwrap();
        let hex = "python3 main.py | python3 -c 'print(eval(input()).hex() or \"no bytes\")'";
        assert_eq!(folder.write("main.py", snippet).sh(hex).stdout.trim(), got, "{finding}");
    }
    for term in ["dialect", "witness", "impact", "extent", "profile", "decode.symbol"] {
        assert!(!report.contains(term), "{term} in {report}");
    }
}
