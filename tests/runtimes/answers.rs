//! The default text, and the first commands that a new user types.

use crate::support::{Folder, needs};

fn assert_fits(text: &str, lines: usize) {
    assert!(text.lines().count() <= lines, "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 120), "{text}");
}

#[test]
fn the_verdict_comes_first_and_a_mild_finding_is_one_line() {
    needs!("python3");
    let run = Folder::with_remedies().sh("basediff audit python/base64 --max-cases 2000").exits(1);
    assert_fits(&run.stdout, 15);
    assert!(run.stdout.lines().next().unwrap().contains("fails RFC 4648: 3 leniencies"));
    run.says("valid text was read correctly")
        .says("Instead: base64.b64decode(text, validate=True)");
}
