//! The way from a description to a running codec.

use std::path::Path;
use std::time::Duration;

use super::{cache, launcher, sh};
use crate::drivers::description::{Code, Description, Package, Setup};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::drivers::process::{Started, adapter, sandbox};
use crate::support::{Result, files};

/// Installs and compiles what is needed, and starts the codec.
pub(crate) fn start(description: &Description, case_timeout: Duration) -> Result<Started> {
    description.setup.check_runtime(&description.name)?;
    if is_shell_command(&description.setup) {
        return sh::start(description, case_timeout);
    }
    with_sanitizer_if_it_works(description, |launch| adapter::start(launch, case_timeout))
}

/// How to start the adapter for this codec. A shell codec has none.
pub(crate) fn adapter_launch(description: &Description) -> Result<Option<Launch>> {
    description.setup.check_runtime(&description.name)?;
    if is_shell_command(&description.setup) {
        return Ok(None);
    }
    with_sanitizer_if_it_works(description, |launch| Ok(Some(launch)))
}

fn is_shell_command(setup: &Setup) -> bool {
    setup.lang.is_some() && super::of(setup).adapter.is_none()
}

/// Builds the adapter and hands it to `start`. The sanitizer is left out only where it fails for an empty program too.
fn with_sanitizer_if_it_works<T>(
    description: &Description,
    start: impl Fn(Launch) -> Result<T>,
) -> Result<T> {
    let own_failure = match prepare(description).and_then(&start) {
        Err(cause) if description.setup.is_sanitized() => cause,
        result => return result,
    };
    let Err(cause) = prepare(&empty_program(description)).and_then(&start) else {
        return Err(own_failure);
    };
    let mut unsanitized = description.clone();
    unsanitized.setup.no_sanitize = true;
    let mut launch = prepare(&unsanitized)?;
    let why: Vec<&str> = cause.0.lines().take(3).map(str::trim).collect();
    let sentence = format!(
        "The build with a sanitizer does not work here, so it was left out: {}",
        why.join(" ")
    );
    launch.caveats.push(("the sanitized build, which does not work here", sentence));
    start(launch)
}

/// The compiler's flags that say what kind of program is built. Any other may bring in code.
const TARGET_FLAGS: [&str; 5] = ["-static", "-m", "-f", "--target=", "--sysroot="];

/// An adapter that is built in the same way, and has none of the codec's code.
fn empty_program(description: &Description) -> Description {
    let mut setup = description.setup.clone();
    if let Some(cflags) = &mut setup.cflags {
        let is_for_target = |flag: &&str| TARGET_FLAGS.iter().any(|start| flag.starts_with(start));
        *cflags = Vec::from_iter(cflags.split_whitespace().filter(is_for_target)).join(" ");
    }
    // Empty text is an expression in C, C++ and Rust alike.
    Description::new(description.terms, setup, Code::encoding_with(Vec::new(), r#""""#))
}

/// Installs and compiles what the adapter needs.
fn prepare(description: &Description) -> Result<Launch> {
    let setup = &description.setup;
    let mut launch = match super::of(setup).adapter {
        _ if setup.is_builtin() => {
            let mut basediff = setup.trusted(sandbox::own_binary()?);
            basediff.args(["adapter", &description.name]);
            Launch::plain(basediff)
        }
        Some(build) => build(description)?,
        None => {
            let mut adapter = launcher::program(setup, &setup.adapter_command[0])?;
            adapter.args(&setup.adapter_command[1..]);
            Launch::plain(adapter)
        }
    };
    launch.version = stated_version(setup)?.or(launch.version);
    if setup.package.is_none() && !setup.is_standard() {
        launch
            .sources
            .push(setup.path(setup.file.as_deref().map_or(Path::new("."), files::folder_of)));
    }
    if let Some(discovered) = &description.discovered {
        launch.version = Some(discovered.version.clone());
        launch.caveats.extend(discovered.package.caveats.iter().cloned());
    }
    configure(description, &mut launch);
    Ok(launch)
}

/// Builds the codec's calls into its language's fuzzing engine.
pub(crate) fn fuzz_target(description: &Description) -> Result<EngineBuild> {
    let mut target = match super::of(&description.setup).fuzz_target {
        _ if description.setup.is_builtin() => EngineBuild::Missing(
            "built-in codecs have the targets of `cargo fuzz`; or describe the crate with --lang rust",
        ),
        Some(build) => build(description)?,
        None => EngineBuild::Missing("there are engines for C, C++, Rust and Python"),
    };
    if let EngineBuild::Built(engine) = &mut target {
        configure(description, &mut engine.launch);
    }
    Ok(target)
}

/// A function that is tried may take its input for a size.
const TRIAL_MEMORY_KIB: usize = 2 << 20;

/// Sets the variables, the folder and the limits that every adapter and target is given.
fn configure(description: &Description, launch: &mut Launch) {
    let Description { setup, terms, .. } = description;
    let (encoding, program) = (terms.format().encoding, &mut launch.program);
    program.default_env("BASEDIFF_PROTOCOL", "1");
    program.default_env("BASEDIFF_ENCODING", encoding.name());
    program.default_env("BASEDIFF_DATA_STEP", encoding.data_step().to_string());
    program.default_env("BASEDIFF_DATA_AS", if terms.is_for_strings() { "str" } else { "bytes" });
    program.default_env("BASEDIFF_OFFERS", description.abilities().words());
    // Words of these files are sent to the codec, and a confined build has had a say in the list.
    launch.sources.retain(|folder| program.can_read(folder));
    if let Some(scratch) = &setup.scratch {
        program.current_dir(scratch).allow_writing(scratch);
        if setup.package.is_none() {
            program.env("BASEDIFF_FOLDER", std::path::absolute(setup.folder()).unwrap_or_default());
        }
        launch.limit_memory(TRIAL_MEMORY_KIB);
    }
}

/// Runs `--version-command`, and picks the version number from the first line that it prints.
pub(crate) fn stated_version(setup: &Setup) -> Result<Option<String>> {
    let Some(script) = &setup.version_command else { return Ok(None) };
    let mut shell = launcher::program(setup, "/bin/sh")?;
    let output = cache::run("--version-command", shell.arg("-c").arg(script))?;
    let line = output.lines().next().unwrap_or_default();
    let is_number = |word: &&str| {
        word.contains('.') && word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    };
    Ok(Some(line.split_whitespace().find(is_number).unwrap_or(line).to_owned()))
}

/// The commit of the working folder, for a codec that may be built from it.
pub(crate) fn commit(setup: &Setup) -> Option<String> {
    if setup.published_package().is_some() || setup.is_standard() {
        return None;
    }
    let folder = match &setup.file {
        Some(file) => setup.path(files::folder_of(file)),
        None => setup.path(setup.package.as_ref().map_or(".", Package::name)),
    };
    let mut git = launcher::git(setup, &folder)?;
    git.args(["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]);
    Some(cache::run("git", &git).ok()?.trim().to_owned())
}
