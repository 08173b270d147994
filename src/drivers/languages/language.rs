//! What basediff has to know about a language.

use std::path::Path;

use serde_json::Value;

use super::finder::Finder;
use super::launcher::Toolchain;
use super::snippet::Snippet;
use super::templates::adapter_file;
use super::tree::Trees;
use crate::drivers::description::{Description, Setup, Traits};
use crate::drivers::process::engine::EngineBuild;
use crate::drivers::process::launch::Launch;
use crate::support::Result;

pub(crate) struct Language {
    pub(crate) traits: Traits,
    /// Its well-known codecs, as a config file.
    pub(crate) catalogue: Option<&'static str>,
    /// What to do instead of `--package`.
    pub(crate) without_packages: Option<&'static str>,
    /// The one value that `--rejects` can have, in a language without exception types.
    pub(crate) only_rejects: Option<&'static str>,
    /// Installs and compiles what is needed, and says how to start the adapter. Shell commands have none.
    pub(crate) adapter: Option<fn(&Description) -> Result<Launch>>,
    /// The same for a target of its fuzzing engine.
    pub(crate) fuzz_target: Option<fn(&Description) -> Result<EngineBuild>>,
    pub(crate) registry: Option<Registry>,
    /// How the codecs of its packages and folders are found.
    pub(crate) finder: Option<Finder>,
    /// How the packages that an application has installed are listed.
    pub(crate) trees: Option<Trees>,
    /// Finds what it needs in confinement. A language that has packages or folders has this too.
    pub(crate) toolchain: Option<fn(&Setup) -> Result<Toolchain>>,
    /// The endings of its source files.
    pub(crate) endings: &'static [&'static str],
    /// The endings of the files that are each searched by themselves, where a language has no packages.
    pub(crate) single_files: &'static [&'static str],
    /// The template of a few lines that make one call, for a bug report.
    pub(crate) snippet: Snippet,
    /// Expressions that decode, and refuse a text that does not encode back to itself. `DECODE` and `ENCODE`
    /// stand for the codec's own. They differ in the types that they expect, and the first that passes is offered.
    pub(crate) guards: &'static [&'static str],
    /// How tests are exported in it.
    pub(crate) test_file: Option<TestFile>,
}

/// Where its packages come from.
pub(crate) struct Registry {
    /// What stands before the name of a package, as in `npm:NAME`.
    pub(crate) prefix: &'static str,
    /// Asks the package manager for the releases of a package, oldest first.
    pub(crate) releases: fn(&Setup, &str) -> Result<Vec<String>>,
    /// Says which of two versions is the older.
    pub(crate) order: fn(&str, &str) -> std::cmp::Ordering,
}

/// An exported test.
pub(crate) struct TestFile {
    /// What `export --to` calls it, and its help.
    pub(crate) format: (&'static str, &'static str),
    /// Writes the file. It is given the table of cases, and the path where the file will stand.
    pub(crate) render: fn(&Description, Value, Option<&Path>) -> Result<String>,
    /// The name of a codec's file, where `*` stands for the codec.
    pub(crate) name: &'static str,
    /// What stands before the quotes of a byte string.
    pub(crate) bytes_prefix: &'static str,
    pub(crate) escape: Escape,
    /// If a literal has a longest length: that length, and the call that joins pieces, up to its first piece.
    pub(crate) long_literal: Option<(usize, &'static str)>,
}

/// How a literal spells a byte.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escape {
    Hex,
    Octal,
}

impl Language {
    /// What a record starts from.
    pub(crate) const PLAIN: Self = Self {
        traits: Traits::PLAIN,
        catalogue: None,
        without_packages: None,
        only_rejects: None,
        adapter: None,
        fuzz_target: None,
        registry: None,
        finder: None,
        trees: None,
        toolchain: None,
        endings: &[],
        single_files: &[],
        snippet: Snippet {
            template: adapter_file!("sh/snippet.j2"),
            escape: Escape::Octal,
            special: "$`!%-",
            complete_import: str::to_owned,
        },
        guards: &[],
        test_file: None,
    };

    pub(crate) fn is_single_file(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|ending| self.single_files.iter().any(|known| ending == *known))
    }

    pub(crate) fn is_source(&self, path: &Path) -> bool {
        path.extension().is_some_and(|ending| self.endings.iter().any(|known| ending == *known))
    }
}
