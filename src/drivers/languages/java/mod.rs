//! Java.

mod discovery;
mod toolchain;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::cache::{COMPILING, Slot};
use super::language::{Escape, Language, TestFile};
use super::launcher;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, is_identifier, template_files, with_semicolon};
use super::tree::OWN_FILES;
use crate::drivers::description::{
    BUFFER_FLAGS, COMPILED_FLAGS, Description, Provider, STREAM_FLAGS, Setup, TYPE_FLAGS, TextAs,
    Traits,
};
use crate::drivers::process::launch::Launch;
use crate::support::{Result, error, files};

pub(super) static JAVA: Language = Language {
    traits: Traits {
        name: "java",
        programs: &["javac", "java"],
        flags: &[STREAM_FLAGS, BUFFER_FLAGS, COMPILED_FLAGS, TYPE_FLAGS],
        text_as: TextAs::Str,
        can_reuse_results: true,
        has_writer: true,
        has_readers: true,
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("java/catalogue.toml")),
    endings: &["java"],
    single_files: &["java", "jar"],
    finder: Some(discovery::FINDER),
    trees: Some(OWN_FILES),
    toolchain: Some(toolchain::locate),
    snippet: Snippet {
        template: adapter_file!("java/snippet.j2"),
        escape: Escape::Octal,
        special: "",
        complete_import,
    },
    guards: &[
        "{ byte[] data = DECODE; return data != null && ENCODE.equals(text) ? data : null; }",
    ],
    adapter: Some(adapter),
    test_file: Some(TestFile {
        format: ("java", "A JUnit 5 class"),
        render: test,
        name: "Vectors_*_Test.java",
        bytes_prefix: "",
        // Java turns `\u000a` into a line break before it reads the string.
        escape: Escape::Octal,
        // A string constant holds 65,535 bytes, and each of our characters takes up to two.
        long_literal: Some((30_000, "String.join(\"\", ")),
    }),
    ..Language::PLAIN
};

const TEMPLATES: Templates = Templates {
    files: template_files![
        "java/BasediffAdapter.java",
        "java/calls.java",
        "java/test.java",
        "java/plain_test.java"
    ],
    complete_import,
};

fn complete_import(code: &str) -> String {
    let keyword = if code.contains(char::is_whitespace) { "" } else { "import " };
    format!("{keyword}{}", with_semicolon(code))
}

/// `CLASSPATH`, and for a description the working folder. The paths are absolute, as discovery runs elsewhere.
fn class_path(setup: &Setup) -> Vec<PathBuf> {
    if setup.is_standard() {
        return Vec::new();
    }
    let mut entries =
        Vec::from_iter(setup.variable("CLASSPATH").iter().flat_map(std::env::split_paths));
    if setup.provider == Provider::User {
        entries.push(".".into());
    }
    entries.iter().flat_map(|entry| std::path::absolute(setup.path(entry))).collect()
}

/// Compiled on every run, with the user's sources in place of class files that may be older.
fn adapter(description: &Description) -> Result<Launch> {
    let source = TEMPLATES.render("java/BasediffAdapter.java", description, ())?;
    let slot = Slot::claim("java", &[])?;
    slot.emptied("classes")?;
    let classes = slot.subfolder("classes")?;
    // A source file on the class path is compiled, wherever it lies.
    let (sources, mut entries): (Vec<_>, Vec<_>) =
        class_path(&description.setup).into_iter().partition(|it| JAVA.is_source(it));
    entries.insert(0, classes.clone());
    let class_path = std::env::join_paths(entries).map_err(|cause| error!("CLASSPATH: {cause}"))?;

    let mut javac = launcher::program(&description.setup, "javac")?;
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"]);
    javac.args(["-Xprefer:source", "-nowarn", "-Xmaxerrs", "5", "-encoding", "UTF-8"]);
    javac.arg("-cp").arg(&class_path).arg("-d").arg(&classes).args(sources);
    javac.arg(slot.write("BasediffAdapter.java", &source)?);
    slot.run(COMPILING, javac.allow_reading(&slot.folder).allow_writing(&classes))?;

    let mut java = launcher::program(&description.setup, "java")?;
    java.args(["-XX:+UseSerialGC", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]);
    // The heap has to start within the limit that a trial has on memory.
    java.args(description.setup.scratch.as_ref().map(|_| "-Xmx1g"));
    java.arg("-cp").arg(class_path).arg("BasediffAdapter").allow_reading(classes);
    Ok(Launch::template(java).holding(slot.lock))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    let stem = out.and_then(|path| path.file_stem()?.to_str());
    test["container"] =
        stem.filter(|name| is_identifier(name)).unwrap_or("CodecVectorsTest").into();
    test["package"] = out.and_then(|out| package_of(files::folder_of(out))).into();
    TEMPLATES.render_test("java/test.java", description, test)
}

fn declared_package(code: &str) -> Option<String> {
    let mut statements =
        code.lines().filter_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    statements.next().map(|(name, _)| name.trim().to_owned())
}

/// The package that the sources in `folder` declare, or else the one that its path under `java/` spells.
fn package_of(folder: &Path) -> Option<String> {
    let is_package = |name: &String| name.split('.').all(is_identifier);
    let sources =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for source in sources.filter(|path| JAVA.is_source(path)) {
        let code = files::read_text(&source).unwrap_or_default();
        if let Some(package) = declared_package(&code) {
            return Some(package).filter(is_package);
        }
    }
    let path = std::path::absolute(folder).ok()?;
    let path = path.to_str()?;
    let (_, inner) = path.rsplit_once("/test/java/").or(path.rsplit_once("/main/java/"))?;
    Some(inner.trim_end_matches('/').replace('/', ".")).filter(is_package)
}

#[test]
fn a_test_is_in_the_package_of_its_folder() {
    assert_eq!(package_of(Path::new("a/src/test/java/org/x")).as_deref(), Some("org.x"));
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(package_of(folder.path()), None);
    std::fs::write(folder.path().join("A.java"), "// a\npackage com.y; // b").unwrap();
    assert_eq!(package_of(folder.path()).as_deref(), Some("com.y"));
}
