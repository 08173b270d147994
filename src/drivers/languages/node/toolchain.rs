//! Where Node lives, and where it looks for the modules that a folder imports.

use std::path::{Path, PathBuf};

use super::modules::manifest;
use crate::drivers::description::Setup;
use crate::drivers::languages::cache;
use crate::drivers::languages::launcher::Toolchain;
use crate::drivers::process::sandbox;
use crate::support::Result;

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    let mut node = setup.trusted(setup.program());
    // The user's options may load a module of the working folder.
    node.env("NODE_OPTIONS", "").args(["-e", "console.log(process.execPath)"]);
    let answer = cache::ask("starting node", &node)?;
    let executable = PathBuf::from(answer.lines().last().unwrap_or_default());
    let mut readable = executable.ancestors().nth(2).map(sandbox::installation).unwrap_or_default();
    if setup.imports_user_code() {
        readable.extend(setup.absolute_folders("NODE_PATH"));
        readable.extend(dependencies(&setup.folder().canonicalize().unwrap_or_default()));
    }
    readable.retain(|path| !sandbox::is_home_or_above(path));
    Ok(Toolchain { executable, readable, env: Vec::new() })
}

/// What Node and tsx read outside `folder` as they load its code.
fn dependencies(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for above in folder.ancestors() {
        for name in ["node_modules", "package.json", "tsconfig.json", "tsconfig.base.json"] {
            // The audited folder may hold a link of that name to anything.
            paths.extend(above.join(name).canonicalize().ok().filter(|real| real.ends_with(name)));
        }
    }
    let is_workspace = |it: &&Path| {
        !manifest(it)["workspaces"].is_null() || it.join("pnpm-workspace.yaml").exists()
    };
    if let Some(workspace) = folder.ancestors().find(is_workspace) {
        add_members(folder, workspace, &mut paths);
    }
    paths
}

/// Adds the other members of the workspace that the package in `folder` depends on.
fn add_members(folder: &Path, workspace: &Path, paths: &mut Vec<PathBuf>) {
    let manifest = manifest(folder);
    let tables = ["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"];
    for (name, _) in tables.iter().filter_map(|table| manifest[table].as_object()).flatten() {
        let installed = |above: &Path| above.join("node_modules").join(name).canonicalize().ok();
        let Some(member) = folder.ancestors().find_map(installed) else { continue };
        let is_member = member.starts_with(workspace)
            && !folder.starts_with(&member)
            && member.join("package.json").exists();
        if is_member && !paths.iter().any(|known| member.starts_with(known)) {
            paths.push(member.clone());
            add_members(&member, workspace, paths);
        }
    }
}
