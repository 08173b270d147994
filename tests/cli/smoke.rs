//! One small audit on each runtime that is installed. The second tier has the rest.

use crate::support::{has, sh};

/// Audits an encoder for base16 that loses all data, if each of `probes` succeeds.
fn finds_lost_data(probes: &[&str], lang: &str, nothing: &str) {
    if !probes.iter().all(|probe| has(probe)) {
        return;
    }
    let audit = "basediff audit -e base16 --max-cases 100 --case-timeout 20s --format json";
    let run = sh(&format!("{audit} --lang {lang} --encode '{nothing}'")).exits(1);
    assert_eq!(run.findings(), ["encode.wrong-output 00"]);
}

#[test]
fn python() {
    finds_lost_data(&["python3 -V"], "python", "data[:0]");
}

#[test]
fn node() {
    finds_lost_data(&["node -v"], "node", "data.subarray(0, 0)");
}

#[test]
fn rust() {
    finds_lost_data(&["cargo -V"], "rust", "data[..0].to_vec()");
}

#[test]
fn go() {
    finds_lost_data(&["go version"], "go", "data[:0]");
}

#[test]
fn java() {
    finds_lost_data(&["javac -version", "java -version"], "java", "new byte[0]");
}

#[test]
fn ruby() {
    finds_lost_data(&["ruby -v"], "ruby", "[]");
}

#[test]
fn php() {
    finds_lost_data(&["php -v"], "php", "[]");
}

#[test]
fn perl() {
    finds_lost_data(&["perl -v"], "perl", "[]");
}

#[test]
fn c() {
    finds_lost_data(&["cc --version"], "c", "0 * len");
}

#[test]
fn cpp() {
    finds_lost_data(&["c++ --version"], "cpp", "std::string(0 * len, 0)");
}
