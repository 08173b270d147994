//! Confinement: a package sees no other file or secret of the user, changes nothing, and reaches no network.
//!
//! A confined program is started through a second run of basediff, the helper, which takes on the rules and
//! then becomes that program.

mod advice;
mod canary;
mod helper;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod macos;
mod system;
#[cfg(target_os = "linux")]
mod system_calls;
mod written_folder;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub(crate) use advice::advice;
pub(crate) use canary::{check, check_renames};
use helper::Rules;
pub(crate) use helper::run_if_asked;
pub(crate) use system::{installation, is_home_or_above};
use tempfile::TempDir;
pub(crate) use written_folder::WrittenFolder;

use crate::support::{Result, error, secrets};

/// The variables that every runtime gets. A name that ends with `*` stands for all that start so.
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "PATH", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_*", "TZ", "LD_LIBRARY_PATH", "DYLD_*",
    "CC", "CXX", "AR", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "PKG_CONFIG_PATH", "SDKROOT",
];

#[derive(Clone)]
pub(crate) struct Sandbox {
    /// It holds the program's home and its temporary folder.
    own: Arc<TempDir>,
    rules: Rules,
    /// The variables of its toolchain.
    variables: &'static [&'static str],
}

impl Sandbox {
    /// Fails on a system that would not hold the rules.
    pub(crate) fn new(variables: &'static [&'static str]) -> Result<Self> {
        check()?;
        Self::unchecked(variables)
    }

    fn unchecked(variables: &'static [&'static str]) -> Result<Self> {
        let make = || {
            let own = tempfile::tempdir()?;
            std::fs::create_dir(own.path().join("home"))?;
            std::fs::create_dir(own.path().join("tmp"))?;
            Ok(Arc::new(own))
        };
        let own = make()
            .map_err(|cause: std::io::Error| error!("cannot make a temporary folder: {cause}"))?;
        let mut sandbox = Self { own: Arc::clone(&own), rules: Rules::default(), variables };
        sandbox.allow_writing(own.path());
        Ok(sandbox)
    }

    /// A path that does not exist gives no right.
    pub(crate) fn allow_reading(&mut self, path: &Path) {
        self.rules.readable.extend(path.canonicalize());
    }

    pub(super) fn allow_writing(&mut self, folder: &Path) {
        self.rules.writable.extend(folder.canonicalize());
    }

    pub(super) fn can_read(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let mut allowed = self.rules.readable.iter().chain(&self.rules.writable);
        allowed.any(|folder| path.starts_with(folder))
    }

    pub(super) fn passes(&self, variable: &str) -> bool {
        passes(variable, self.variables)
    }

    /// The command that starts `program` confined. Without a `folder`, it runs in its own home.
    pub(super) fn command(&self, program: &OsStr, folder: Option<&Path>) -> Result<Command> {
        let home = self.own.path().join("home");
        let folder = std::path::absolute(folder.unwrap_or(&home)).unwrap_or_default();
        let mut command = Command::new(own_binary()?);
        command.args(self.rules.helper_arguments(&folder)).arg(program);
        // The helper loads its libraries before it is confined, so that must not be in an audited folder.
        command.current_dir("/").env_clear();
        for (name, value) in std::env::vars_os() {
            if self.passes(&name.to_string_lossy()) {
                command.env(name, &*secrets::redacted(&value.to_string_lossy()));
            }
        }
        command.env("HOME", home).env("TMPDIR", self.own.path().join("tmp"));
        Ok(command)
    }
}

/// Whether a confined program of a toolchain with these variables has one called `name`.
pub(crate) fn passes(name: &str, toolchain: &[&str]) -> bool {
    let matches = |known: &&str| match known.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => *known == name,
    };
    let is_listed = VARIABLES.iter().chain(toolchain).any(matches);
    ["HOME", "TMPDIR"].contains(&name) || (is_listed && !secrets::is_secret_name(name))
}

pub(crate) fn own_binary() -> Result<PathBuf> {
    std::env::current_exe().map_err(|cause| error!("cannot find basediff's own binary: {cause}"))
}

#[test]
fn only_listed_variables_that_suggest_no_secret_are_passed() {
    let passed = |name| passes(name, &["PYTHON*"]);
    assert!(passed("LC_ALL") && passed("PYTHONUTF8"));
    assert!(!passed("PYTHON_KEYRING_TOKEN") && !passed("SSH_AUTH_SOCK") && !passed("MY_SETTING"));
}
