//! The languages, a folder each, and what they share.

// Each of these is a language, and has its place in `LANGUAGES`.
mod c;
mod go;
mod java;
mod node;
mod perl;
mod php;
mod python;
mod ruby;
mod rust;
mod sh;

mod cache;
pub(crate) mod definitions;
pub(crate) mod export;
pub(crate) mod finder;
mod graph;
mod interpreter;
mod lang;
mod language;
mod launcher;
mod native;
mod packages;
mod snippet;
mod start;
mod templates;
pub(crate) mod tree;
pub(crate) mod trial;
mod version_files;

pub(crate) use c::is_header;
use finder::Finder;
pub(crate) use lang::Lang;
use language::Language;
pub(crate) use language::{Escape, Registry, TestFile};
pub(crate) use launcher::advice;
pub(crate) use snippet::snippet;
pub(crate) use start::{adapter_launch, commit, fuzz_target, start};

use crate::drivers::description::Setup;
use crate::support::Result;

/// In the order of `--help` and of the catalogue.
pub(crate) static LANGUAGES: &[Lang] = &[
    Lang(&python::PYTHON),
    Lang(&node::NODE),
    RUST,
    Lang(&go::GO),
    Lang(&java::JAVA),
    Lang(&ruby::RUBY),
    Lang(&php::PHP),
    Lang(&perl::PERL),
    Lang(&c::C),
    Lang(&c::CPP),
    Lang(&sh::SH),
];

/// The language of the built-in codecs.
pub(crate) const RUST: Lang = Lang(&rust::RUST);

/// The language of a setup. One that has none is run as a shell command would be.
pub(crate) fn of(setup: &Setup) -> &'static Language {
    let own =
        LANGUAGES.iter().find(|lang| setup.lang.is_some_and(|it| it.name == lang.traits.name));
    own.map_or(&sh::SH, |lang| lang.0)
}

/// How the codecs of a package or a folder are found.
pub(crate) fn finder_of(setup: &Setup) -> &'static Finder {
    of(setup).finder.as_ref().expect("only such a language is searched")
}

/// The releases of its package, oldest first, without pre-releases.
pub(crate) fn releases(setup: &Setup) -> Result<Vec<String>> {
    setup.check_runtime(&setup.name())?;
    match (&of(setup).registry, setup.published_package()) {
        (Some(registry), Some(name)) => (registry.releases)(setup, name),
        _ => Ok(Vec::new()),
    }
}
