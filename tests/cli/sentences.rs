//! How much each finding weighs, and whose it is.

use crate::support::{Folder, sh};

#[test]
fn fail_on_lets_milder_errors_pass() {
    for (codec, mildest_that_passes, own) in [
        ("rust/data-encoding-base64", "misreads", "lenient"),
        ("rust/base45", "crash", "misreads"),
        ("faulty/base45-single-byte-crash", "corrupts", "crash"),
        ("faulty/base45-trailing-zero", "memory", "corrupts"),
    ] {
        let audit = |impact: &str| {
            sh(&format!("basediff audit {codec} --max-cases 2000 --verbose --fail-on {impact}"))
        };
        audit(mildest_that_passes).exits(0).says("; no error reaches --fail-on");
        audit(own).exits(1).says(&format!("impact    {own}"));
    }
}

#[test]
fn an_adapter_is_named_after_its_script_and_its_former_name_still_waives() {
    let folder = Folder::new();
    folder.write("mine.sh", "exec basediff adapter rust/base45");
    let audit = |flags: &str| {
        folder.sh(&format!("basediff audit -e base45 --max-cases 500 --baseline known.toml {flags} -- sh -e mine.sh"))
    };
    audit("--update-baseline").exits(0).says("sh mine.sh 3.2.0  passes");
    folder.write("known.toml", folder.read("known.toml").replace("sh mine.sh", "sh -e"));
    audit("").exits(0).says("1 waived");
}
