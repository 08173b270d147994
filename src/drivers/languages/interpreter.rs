//! What the interpreted languages share.

use std::ffi::OsString;

use super::cache::Slot;
use super::packages::Installed;
use crate::drivers::description::{Description, Role};
use crate::drivers::process::launch::Launch;
use crate::spec::reference::Op;
use crate::support::Result;

/// An interpreter gets one fixed script, which reads the description from the environment.
pub(crate) fn launch(
    description: &Description,
    words: &[impl Into<OsString> + Clone],
    installed: Option<Installed>,
) -> Result<Launch> {
    let mut launch = Launch::template(words.iter().cloned());
    let text =
        |op: Op, role: Role| OsString::from(description.code.get(op, role).unwrap_or_default());
    launch.env = vec![
        import_variable(description.code.imports.join("\n"))?,
        ("BASEDIFF_ENCODE", text(Op::Encode, Role::Plain)),
        ("BASEDIFF_DECODE", text(Op::Decode, Role::Plain)),
        ("BASEDIFF_ENCODE_CHUNKS", text(Op::Encode, Role::Chunks)),
        ("BASEDIFF_DECODE_CHUNKS", text(Op::Decode, Role::Chunks)),
        ("BASEDIFF_CALLS", serde_json::json!(description.expressions()).to_string().into()),
        ("BASEDIFF_TEXT_AS", if description.takes_str() { "str" } else { "bytes" }.into()),
        ("BASEDIFF_REJECTS", description.code.rejects.join(",").into()),
        (
            "BASEDIFF_PACKAGES",
            installed.as_ref().map(|package| package.folder.clone().into()).unwrap_or_default(),
        ),
    ];
    // With input of megabytes, page faults would cost more than the codec does.
    if std::env::var_os("GLIBC_TUNABLES").is_none() {
        launch.env.push(("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1".into()));
    }
    if let Some(Installed { version, lock, folder }) = installed {
        launch.sources.push(folder);
        (launch.version, launch.lock) = (version, lock);
    }
    Ok(launch)
}

/// Linux takes no variable above 128 KiB, and discovery's list of calls can be longer.
fn import_variable(code: String) -> Result<(&'static str, OsString)> {
    if code.len() < 100_000 {
        return Ok(("BASEDIFF_IMPORT", code.into()));
    }
    let file = Slot::wait_for("imports", &[code.as_bytes()])?.write("import", &code)?;
    Ok(("BASEDIFF_IMPORT_FILE", file.into()))
}

/// The part of an adapter script that exported tests share with it, so that both judge alike.
pub(crate) fn shared_part(script: &str) -> &str {
    let from_start = script.split_once("shared with exported tests\n").map_or("", |(_, rest)| rest);
    let end = from_start.find("end of the shared part").unwrap_or(0);
    from_start[..end].trim_end_matches(['#', '/', ' ']).trim()
}
