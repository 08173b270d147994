//! Finds the other files of a project that some functions need, and what is still missing then.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::project::Project;
use super::symbols::{Reach, Symbols, reach, source_name};
use super::{build, is_cpp, is_cpp_file, is_header};
use crate::drivers::languages::cache::Slot;
use crate::drivers::languages::tree::is_for_development;
use crate::drivers::process::child;
use crate::support::{Result, error, files, show};

/// The most files that are linked with the audited one, and that are compiled to find one symbol.
const MOST_FILES: usize = 24;
const MOST_TRIES: usize = 3;

/// Nothing calls what is then unresolved. A position-independent program would refuse to start with it.
const DROP_UNUSED: &[&str] = if cfg!(target_os = "macos") {
    &["-Wl,-dead_strip"]
} else {
    &["-no-pie", "-Wl,--unresolved-symbols=ignore-all"]
};

#[derive(Default)]
pub(super) struct Linked {
    /// The audited file, those that the user has named, and those that were found.
    symbols: Vec<Symbols>,
    /// The numbers and paths of those that were found.
    found: Vec<(usize, PathBuf)>,
    /// What they use, and neither they nor the libraries define.
    missing: BTreeSet<String>,
    /// For a symbol, why a file that seems to define it could not be used.
    obstacles: BTreeMap<String, String>,
}

impl Linked {
    /// `wanted` are the functions of `file` for which other files are looked for.
    pub(super) fn new(
        project: &mut Project,
        file: &Path,
        own: Symbols,
        wanted: &[&str],
    ) -> Result<Self> {
        let mut linked = Self { symbols: vec![own], ..Self::default() };
        let mut tried = BTreeSet::from([file.to_owned()]);
        for source in build::flags(project.setup)?.iter().filter(|it| build::is_source(it)) {
            let path = project
                .setup
                .path(source)
                .canonicalize()
                .map_err(|cause| error!("{source}: {cause}"))?;
            let assembly =
                project.assembly(&path, false).map_err(|cause| error!("{source}: {cause}"))?;
            linked.symbols.push(Symbols::read(&assembly));
            tried.insert(path);
        }
        let mut sought = BTreeSet::new();
        loop {
            linked.missing = unresolved(project, linked.undefined())?;
            let needed = linked.reach(wanted.iter().copied()).undefined;
            let new = Vec::from_iter(
                needed.intersection(&linked.missing).filter(|it| sought.insert((*it).clone())),
            );
            if new.is_empty() || linked.found.len() >= MOST_FILES {
                return Ok(linked);
            }
            let new = Vec::from_iter(new.into_iter().cloned());
            for (symbol, files) in new.iter().zip(files_that_may_define(project, &new)) {
                linked.add_definition(project, symbol, &files, &mut tried);
            }
        }
    }

    fn add_definition(
        &mut self,
        project: &mut Project,
        symbol: &str,
        files: &[PathBuf],
        tried: &mut BTreeSet<PathBuf>,
    ) {
        for file in files.iter().take(MOST_TRIES) {
            if self.symbols.iter().any(|it| it.exports(symbol)) || tried.contains(file) {
                continue;
            }
            let assembly = match project.assembly(file, false) {
                Ok(assembly) => assembly,
                Err(cause) => {
                    let obstacle =
                        format!("{} seems to define that, but {cause}", project.spelt(file));
                    self.obstacles.insert(symbol.into(), obstacle);
                    tried.insert(file.clone());
                    continue;
                }
            };
            let symbols = Symbols::read(&assembly);
            if symbols.exports(symbol) {
                tried.insert(file.clone());
                self.found.push((self.symbols.len(), file.clone()));
                self.symbols.push(symbols);
            }
        }
    }

    fn undefined(&self) -> BTreeSet<&String> {
        let used = self.symbols.iter().flat_map(Symbols::undefined);
        used.filter(|symbol| !self.symbols.iter().any(|it| it.exports(symbol))).collect()
    }

    fn reach<'a>(&self, functions: impl IntoIterator<Item = &'a str>) -> Reach {
        reach(&self.symbols, functions)
    }

    /// What keeps a function from being called.
    pub(super) fn obstacle_to(&self, function: &str) -> Option<String> {
        let needed = self.reach([function]).undefined;
        let missing = Vec::from_iter(needed.intersection(&self.missing));
        if missing.is_empty() {
            return None;
        }
        let names = Vec::from_iter(missing.iter().map(|it| source_name(it).to_owned()));
        let advice = match missing.iter().find_map(|it| self.obstacles.get(*it)) {
            Some(obstacle) => obstacle,
            None => "name the sources or libraries that define that with --cflags",
        };
        Some(format!("it needs {}; {advice}", show::some_of(&names)))
    }

    /// Whether the one function of the audited file may call the other.
    pub(super) fn leads_to(&self, caller: &str, callee: &str) -> bool {
        caller != callee && self.reach([caller]).defined.contains(&(0, callee.to_owned()))
    }

    /// The arguments with which a program that calls `functions` links.
    pub(super) fn arguments(&self, project: &Project, functions: &[&str]) -> Vec<String> {
        let used = self.reach(functions.iter().copied()).defined;
        let mut arguments = Vec::new();
        for (number, file) in &self.found {
            if used.iter().any(|(its_file, _)| its_file == number) {
                arguments.push(project.spelt(file));
            }
        }
        if !arguments.is_empty() && cfg!(target_os = "linux") {
            // Such a file may have a `main` of its own.
            arguments.push("-Wl,--allow-multiple-definition".into());
        }
        if !self.missing.is_empty() || !self.found.is_empty() {
            arguments.extend(DROP_UNUSED.iter().map(|it| it.to_string()));
        }
        arguments.push("-lm".into());
        arguments
    }
}

/// Those of the symbols that are in none of the libraries.
fn unresolved(project: &Project, mut symbols: BTreeSet<&String>) -> Result<BTreeSet<String>> {
    let mut missing = BTreeSet::new();
    loop {
        let named = some_unresolved(project, &symbols)?;
        if named.is_empty() {
            return Ok(missing);
        }
        symbols.retain(|it| !named.contains(*it));
        missing.extend(named);
    }
}

/// Asks the linker once. Only the end of its messages is kept, so this may not be all of them.
fn some_unresolved(project: &Project, symbols: &BTreeSet<&String>) -> Result<BTreeSet<String>> {
    let mut program = String::from("int main(void) { return 0; }\n");
    for (number, symbol) in symbols.iter().enumerate() {
        program += &format!(
            "extern char s{number} __asm__(\"{symbol}\"); char *use{number} = &s{number};\n"
        );
    }
    let slot = Slot::claim("c", &[b"link"])?;
    let (source, built) = (slot.write("link.c", &program)?, slot.subfolder("built")?);
    let mut clang = project.clang()?;
    clang.args(["-w", "-x", "c"]).arg(&source).args(["-x", "none", "-o"]).arg(built.join("linked"));
    let is_for_linker = |flag: &&String| {
        (build::is_input(flag) && !build::is_source(flag))
            || ["-l", "-L", "-Wl,"].iter().any(|it| flag.starts_with(it))
    };
    clang.args(build::flags(project.setup)?.iter().filter(is_for_linker));
    clang.args(["-lm", "-ldl", "-pthread", "-Wl,--no-demangle"]).env("LC_ALL", "C");
    clang.allow_reading(&source).allow_writing(&built);
    let finished = child::run(&clang, b"", std::time::Duration::from_secs(120), 1 << 20)?;
    if matches!(finished.end, child::End::Exited(status) if status.success()) {
        return Ok(BTreeSet::new());
    }
    let lines = finished.stderr.lines().filter_map(|it| it.split_once("undefined reference to `"));
    let missing =
        BTreeSet::from_iter(lines.map(|(_, symbol)| symbol.trim_end_matches('\'').to_owned()));
    if missing.is_empty() || missing.iter().any(|it| !symbols.contains(it)) {
        return Err(error!(
            "it does not link; give its libraries with --cflags{}",
            child::quote_output(&finished.stderr)
        ));
    }
    Ok(missing)
}

/// For each symbol, the sources that have its name in a line that is laid out as a definition is.
fn files_that_may_define(project: &Project, symbols: &[String]) -> Vec<Vec<PathBuf>> {
    let mut found = vec![Vec::new(); symbols.len()];
    let root =
        project.setup.readable_folder().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
    for file in &project.files {
        let is_shipped = !is_for_development(file.strip_prefix(&root).unwrap_or(file));
        if is_header(file) || is_cpp_file(file) != is_cpp(project.setup) || !is_shipped {
            continue;
        }
        let code = files::read(file).unwrap_or_default();
        for (symbol, files) in symbols.iter().zip(&mut found) {
            if may_define(&code, source_name(symbol)) {
                files.push(file.clone());
            }
        }
    }
    found
}

/// This only saves time. The compiler has the last word.
fn may_define(code: &[u8], name: &str) -> bool {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    memchr::memmem::find_iter(code, name).any(|at| {
        let start = memchr::memrchr(b'\n', &code[..at]).map_or(0, |it| it + 1);
        let (before, after) = (&code[start..at], &code[at + name.len()..]);
        let is_word =
            !before.last().is_some_and(is_in_name) && !after.first().is_some_and(is_in_name);
        let is_at_margin = before.first().is_none_or(is_in_name);
        is_word
            && is_at_margin
            && !before.starts_with(b"extern ")
            && !before.starts_with(b"static ")
    })
}
