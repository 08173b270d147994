//! Makes every program that can run a codec's code, and confines it if that code is a package's.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::cache::Slot;
use super::templates::adapter_file;
use super::version_files;
use crate::drivers::description::Setup;
use crate::drivers::process::program::Program;
use crate::drivers::process::sandbox::{self, Sandbox};
use crate::support::{Result, error};

/// What a language needs in confinement. Its runtime is asked, as a version manager's shim hides where it lives.
#[derive(Default)]
pub(crate) struct Toolchain {
    /// The real file of the language's main program. The others of its folder come first on the path.
    pub(crate) executable: PathBuf,
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) env: Vec<(String, OsString)>,
}

/// A codec, its adapter, or a step of its build.
pub(crate) fn program(setup: &Setup, name: impl AsRef<OsStr>) -> Result<Program> {
    if !setup.is_confined() {
        return Ok(setup.trusted(name));
    }
    let mut sandbox = Sandbox::new(setup.traits().variables)?;
    let toolchain = toolchain(setup)?;
    for path in toolchain.readable.iter().chain(&compilers(setup)) {
        sandbox.allow_reading(path);
    }
    let is_main_program = name.as_ref() == setup.program().as_str() && !is_given_by_path(setup);
    let name = if is_main_program { toolchain.executable.as_os_str() } else { name.as_ref() };

    let mut program = Program::confined(name, sandbox);
    program.allow_reading(&toolchain.executable).env("BASEDIFF_CONFINED", "1");
    if is_given_by_path(setup) {
        program.allow_reading(setup.program());
    }
    if let Some(folder) = setup.readable_folder() {
        program.allow_reading(folder).current_dir(setup.folder());
    }
    for path in setup.installed.iter().flat_map(|copy| &copy.tree) {
        program.allow_reading(path);
    }
    let linkers = linkers()?;
    program.allow_reading(&linkers).env("COMPILER_PATH", linkers);
    for (name, value) in &setup.env {
        program.env(name, value);
    }
    for (name, value) in &toolchain.env {
        program.env(name, value);
    }
    program.env("PATH", toolchain.search_path(setup));
    Ok(program)
}

pub(super) fn toolchain(setup: &Setup) -> Result<Toolchain> {
    version_files::check(setup)?;
    let language = super::of(setup);
    let locate =
        language.toolchain.ok_or_else(|| error!("{} cannot be confined", language.traits.name))?;
    locate(setup)
}

impl Toolchain {
    pub(super) fn search_path(&self, setup: &Setup) -> OsString {
        let own = self.executable.parent().map(PathBuf::from);
        std::env::join_paths(own.into_iter().chain(setup.absolute_folders("PATH")))
            .unwrap_or_default()
    }
}

/// Such an interpreter is run as it is, since it may be a script that adds flags.
fn is_given_by_path(setup: &Setup) -> bool {
    let folder = setup.interpreter.as_ref().and_then(|it| Path::new(it).parent());
    folder.is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.ends_with("shims"))
}

/// A build in any language may need a C compiler, and a program its libraries.
fn compilers(setup: &Setup) -> Vec<PathBuf> {
    let mut folders = setup.absolute_folders("LD_LIBRARY_PATH");
    folders.retain(|folder| !sandbox::is_home_or_above(folder));
    let chosen = setup.variable("CC").unwrap_or("cc".into());
    let search_path = std::env::join_paths(setup.absolute_folders("PATH")).ok();
    let file = which::which_in(chosen, search_path, "/").ok().and_then(|it| it.canonicalize().ok());
    if let Some(prefix) = file.as_ref().and_then(|file| file.ancestors().nth(2)) {
        folders.extend(sandbox::installation(prefix));
    }
    folders
}

/// A folder of scripts that stand in for GNU's linkers. `confined_ld.sh` says why.
fn linkers() -> Result<PathBuf> {
    let script = adapter_file!("sh/confined_ld.sh");
    let slot = Slot::wait_for("linkers", &[script.as_bytes()])?;
    for name in ["ld", "ld.bfd"] {
        let file = slot.write(name, script)?;
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o755))
            .map_err(|cause| error!("cannot write {}: {cause}", file.display()))?;
    }
    Ok(slot.folder)
}

/// What to do, if a message of the codec shows that confinement refused it something.
pub(crate) fn advice(setup: &Setup, message: &str) -> Option<String> {
    if !setup.is_confined() {
        return None;
    }
    let is_passed = |name: &str| {
        sandbox::passes(name, setup.traits().variables)
            || setup.env.iter().any(|(own, _)| own == name)
    };
    sandbox::advice(message, &is_passed)
}

/// git, in the repository that `folder` is in. The settings of that can name programs.
pub(super) fn git(setup: &Setup, folder: &Path) -> Option<Program> {
    let folder = folder.canonicalize().ok()?;
    let root = folder.ancestors().find(|it| it.join(".git").exists())?;
    let mut git = match setup.is_confined() {
        true => Program::confined("git", Sandbox::new(&[]).ok()?),
        false => Program::trusted("git"),
    };
    if setup.is_confined() {
        git.env("GIT_CONFIG_NOSYSTEM", "1");
    }
    git.allow_reading(root).current_dir(root).args(["-c", "core.fsmonitor="]);
    Some(git)
}
