//! What the adapters of C, C++ and Rust share: `adapters/c/basediff_runtime.c`, and the way a sanitizer is set up.

use std::path::PathBuf;
use std::process::Command;

use super::cache::Slot;
use super::templates::adapter_file;
use crate::drivers::description::Setup;
use crate::drivers::process::launch::Launch;
use crate::support::{Result, content_id, error};

pub(crate) const CALL_HEADER: &str = adapter_file!("c/basediff_call.h");
const FILES: &[(&str, &str)] = &[
    ("basediff_runtime.h", adapter_file!("c/basediff_runtime.h")),
    ("basediff_site.h", adapter_file!("c/basediff_site.h")),
    ("basediff_call.h", CALL_HEADER),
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

/// The runtime handles signals itself, and finds its own sites. Leaks are not basediff's subject.
const ASAN_OPTIONS: &str = "detect_leaks=0:halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:print_summary=0:\
    fast_unwind_on_fatal=1:malloc_context_size=0:quarantine_size_mb=16:allocator_may_return_null=1:detect_odr_violation=0:\
    handle_segv=0:handle_sigbus=0:handle_sigfpe=0:handle_abort=0:use_sigaltstack=0:detect_stack_use_after_return=0";

/// The compiler that an environment variable names, with its arguments, or else `usual`.
pub(crate) fn compiler(setup: &Setup, variable: &str, usual: &str) -> Command {
    let chosen = setup.variable(variable).and_then(|words| shlex::split(words.to_str()?));
    let words = chosen.filter(|words| !words.is_empty()).unwrap_or(vec![usual.into()]);
    let mut command = setup.command(&words[0]);
    command.args(&words[1..]);
    command
}

/// Writes the runtime's files, and returns the one to compile.
pub(crate) fn write_runtime(slot: &Slot) -> Result<PathBuf> {
    FILES.iter().try_for_each(|(name, text)| slot.write(name, text).map(drop))?;
    Ok(slot.folder.join("basediff_runtime.c"))
}

pub(crate) fn runtime_id() -> String {
    content_id(&FILES.iter().map(|(_, text)| text.as_bytes()).collect::<Vec<_>>())
}

/// Compiles one of our own C files, without instrumentation.
pub(crate) fn compile_own(
    slot: &Slot,
    mut compiler: Command,
    source: PathBuf,
    is_sanitized: bool,
) -> Result<PathBuf> {
    let object = source.with_extension("o");
    compiler
        .args(["-x", "c", "-O1", "-g", "-w", "-fPIC", "-fno-sanitize=all", "-c"])
        .args(is_sanitized.then_some("-DBASEDIFF_SANITIZED"));
    slot.run("compiling the adapter", compiler.arg(source).arg("-o").arg(&object))?;
    Ok(object)
}

/// The linker's argument for a sanitized build.
pub(crate) fn wrap_argument() -> String {
    let reports = ACCESS_SIZES
        .iter()
        .flat_map(|size| ["load", "store"].map(|kind| format!("__asan_report_{kind}{size}")));
    let names = reports.chain(WRAPPED.iter().map(|name| name.to_string()));
    names.fold("-Wl".into(), |argument, name| format!("{argument},--wrap={name}"))
}

pub(crate) fn launch(binary: PathBuf, slot: Slot) -> Launch {
    let mut launch = Launch::template([binary]).holding(slot.lock);
    launch.env =
        vec![("ASAN_OPTIONS", ASAN_OPTIONS.into()), ("UBSAN_OPTIONS", "symbolize=0".into())];
    launch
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
