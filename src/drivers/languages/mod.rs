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
pub(crate) mod export;
pub(crate) mod finder;
mod interpreter;
mod lang;
mod language;
pub(crate) mod lock_file;
mod native;
mod packages;
mod snippet;
mod start;
mod templates;
pub(crate) mod trial;

pub(crate) use lang::Lang;
use language::Language;
pub(crate) use language::{Escape, Registry, TestFile};

use crate::drivers::description::{Description, TextAs};
use crate::spec::reference::{DataAs, Op};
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

impl Description {
    pub(crate) fn language(&self) -> &'static Language {
        self.lang.map_or(&sh::SH, |lang| lang.0)
    }

    pub(crate) fn is_sanitized(&self) -> bool {
        self.language().sanitizes && !self.no_sanitize && !self.builtin
    }

    /// Whether the language's string can hold `text`.
    pub(crate) fn string_holds(&self, text: &[u8]) -> bool {
        if self.language().writes_to_out {
            !text.contains(&0)
        } else {
            str::from_utf8(text).is_ok()
        }
    }

    /// The name of its package, if that comes from a registry.
    pub(crate) fn published_package(&self) -> Option<&str> {
        let name =
            self.package_parts().map(|(name, _)| name).filter(|name| !name.starts_with(['.', '/']));
        name.filter(|_| self.language().registry.is_some())
    }

    /// The releases of its package, oldest first, without pre-releases.
    pub(crate) fn releases(&self) -> Result<Vec<String>> {
        self.check_runtime()?;
        let asked = self.language().registry.as_ref().zip(self.published_package());
        asked.map_or(Ok(Vec::new()), |(registry, name)| (registry.releases)(self, name))
    }

    /// Whether the input of `op` is a string. In C++, data stays a pointer and a length.
    pub(crate) fn takes_string(&self, op: Op) -> bool {
        match op {
            Op::Encode => self.is_for_strings() && !self.language().writes_to_out,
            Op::Decode => self.takes_str(),
        }
    }

    pub(crate) fn is_for_strings(&self) -> bool {
        self.wire.data_as == Some(DataAs::Str)
    }

    pub(crate) fn takes_str(&self) -> bool {
        self.text_as.or(self.lang.map(|lang| lang.text_as)) == Some(TextAs::Str)
    }
}
