//! Keeps a package that nobody has read from changing files, opening connections or seeing secrets.
//!
//! It guards against accidents and casual mischief. Files can still be read.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::support::{Result, error};

/// The variables that every runtime gets. A name that ends with `*` stands for all that start so.
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_*", "TZ", "LD_LIBRARY_PATH", "DYLD_*",
    "CC", "CXX", "AR", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "PKG_CONFIG_PATH", "SDKROOT",
    "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
];
/// No variable with one of these in its name is passed on, unless the user gives it with `--env`.
const SECRETS: &[&str] = &["TOKEN", "SECRET", "PASS", "KEY", "AUTH", "CREDENTIAL"];

/// What the system can keep a process from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Held {
    pub(crate) writes: bool,
    pub(crate) connections: bool,
}

pub(crate) fn held() -> Held {
    static HELD: LazyLock<Held> = LazyLock::new(system::held);
    *HELD
}

pub(crate) struct Confinement {
    /// The process's `TMPDIR`.
    temporary: TempDir,
    writable: Vec<PathBuf>,
    /// The variables of its toolchain.
    variables: &'static [&'static str],
}

impl Confinement {
    pub(crate) fn new(variables: &'static [&'static str]) -> Result<Self> {
        let temporary = tempfile::tempdir()
            .map_err(|cause| error!("cannot make a temporary folder: {cause}"))?;
        Ok(Self {
            writable: vec![temporary.path().into(), "/dev/null".into()],
            temporary,
            variables,
        })
    }

    pub(crate) fn allow_writing(&mut self, path: impl Into<PathBuf>) {
        self.writable.push(path.into());
    }

    fn lets_through(&self, name: &str) -> bool {
        let matches = |known: &&str| {
            known.strip_suffix('*').map_or(*known == name, |start| name.starts_with(start))
        };
        VARIABLES.iter().chain(self.variables).any(matches)
            && !SECRETS.iter().any(|it| name.contains(it))
    }

    /// Confines this thread for good, and so whatever it starts. `command` keeps the variables that were set on it.
    pub(crate) fn enter(&self, command: &mut Command) -> io::Result<()> {
        let own: Vec<(OsString, Option<OsString>)> =
            command.get_envs().map(|(name, value)| (name.into(), value.map(Into::into))).collect();
        let inherited =
            std::env::vars_os().filter(|(name, _)| self.lets_through(&name.to_string_lossy()));
        command.env_clear().envs(inherited).env("TMPDIR", self.temporary.path());
        for (name, value) in own {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        system::restrict(&self.writable)
    }
}

/// Starts `command`, from a thread of its own if it is to be confined.
pub(crate) fn spawn(command: &mut Command, confinement: Option<&Confinement>) -> io::Result<Child> {
    let Some(confinement) = confinement else { return command.spawn() };
    let start = || confinement.enter(command).and_then(|()| command.spawn());
    std::thread::scope(|scope| {
        scope.spawn(start).join().expect("to start a process does not panic")
    })
}

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::path::PathBuf;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
        RulesetCreatedAttr, RulesetError, path_beneath_rules,
    };

    use super::Held;

    /// The first that knows TCP, in Linux 6.7. An older kernel does what it can.
    const WANTED: ABI = ABI::V4;

    pub(super) fn held() -> Held {
        let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        Held {
            writes: strict()
                .handle_access(AccessFs::from_write(WANTED))
                .and_then(Ruleset::create)
                .is_ok(),
            connections: strict()
                .handle_access(AccessNet::from_all(WANTED))
                .and_then(Ruleset::create)
                .is_ok(),
        }
    }

    pub(super) fn restrict(writable: &[PathBuf]) -> io::Result<()> {
        let writes = AccessFs::from_write(WANTED);
        let restrict = || -> Result<_, RulesetError> {
            let rules = Ruleset::default()
                .handle_access(writes)?
                .handle_access(AccessNet::from_all(WANTED))?;
            rules.create()?.add_rules(path_beneath_rules(writable, writes))?.restrict_self()
        };
        restrict().map(drop).map_err(io::Error::other)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) fn held() -> super::Held {
        super::Held::default()
    }

    pub(super) fn restrict(_: &[std::path::PathBuf]) -> std::io::Result<()> {
        Ok(())
    }
}
