//! The way from a description to a running codec.

use std::time::Duration;

use super::{cache, sh};
use crate::drivers::description::Description;
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::drivers::process::{Started, adapter, child};
use crate::support::{Result, error};

impl Description {
    /// Installs and compiles what is needed, and starts the codec.
    pub(crate) fn start(&self, case_timeout: Duration) -> Result<Started> {
        self.check_runtime()?;
        if self.lang.is_some_and(|lang| lang.adapter.is_none()) {
            return sh::start(self, case_timeout);
        }
        self.with_fallback(|launch| adapter::start(launch, case_timeout))
            .map_err(|cause| self.with_hint(cause))
    }

    /// How to start the adapter for this codec. A shell codec has none.
    pub(crate) fn adapter_launch(&self) -> Result<Option<Launch>> {
        self.check_runtime()?;
        match self.lang {
            Some(lang) if lang.adapter.is_none() => Ok(None),
            _ => self.with_fallback(|launch| Ok(Some(launch))),
        }
    }

    /// The commit of the repository that the codec is run in, unless it is a published one.
    pub(crate) fn commit(&self) -> Option<String> {
        commit(self)
    }

    /// Builds the codec's calls into its language's fuzzing engine.
    pub(crate) fn fuzz_target(&self) -> Result<EngineBuild> {
        prepare_target(self)
    }

    /// Builds the adapter and hands it to `start`. If either fails with a sanitizer, it is tried without.
    fn with_fallback<T>(&self, start: impl Fn(Launch) -> Result<T>) -> Result<T> {
        match prepare(self).and_then(&start) {
            Err(cause) if self.is_sanitized() => {
                let mut launch = prepare(&Self { no_sanitize: true, ..self.clone() })?;
                let why: Vec<&str> = cause.0.lines().take(3).map(str::trim).collect();
                let sentence = format!(
                    "The build with a sanitizer does not work here, so it was left out: {}",
                    why.join(" ")
                );
                launch.caveats.push(("the sanitized build, which does not work here", sentence));
                start(launch)
            }
            result => result,
        }
    }
}

/// Installs and compiles what the adapter needs.
pub(crate) fn prepare(description: &Description) -> Result<Launch> {
    let mut launch = match description.lang.and_then(|lang| lang.adapter) {
        _ if description.builtin => {
            let program = std::env::current_exe()
                .map_err(|cause| error!("cannot find basediff's own binary: {cause}"))?;
            Launch::plain([program.into_os_string(), "adapter".into(), description.title().into()])
        }
        Some(build) => build(description)?,
        None => Launch::plain(&description.command),
    };
    launch.version = stated_version(description)?.or(launch.version);
    if description.package.is_none() && !description.is_standard {
        launch.sources.push(description.folder().into());
    }
    if let Some(discovered) = &description.discovered {
        launch.version = Some(discovered.version.clone());
        launch.caveats.extend(discovered.package.caveats.iter().cloned());
    }
    tell(description, &mut launch)?;
    Ok(launch)
}

/// Installs and compiles what the fuzz target needs.
pub(crate) fn prepare_target(description: &Description) -> Result<EngineBuild> {
    let mut target = match description.language().fuzz_target {
        _ if description.builtin => EngineBuild::Missing(
            "built-in codecs have the targets of `cargo fuzz`; or describe the crate with --lang rust",
        ),
        Some(build) => build(description)?,
        None => EngineBuild::Missing("there are engines for C, C++, Rust and Python"),
    };
    if let EngineBuild::Built(engine) = &mut target {
        tell(description, &mut engine.launch)?;
    }
    Ok(target)
}

/// A function that is tried may take its input for a size.
const TRIAL_MEMORY_KIB: usize = 2 << 20;

/// Sets the variables that every adapter and target is given.
fn tell(description: &Description, launch: &mut Launch) -> Result<()> {
    launch.env.extend([
        ("BASEDIFF_PROTOCOL", "1".into()),
        ("BASEDIFF_ENCODING", description.format()?.encoding.name().into()),
        ("BASEDIFF_DATA_STEP", description.format()?.encoding.data_step().to_string().into()),
        ("BASEDIFF_DATA_AS", if description.is_for_strings() { "str" } else { "bytes" }.into()),
        ("BASEDIFF_OFFERS", description.abilities().words().into()),
    ]);
    launch.user_env =
        description.variables().map(|(name, value)| (name.into(), value.into())).collect();
    launch.folder = description.scratch.clone().or(description.cwd.as_ref().map(Into::into));
    launch.confinement = description.confinement()?;
    if let Some(scratch) = &description.scratch {
        launch.confinement.iter_mut().for_each(|it| it.allow_writing(scratch));
        launch.limit_memory(TRIAL_MEMORY_KIB);
    }
    if description.scratch.is_some() && description.package.is_none() {
        launch.env.push((
            "BASEDIFF_FOLDER",
            std::path::absolute(description.folder()).unwrap_or_default().into(),
        ));
    }
    Ok(())
}

/// Runs `--version-command`, and picks the version number from the first line that it prints.
pub(crate) fn stated_version(description: &Description) -> Result<Option<String>> {
    let Some(script) = &description.version_command else { return Ok(None) };
    let output =
        cache::run("--version-command", description.command("/bin/sh").arg("-c").arg(script))?;
    let line = output.lines().next().unwrap_or_default();
    let is_number = |word: &&str| {
        word.contains('.') && word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    };
    Ok(Some(line.split_whitespace().find(is_number).unwrap_or(line).to_owned()))
}

/// The commit of the working folder, for a codec that may be built from it.
pub(crate) fn commit(description: &Description) -> Option<String> {
    let is_published =
        description.package.as_ref().is_some_and(|package| !package.starts_with(['.', '/']));
    let mut git = child::command("git");
    git.args(["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]);
    git.current_dir(description.path(description.package.as_deref().unwrap_or(".")));
    let described =
        (!is_published && !description.is_standard).then(|| cache::run("git", &mut git).ok())??;
    Some(described.trim().to_owned())
}
