//! Java.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::cache::{COMPILING, Slot, working_folder};
use super::language::{Escape, Language, TestFile};
use super::templates::{Templates, is_identifier, template_files, with_semicolon};
use crate::codec::external::description::{Description, TextAs};
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::Result;

pub(super) static JAVA: Language = Language {
    programs: &["javac", "java"],
    text_as: TextAs::Str,
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "",
        // Java turns `\u000a` into a line break before it reads the string.
        escape: Escape::Octal,
        // A string constant holds 65,535 bytes, and each of our characters takes up to two.
        long_literal: Some((30_000, "String.join(\"\", ")),
    }),
    ..Language::PLAIN
};

const TEMPLATES: Templates = Templates {
    files: template_files!["java/BasediffAdapter.java", "java/calls.java", "java/test.java"],
    complete_import,
};

fn complete_import(code: &str) -> String {
    let keyword = if code.contains(char::is_whitespace) { "" } else { "import " };
    format!("{keyword}{}", with_semicolon(code))
}

fn adapter(description: &Description) -> Result<Launch> {
    let source = TEMPLATES.render("java/BasediffAdapter.java", description, ())?;
    let class_path =
        std::env::var_os("CLASSPATH").filter(|path| !path.is_empty()).unwrap_or(".".into());
    let compiler =
        which::which("javac").ok().and_then(|path| path.canonicalize().ok()).unwrap_or_default();
    let key = [
        source.as_bytes(),
        class_path.as_encoded_bytes(),
        compiler.as_os_str().as_encoded_bytes(),
        &working_folder(),
    ];
    let slot = Slot::open("java", &key)?;
    let classes = slot.folder.join("classes");
    slot.fill(|| {
        // Classes from an earlier run must not stand in for sources that have changed since.
        let _ = fs::remove_dir_all(&classes);
        let mut javac = process::command("javac");
        javac.args(["-encoding", "UTF-8", "-cp"]).arg(&class_path).arg("-d").arg(&classes);
        slot.run(COMPILING, javac.arg(slot.write("BasediffAdapter.java", &source)?))?;
        // If javac compiled the user's sources too, it has to look at them again next time.
        let mut compiled = fs::read_dir(&classes).into_iter().flatten().flatten();
        Ok(compiled.all(|class| class.file_name().to_string_lossy().starts_with("BasediffAdapter")))
    })?;
    let mut full_path = classes.into_os_string();
    full_path.extend([OsString::from(":"), class_path]);
    Ok(Launch::template([
        "java".into(),
        "-XX:+UseSerialGC".into(),
        "-XX:-OmitStackTraceInFastThrow".into(),
        "-XX:-UsePerfData".into(),
        "-cp".into(),
        full_path,
        "BasediffAdapter".into(),
    ]))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    let stem = out.and_then(|path| path.file_stem()?.to_str());
    test["container"] =
        stem.filter(|name| is_identifier(name)).unwrap_or("CodecVectorsTest").into();
    TEMPLATES.render("java/test.java", description, test)
}
