//! What the adapters of C, C++ and Rust share: `adapters/c/basediff_runtime.c`, and the way a sanitizer is set up.

use std::path::PathBuf;

use super::cache::{self, Slot};
use super::launcher;
use super::templates::adapter_file;
use crate::drivers::description::Setup;
use crate::drivers::process::launch::Launch;
use crate::drivers::process::program::Program;
use crate::support::{Result, error};

pub(crate) const CALL_HEADER: &str = adapter_file!("c/basediff_call.h");
const FILES: &[(&str, &str)] = &[
    ("basediff_runtime.h", adapter_file!("c/basediff_runtime.h")),
    ("basediff_site.h", adapter_file!("c/basediff_site.h")),
    ("basediff_leak.h", adapter_file!("c/basediff_leak.h")),
    ("basediff_call.h", CALL_HEADER),
    ("basediff_adapter.c", adapter_file!("c/adapter.c")),
    ("basediff_engine.c", adapter_file!("c/basediff_engine.c")),
    ("basediff_runtime.c", adapter_file!("c/basediff_runtime.c")),
];

/// The sanitizers' functions that the runtime takes over.
const WRAPPED: &[&str] = &[
    "malloc",
    "free",
    "strlen",
    "memcpy",
    "memmove",
    "memset",
    "__asan_memcpy",
    "__asan_memmove",
    "__asan_memset",
    "__ubsan_handle_out_of_bounds",
];
const ACCESS_SIZES: &[&str] = &["1", "2", "4", "8", "16", "_n"];

/// The runtime handles signals itself, and finds its own sites and leaks.
const ASAN_OPTIONS: &str = "detect_leaks=0:halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:print_summary=0:\
    fast_unwind_on_fatal=1:malloc_context_size=0:quarantine_size_mb=16:allocator_may_return_null=1:detect_odr_violation=0:\
    handle_segv=0:handle_sigbus=0:handle_sigfpe=0:handle_abort=0:use_sigaltstack=0:detect_stack_use_after_return=0";

/// The words that start the compiler which an environment variable names, or else `usual`.
pub(crate) fn compiler(setup: &Setup, variable: &str, usual: &str) -> Vec<String> {
    let chosen = setup.variable(variable).and_then(|words| shlex::split(words.to_str()?));
    chosen.filter(|words| !words.is_empty()).unwrap_or(vec![usual.into()])
}

/// One of our own C files, compiled without instrumentation. That is done once for each compiler and its arguments.
pub(crate) fn own_object(compiler: &Program, file: &str, is_sanitized: bool) -> Result<PathBuf> {
    let version = cache::ask("compiling the adapter", compiler.clone().arg("--version"))?;
    let mut command = compiler.clone();
    command.args(["-x", "c", "-O1", "-g", "-w", "-fPIC", "-fno-sanitize=all", "-c"]);
    if is_sanitized {
        command.arg("-DBASEDIFF_SANITIZED");
    }
    let spelt = command.key();
    let mut key = vec![version.as_bytes(), spelt.as_bytes(), file.as_bytes()];
    key.extend(FILES.iter().map(|(_, text)| text.as_bytes()));
    let slot = Slot::wait_for("objects", &key)?;
    let object = slot.folder.join(file).with_extension("o");
    if !object.exists() {
        for (name, text) in FILES {
            slot.write(name, text)?;
        }
        // An interrupted compiler must not leave half an object under the final name.
        let unfinished = slot.folder.join("unfinished.o");
        slot.run(
            "compiling the adapter",
            command.arg(slot.folder.join(file)).arg("-o").arg(&unfinished),
        )?;
        std::fs::rename(unfinished, &object)
            .map_err(|cause| error!("cannot write {}: {cause}", object.display()))?;
    }
    Ok(object)
}

/// Writes the headers that a codec's own translation unit includes.
pub(crate) fn write_headers(slot: &Slot) -> Result<()> {
    for (name, text) in FILES.iter().filter(|(name, _)| name.ends_with(".h")) {
        slot.write(name, text)?;
    }
    Ok(())
}

/// The linker's argument for a sanitized build.
pub(crate) fn wrap_argument() -> String {
    let reports = ACCESS_SIZES
        .iter()
        .flat_map(|size| ["load", "store"].map(|kind| format!("__asan_report_{kind}{size}")));
    let names = reports.chain(WRAPPED.iter().map(|name| name.to_string()));
    names.fold("-Wl".into(), |argument, name| format!("{argument},--wrap={name}"))
}

pub(crate) fn launch(setup: &Setup, binary: PathBuf, slot: Slot) -> Result<Launch> {
    let mut program = launcher::program(setup, binary)?;
    program.allow_reading(&slot.folder);
    program.default_env("ASAN_OPTIONS", ASAN_OPTIONS).default_env("UBSAN_OPTIONS", "symbolize=0");
    Ok(Launch::template(program).holding(slot.lock))
}

/// Refuses a build that this machine's CPU could not run. Each list has what a compiler says that it may use:
/// with the codec's flags, and with those for this machine. A compiler that cannot tell refuses nothing.
pub(crate) fn check_cpu(needed: Result<Vec<String>>, present: Result<Vec<String>>) -> Result<()> {
    let (Ok(mut lacking), Ok(present)) = (needed, present) else { return Ok(()) };
    lacking.retain(|feature| !present.contains(feature));
    lacking.sort();
    match lacking.is_empty() {
        true => Ok(()),
        false => Err(error!(
            "not checked: it is built for a CPU with {}, which this machine lacks",
            lacking.join(", ")
        )),
    }
}
