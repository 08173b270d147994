//! Runs the binary as a user would, in a folder of the test's own.

#![allow(dead_code, reason = "each tier uses a part")]

pub(crate) mod released;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_basediff");
pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Folder {
    path: tempfile::TempDir,
    has_remedies: bool,
}

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self { path: tempfile::tempdir().unwrap(), has_remedies: false }
    }

    /// Elsewhere, `audit` and `fuzz` get `--no-remedies`, as remedies cost several audits more.
    pub(crate) fn with_remedies() -> Self {
        Self { has_remedies: true, ..Self::new() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.path.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell script, with `basediff` on its PATH and `$ROOT` at the repository.
    pub(crate) fn command(&self, script: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut script = script.to_owned();
        if !self.has_remedies && !script.contains("--no-remedies") {
            for verb in ["basediff audit ", "basediff fuzz "] {
                script = script.replace(verb, &format!("{verb}--no-remedies "));
            }
        }
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &script])
            .current_dir(self.path.path())
            .env("PATH", path)
            .env("ROOT", ROOT);
        // PYTHONUNBUFFERED would hide a missing flush.
        command
            .env("BASEDIFF_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
            .env_remove("PYTHONUNBUFFERED")
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    pub(crate) fn sh(&self, script: &str) -> Run {
        self.command(script).output().unwrap().into()
    }
}

pub(crate) fn sh(script: &str) -> Run {
    Folder::new().sh(script)
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        // Text is broken into lines wherever the width runs out.
        let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            [&self.stdout, &self.stderr].iter().any(|text| flat(text).contains(&flat(words))),
            "{words:?} is not in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}:\n{}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub(crate) fn audits(&self) -> Vec<Value> {
        self.json()["audits"].as_array().unwrap().clone()
    }

    /// The findings of the first audit, as `rule input`.
    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<String> {
        findings(&self.audits()[0])
    }
}

pub(crate) fn findings(audit: &Value) -> Vec<String> {
    audit["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| format!("{} {}", text(&finding["rule"]), text(&finding["input"])))
        .collect()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Says that a test skipped. It writes past the test runner's capture, so that it is seen.
pub(crate) fn say_skipped(why: &str) {
    let line = format!("skipped {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Says that a test skipped. Under `CI=true` it fails instead.
pub(crate) fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}, and CI must not skip");
    say_skipped(why);
}

/// Whether `probe`, a shell command, succeeds. If not, the test is to skip.
pub(crate) fn has(probe: &str) -> bool {
    let works = sh(probe).code == 0;
    if !works {
        skip(&format!("`{probe}` fails"));
    }
    works
}

/// Skips the test unless these programs are installed.
macro_rules! needs {
    ($($program:expr),+) => {
        if $(!$crate::support::has(&format!("command -v {}", $program)))||+ {
            return;
        }
    };
}
pub(crate) use needs;
