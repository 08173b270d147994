//! The cache folder, and the tools that fill it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::codec::external::process::{self, End};
use crate::support::{Result, content_id, error, store};

const BUILD_TIMEOUT: Duration = Duration::from_secs(15 * 60);

/// One folder of the cache, which no other basediff touches while this value lives.
pub(super) struct Slot {
    pub(super) folder: PathBuf,
    _lock: File,
}

impl Slot {
    /// Opens the folder for `key`, which holds everything that the folder's content depends on.
    pub(super) fn open(kind: &str, key: &[&[u8]]) -> Result<Self> {
        let chosen =
            std::env::var_os("BASEDIFF_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("basediff")));
        let root = root.ok_or_else(|| error!("there is no cache folder; set BASEDIFF_CACHE"))?;
        let open = || {
            let folder = std::path::absolute(root.join(kind).join(content_id(key)))?;
            fs::create_dir_all(&folder)?;
            let lock = File::create(folder.join(".lock"))?;
            lock.lock()?;
            Ok(Self { folder, _lock: lock })
        };
        open().map_err(|cause: std::io::Error| {
            error!("cannot use the cache folder {}: {cause}; set BASEDIFF_CACHE", root.display())
        })
    }

    /// Writes a file only if it differs, so that build tools see no change.
    pub(super) fn write(&self, name: &str, content: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if !fs::read(&path).is_ok_and(|old| old == content.as_bytes()) {
            store::write(&path, content.as_bytes())?;
        }
        Ok(path)
    }

    /// Runs `fill` unless it has succeeded here before. `fill` says whether its result may be kept.
    pub(super) fn fill(&self, fill: impl FnOnce() -> Result<bool>) -> Result<()> {
        if !self.folder.join(".done").exists() && fill()? {
            self.write(".done", "")?;
        }
        Ok(())
    }

    /// Runs a build tool. Its messages are shown without the path of the cache.
    pub(super) fn run(&self, what: &str, command: &mut Command) -> Result<String> {
        run(what, command).map_err(|cause| {
            error!("{}", cause.0.replace(&format!("{}/", self.folder.display()), ""))
        })
    }
}

/// Runs a tool that has to succeed, and returns its stdout.
pub(super) fn run(what: &str, command: &mut Command) -> Result<String> {
    let finished = process::run(command, b"", BUILD_TIMEOUT, 64 << 20)?;
    let stdout = String::from_utf8_lossy(&finished.stdout).into_owned();
    let said = if finished.stderr.is_empty() { &stdout } else { &finished.stderr };
    match finished.end {
        End::Exited(status) if status.success() => Ok(stdout),
        End::TimedOut => {
            Err(error!("{what} did not finish in 15 minutes{}", process::quote_output(said)))
        }
        _ => Err(error!("{what} failed{}", process::quote_output(said))),
    }
}

/// A key that changes daily, for what means "the latest version".
pub(super) fn today() -> String {
    (std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 86_400).to_string()
}

pub(super) const COMPILING: &str = "compiling the codec's description";

pub(super) fn working_folder() -> Vec<u8> {
    std::env::current_dir().unwrap_or_default().into_os_string().into_encoded_bytes()
}
