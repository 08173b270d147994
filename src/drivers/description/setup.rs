//! Where a codec comes from, and the surroundings in which it is built and run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Package, Traits};
use crate::drivers::process::child;
use crate::drivers::process::confinement::Confinement;
use crate::support::interrupt::interrupted;
use crate::support::{Error, Result, error, secrets};

pub(crate) const CONFINEMENT_HINT: &str =
    "if it has to write files, connect or read a variable, pass --no-confine or --env";

#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    /// An adapter of the user's own has none, nor has a planted fault.
    pub(crate) lang: Option<&'static Traits>,
    pub(crate) adapter_command: Vec<String>,
    pub(crate) provider: Provider,
    pub(crate) package: Option<Package>,
    pub(crate) features: Vec<String>,
    pub(crate) cflags: Option<String>,
    pub(crate) no_sanitize: bool,
    pub(crate) interpreter: Option<String>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) cwd: Option<String>,
    pub(crate) version_command: Option<String>,
    /// It is a package or a folder that was audited by name, so it and its build run confined.
    pub(crate) is_confined: bool,
    /// Where it runs instead of its working folder, if nothing is known of what it may write.
    pub(crate) scratch: Option<PathBuf>,
}

/// Who supplies the codec.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Provider {
    #[default]
    User,
    /// It is a runtime's own, which nothing in the working folder or on a search path may replace.
    Runtime,
    /// The same, and the version command has to print this name, as other vendors have a program that is called so.
    Vendor(&'static str),
    /// It is compiled in.
    Basediff,
}

impl Setup {
    pub(crate) fn of(lang: &'static Traits) -> Self {
        Self { lang: Some(lang), ..Self::default() }
    }

    pub(crate) fn traits(&self) -> &'static Traits {
        self.lang.unwrap_or(&Traits::PLAIN)
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.provider == Provider::Basediff
    }

    /// Whether it is an entry of the catalogue.
    pub(crate) fn is_standard(&self) -> bool {
        self.provider != Provider::User
    }

    pub(crate) fn is_sanitized(&self) -> bool {
        self.traits().sanitizes && !self.no_sanitize && !self.is_builtin()
    }

    /// The name of its package, if that comes from a registry.
    pub(crate) fn published_package(&self) -> Option<&str> {
        match &self.package {
            Some(Package::Published { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// The same, with its package pinned.
    pub(crate) fn at_version(&self, version: &str) -> Self {
        let mut pinned = self.clone();
        if let Some(Package::Published { version: own, .. }) = &mut pinned.package {
            *own = Some((self.traits().before_version, version.into()));
        }
        pinned
    }

    /// Reads `--package`. Whether that is a path may depend on the working folder.
    pub(crate) fn set_package(&mut self, text: &str) {
        let is_folder =
            |manifest: &str| text.contains('/') || self.path(text).join(manifest).is_file();
        let is_path =
            text.starts_with(['.', '/']) || self.traits().package_manifest.is_some_and(is_folder);
        self.package =
            Some(if is_path { Package::Path(text.into()) } else { Package::published(text) });
    }

    /// Takes on the interpreter, the variables and the folder of `other`.
    pub(crate) fn add_surroundings(&mut self, other: &Self) {
        self.env.extend(other.env.iter().cloned());
        if other.interpreter.is_some() {
            self.interpreter.clone_from(&other.interpreter);
        }
        if other.cwd.is_some() {
            self.cwd.clone_from(&other.cwd);
            if let Some(package) = self.package.take() {
                self.set_package(&package.to_string());
            }
        }
    }

    /// The name of a codec that is given none.
    pub(crate) fn name(&self) -> String {
        let Some(lang) = self.lang else { return self.command_name(self.script()) };
        match &self.package {
            Some(package) if !package.name().starts_with(['.', '/']) => {
                format!("{}/{}", lang.name, secrets::redacted(package.name()))
            }
            _ => format!("{}/custom", lang.name),
        }
    }

    /// An adapter's first two words, which is its name in some stored baselines.
    pub(super) fn former_name(&self) -> Option<String> {
        let former = self.command_name(Some(self.adapter_command.get(1)?));
        (former != self.name()).then_some(former)
    }

    /// The word of an adapter command that names what its program runs.
    fn script(&self) -> Option<&String> {
        let arguments = self.adapter_command.get(1..)?;
        let is_plain = |word: &&String| !word.starts_with('-') && !word.contains(['=', ' ', '\n']);
        let is_file =
            |word: &&String| self.path(word).extension().is_some() && self.path(word).is_file();
        let plain = || arguments.iter().filter(is_plain);
        plain().find(is_file).or_else(|| plain().next())
    }

    fn command_name(&self, argument: Option<&String>) -> String {
        let mut file_names = Vec::new();
        for path in self.adapter_command.first().into_iter().chain(argument) {
            let path = secrets::redacted(path);
            file_names
                .push(path.trim_end_matches('/').rsplit('/').next().unwrap_or(&path).to_owned());
        }
        file_names.join(" ")
    }

    /// Its interpreter or compiler. A path is made absolute, as discovery runs in another folder.
    pub(crate) fn program(&self) -> String {
        match &self.interpreter {
            Some(path) if path.contains('/') => std::path::absolute(self.path(path))
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            Some(name) => name.clone(),
            None => self.traits().programs.first().copied().unwrap_or_default().into(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        Path::new(self.cwd.as_deref().unwrap_or("."))
    }

    /// A path of the description, as basediff itself has to spell it.
    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        Path::new(self.cwd.as_deref().unwrap_or_default()).join(path)
    }

    /// A variable as the codec will see it.
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        match self.env.iter().rfind(|(own, _)| own == name) {
            Some((_, value)) => Some(value.into()),
            None => std::env::var_os(name),
        }
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = child::command(program);
        command.envs(self.env.iter().cloned());
        if let Some(folder) = &self.cwd {
            command.current_dir(folder);
        }
        command
    }

    pub(crate) fn confinement(&self) -> Result<Option<Confinement>> {
        self.is_confined.then(|| Confinement::new(self.traits().variables)).transpose()
    }

    /// A failure to build or load the codec, with the way out if confinement may be its cause.
    pub(crate) fn with_hint(&self, cause: Error) -> Error {
        let is_due =
            self.is_confined && interrupted().is_ok() && !cause.0.contains(CONFINEMENT_HINT);
        if is_due { error!("{cause}\n  {CONFINEMENT_HINT}") } else { cause }
    }
}
