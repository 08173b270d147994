//! Writing users' files without loss.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::folder_of;
use super::interrupt::interrupted;
use super::{Result, error};

/// As many symbolic links in a row as Linux follows.
const LINKS: usize = 40;
/// How long a save waits for another one.
const SAVE_WAIT: Duration = Duration::from_secs(60);

/// Waits for the lock on `file`. After Ctrl-C it waits only a moment, as another save is soon over.
pub(crate) fn lock(file: &File, longest: Duration) -> io::Result<()> {
    let began = Instant::now();
    // A file system without locks is no reason to stop.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        let allowed = if interrupted().is_ok() { longest } else { Duration::from_millis(500) };
        if began.elapsed() > allowed {
            return Err(io::Error::other("another process holds its lock"));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Keeps other basediff processes from updating files beside `path` until the guard is dropped.
pub(crate) fn lock_beside(path: &Path) -> Result<File> {
    let target = real_path(path);
    let locked = || {
        fs::create_dir_all(folder_of(&target))?;
        let folder = File::open(folder_of(&target))?;
        lock(&folder, SAVE_WAIT).map(|()| folder)
    };
    locked().map_err(|cause: io::Error| {
        error!("cannot write {} in its folder: {cause}", path.display())
    })
}

/// `path`, and then each path that a symbolic link leads to, each in its real folder. None need exist.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next =
        |path: &PathBuf| Some(in_real_folder(&folder_of(path).join(fs::read_link(path).ok()?)));
    std::iter::successors(Some(in_real_folder(path)), next).take(LINKS)
}

fn in_real_folder(path: &Path) -> PathBuf {
    let folder = folder_of(path);
    match (folder.canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        (Err(_), Some(name)) if folder != path => in_real_folder(folder).join(name),
        (Err(_), None) if path.ends_with("..") => folder_of(&in_real_folder(folder)).to_owned(),
        _ => path.to_owned(),
    }
}

/// The file that writing to `path` would make or change.
fn real_path(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.to_owned())
}

/// Whether `path` is a device, a pipe or an open descriptor such as `/dev/stdout`. Those are only added to.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor = |step: PathBuf| {
        folder_of(&step).ends_with("fd") && (step.starts_with("/proc") || step.starts_with("/dev"))
    };
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
        || link_chain(path).any(is_descriptor)
}

/// Whether both paths lead to one regular file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    match fs::metadata(a) {
        Ok(file) => file.is_file() && same_file::is_same_file(a, b).unwrap_or(false),
        Err(_) => real_path(a) == real_path(b),
    }
}

/// Replaces a file in one step: after any failure the old one is still whole.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<()> {
    let written = if is_stream(path) { append(path, content) } else { replace(path, content) };
    written.map_err(|cause| error!("cannot write {}: {cause}", path.display()))
}

/// Our own stdout or stderr is written through its descriptor, whose offset the shell shares.
fn append(path: &Path, content: &[u8]) -> io::Result<()> {
    if is_same_file(path, Path::new("/dev/stdout")) {
        io::stdout().write_all(content).and_then(|()| io::stdout().flush())
    } else if is_same_file(path, Path::new("/dev/stderr")) {
        io::stderr().write_all(content)
    } else {
        File::options().append(true).open(path)?.write_all(content)
    }
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let target = real_path(path);
    fs::create_dir_all(folder_of(&target))?;
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(&target), |at| File::create_new(at))?;
    if let Some(old) = old {
        take_over(draft.as_file(), &old)?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}

/// Gives `draft` the permissions of the old file, and its group and owner where the system allows that.
fn take_over(draft: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    draft.set_permissions(old.permissions())
}
