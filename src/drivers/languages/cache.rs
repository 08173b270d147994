//! The cache folder, and the tools that fill it.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::drivers::process::child::{self, End};
use crate::drivers::process::program::Program;
use crate::support::{Result, content_id, error, store};

const BUILD_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const LONGEST_OUTPUT: usize = 64 << 20;

/// One folder of the cache, which no other basediff changes while its lock is held.
pub(crate) struct Slot {
    pub(crate) folder: PathBuf,
    pub(crate) lock: File,
}

impl Slot {
    /// A folder that this run has to itself, and that keeps what an earlier run with this `key` built.
    /// Nothing in it may be trusted: the language's own tools decide what is still fresh.
    pub(crate) fn claim(kind: &str, key: &[&[u8]]) -> Result<Self> {
        let id = content_id(key);
        for number in 0.. {
            let slot = Self::open(kind, &format!("{id}-{number}"))?;
            if !matches!(slot.lock.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(slot);
            }
        }
        unreachable!("some number is free")
    }

    /// The one folder for `key`, which holds everything that its content depends on.
    pub(crate) fn wait_for(kind: &str, key: &[&[u8]]) -> Result<Self> {
        let slot = Self::open(kind, &content_id(key))?;
        store::lock(&slot.lock, BUILD_TIMEOUT)
            .map_err(|cause| error!("cannot use {}: {cause}", slot.folder.display()))?;
        Ok(slot)
    }

    /// The folder for `key`, without its lock, for a tool that has locks of its own.
    pub(crate) fn shared(kind: &str, key: &[&[u8]]) -> Result<Self> {
        Self::open(kind, &content_id(key))
    }

    fn open(kind: &str, name: &str) -> Result<Self> {
        let chosen =
            std::env::var_os("BASEDIFF_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("basediff")));
        let root = root.ok_or_else(|| error!("there is no cache folder; set BASEDIFF_CACHE"))?;
        let open = || {
            let folder = std::path::absolute(root.join(kind).join(name))?;
            fs::create_dir_all(&folder)?;
            Ok(Self { lock: File::create(folder.join(".lock"))?, folder })
        };
        open().map_err(|cause: std::io::Error| {
            error!("cannot use the cache folder {}: {cause}; set BASEDIFF_CACHE", root.display())
        })
    }

    /// The path of a folder in the slot, after removing whatever was there.
    pub(crate) fn emptied(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        match fs::remove_dir_all(&path) {
            Err(cause) if path.exists() => Err(error!("cannot remove {}: {cause}", path.display())),
            _ => Ok(path),
        }
    }

    /// Writes a file only if it differs, so that build tools see no change.
    pub(crate) fn write(&self, name: &str, content: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if !fs::read(&path).is_ok_and(|old| old == content.as_bytes()) {
            store::write(&path, content.as_bytes())?;
        }
        Ok(path)
    }

    /// A folder in the slot, which is made if need be. A build writes to such a one, and never to the slot itself.
    pub(crate) fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        fs::create_dir_all(&path)
            .map_err(|cause| error!("cannot make {}: {cause}", path.display()))?;
        Ok(path)
    }

    /// As [`run`], with messages that leave out the path of the cache.
    pub(crate) fn run(&self, what: &str, program: &Program) -> Result<String> {
        let own_path = format!("{}/", self.folder.display());
        run(what, program).map_err(|cause| error!("{}", cause.0.replace(&own_path, "")))
    }
}

/// Runs a tool that may fail, and returns its stdout.
pub(crate) fn output(program: &Program) -> Result<String> {
    let finished = child::run(program, b"", BUILD_TIMEOUT, LONGEST_OUTPUT)?;
    Ok(String::from_utf8_lossy(&finished.stdout).into_owned())
}

/// Runs a tool that has to succeed, and returns its stdout.
pub(crate) fn run(what: &str, program: &Program) -> Result<String> {
    let finished = child::run(program, b"", BUILD_TIMEOUT, LONGEST_OUTPUT)?;
    let stdout = String::from_utf8_lossy(&finished.stdout).into_owned();
    let failure = match finished.end {
        End::Exited(status) if status.success() => return Ok(stdout),
        End::TimedOut => "did not finish in 15 minutes",
        _ => "failed",
    };
    let said = if finished.stderr.is_empty() { &stdout } else { &finished.stderr };
    Err(error!("{what} {failure}{}{}", child::quote_output(said), program.advice(said)))
}

/// The same for a question whose answer does not change while basediff runs. It is asked once.
pub(crate) fn ask(what: &str, program: &Program) -> Result<String> {
    static ANSWERS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = answers().get(&program.key()) {
        return Ok(known.clone());
    }
    let answer = run(what, program)?;
    answers().insert(program.key(), answer.clone());
    Ok(answer)
}

pub(crate) const COMPILING: &str = "compiling the codec's description";
