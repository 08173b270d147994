//! Where Rust lives, and how Cargo is started for a confined crate.
//!
//! Cargo's configuration can name programs, and can hold tokens. So it is started in `/`, where it finds no
//! folder's, and is handed only the part that the step needs.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use toml_edit::{DocumentMut, Item, TableLike, value};

use crate::drivers::description::{Package, Setup};
use crate::drivers::languages::cache;
use crate::drivers::languages::launcher::{self, Toolchain};
use crate::drivers::process::program::Program;
use crate::drivers::process::sandbox;
use crate::support::{Result, error, files, secrets};

/// The tables that say where crates come from.
const FOR_FETCHING: &[&str] =
    &["source", "registry", "registries", "net", "http", "resolver", "patch", "paths"];
const FOR_BUILDING: &[&str] =
    &["registries", "resolver", "patch", "paths", "build", "target", "env", "profile"];
/// The keys whose value is a path from the folder that the file belongs to.
const PATHS: &[&str] = &["path", "directory", "local-registry", "cainfo"];

pub(super) fn locate(setup: &Setup) -> Result<Toolchain> {
    sandbox::check_renames()?;
    let mut rustc = setup.trusted(setup.variable("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(crate_folder(setup)).args(["--print", "sysroot"]);
    let root = PathBuf::from(cache::ask("starting rustc", &rustc)?.trim());
    let is_index = |name: &str| name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX");
    let variables =
        std::env::vars_os().map(|(name, value)| (name.to_string_lossy().into_owned(), value));
    Ok(Toolchain {
        executable: root.join("bin/cargo"),
        readable: sandbox::installation(&root),
        env: variables.filter(|(name, _)| is_index(name)).collect(),
    })
}

/// The folder whose toolchain file and configuration apply.
pub(super) fn crate_folder(setup: &Setup) -> PathBuf {
    let folder = match &setup.package {
        Some(Package::Path(path)) => setup.path(path),
        _ => setup.folder().into(),
    };
    folder.canonicalize().unwrap_or(folder)
}

pub(super) fn cargo_home(setup: &Setup) -> PathBuf {
    let chosen = setup.variable("CARGO_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::home_dir()?.join(".cargo"))).unwrap_or_default()
}

/// The configuration files that apply to the crate, the weakest first.
pub(super) fn configuration_files(setup: &Setup) -> Vec<PathBuf> {
    let home = cargo_home(setup);
    let mut folders = Vec::from_iter(crate_folder(setup).ancestors().map(|it| it.join(".cargo")));
    folders.retain(|folder| *folder != home);
    folders.push(home);
    let file_in = |folder: &PathBuf| {
        ["config", "config.toml"].iter().map(|name| folder.join(name)).find(|file| file.is_file())
    };
    folders.iter().rev().filter_map(file_in).collect()
}

/// Cargo, with the copies of the configuration that it is given.
pub(super) struct Cargo {
    pub(super) program: Program,
    _copies: Vec<NamedTempFile>,
}

impl Cargo {
    /// For the steps that need the network. They compile nothing.
    pub(super) fn fetching(setup: &Setup, folder: &Path) -> Result<Self> {
        let mut program = setup.trusted("cargo");
        if !setup.is_confined() {
            program.current_dir(folder);
            return Ok(Self { program, _copies: Vec::new() });
        }
        program.env("PATH", launcher::toolchain(setup)?.search_path(setup));
        let mut files = configuration_files(setup);
        // Cargo reads that one itself, and the programs that it names are the user's own.
        files.retain(|file| file.parent() != Some(&cargo_home(setup)));
        Self::configured(program, &files, FOR_FETCHING, &|key| key.contains("credential"))
    }

    pub(super) fn building(setup: &Setup, folder: &Path, subcommand: &str) -> Result<Self> {
        let mut program = launcher::program(setup, "cargo")?;
        // It comes first, as a `--config` after it makes Cargo forget each one before it.
        program.arg(subcommand);
        if !setup.is_confined() {
            program.current_dir(folder);
            return Ok(Self { program, _copies: Vec::new() });
        }
        Self::configured(
            program,
            &configuration_files(setup),
            FOR_BUILDING,
            &secrets::is_secret_name,
        )
    }

    fn configured(
        mut program: Program,
        files: &[PathBuf],
        tables: &[&str],
        is_left_out: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut copies = Vec::new();
        for file in files {
            let mut settings: DocumentMut =
                files::read_text(file)?.parse().map_err(|cause: toml_edit::TomlError| {
                    error!("{}: {}", file.display(), cause.message())
                })?;
            settings.retain(|key, _| tables.contains(&key));
            remove_values(settings.as_table_mut(), is_left_out);
            relocate(settings.as_table_mut(), file.ancestors().nth(2).unwrap_or(file));
            for folder in patched_crates(&settings) {
                program.allow_reading(folder);
            }
            // This drops the comments, where an old token may stand.
            let plain: toml::Table = toml::from_str(&settings.to_string()).unwrap_or_default();
            let mut copy = NamedTempFile::with_suffix(".toml")
                .map_err(|cause| error!("cannot make a temporary file: {cause}"))?;
            write!(copy, "{plain}")
                .map_err(|cause| error!("cannot write a temporary file: {cause}"))?;
            program.allow_reading(copy.path()).arg("--config").arg(copy.path());
            copies.push(copy);
        }
        program.current_dir("/").env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
        Ok(Self { program, _copies: copies })
    }
}

fn remove_values(table: &mut dyn TableLike, is_left_out: &dyn Fn(&str) -> bool) {
    let mut unwanted = Vec::new();
    for (key, item) in table.iter_mut() {
        match item.as_table_like_mut() {
            Some(inner) if !inner.contains_key("value") => remove_values(inner, is_left_out),
            _ if is_left_out(&key) => unwanted.push(key.to_owned()),
            _ => {}
        }
    }
    for key in unwanted {
        table.remove(&key);
    }
}

/// Makes every path in a manifest or a configuration absolute.
pub(super) fn relocate(table: &mut dyn TableLike, folder: &Path) {
    let is_relative_variable = table.get("relative").and_then(Item::as_bool) == Some(true);
    for (key, item) in table.iter_mut() {
        if let Some(text) = item.as_str() {
            let is_path = PATHS.contains(&key.get())
                || (key == "value" && is_relative_variable)
                || (key == "linker" && text.contains('/'));
            if is_path {
                *item = value(folder.join(text).to_string_lossy().as_ref());
            }
        } else if let Some(inner) = item.as_table_like_mut() {
            relocate(inner, folder);
        }
    }
}

/// The folders that `[patch]` names. Cargo reads each, even if the build does not use it.
pub(super) fn patched_crates(settings: &DocumentMut) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let sources = settings.get("patch").and_then(Item::as_table_like);
    for (_, crates) in sources.iter().flat_map(|it| it.iter()) {
        for (_, patch) in crates.as_table_like().iter().flat_map(|it| it.iter()) {
            folders.extend(patch.get("path").and_then(Item::as_str).map(PathBuf::from));
        }
    }
    folders.retain(|it| it.join("Cargo.toml").is_file() && !sandbox::is_home_or_above(it));
    folders
}
