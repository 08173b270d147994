//! One table of a config file, on several interpreters and builds.

use crate::support::{Folder, has, needs, text};

fn statuses(folder: &Folder, names: &str) -> Vec<String> {
    let command = format!("basediff audit --config c.toml --max-cases 100 --format json {names}");
    let line =
        |audit: &serde_json::Value| format!("{} {}", text(&audit["codec"]), text(&audit["status"]));
    folder.sh(&command).audits().iter().map(line).collect()
}

#[test]
fn each_interpreter_is_a_codec() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("other", "#!/bin/sh\nSUFFIX=0 exec python3 \"$@\"").sh("chmod +x other");
    folder.write(
        "c.toml",
        "[defaults]\nencoding = 'base16'\nlang = 'python'\nimport = 'import os'\n\
         [[codec]]\nname = 'hex'\nencode = 'data.hex().upper() + os.getenv(\"SUFFIX\", \"\")'\n\
         matrix.interpreter = ['python3', './other', 'absent']",
    );
    let all = ["hex[python3] pass", "hex[./other] fail", "hex[absent] incomplete"];
    assert_eq!(statuses(&folder, "hex"), all);
    assert_eq!(statuses(&folder, "'hex[python3]'"), all[..1]);
    folder.sh("basediff audit rust/hex --interpreter python3").exits(2).says("does not go with");
}

#[test]
fn a_build_for_another_cpu_is_not_checked_and_no_crash() {
    // No CPU has both: AMD gave up XOP before it had AVX-512.
    let both = "-mxop -mavx512f";
    if !cfg!(target_arch = "x86_64") || !has("command -v cc") {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "c.toml",
        format!("[[codec]]\nname = 'c'\nencoding = 'base16'\nlang = 'c'\nno-sanitize = true\nencode = '0'\nmatrix.cflags = ['-msse2', '{both}']"),
    );
    assert_eq!(statuses(&folder, ""), ["c[-msse2] fail".into(), format!("c[{both}] incomplete")]);
    folder
        .sh(&format!("basediff audit --config c.toml 'c[{both}]'"))
        .says("which this machine lacks");
}
