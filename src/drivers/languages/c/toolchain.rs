//! What a confined build of C or C++ reads, beside its project.

use std::path::{Path, PathBuf};

use super::{build, project};
use crate::drivers::description::Setup;
use crate::drivers::languages::launcher::Toolchain;
use crate::drivers::process::sandbox;
use crate::support::Result;

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    let search_path = std::env::join_paths(setup.absolute_folders("PATH")).ok();
    let find = |name: &str| which::which_in(name, search_path.as_ref(), "/").ok();
    let mut readable = Vec::new();
    for compiler in ["clang", "c++"].into_iter().filter_map(find).flat_map(|it| it.canonicalize()) {
        readable.extend(compiler.ancestors().nth(2).into_iter().flat_map(sandbox::installation));
    }
    // The project has had a say in the other flags, and so they give no right.
    for flag in shlex::split(setup.typed_cflags.as_deref().unwrap_or_default()).unwrap_or_default()
    {
        let path = ["-I", "-L", "-isystem", "-iquote"].iter().find_map(|it| flag.strip_prefix(it));
        let path = setup.path(path.unwrap_or(&flag));
        // A source file has its header beside it.
        if build::is_source(&flag) {
            readable.extend(project::files_in(&path));
        }
        readable.push(path);
    }
    // A file in the home folder is a project by itself.
    if let Some(file) = setup.readable_folder().filter(|it| it.is_file()) {
        readable.extend(project::files_in(file));
    }
    readable.retain(|path| path != Path::new("") && !sandbox::is_home_or_above(path));
    Ok(Toolchain {
        executable: find(&setup.program()).unwrap_or_else(|| PathBuf::from(setup.program())),
        readable,
        env: Vec::new(),
    })
}
