//! Builds the adapters of Go, Java and C codecs.

use std::ffi::OsString;
use std::fs;

use super::cache::{self, Slot};
use super::{Launch, templates};
use crate::codec::external::{Description, process};
use crate::support::{Result, error};

const COMPILING: &str = "compiling the codec's description";

fn working_folder() -> Vec<u8> {
    std::env::current_dir().unwrap_or_default().into_os_string().into_encoded_bytes()
}

/// Built from the working folder, so that its module and that module's requirements can be imported.
/// Go's own cache decides what has to be compiled again.
pub(super) fn go(description: &Description) -> Result<Launch> {
    let calls = templates::render("go/codec.go", description, ())?;
    let slot = Slot::open("go", &[calls.as_bytes(), &working_folder()])?;
    let sources = [slot.write("main.go", templates::GO_MAIN)?, slot.write("codec.go", &calls)?];
    let binary = slot.folder.join("adapter");
    slot.run(COMPILING, process::command("go").args(["build", "-o"]).arg(&binary).args(sources))?;
    Ok(Launch::template([binary]))
}

pub(super) fn java(description: &Description) -> Result<Launch> {
    let source = templates::render("java/BasediffAdapter.java", description, ())?;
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

pub(super) fn c(description: &Description) -> Result<Launch> {
    let cflags = description.cflags.as_deref().unwrap_or_default();
    let flags =
        shlex::split(cflags).ok_or_else(|| error!("--cflags has a quote that is never closed"))?;
    let source = templates::render("c/adapter.c", description, ())?;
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
