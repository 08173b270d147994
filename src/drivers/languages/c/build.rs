//! Builds the adapter and the fuzz target of a C or C++ codec.

use std::path::Path;

use serde_json::json;

use super::{C, TEMPLATES, facts, is_cpp, is_header};
use crate::drivers::description::{Description, Setup};
use crate::drivers::languages::cache::{self, COMPILING, Slot};
use crate::drivers::languages::{launcher, native};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::{Launch, SecondBuild};
use crate::drivers::process::program::Program;
use crate::spec::case::Call;
use crate::support::{Result, error};

/// `object-size` would only repeat AddressSanitizer.
const SANITIZERS: &[&str] =
    &["-fsanitize=address,undefined", "-fno-sanitize=object-size,vptr", "-fno-omit-frame-pointer"];

/// A fuzzer looks for errors, and the other undefined behaviour is only a note.
const FUZZED_SANITIZERS: &[&str] = &["-fsanitize=address,array-bounds", "-fno-omit-frame-pointer"];

/// Pruning would hide a comparison that ends a loop.
const FUZZER: &[&str] = &["-fsanitize=fuzzer", "-fsanitize-coverage=no-prune"];
/// The functions of `calls.c`, whose branches and comparisons would only distract a fuzzer.
const GLUE: &[&str] = &[
    "add",
    "attempt",
    "buffer",
    "copy_input",
    "fill",
    "gives",
    "is_negative",
    "make_call",
    "setting",
    "split",
];

fn compiler(setup: &Setup) -> Vec<String> {
    if is_cpp(setup) {
        native::compiler(setup, "CXX", "c++")
    } else {
        native::compiler(setup, "CC", "cc")
    }
}

/// Whether a word of the flags is a source file.
pub(super) fn is_source(flag: &str) -> bool {
    !flag.starts_with('-') && C.is_source(Path::new(flag)) && !is_header(Path::new(flag))
}

fn is_prebuilt(flag: &str) -> bool {
    !flag.starts_with('-') && [".a", ".so", ".o"].iter().any(|end| flag.ends_with(end))
}

/// Whether it is a file to compile or to link.
pub(super) fn is_input(flag: &str) -> bool {
    is_source(flag) || is_prebuilt(flag)
}

pub(super) fn language_flag(setup: &Setup) -> &'static str {
    if is_cpp(setup) { "-std=gnu++17" } else { "-Werror=implicit-function-declaration" }
}

pub(super) fn flags(setup: &Setup) -> Result<Vec<String>> {
    shlex::split(setup.cflags.as_deref().unwrap_or_default())
        .ok_or_else(|| error!("--cflags has a quote that is never closed"))
}

pub(super) fn adapter(description: &Description) -> Result<Launch> {
    build(description, &compiler(&description.setup), false)
}

pub(super) fn fuzz_target(description: &Description) -> Result<EngineBuild> {
    let setup = &description.setup;
    let mut clang = compiler(setup);
    if !clang[0].contains("clang") {
        clang = vec![if is_cpp(setup) { "clang++" } else { "clang" }.into()];
    }
    let slot = Slot::claim("c", &[b"trial"])?;
    let source = slot.write("trial.c", "int LLVMFuzzerTestOneInput() { return 0; }\n")?;
    let mut trial = setup.trusted(&clang[0]);
    trial
        .args(&clang[1..])
        .args(["-fsanitize=fuzzer", "-x", "c"])
        .arg(source)
        .arg("-o")
        .arg(slot.folder.join("trial"));
    Ok(match slot.run("looking for libFuzzer", &trial) {
        Ok(_) => EngineBuild::built("libFuzzer", build(description, &clang, true)?),
        Err(_) => EngineBuild::Missing(
            "clang with libFuzzer is not installed; on Debian, install clang and libclang-rt-dev",
        ),
    })
}

/// Each instruction set has a macro such as `__AVX2__`.
fn check_cpu(compiler: &Program, flags: &[String]) -> Result<()> {
    let is_for_the_cpu =
        |flag: &&String| flag.starts_with("-m") && !["-m32", "-mx32"].contains(&flag.as_str());
    let chosen: Vec<&str> = flags.iter().filter(is_for_the_cpu).map(String::as_str).collect();
    if chosen.is_empty() {
        return Ok(());
    }
    let features = |flags: &[&str]| {
        let macros = cache::ask(
            COMPILING,
            compiler.clone().args(flags).args(["-dM", "-E", "-x", "c", "/dev/null"]),
        )?;
        let names =
            macros.lines().filter_map(|line| line.strip_prefix("#define __")?.strip_suffix("__ 1"));
        Ok(names.filter(|name| !name.contains(char::is_lowercase)).map(String::from).collect())
    };
    native::check_cpu(features(&chosen), features(&["-march=native"]))
}

/// Compiled and linked on every run: no list of what a C build reads would be complete.
fn build(description: &Description, words: &[String], is_fuzzed: bool) -> Result<Launch> {
    let mut compiler = launcher::program(&description.setup, &words[0])?;
    compiler.args(&words[1..]);
    let (flags, is_sanitized) = (flags(&description.setup)?, description.setup.is_sanitized());
    check_cpu(&compiler, &flags)?;
    let slot = Slot::claim("c", &[])?;
    let source = TEMPLATES.render(
        "c/codec.c",
        description,
        facts(description, json!({"names_lines": true})),
    )?;
    let source = slot.write(
        if is_cpp(&description.setup) { "basediff_codec.cpp" } else { "basediff_codec.c" },
        &source,
    )?;
    native::write_headers(&slot)?;
    let mut own_compiler = description.setup.trusted(&words[0]);
    own_compiler.args(&words[1..]).arg("-DBASEDIFF_IS_ENTRY");
    own_compiler.args(flags.iter().filter(|flag| ["-m32", "-m64"].contains(&flag.as_str())));
    let entry = if is_fuzzed { "basediff_engine.c" } else { "basediff_adapter.c" };
    let objects = [
        native::own_object(&own_compiler, "basediff_runtime.c", is_sanitized)?,
        native::own_object(&own_compiler, entry, is_sanitized)?,
    ];

    let mut command = compiler;
    if !description.setup.is_standard() {
        command.arg("-I.");
    }
    command.args(["-g", "-gdwarf-4"]).arg(language_flag(&description.setup));
    if is_sanitized {
        command
            .args(if is_fuzzed { FUZZED_SANITIZERS } else { SANITIZERS })
            .arg(native::wrap_argument());
    }
    if is_fuzzed {
        let unwatched =
            String::from_iter(GLUE.iter().map(|name| format!("fun:*basediff_{name}*\n")));
        let unwatched = slot.write("unwatched.txt", &unwatched)?;
        command.args(FUZZER).arg(format!("-fsanitize-coverage-ignorelist={}", unwatched.display()));
    }
    command.args(description.code.promises.threads.map(|_| "-pthread"));

    // Without optimization, every access that the source has is made, and so is checked. But an `inline`
    // function that has no other definition needs it, and so does an intrinsic that takes a constant.
    let levels: &[&str] = if is_fuzzed {
        &["-O1"]
    } else if is_sanitized || description.setup.scratch.is_some() {
        &["-O0", "-O1"]
    } else {
        &["-O2"]
    };
    let built = slot.subfolder("built")?;
    // Returns the first level at which it compiles.
    let compile = |binary: &Path, char_flag: Option<&str>| {
        let mut failures = Vec::new();
        for &level in levels {
            let mut command = command.clone();
            command.arg(level).arg(&source).args(&objects).args(&flags).args(char_flag);
            command
                .args(["-ldl", "-o"])
                .arg(binary)
                .allow_reading(&slot.folder)
                .allow_writing(&built);
            for object in &objects {
                command.allow_reading(object);
            }
            match slot.run(COMPILING, &command) {
                Ok(_) => return Ok(level),
                Err(cause) => failures.push(cause),
            }
        }
        Err(failures.remove(0))
    };
    let (binary, other_binary) = (built.join("adapter"), built.join("other-char"));
    let is_signed = std::ffi::c_char::MIN == 0;
    let is_fixed = flags.iter().any(|flag| flag.ends_with("signed-char"));
    let is_audited =
        !is_fuzzed && !description.setup.is_standard() && description.setup.scratch.is_none();
    let char_flag =
        if is_audited && !is_fixed { Call::Char { is_signed }.char_flag() } else { None };
    let (level, other) = std::thread::scope(|scope| {
        let other = char_flag.map(|flag| scope.spawn(|| compile(&other_binary, Some(flag))));
        (compile(&binary, None), other.map(|it| it.join().is_ok_and(|built| built.is_ok())))
    });
    let level = level?;

    let mut launch = native::launch(&description.setup, binary.clone(), slot)?;
    if level != levels[0] {
        let sentence = "It compiles only with optimization, which can remove an access before the sanitizer sees it.";
        launch.caveats.push(("accesses that -O1 removes", sentence.into()));
    }
    match char_flag.zip(other) {
        Some((_, true)) => {
            launch.second_build =
                Some(SecondBuild { first: binary, second: other_binary, is_signed });
        }
        Some((flag, false)) => launch
            .caveats
            .push(("the other kind of `char`", format!("It does not compile with {flag}."))),
        None => {}
    }
    launch.sources = flags
        .iter()
        .filter_map(|flag| flag.strip_prefix("-I"))
        .filter(|folder| !folder.starts_with("/usr/"))
        .map(|folder| description.setup.path(folder))
        .collect();
    let is_library = |flag: &String| (flag.starts_with("-l") && flag != "-lm") || is_prebuilt(flag);
    if is_sanitized && flags.iter().any(is_library) {
        let sentence = "In prebuilt libraries only the input and the output buffer were guarded; their own memory was not checked.";
        launch.caveats.push(("memory inside prebuilt libraries", sentence.into()));
    }
    Ok(launch)
}
