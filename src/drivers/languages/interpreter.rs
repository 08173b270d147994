//! What the interpreted languages share.

use std::ffi::OsStr;

use super::cache::Slot;
use super::launcher;
use super::packages::Installed;
use crate::drivers::description::{Description, Role};
use crate::drivers::process::launch::Launch;
use crate::spec::reference::Op;
use crate::support::Result;

/// Linux takes no variable above 128 KiB, and discovery's list of calls can be longer.
const LONGEST_VARIABLE: usize = 100_000;

/// An interpreter gets one fixed script, which reads the description from the environment.
pub(crate) fn launch(
    description: &Description,
    words: &[impl AsRef<OsStr>],
    installed: Option<Installed>,
) -> Result<Launch> {
    let mut program = launcher::program(&description.setup, &words[0])?;
    program.args(&words[1..]);
    let imports = description.code.imports.join("\n");
    if imports.len() < LONGEST_VARIABLE {
        program.env("BASEDIFF_IMPORT", imports);
    } else {
        let file = Slot::wait_for("imports", &[imports.as_bytes()])?.write("import", &imports)?;
        program.allow_reading(&file).env("BASEDIFF_IMPORT_FILE", file);
    }
    let text = |op: Op, role: Role| description.code.get(op, role).unwrap_or_default();
    program.env("BASEDIFF_ENCODE", text(Op::Encode, Role::Plain));
    program.env("BASEDIFF_DECODE", text(Op::Decode, Role::Plain));
    program.env("BASEDIFF_ENCODE_CHUNKS", text(Op::Encode, Role::Chunks));
    program.env("BASEDIFF_DECODE_CHUNKS", text(Op::Decode, Role::Chunks));
    program.env("BASEDIFF_TRIAL", text(Op::Encode, Role::Trial));
    program.env("BASEDIFF_CALLS", serde_json::json!(description.expressions()).to_string());
    program.env("BASEDIFF_TEXT_AS", if description.takes_str() { "str" } else { "bytes" });
    program.env("BASEDIFF_REJECTS", description.code.rejects.join(","));
    program.env("BASEDIFF_PACKAGES", "");
    // With input of megabytes, page faults would cost more than the codec does.
    if std::env::var_os("GLIBC_TUNABLES").is_none() {
        program.default_env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    }

    let mut launch = Launch::template(program);
    if let Some(Installed { version, lock, folder }) = installed {
        launch.program.allow_reading(&folder).env("BASEDIFF_PACKAGES", &folder);
        launch.sources.push(folder);
        (launch.version, launch.lock) = (version, lock);
    }
    Ok(launch)
}

/// The part of an adapter script that exported tests share with it, so that both judge alike.
pub(crate) fn shared_part(script: &str) -> &str {
    let from_start = script.split_once("shared with exported tests\n").map_or("", |(_, rest)| rest);
    let end = from_start.find("end of the shared part").unwrap_or(0);
    from_start[..end].trim_end_matches(['#', '/', ' ']).trim()
}
