//! A folder in which confined code has written, and may have left links to the user's files.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use crate::support::{Result, error};

/// No path leads out of it.
pub(crate) struct WrittenFolder(Dir);

impl WrittenFolder {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let folder = Dir::open_ambient_dir(path, cap_std::ambient_authority());
        folder.map(Self).map_err(|cause| error!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn read(&self, file: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        // To read a pipe would never end.
        if !self.0.metadata(&file)?.is_file() {
            return Err(io::Error::other("it is no regular file"));
        }
        self.0.read(file)
    }

    /// The regular files in one of its folders, in order.
    pub(crate) fn files(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for entry in self.0.read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                files.push(folder.as_ref().join(entry.file_name()));
            }
        }
        files.sort();
        files
    }

    pub(crate) fn create_folder(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        self.0.create_dir(folder)
    }

    pub(crate) fn remove(&self, file: impl AsRef<Path>) -> io::Result<()> {
        self.0.remove_file(file)
    }
}

#[test]
fn no_link_leads_out_of_it() {
    let root = tempfile::tempdir().unwrap();
    let inside = root.path().join("inside");
    std::fs::create_dir(&inside).unwrap();
    std::fs::write(root.path().join("dummy"), "mine").unwrap();
    std::fs::write(inside.join("own"), "its own").unwrap();
    std::os::unix::fs::symlink(root.path(), inside.join("out")).unwrap();
    std::os::unix::fs::symlink("../dummy", inside.join("link")).unwrap();

    let folder = WrittenFolder::open(&inside).unwrap();
    assert_eq!(folder.files("."), [Path::new("./own")]);
    assert_eq!(folder.read("own").unwrap(), b"its own");
    assert!(folder.read("link").is_err() && folder.read("out/dummy").is_err());
    assert!(folder.files("out").is_empty() && folder.remove("out/dummy").is_err());
}
