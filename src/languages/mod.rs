//! The languages, a folder each, and what they share.

mod c;
mod cache;
pub(crate) mod export;
pub(crate) mod finder;
pub(crate) mod go;
mod interpreter;
mod java;
mod language;
mod native;
pub(crate) mod node;
mod packages;
mod perl;
mod php;
pub(crate) mod python;
mod ruby;
pub(crate) mod rust;
mod sh;
mod snippet;
mod start;
mod templates;
pub(crate) mod trial;

use language::Language;
pub(crate) use language::{Escape, TestFile};

use crate::description::{Description, Lang, TextAs};
use crate::support::Result;

/// Shell commands need no adapter: `sh` runs them.
static SH: Language = Language { flags: &[], ..Language::PLAIN };

impl Lang {
    pub(crate) fn language(self) -> &'static Language {
        match self {
            Self::Python => &python::PYTHON,
            Self::Node => &node::NODE,
            Self::Rust => &rust::RUST,
            Self::Go => &go::GO,
            Self::Java => &java::JAVA,
            Self::Ruby => &ruby::RUBY,
            Self::Php => &php::PHP,
            Self::Perl => &perl::PERL,
            Self::C => &c::C,
            Self::Cpp => &c::CPP,
            Self::Sh => &SH,
        }
    }
}

impl Description {
    pub(crate) fn language(&self) -> &'static Language {
        self.lang.map_or(&SH, Lang::language)
    }

    pub(crate) fn is_source(&self, path: &std::path::Path) -> bool {
        path.extension()
            .is_some_and(|ending| self.language().endings.iter().any(|known| ending == *known))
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
        name.filter(|_| self.language().releases.is_some())
    }

    /// The releases of its package, oldest first, without pre-releases.
    pub(crate) fn releases(&self) -> Result<Vec<String>> {
        self.check_runtime()?;
        let asked = self.language().releases.zip(self.published_package());
        asked.map_or(Ok(Vec::new()), |(releases, name)| releases(self, name))
    }

    pub(crate) fn takes_str(&self) -> bool {
        self.text_as.or(self.lang.map(|lang| lang.language().text_as)) == Some(TextAs::Str)
    }
}
