//! Compiles the files of a project with clang, and finds the folders of their headers.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::{C, build, compile_commands, is_cpp};
use crate::drivers::description::Setup;
use crate::drivers::languages::{cache, launcher};
use crate::drivers::process::program::Program;
use crate::support::{Error, Result, error, files, show};

/// The most folders that are added for the headers of one file.
const MOST_FOLDERS: usize = 16;
/// The most files that are looked through for a header or a definition.
const MOST_FILES: usize = 20_000;

pub(super) struct Project<'a> {
    pub(super) setup: &'a Setup,
    /// Its sources and headers by their real paths, those nearest to the audited file first.
    pub(super) files: Vec<PathBuf>,
    /// What it is compiled with, before the user's own flags.
    pub(super) flags: Vec<String>,
}

impl<'a> Project<'a> {
    /// `file` is a real path.
    pub(super) fn around(setup: &'a Setup, file: &Path) -> Result<Self> {
        let root =
            setup.readable_folder().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
        let mut project = Self { setup, files: files_in(&root), flags: Vec::new() };
        project.files.sort_by_key(|other| {
            let shared = other.iter().zip(file).take_while(|(a, b)| a == b).count();
            (Reverse(shared), other.iter().count())
        });
        project.add_listed_flags(file, &root)?;
        // A copy of its headers may be installed on this system, and must not be the one that is found.
        if root.join("include").is_dir() {
            project.add_flag(format!("-I{}", project.spelt(&root.join("include"))));
        }
        Ok(project)
    }

    fn add_listed_flags(&mut self, file: &Path, root: &Path) -> Result<()> {
        for (flag, path) in compile_commands::flags_of(file, root)? {
            match path.map(|it| self.spelt(&it)) {
                Some(path) if flag == "-I" => self.add_flag(flag + &path),
                Some(path) => self.flags.extend([flag, path]),
                None => self.flags.push(flag),
            }
        }
        Ok(())
    }

    fn add_flag(&mut self, flag: String) {
        if !self.flags.contains(&flag) {
            self.flags.push(flag);
        }
    }

    /// A real path as the compiler gets it. One in the project is relative, so that it holds in another checkout.
    pub(super) fn spelt(&self, path: &Path) -> String {
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let is_inside =
            self.setup.readable_folder().is_some_and(|root| path.starts_with(real(root)));
        let relative = pathdiff::diff_paths(path, real(self.setup.folder())).filter(|_| is_inside);
        match relative.as_deref().unwrap_or(path).display().to_string() {
            here if here.is_empty() => ".".into(),
            like_a_flag if like_a_flag.starts_with(['-', '@']) => format!("./{like_a_flag}"),
            spelt => spelt,
        }
    }

    pub(super) fn clang(&self) -> Result<Program> {
        launcher::program(self.setup, if is_cpp(self.setup) { "clang++" } else { "clang" })
    }

    /// The LLVM assembly of a file. With `has_types`, that has every function, and its types.
    pub(super) fn assembly(&mut self, file: &Path, has_types: bool) -> Result<String> {
        let (known, mut missing) = (self.flags.len(), None);
        for _ in 0..MOST_FOLDERS {
            let mut clang = self.clang()?;
            clang.args(["-I.", build::language_flag(self.setup)]).args(&self.flags);
            clang.args(build::flags(self.setup)?.iter().filter(|it| !build::is_input(it)));
            clang.args([
                "-O0",
                "-S",
                "-emit-llvm",
                "-o",
                "-",
                "-Wno-everything",
                "-ferror-limit=3",
                "-fno-caret-diagnostics",
            ]);
            if has_types {
                clang.args(["-g", "-femit-all-decls"]);
            }
            clang
                .args(["-D_GNU_SOURCE=1", "-x", if is_cpp(self.setup) { "c++" } else { "c" }])
                .arg(self.spelt(file));
            let cause = match cache::run("compiling it", &clang) {
                Ok(assembly) => return Ok(assembly),
                Err(cause) => cause,
            };
            let header = missing_header(&cause.0).map(String::from);
            match header.as_deref().and_then(|it| self.folder_with(it)) {
                Some(folder) if header != missing => {
                    self.flags.push(format!("-I{}", self.spelt(&folder)))
                }
                _ => {
                    self.flags.truncate(known);
                    return Err(header.map_or_else(|| not_compiled(&cause.0), |it| not_found(&it)));
                }
            }
            missing = header;
        }
        self.flags.truncate(known);
        Err(not_found(&missing.unwrap_or_default()))
    }

    /// The nearest folder from which `header` leads to a file.
    fn folder_with(&self, header: &str) -> Option<PathBuf> {
        let file = self.files.iter().find(|it| it.ends_with(header))?;
        file.ancestors().nth(Path::new(header).iter().count()).map(Path::to_owned)
    }
}

fn missing_header(messages: &str) -> Option<&str> {
    let line =
        messages.lines().find(|it| it.contains("error: '") && it.contains("' file not found"))?;
    line.split_once("error: '")?.1.split('\'').next()
}

fn not_found(header: &str) -> Error {
    error!(
        "its header {} was not found. If the project's build writes it, run the step that configures that build, best with a compile_commands.json. Or else name its folder with --cflags -IFOLDER",
        show::line(header)
    )
}

fn not_compiled(messages: &str) -> Error {
    let first = messages.lines().find(|it| it.contains("error: ")).unwrap_or(messages);
    error!(
        "it does not compile: {}. Put the project's compile_commands.json in its folder, or give its flags with --cflags",
        first.trim()
    )
}

/// What git ignores counts too, as a build writes headers there. If `root` is one file, these are the files beside it.
pub(super) fn files_in(root: &Path) -> Vec<PathBuf> {
    let walk = if root.is_file() {
        walkdir::WalkDir::new(files::folder_of(root)).max_depth(1)
    } else {
        walkdir::WalkDir::new(root)
    };
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let entries = walk.sort_by_file_name().into_iter().filter_entry(is_searched).flatten();
    let paths = entries.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.filter(|it| C.is_source(it)).take(MOST_FILES).collect()
}
