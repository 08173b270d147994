//! Where Go lives, and which modules a folder's build reads. They are fetched here, as the build has no network.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::drivers::description::Setup;
use crate::drivers::languages::cache::{self, Slot};
use crate::drivers::languages::launcher::Toolchain;
use crate::drivers::process::sandbox;
use crate::support::{Result, error};

/// The settings that the build keeps. The user's file of them may hold a proxy's password.
const SETTINGS: &[&str] =
    &["GOROOT", "GOPATH", "GOMODCACHE", "GOWORK", "GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED"];
/// For `go list`: the folder of each package's module.
const MODULE_FOLDER: &str = "{{if not .Error}}{{with .Module}}{{.Dir}}{{end}}{{end}}";

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    let answer =
        cache::ask("starting go", setup.trusted("go").args(["env", "-json"]).args(SETTINGS))?;
    let mut settings: BTreeMap<String, String> = serde_json::from_str(&answer)
        .map_err(|cause| error!("go does not say where it is installed: {cause}"))?;
    let [root, module_cache, workspace] =
        ["GOROOT", "GOMODCACHE", "GOWORK"].map(|name| PathBuf::from(&settings[name]));

    let mut readable = vec![root.clone()];
    let modules = modules(setup, &workspace);
    let mut sums = Vec::from_iter(modules.iter().map(|module| module.join("go.sum")));
    if workspace.is_file() {
        sums.push(workspace.with_extension("work.sum"));
        readable.extend([workspace.with_extension("work.sum"), workspace.with_file_name("vendor")]);
        readable.push(workspace);
    }
    for path in sums.iter().flat_map(|file| module_paths(file)).collect::<BTreeSet<_>>() {
        readable.push(module_cache.join("cache/download").join(path).join("@v"));
    }
    if setup.imports_user_code() {
        readable.extend(modules);
    } else {
        // A dependency is built in the application's module, and reads only what says where things are.
        for module in &modules {
            readable
                .extend(["go.mod", "go.sum", "vendor/modules.txt"].map(|name| module.join(name)));
        }
    }
    readable.retain(|path| !sandbox::is_home_or_above(path));

    settings.entry("GOFLAGS".into()).or_default().push_str(" -buildvcs=false");
    let offline = [("GOPROXY", "off"), ("GOTOOLCHAIN", "local"), ("GOENV", "off")];
    settings.extend(offline.map(|(name, value)| (name.into(), value.into())));
    let env = settings.into_iter().map(|(name, value)| (name, value.into())).collect();
    Ok(Toolchain { executable: root.join("bin/go"), readable, env })
}

/// A build cache of the folder's own, since confined code writes to it.
pub(super) fn build_cache(setup: &Setup) -> Result<PathBuf> {
    let folder = setup.folder().canonicalize().unwrap_or_default();
    Slot::shared("go-cache", &[folder.as_os_str().as_encoded_bytes()])?.subfolder("cache")
}

/// The folders of the modules that the build needs. If one cannot be fetched, the build says so.
fn modules(setup: &Setup, workspace: &Path) -> BTreeSet<PathBuf> {
    let list = |arguments: &[&str]| {
        let mut go = setup.trusted("go");
        go.args(["list", "-e", "-buildvcs=false"]).args(arguments);
        cache::ask("listing the modules", &go).unwrap_or_default()
    };
    let mut folders = list(&["-deps", "-f", MODULE_FOLDER, "./..."]);
    if workspace.is_file() {
        folders += &list(&["-m", "-f", "{{.Dir}}"]);
    }
    folders.lines().filter(|line| !line.is_empty()).map(PathBuf::from).collect()
}

/// The modules that a `go.sum` names, as the module cache spells them.
fn module_paths(sums: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for line in std::fs::read_to_string(sums).unwrap_or_default().lines() {
        let mut path = String::new();
        for letter in line.chars().take_while(|letter| *letter != ' ') {
            if letter.is_ascii_uppercase() {
                path.push('!');
            }
            path.push(letter.to_ascii_lowercase());
        }
        if !path.starts_with('/') && !path.contains("..") {
            paths.push(path);
        }
    }
    paths
}
