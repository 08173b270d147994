//! Whatever is printed or saved for a finding brings it back.

use crate::support::sh;

#[test]
fn every_job_has_the_same_rule_for_skips_and_says_what_it_left() {
    let adapter =
        "-e base16 -- sh -c 'basediff adapter rust/base16ct | sed -u \"s/ reject.*/ skip/\"'";
    for job in ["audit --max-cases 100", "check", "diff rust/base16ct --max-cases 100"] {
        sh(&format!("basediff {job} {adapter}")).exits(2).says("skips all invalid text");
        let run = sh(&format!("basediff {job} rust/base16ct --format json")).exits(0);
        run.says("\"unchecked\": [").says("of data was not checked");
    }
}

#[test]
fn clauses_follow_the_profile_and_the_fault() {
    sh("basediff try -e base64 --profile mime Z=g rust/base64").says("RFC 2045 §6.8");
    sh("basediff audit --verbose faulty/base32-digits-as-letters --max-cases 100")
        .exits(1)
        .says("RFC 4648 §3.4");
}
