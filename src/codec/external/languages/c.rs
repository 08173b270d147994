//! C.

use std::fs;

use super::cache::{self, COMPILING, Slot};
use super::language::Language;
use super::templates::{Templates, template_files};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::{Result, error};

pub(super) static C: Language = Language {
    programs: &["cc"],
    flags: &[&["--text-as", "--cflags"]],
    adapter: Some(adapter),
    ..Language::PLAIN
};

const TEMPLATES: Templates =
    Templates { files: template_files!["c/adapter.c"], complete_import: str::to_owned };

fn adapter(description: &Description) -> Result<Launch> {
    let cflags = description.cflags.as_deref().unwrap_or_default();
    let flags =
        shlex::split(cflags).ok_or_else(|| error!("--cflags has a quote that is never closed"))?;
    let source = TEMPLATES.render("c/adapter.c", description, ())?;
    let source_slot = Slot::open("c", &[source.as_bytes()])?;
    let path = source_slot.write("adapter.c", &source)?;
    let cc = |mode: &[&str]| {
        let mut cc = process::command("cc");
        cc.args(["-I.", "-O2", "-Werror=implicit-function-declaration"])
            .arg(&path)
            .args(&flags)
            .args(mode);
        cc
    };
    // The key is all that the compiler reads: the sources with their headers, and the files to link.
    let preprocessed = source_slot.run(COMPILING, &mut cc(&["-E"]))?;
    let linked: Vec<u8> = flags.iter().filter_map(|flag| fs::read(flag).ok()).flatten().collect();
    let compiler = cache::run("starting cc", process::command("cc").arg("--version"))?;
    let slot = Slot::open(
        "c",
        &[preprocessed.as_bytes(), cflags.as_bytes(), &linked, compiler.as_bytes()],
    )?;
    let binary = slot.folder.join("adapter");
    slot.fill(|| {
        source_slot.run(COMPILING, cc(&["-o"]).arg(&binary))?;
        // A library that is searched for in the user's folders may be rebuilt at any time.
        Ok(!flags.iter().any(|flag| flag.starts_with("-L")))
    })?;
    Ok(Launch::template([binary]))
}
