//! No secret is written. The values here are dummies.

use crate::support::{Folder, Run, needs};

const SECRET: &str = "dummy-secret-1";

fn assert_silent(run: &Run) {
    assert!(!run.stdout.contains(SECRET), "{}", run.stdout);
    assert!(!run.stderr.contains(SECRET), "{}", run.stderr);
}

#[test]
fn a_secret_variable_is_known_by_its_name_even_if_the_codec_repeats_it() {
    needs!("python3");
    let folder = Folder::new();
    let audit = format!(
        "basediff audit -e base16 --lang python --import 'import os' --max-cases 100 --env API_TOKEN={SECRET} \
         --encode 'data.hex().upper() if data else os.environ[os.environ[\"API_TOKEN\"]]'"
    );
    for format in ["text", "json", "sarif", "html", "junit", "markdown"] {
        assert_silent(
            &folder.sh(&format!("{audit} --format {format}")).exits(1).says("$API_TOKEN"),
        );
    }
    let stored = "--baseline known.toml --update-baseline --save found.json";
    assert_silent(&folder.sh(&format!("{audit} {stored}")).exits(0));
    assert!(!(folder.read("known.toml") + &folder.read("found.json")).contains(SECRET));
}

#[test]
fn the_urls_of_an_install_that_fails_lose_their_credentials() {
    needs!("python3");
    let folder = Folder::new();
    folder.write(
        "requirements.txt",
        format!("--no-index\nnot a requirement https://me:{SECRET}@example.test/b.zip"),
    );
    for format in ["text", "json", "sarif", "html", "junit", "markdown"] {
        let run = folder.sh(&format!("basediff scan --format {format}"));
        assert_silent(&run.exits(2).says("example.test"));
    }
}

#[test]
fn a_sample_goes_into_no_baseline_or_vector_file() {
    let folder = Folder::new();
    let token = "ZHVtbXktc2Vzc2lvbi10b2tlbg==";
    let diff =
        "basediff diff rust/base64 rust/data-encoding-base64 --max-cases 500 --baseline known.toml";
    folder.sh(&format!("{diff} --sample {token} --update-baseline --save found.json")).exits(0);
    for file in ["known.toml", "found.json"] {
        let stored = folder.read(file);
        for part in [&token[4..16], &hex::encode(&token[4..16]), &hex::encode("session")] {
            assert!(!stored.contains(part), "{stored}");
        }
    }
    folder.sh(diff).exits(0);
    folder.sh(&format!("{diff} --sample {token}")).exits(0);
}

#[test]
fn a_difference_that_only_a_sample_shows_is_waived_without_a_witness() {
    needs!("python3");
    let folder = Folder::new();
    let codec = |name: &str, condition: &str| {
        format!(
            "[[codec]]\nname = '{name}'\nencoding = 'base16'\nlang = 'python'\nimport = ['import base64']\n\
             decode = 'None if {condition} else base64.b16decode(text)'\n"
        )
    };
    folder.write("codecs.toml", codec("a", "False") + &codec("b", "b\"C0FFEE\" in text"));
    let diff = "basediff diff --config codecs.toml a b --max-cases 200 --baseline known.toml";
    let with_sample = format!("{diff} --sample 00C0FFEE00");
    folder.sh(&format!("{with_sample} --update-baseline")).exits(0);
    let stored = folder.read("known.toml");
    assert!(stored.contains("needs_sample = true") && !stored.contains("C0FFEE"), "{stored}");
    folder.sh(&with_sample).exits(0);
    folder.sh(&format!("{diff} --update-baseline")).exits(0);
    assert_eq!(folder.read("known.toml"), stored);
}
