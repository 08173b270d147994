//! The direction of imports between the folders of `src/`.

use std::fs;
use std::path::{Path, PathBuf};

/// A folder may import only from those after it.
const LAYERS: [&str; 7] = ["cli", "output", "jobs", "drivers", "engine", "spec", "support"];

/// The same within `drivers/`, so that a description knows nothing of how it is typed or started.
const DRIVERS: [&str; 6] =
    ["discover", "flags", "application", "languages", "description", "process"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The source files in and below a folder. Those called `tests.rs` may import anything.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            files.push(path);
        }
    }
    files
}

/// `parent` is the module that holds `folders`, and `home` its folder.
fn assert_imports_run_down(parent: &str, home: &Path, folders: &[&str]) {
    for (at, folder) in folders.iter().enumerate() {
        let files = files_in(&home.join(folder));
        assert!(!files.is_empty(), "{folder} has no source");
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            // These two spellings would hide where an import leads.
            let mut forbidden = vec![format!("{parent}::{{"), "super::super".to_owned()];
            // So would the names that the library exports.
            forbidden.extend(('A'..='Z').map(|letter| format!("use crate::{letter}")));
            for above in &folders[..at] {
                forbidden.push(format!("{parent}::{above}"));
            }
            for path in forbidden {
                assert!(!text.contains(&path), "{} has `{path}`", file.display());
            }
        }
    }
}

#[test]
fn the_source_has_seven_folders() {
    let mut names = Vec::new();
    for entry in fs::read_dir(source()).unwrap() {
        names.push(entry.unwrap().file_name().into_string().unwrap());
    }
    names.retain(|name| !["lib.rs", "main.rs"].contains(&name.as_str()));
    names.retain(|name| !LAYERS.contains(&name.as_str()));
    assert!(names.is_empty(), "{names:?} have no place");
}

#[test]
fn imports_run_down_the_layers() {
    assert_imports_run_down("crate", &source(), &LAYERS);
}

#[test]
fn imports_run_down_the_drivers() {
    assert_imports_run_down("crate::drivers", &source().join("drivers"), &DRIVERS);
}

/// A `Program` has to be made trusted or confined, so no step can forget its confinement.
#[test]
fn only_the_process_folder_starts_a_command() {
    let process = source().join("drivers/process");
    for file in files_in(&source()).iter().filter(|file| !file.starts_with(&process)) {
        let text = fs::read_to_string(file).unwrap().replace("clap::Command", "");
        assert!(!text.contains("Command::new("), "{} starts a process", file.display());
    }
}
