//! Where Python lives, and what it may import.

use std::path::PathBuf;

use serde::Deserialize;

use crate::drivers::description::Setup;
use crate::drivers::languages::cache;
use crate::drivers::languages::launcher::Toolchain;
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::process::sandbox;
use crate::support::{Result, error};

/// What `locate.py` says.
#[derive(Deserialize)]
struct Location {
    executable: PathBuf,
    prefixes: Vec<PathBuf>,
    own: Vec<PathBuf>,
    user_base: PathBuf,
    user_code: Vec<PathBuf>,
}

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    let mut python = setup.trusted(setup.program());
    // `-I` keeps it from importing anything of the working folder.
    python.args(["-BI", "-c", adapter_file!("python/locate.py")]);
    let answer = cache::ask("starting python3", &python)?;
    let mut location: Location = serde_json::from_str(answer.lines().last().unwrap_or_default())
        .map_err(|cause| error!("python3 does not say where it is installed: {cause}"))?;

    let mut readable = location.own;
    readable.extend(location.prefixes.iter().flat_map(|prefix| sandbox::installation(prefix)));
    if setup.imports_user_code() {
        location.user_code.extend(setup.absolute_folders("PYTHONPATH"));
        readable.extend(location.user_code);
    }
    readable.retain(|path| !sandbox::is_home_or_above(path));
    let env = vec![("PYTHONUSERBASE".into(), location.user_base.into())];
    Ok(Toolchain { executable: location.executable, readable, env })
}
