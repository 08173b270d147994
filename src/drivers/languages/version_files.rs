//! The files by which a folder tells a version manager which toolchain to start.

use serde_json::Value;

use crate::drivers::description::{Package, Setup};
use crate::drivers::process::sandbox;
use crate::support::{Result, error};

const FILES: &[&str] = &[
    ".python-version",
    ".node-version",
    ".tool-versions",
    "rust-toolchain",
    "rust-toolchain.toml",
];

/// A toolchain is asked where it lives with the user's rights, so the audited tree must not bring its own.
pub(super) fn check(setup: &Setup) -> Result<()> {
    let start = match &setup.package {
        Some(Package::Path(path)) => setup.path(path),
        _ => setup.folder().into(),
    };
    let start = start.canonicalize().unwrap_or_default();
    for folder in start.ancestors().take_while(|folder| !sandbox::is_home_or_above(folder)) {
        for file in FILES.iter().map(|name| folder.join(name)).filter(|file| file.is_file()) {
            if names_a_path(&String::from_utf8_lossy(&std::fs::read(&file).unwrap_or_default())) {
                return Err(error!(
                    "{} names a toolchain by its path, and confinement starts no program that a folder names\n  if you trust it, pass --no-confine",
                    file.display()
                ));
            }
        }
    }
    Ok(())
}

fn names_a_path(text: &str) -> bool {
    if let Ok(tables) = toml::from_str::<Value>(text) {
        let toolchain = &tables["toolchain"];
        return !toolchain["path"].is_null() || toolchain["channel"].to_string().contains('/');
    }
    let is_path = |word: &str| {
        word.starts_with(['/', '.', '~']) || word.contains("..") || word.contains("path")
    };
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.any(|line| line.split([' ', '\t', ':']).any(is_path))
}

#[test]
fn a_version_is_told_from_a_path() {
    for version in [
        "3.11.7\n",
        "3.11/envs/app",
        "# see ./docs\nnodejs 20.1.0",
        "[toolchain]\nchannel = '1.80'",
    ] {
        assert!(!names_a_path(version), "{version}");
    }
    for path in
        ["../../tools", "3.11:/tools", "python path:tools", "[toolchain]\n\"p\\u0061th\" = 'a'"]
    {
        assert!(names_a_path(path), "{path}");
    }
}
