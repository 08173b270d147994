//! Where the JDK lives, and what is on the class path.

use std::path::PathBuf;

use super::class_path;
use crate::drivers::description::Setup;
use crate::drivers::languages::cache;
use crate::drivers::languages::launcher::Toolchain;
use crate::drivers::process::sandbox;
use crate::support::{Result, error, files};

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    let home = home(setup)?;
    // A system's own JDK has links to its settings in /etc.
    let settings = walkdir::WalkDir::new(home.join("conf"))
        .into_iter()
        .chain(walkdir::WalkDir::new(home.join("lib")));
    let mut readable = Vec::from_iter(
        settings.flatten().filter(|it| it.path_is_symlink()).map(|it| it.into_path()),
    );
    readable.push(home.clone());
    for entry in class_path(setup) {
        readable.push(if entry.ends_with("*") { files::folder_of(&entry).into() } else { entry });
    }
    readable.retain(|path| !sandbox::is_home_or_above(path));
    Ok(Toolchain { executable: home.join("bin/javac"), readable, env: Vec::new() })
}

fn home(setup: &Setup) -> Result<PathBuf> {
    let mut java = setup.trusted("/bin/sh");
    java.args(["-c", "java -XshowSettings:properties -version 2>&1"]).current_dir("/");
    let answer = cache::ask("starting java", &java)?;
    let home = answer.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    home.map(PathBuf::from).ok_or_else(|| error!("java does not say where it is installed"))
}
