//! C.

use super::cache::{COMPILING, Slot};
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

/// Compiled and linked on every run: no list of what a C build reads would be complete.
fn adapter(description: &Description) -> Result<Launch> {
    let cflags = description.cflags.as_deref().unwrap_or_default();
    let flags =
        shlex::split(cflags).ok_or_else(|| error!("--cflags has a quote that is never closed"))?;
    let source = TEMPLATES.render("c/adapter.c", description, ())?;
    let slot = Slot::claim("c", &[])?;
    let (path, binary) = (slot.write("adapter.c", &source)?, slot.folder.join("adapter"));
    let chosen = std::env::var("CC").ok().and_then(|words| shlex::split(&words));
    let compiler = chosen.filter(|words| !words.is_empty()).unwrap_or(vec!["cc".into()]);
    let mut cc = process::command(&compiler[0]);
    cc.args(&compiler[1..]).args((!description.is_standard).then_some("-I."));
    cc.args(["-O2", "-Werror=implicit-function-declaration"])
        .arg(path)
        .args(flags)
        .arg("-o")
        .arg(&binary);
    slot.run(COMPILING, &mut cc)?;
    Ok(Launch::template([binary]).holding(slot.lock))
}
