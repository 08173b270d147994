//! A small Cargo project in the cache that depends on the crate under test.
//!
//! For a crate on disk it is built as that crate's own workspace would be: from its folder, so that its
//! toolchain file and `.cargo/config.toml` apply, and with its lock file, patches and release profile. A
//! published crate is built from the working folder, so that it comes from where that folder's crates do.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata, Package, Target};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, value};

use crate::drivers::description::{self, Setup};
use crate::drivers::languages::cache::{self, COMPILING, Slot};
use crate::drivers::process::child;
use crate::drivers::process::confinement::Confinement;
use crate::support::{Result, content_id, error, files};

const MANIFEST: &str = r#"[package]
name = "basediff-adapter"
version = "0.0.0"
edition = "2021"

[workspace]

[dependencies]
"#;

/// The name that lock files have for the default registry, whichever source replaces it.
const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// The crate under test.
enum Dependency {
    Published { name: String, requirement: String },
    OnDisk { name: String, folder: PathBuf, workspace: PathBuf },
}

impl Dependency {
    /// `code` is all of the description's.
    fn of(setup: &Setup, code: &str) -> Result<Option<Self>> {
        match &setup.package {
            Some(description::Package::Path(path)) => Self::on_disk(&setup.path(path)).map(Some),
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
            None => Self::mentioned_in(code, setup.folder()),
        }
    }

    /// The crate in `folder`, or the member of its workspace, that the code mentions.
    fn mentioned_in(code: &str, folder: &Path) -> Result<Option<Self>> {
        let manifest = read_manifest(folder).unwrap_or_default();
        let name_in = |table: &str| manifest.get(table)?.get("name")?.as_str();
        let is_named = |name: &str| code.contains(&name.replace('-', "_"));
        if name_in("lib").or(name_in("package")).is_some_and(is_named) {
            return Self::on_disk(folder).map(Some);
        }
        let members =
            if manifest.contains_key("workspace") { libraries(folder)? } else { Vec::new() };
        let member = members.iter().find(|(name, _)| is_named(&format!("{name}::")));
        member.map(|(_, folder)| Self::on_disk(folder)).transpose()
    }

    fn on_disk(path: &Path) -> Result<Self> {
        let folder = path
            .canonicalize()
            .map_err(|cause| error!("cannot read {}: {cause}", path.display()))?;
        let metadata = metadata(&folder)?;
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
        let (Self::Published { name, .. } | Self::OnDisk { name, .. }) = self;
        name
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
        };
        manifest["dependencies"][self.name()] = value(entry);
        Ok(())
    }

    /// The lock file to start from. `None` means that the versions are chosen anew.
    fn lock_file(&self) -> Option<String> {
        match self {
            Self::OnDisk { workspace, .. } => fs::read_to_string(workspace.join("Cargo.lock")).ok(),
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

pub(super) fn cargo_home(setup: &Setup) -> PathBuf {
    let chosen = setup.variable("CARGO_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::home_dir()?.join(".cargo"))).unwrap_or_default()
}

/// The configuration files that apply in the working folder. They say where crates come from.
fn configuration(setup: &Setup) -> Vec<u8> {
    let folder = setup.folder().canonicalize().unwrap_or_default();
    let folders = folder.ancestors().map(|it| it.join(".cargo")).chain([cargo_home(setup)]);
    let files = folders.flat_map(|folder| [folder.join("config"), folder.join("config.toml")]);
    files.flat_map(fs::read).flatten().collect()
}

fn metadata(folder: &Path) -> Result<Metadata> {
    let mut cargo = child::command("cargo");
    cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path=Cargo.toml"]);
    let metadata = cache::run("reading the crate's manifest", cargo.current_dir(folder))?;
    let metadata: Metadata =
        serde_json::from_str(&metadata).map_err(|cause| error!("cargo metadata: {cause}"))?;
    Ok(metadata)
}

/// The name and the folder of each library in or below `folder` that belongs to its workspace.
pub(super) fn libraries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let root = folder
        .canonicalize()
        .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
    let library = |package: Package| {
        let target = library_of(&package)?;
        let inside = package.manifest_path.parent()?.strip_prefix(&root).ok()?;
        Some((target.name.replace('-', "_"), folder.join(inside).components().collect()))
    };
    Ok(metadata(&root)?.packages.into_iter().filter_map(library).collect())
}

pub(super) fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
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
            relocate(table, workspace);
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

/// Makes every `path` in a table absolute.
fn relocate(table: &mut dyn TableLike, workspace: &Path) {
    for (key, item) in table.iter_mut() {
        if let Some(path) = item.as_str().filter(|_| key == "path") {
            *item = value(workspace.join(path).to_string_lossy().as_ref());
        } else if let Some(inner) = Item::as_table_like_mut(item) {
            relocate(inner, workspace);
        }
    }
}

pub(super) struct Built {
    pub(super) binary: PathBuf,
    pub(super) version: Option<String>,
    /// The folders of the crates that it is made of, the last to be compiled first.
    pub(super) sources: Vec<PathBuf>,
}

pub(super) struct Project<'a> {
    setup: &'a Setup,
    pub(super) slot: Slot,
    dependency: Option<Dependency>,
    confinement: Option<Confinement>,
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
        let settings = [setup.is_sanitized().into(), setup.is_confined.into()];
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
        let mut project = Self { setup, slot, dependency, confinement: setup.confinement()? };
        project.prepare_confinement()?;
        Ok(project)
    }

    /// Fetches the crates, so that the build needs no network, and lets it write where Cargo has to.
    fn prepare_confinement(&mut self) -> Result<()> {
        let Some(mut confinement) = self.confinement.take() else { return Ok(()) };
        let mut cargo = self.tool("cargo");
        cargo.args(["fetch", "--quiet", "--target", &self.host()?, "--manifest-path"]);
        self.slot.run("fetching the crate", cargo.arg(self.slot.folder.join("Cargo.toml")))?;
        confinement.allow_writing(&self.slot.folder);
        for lock in [".package-cache", ".package-cache-mutate"] {
            confinement.allow_writing(cargo_home(self.setup).join(lock));
        }
        self.confinement = Some(confinement);
        Ok(())
    }

    /// A program of the toolchain that the crate is built with.
    fn tool(&self, program: &str) -> Command {
        let mut tool = self.setup.command(program);
        if let Some(Dependency::OnDisk { folder, .. }) = &self.dependency {
            tool.current_dir(folder);
        }
        tool
    }

    /// The adapter has to run here, whatever target the project is for.
    fn host(&self) -> Result<String> {
        let about_rustc = cache::ask("starting rustc", self.tool("rustc").arg("-vV"))?;
        Ok(about_rustc
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
            .into())
    }

    /// A subcommand of Cargo that compiles.
    fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo = self.tool("cargo");
        cargo.args([subcommand, "--quiet", "--color=never", "--target", &self.host()?]);
        cargo.arg("--manifest-path").arg(self.slot.folder.join("Cargo.toml"));
        let target = self.slot.folder.join("target");
        cargo.arg("--target-dir").arg(&target);
        if self.confinement.is_some() {
            cargo.arg("--offline").env("CARGO_BUILD_BUILD_DIR", target);
            cargo.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
        }
        Ok(cargo)
    }

    /// The lines of the adapter's source at which the compiler finds an error.
    pub(super) fn lines_with_errors(&self) -> Result<Vec<String>> {
        let messages = cache::output(
            self.cargo("check")?.arg("--message-format=json"),
            self.confinement.as_ref(),
        )?;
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
        let mut cargo = self.tool("cargo");
        cargo.args([
            "metadata",
            "--quiet",
            "--format-version=1",
            "--filter-platform",
            &self.host()?,
            "--manifest-path",
        ]);
        let metadata =
            self.slot.run("fetching the crate", cargo.arg(self.slot.folder.join("Cargo.toml")))?;
        let metadata: Metadata =
            serde_json::from_str(&metadata).map_err(|cause| error!("cargo metadata: {cause}"))?;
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
        let mut cargo = self.cargo("doc")?;
        cargo
            .args(["--lib", "--no-deps", "--package", &package.id.repr])
            .env("RUSTC_BOOTSTRAP", &name);
        cargo.env(
            "RUSTDOCFLAGS",
            format!("-Zunstable-options --output-format=json --cap-lints=allow {flags}"),
        );
        self.slot.build("compiling the crate", &mut cargo, self.confinement.as_ref())?;
        let path = self.slot.folder.join(format!("target/{}/doc/{name}.json", self.host()?));
        serde_json::from_str(&files::read_text(&path)?)
            .map_err(|cause| error!("rustdoc's JSON: {cause}"))
    }

    /// Builds it, or lets Cargo find that nothing has changed.
    pub(super) fn build(
        &self,
        unstable_flags: &[&str],
        link_arguments: &[String],
    ) -> Result<Built> {
        let about_rustc = cache::ask("starting rustc", self.tool("rustc").arg("-vV"))?;
        let fact = |key: &str| about_rustc.lines().find_map(|line| line.strip_prefix(key));
        let mut cargo = self.cargo("rustc")?;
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
        cargo
            .arg("--")
            .args(link_arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
        let messages = self.slot.build(COMPILING, &mut cargo, self.confinement.as_ref())?;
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
        let version = match &self.dependency {
            Some(dependency) => self.locked_version(dependency.name()),
            None => fact("release: ").map(String::from),
        };
        Ok(Built {
            binary: binary.ok_or_else(|| error!("cargo built no adapter"))?.into(),
            version,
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
