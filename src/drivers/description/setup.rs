//! Where a codec comes from, and the surroundings in which it is built and run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{InstalledCopy, Package, Traits};
use crate::drivers::process::program::Program;
use crate::drivers::process::sandbox;
use crate::support::secrets;

#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    /// An adapter of the user's own has none, nor has a planted fault.
    pub(crate) lang: Option<&'static Traits>,
    pub(crate) adapter_command: Vec<String>,
    pub(crate) provider: Provider,
    pub(crate) package: Option<Package>,
    /// Set if it is run as an application has it, and not as its registry does.
    pub(crate) installed: Option<Arc<InstalledCopy>>,
    pub(crate) features: Vec<String>,
    /// The one file that is searched, in a language without packages.
    pub(crate) file: Option<PathBuf>,
    pub(crate) cflags: Option<String>,
    /// The part of those that the user has given.
    pub(crate) typed_cflags: Option<String>,
    pub(crate) no_sanitize: bool,
    pub(crate) interpreter: Option<String>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) cwd: Option<String>,
    pub(crate) version_command: Option<String>,
    pub(crate) no_confine: bool,
    /// Where it runs instead of its working folder, if nothing is known of what it may write.
    pub(crate) scratch: Option<PathBuf>,
}

/// Who supplies the codec.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Provider {
    #[default]
    User,
    /// It was found in a package that is audited by name.
    Registry,
    /// It was found in a file or a folder that is audited by name. This is the project around that.
    Folder(PathBuf),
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
        matches!(self.provider, Provider::Runtime | Provider::Vendor(_) | Provider::Basediff)
    }

    /// Whether it and its build run confined, as all code does that basediff fetched or found by name.
    pub(crate) fn is_confined(&self) -> bool {
        let is_found = matches!(self.provider, Provider::Folder(_) | Provider::Registry);
        let is_foreign = is_found || self.package.is_some();
        is_foreign && !self.is_builtin() && !self.no_confine
    }

    /// Whether it may import from the working folder, and from the user's search paths.
    pub(crate) fn imports_user_code(&self) -> bool {
        matches!(self.provider, Provider::User | Provider::Folder(_))
    }

    /// The folder of the user that it reads when it is confined.
    pub(crate) fn readable_folder(&self) -> Option<&Path> {
        match &self.provider {
            Provider::Folder(folder) => Some(folder),
            Provider::User if !sandbox::is_home_or_above(self.folder()) => Some(self.folder()),
            _ => None,
        }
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

    /// Takes on the interpreter, the compiler's flags, the variables, the folder and the rights of `other`.
    pub(crate) fn add_surroundings(&mut self, other: &Self) {
        self.no_confine |= other.no_confine;
        self.env.extend(other.env.iter().cloned());
        if let Some(typed) = &other.typed_cflags {
            self.cflags =
                Some(self.cflags.take().map_or(typed.clone(), |own| format!("{own} {typed}")));
            self.typed_cflags = Some(typed.clone());
        }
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

    /// The folders of a search path such as `PATH`, less those that depend on the working folder.
    pub(crate) fn absolute_folders(&self, variable: &str) -> Vec<PathBuf> {
        let folders = self.variable(variable).unwrap_or_default();
        std::env::split_paths(&folders).filter(|folder| folder.is_absolute()).collect()
    }

    /// A tool that runs none of the codec's code, in the codec's surroundings and with the user's rights.
    pub(crate) fn trusted(&self, name: impl AsRef<OsStr>) -> Program {
        let mut program = Program::trusted(name);
        for (name, value) in &self.env {
            program.env(name, value);
        }
        if let Some(folder) = &self.cwd {
            program.current_dir(folder);
        }
        if self.is_confined() {
            for variable in ["PATH", "LD_LIBRARY_PATH"] {
                let folders = std::env::join_paths(self.absolute_folders(variable));
                program.env(variable, folders.unwrap_or_default());
            }
        }
        program
    }
}
