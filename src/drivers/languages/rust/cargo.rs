//! A small Cargo project in the cache that depends on the crate under test.
//!
//! For a crate on disk it is built as that crate's own workspace would be: from its folder, so that its
//! toolchain file and `.cargo/config.toml` apply, and with its lock file, patches and release profile. A
//! published crate is built from the working folder, so that it comes from where that folder's crates do.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata, Package, Target};
use toml_edit::{Array, DocumentMut, InlineTable, value};

use super::offline;
use super::toolchain::{self, Cargo};
use crate::drivers::description::{self, InstalledCopy, Setup};
use crate::drivers::languages::cache::{self, COMPILING, Slot};
use crate::drivers::languages::launcher;
use crate::drivers::process::sandbox::WrittenFolder;
use crate::support::{Result, content_id, error, files};

const MANIFEST: &str = r#"[package]
name = "basediff-adapter"
version = "0.0.0"
edition = "2021"

[workspace]

[dependencies]
"#;

/// The name that lock files have for the default registry, whichever source replaces it.
pub(super) const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// The crate under test.
enum Dependency {
    Published {
        name: String,
        requirement: String,
    },
    OnDisk {
        name: String,
        folder: PathBuf,
        workspace: PathBuf,
    },
    /// It is built with the lock file and the patches of the application's workspace.
    Installed {
        copy: Arc<InstalledCopy>,
        workspace: PathBuf,
    },
}

impl Dependency {
    /// `code` is all of the description's.
    fn of(setup: &Setup, code: &str) -> Result<Option<Self>> {
        match &setup.package {
            Some(description::Package::Path(path)) => {
                Self::on_disk(setup, &setup.path(path)).map(Some)
            }
            Some(_) if let Some(copy) = &setup.installed => {
                let folder = setup.folder().canonicalize().unwrap_or_default();
                let workspace = workspace(setup, &folder)?.workspace_root.into();
                Ok(Some(Self::Installed { copy: Arc::clone(copy), workspace }))
            }
            Some(package) => {
                let requirement = match package.version() {
                    None | Some("latest") => "*".into(),
                    Some(exact) if exact.starts_with(|c: char| c.is_ascii_digit()) => {
                        format!("={exact}")
                    }
                    Some(range) => range.into(),
                };
                Ok(Some(Self::Published { name: package.name().into(), requirement }))
            }
            None => Self::mentioned_in(code, setup),
        }
    }

    /// The crate in the working folder, or the member of its workspace, that the code mentions.
    fn mentioned_in(code: &str, setup: &Setup) -> Result<Option<Self>> {
        let folder = setup.folder();
        let manifest = read_manifest(folder).unwrap_or_default();
        let name_in = |table: &str| manifest.get(table)?.get("name")?.as_str();
        let is_named = |name: &str| code.contains(&name.replace('-', "_"));
        if name_in("lib").or(name_in("package")).is_some_and(is_named) {
            return Self::on_disk(setup, folder).map(Some);
        }
        let members =
            if manifest.contains_key("workspace") { libraries(setup)? } else { Vec::new() };
        let member = members.iter().find(|(name, _)| is_named(&format!("{name}::")));
        member.map(|(_, folder)| Self::on_disk(setup, folder)).transpose()
    }

    fn on_disk(setup: &Setup, path: &Path) -> Result<Self> {
        let folder = path
            .canonicalize()
            .map_err(|cause| error!("cannot read {}: {cause}", path.display()))?;
        let metadata = workspace(setup, &folder)?;
        let package = metadata
            .packages
            .iter()
            .find(|package| package.manifest_path == folder.join("Cargo.toml"));
        let package = package.ok_or_else(|| {
            error!("{} is a workspace; give --package the folder of one crate", path.display())
        })?;
        Ok(Self::OnDisk {
            name: package.name.to_string(),
            folder,
            workspace: metadata.workspace_root.into(),
        })
    }

    fn name(&self) -> &str {
        match self {
            Self::Published { name, .. } | Self::OnDisk { name, .. } => name,
            Self::Installed { copy, .. } => &copy.name,
        }
    }

    /// Our manifest, with this crate in it.
    fn add_to(&self, manifest: &mut DocumentMut, features: &[String]) -> Result<()> {
        let mut entry = InlineTable::new();
        entry.insert("features", Array::from_iter(features).into());
        match self {
            Self::Published { requirement, .. } => entry.insert("version", requirement.into()),
            Self::OnDisk { folder, workspace, .. } => {
                inherit(manifest, workspace)?;
                entry.insert("path", folder.to_string_lossy().as_ref().into())
            }
            Self::Installed { copy, workspace } => {
                inherit(manifest, workspace)?;
                entry.insert("default-features", false.into());
                if copy.is_published {
                    entry.insert("version", format!("={}", copy.version).into())
                } else {
                    entry.insert("path", copy.sources[0].to_string_lossy().as_ref().into())
                }
            }
        };
        manifest["dependencies"][self.name()] = value(entry);
        Ok(())
    }

    /// The lock file to start from. `None` means that the versions are chosen anew.
    fn lock_file(&self) -> Option<String> {
        match self {
            Self::OnDisk { workspace, .. } | Self::Installed { workspace, .. } => {
                fs::read_to_string(workspace.join("Cargo.lock")).ok()
            }
            // Cargo takes a yanked release only if the lock file has it already.
            Self::Published { name, requirement } => {
                let version = semver::Version::parse(requirement.strip_prefix('=')?).ok()?;
                let name = value(name);
                Some(format!(
                    "version = 3\n[[package]]\nname = 'basediff-adapter'\nversion = '0.0.0'\ndependencies = [{name}]\n\
                     [[package]]\nname = {name}\nversion = '{version}'\nsource = '{CRATES_IO}'\n"
                ))
            }
        }
    }
}

/// The text of the configuration files. They say where crates come from.
fn configuration(setup: &Setup) -> Vec<u8> {
    toolchain::configuration_files(setup).iter().flat_map(fs::read).flatten().collect()
}

/// The workspace that `folder` is in, without its dependencies.
pub(super) fn workspace(setup: &Setup, folder: &Path) -> Result<Metadata> {
    let mut cargo = Cargo::fetching(setup, folder)?;
    cargo.program.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]);
    let answer =
        cache::run("reading the crate's manifest", cargo.program.arg(folder.join("Cargo.toml")))?;
    serde_json::from_str(&answer).map_err(|cause| error!("cargo metadata: {cause}"))
}

/// The name and the folder of each library in or below the working folder that belongs to its workspace.
pub(super) fn libraries(setup: &Setup) -> Result<Vec<(String, PathBuf)>> {
    let folder = setup.folder();
    let root = folder
        .canonicalize()
        .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
    let library = |package: Package| {
        let target = library_of(&package)?;
        let inside = package.manifest_path.parent()?.strip_prefix(&root).ok()?;
        Some((target.name.replace('-', "_"), folder.join(inside).components().collect()))
    };
    Ok(workspace(setup, &root)?.packages.into_iter().filter_map(library).collect())
}

pub(super) fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
}

/// What the `rustc -vV` of a folder says after `key`.
fn about_rustc(setup: &Setup, folder: &Path, key: &str) -> Result<String> {
    let mut rustc = launcher::program(setup, "rustc")?;
    let about = cache::ask("starting rustc", rustc.current_dir(folder).arg("-vV"))?;
    Ok(about.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().into())
}

/// The adapter has to run here, whatever target the project is for.
pub(super) fn host(setup: &Setup, folder: &Path) -> Result<String> {
    about_rustc(setup, folder, "host: ")
}

fn read_manifest(folder: &Path) -> Result<DocumentMut> {
    let path = folder.join("Cargo.toml");
    files::read_text(&path)?.parse().map_err(|cause| error!("{}: {cause}", path.display()))
}

/// Copies the tables that Cargo reads only from the root of a workspace.
fn inherit(manifest: &mut DocumentMut, workspace: &Path) -> Result<()> {
    let mut root = read_manifest(workspace)?;
    for key in ["patch", "replace", "profile"] {
        let Some(mut item) = root.remove(key) else { continue };
        if let Some(table) = item.as_table_like_mut() {
            toolchain::relocate(table, workspace);
        }
        manifest.insert(key, item);
    }
    // A panic has to be caught, or each one would cost a process.
    if let Some(release) =
        manifest.get_mut("profile").and_then(|it| it.as_table_like_mut()?.get_mut("release"))
    {
        release.as_table_like_mut().map(|release| release.remove("panic"));
    }
    Ok(())
}

pub(super) struct Built {
    pub(super) binary: PathBuf,
    pub(super) version: Option<String>,
    pub(super) runtime_version: Option<String>,
    /// The folders of the crates that it is made of, the last to be compiled first.
    pub(super) sources: Vec<PathBuf>,
}

pub(super) struct Project<'a> {
    setup: &'a Setup,
    pub(super) slot: Slot,
    dependency: Option<Dependency>,
}

impl<'a> Project<'a> {
    /// A project that calls nothing, to ask Cargo about the crate.
    pub(super) fn empty(setup: &'a Setup) -> Result<Self> {
        Self::write(setup, "", "fn main() {}", false)
    }

    /// `code` is all of the description's, and `main` the adapter's source.
    pub(super) fn write(setup: &'a Setup, code: &str, main: &str, is_fuzzed: bool) -> Result<Self> {
        let dependency = Dependency::of(setup, code)?;
        let mut manifest: DocumentMut = MANIFEST.parse().expect("the manifest is fixed");
        if let Some(dependency) = &dependency {
            dependency.add_to(&mut manifest, &setup.features)?;
        }
        if is_fuzzed {
            manifest["dependencies"]["libfuzzer-sys"] = value("0.4");
        }
        let manifest = manifest.to_string();
        let settings = [setup.is_sanitized().into(), setup.is_confined().into()];
        let slot = Slot::claim("rust", &[manifest.as_bytes(), &settings, &configuration(setup)])?;
        slot.write("Cargo.toml", &manifest)?;
        slot.write("src/main.rs", main)?;

        // Cargo edits the lock file, so a stamp tells whether it still comes from the same one.
        let lock = dependency.as_ref().and_then(Dependency::lock_file);
        let stamp = lock.as_ref().map(|lock| content_id(&[lock.as_bytes()]));
        if stamp.is_none() || stamp != fs::read_to_string(slot.folder.join("lock-stamp")).ok() {
            slot.write("Cargo.lock", &lock.unwrap_or_default())?;
            slot.write("lock-stamp", &stamp.unwrap_or_default())?;
        }
        Ok(Self { setup, slot, dependency })
    }

    /// The folder whose toolchain and configuration the crate is built with.
    fn folder(&self) -> &Path {
        match &self.dependency {
            Some(Dependency::OnDisk { folder, .. }) => folder,
            _ => self.setup.folder(),
        }
    }

    /// Chooses the versions of the crates, and fetches them.
    fn resolve(&self, flags: &[&str]) -> Result<Metadata> {
        let mut cargo = Cargo::fetching(self.setup, self.folder())?;
        cargo.program.args(["metadata", "--quiet", "--format-version=1"]).args(flags);
        cargo.program.arg("--manifest-path").arg(self.slot.folder.join("Cargo.toml"));
        let answer = self.slot.run("fetching the crate", &cargo.program)?;
        serde_json::from_str(&answer).map_err(|cause| error!("cargo metadata: {cause}"))
    }

    /// A subcommand of Cargo that compiles.
    fn cargo(&self, subcommand: &str) -> Result<Cargo> {
        let mut cargo = Cargo::building(self.setup, self.folder(), subcommand)?;
        let (program, target) = (&mut cargo.program, self.slot.subfolder("target")?);
        if self.setup.is_confined() {
            offline::prepare(self.setup, &self.slot, &self.resolve(&[])?, program)?;
            for folder in toolchain::patched_crates(&read_manifest(&self.slot.folder)?) {
                program.allow_reading(folder);
            }
            program.allow_writing(&target).env("CARGO_BUILD_BUILD_DIR", &target);
        }
        program.args(["--quiet", "--color=never", "--target", &host(self.setup, self.folder())?]);
        program.arg("--manifest-path").arg(self.slot.folder.join("Cargo.toml"));
        program.arg("--target-dir").arg(target);
        Ok(cargo)
    }

    /// The lines of the adapter's source at which the compiler finds an error.
    pub(super) fn lines_with_errors(&self) -> Result<Vec<String>> {
        let messages = cache::output(self.cargo("check")?.program.arg("--message-format=json"))?;
        let mut lines = Vec::new();
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            if let Message::CompilerMessage(it) = message
                && it.message.level == DiagnosticLevel::Error
            {
                lines.extend(
                    it.message.spans.into_iter().flat_map(|span| span.text).map(|line| line.text),
                );
            }
        }
        Ok(lines)
    }

    /// The crate under test as Cargo has resolved it, and the libraries that it depends on, by their names in it.
    pub(super) fn packages(&self) -> Result<(Package, Vec<(String, Package)>)> {
        let metadata = self.resolve(&["--filter-platform", &host(self.setup, self.folder())?])?;
        let graph = metadata.resolve.as_ref().ok_or_else(|| error!("cargo resolved nothing"))?;
        let own = graph.root.as_ref().and_then(|root| graph[root].dependencies.first());
        let own = own.ok_or_else(|| error!("the crate has no library"))?;
        let others = graph[own].deps.iter().map(|it| (it.name.clone(), metadata[&it.pkg].clone()));
        Ok((metadata[own].clone(), others.collect()))
    }

    /// What rustdoc says of a library, in its JSON format.
    pub(super) fn documentation(
        &self,
        package: &Package,
        flags: &str,
    ) -> Result<serde_json::Value> {
        let library = library_of(package);
        let name =
            library.ok_or_else(|| error!("the crate has no library"))?.name.replace('-', "_");
        let mut doc = self.cargo("rustdoc")?;
        let cargo = &mut doc.program;
        // Cargo has to know of the format, or it adds flags that are only for HTML.
        cargo.args([
            "--lib",
            "--package",
            &package.id.repr,
            "-Zunstable-options",
            "--output-format=json",
        ]);
        cargo.args(["--", "--cap-lints=allow"]).args(flags.split_whitespace());
        cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", "");
        self.slot.run("compiling the crate", cargo)?;
        let target = WrittenFolder::open(&self.slot.folder.join("target"))?;
        let json = target.read(format!("{}/doc/{name}.json", host(self.setup, self.folder())?));
        let json = json.map_err(|cause| error!("rustdoc's JSON: {cause}"))?;
        let documentation =
            serde_json::from_slice(&json).map_err(|cause| error!("rustdoc's JSON: {cause}"))?;
        super::rustdoc::check_shape(&documentation)?;
        Ok(documentation)
    }

    /// Builds it, or lets Cargo find that nothing has changed.
    pub(super) fn build(
        &self,
        unstable_flags: &[&str],
        objects: &[PathBuf],
        link_arguments: &[String],
    ) -> Result<Built> {
        let mut rustc = self.cargo("rustc")?;
        let cargo = &mut rustc.program;
        cargo.args(["--release", "--message-format=json-render-diagnostics"]);
        cargo.args([
            "--config=profile.release.debug='line-tables-only'",
            "--config=profile.release.strip=false",
        ]);
        if !unstable_flags.is_empty() {
            // A profile's flags are added to the user's own. Those of RUSTFLAGS would replace them.
            cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zprofile-rustflags");
            cargo.arg(format!("--config=profile.release.rustflags={unstable_flags:?}"));
            cargo.arg("--config=profile.release.build-override.rustflags=[]");
        }
        cargo.arg("--");
        for object in objects {
            cargo.allow_reading(object).arg(format!("-Clink-arg={}", object.display()));
        }
        cargo.args(link_arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
        let messages = self.slot.run(COMPILING, cargo)?;
        let (mut binary, mut sources) = (None, Vec::new());
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            match message {
                Message::CompilerArtifact(it) if it.target.name == "basediff-adapter" => {
                    binary = it.executable
                }
                Message::CompilerArtifact(it) if it.target.is_lib() => {
                    sources.extend(it.target.src_path.parent().map(PathBuf::from))
                }
                _ => {}
            }
        }
        sources.reverse();
        let (version, runtime_version) = match &self.dependency {
            Some(dependency) => (self.locked_version(dependency.name()), None),
            None => (None, Some(about_rustc(self.setup, self.folder(), "release: ")?)),
        };
        Ok(Built {
            binary: binary.ok_or_else(|| error!("cargo built no adapter"))?.into(),
            version,
            runtime_version,
            sources,
        })
    }

    fn locked_version(&self, name: &str) -> Option<String> {
        let lock: serde_json::Value =
            toml::from_str(&fs::read_to_string(self.slot.folder.join("Cargo.lock")).ok()?).ok()?;
        let package =
            |name: &str| lock["package"].as_array()?.iter().find(|package| package["name"] == name);
        // The lock file adds the version to a dependency's name when it holds several.
        let dependencies = package("basediff-adapter")?["dependencies"].as_array()?;
        let spelt_out = dependencies
            .iter()
            .find_map(|it| it.as_str()?.strip_prefix(&format!("{name} "))?.split(' ').next());
        spelt_out.or_else(|| package(name)?["version"].as_str()).map(String::from)
    }
}
