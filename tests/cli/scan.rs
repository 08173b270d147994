//! `basediff scan`, where no package manager has to run.

use crate::support::{Folder, needs, sh};

const SCAN: &str = "basediff scan --max-cases 900";

#[test]
fn what_is_not_installed_makes_the_scan_incomplete_and_is_named_with_its_command() {
    needs!("node", "python3");
    let table = [
        ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
        ("bun.lock", "bun install --frozen-lockfile"),
        ("poetry.lock", "poetry install"),
        ("pylock.toml", "uv pip sync pylock.toml"),
    ];
    for (name, command) in table {
        let folder = Folder::new();
        folder.write("web/package.json", r#"{"dependencies": {"absent": "1"}}"#);
        folder.write(&format!("web/{name}"), "").write("Gemfile.lock", "");
        for format in ["text", "markdown", "html", "junit", "sarif", "json"] {
            let run = folder.sh(&format!("{SCAN} --format {format}")).exits(2);
            run.says(command).says("Ruby (Gemfile.lock)");
        }
    }
    let folder = Folder::new();
    folder
        .write("package.json", r#"{"dependencies": {"absent": "1"}}"#)
        .write("yarn.lock", "")
        .write(".pnp.cjs", "");
    folder.sh(SCAN).exits(2).says("Plug'n'Play");
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    needs!("node", "python3");
    let table = [
        ("package.json", "{\n<<<<<<< HEAD", "package.json: key must be a string at line 2"),
        ("package-lock.json", "{}", "package-lock.json has no package.json beside it"),
        ("Cargo.lock", "", "Cargo.lock has no Cargo.toml beside it"),
        ("pyproject.toml", "[project", "pyproject.toml:1:"),
        ("requirements.txt", "-r gone.txt", "cannot read gone.txt"),
        ("Gemfile.lock", "", "Gemfile.lock is of Ruby, which is not scanned"),
    ];
    for (name, content, words) in table {
        Folder::new().write(name, content).sh(SCAN).exits(2).says(words);
    }
    sh("basediff scan gone").exits(2).says("cannot scan");
}

#[test]
fn a_file_of_the_application_is_not_overwritten() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("requirements.txt", "-r base.txt\n").write("base.txt", "--no-index\nabsent==1\n");
    for file in ["requirements.txt", "base.txt"] {
        folder.sh(&format!("basediff scan --out {file}")).exits(2).says("would overwrite");
    }
    assert_eq!(folder.read("base.txt"), "--no-index\nabsent==1\n");
}

#[test]
fn the_help_lists_only_what_a_scan_takes() {
    let help = sh("basediff scan --help").exits(0).says("--exclude").says("--interpreter").stdout;
    for flag in ["--lang", "--decode", "--config", "--cwd", "--installed-in", "COMMAND"] {
        assert!(!help.contains(flag), "{flag} is in:\n{help}");
    }
}
