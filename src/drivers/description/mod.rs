//! A codec as it is run. One description drives the adapter, the fuzz target and the exported test.

mod abilities;
mod account;
mod code;
mod expressions;
mod installed;
mod name;
mod package;
mod runtime;
mod setup;
mod terms;
mod traits;
pub(crate) mod words;

use std::path::PathBuf;

pub(crate) use account::{CallAccount, CallStatus, Discovered, PackageAccount};
pub(crate) use code::{Code, Promises, Role, TextAs};
pub(crate) use expressions::Expression;
pub(crate) use installed::InstalledCopy;
pub(crate) use name::CodecName;
pub(crate) use package::Package;
pub(crate) use setup::{Provider, Setup};
pub(crate) use terms::Terms;
pub(crate) use traits::{BUFFER_FLAGS, COMPILED_FLAGS, STREAM_FLAGS, TYPE_FLAGS, Traits};

use crate::engine::codec::Offer;
use crate::spec::case::THREADS;
use crate::spec::reference::{Op, Profile};

/// The endings of source files that code can name without their ending.
const SOURCES: &[&str] = &["py", "js", "cjs", "mjs", "rb", "pm", "java"];

#[derive(Clone, Debug)]
pub(crate) struct Description {
    /// Its name in reports and baselines. That leaves out the version, so that it outlives an upgrade.
    pub(crate) name: String,
    /// Another name that stored baselines may have for it.
    pub(crate) former_name: Option<String>,
    /// The words that name it on a command line, if it has a name there.
    pub(crate) address: Vec<String>,
    pub(crate) terms: Terms,
    pub(crate) setup: Setup,
    pub(crate) code: Code,
    /// Set if its calls were discovered.
    pub(crate) discovered: Option<Discovered>,
}

impl Description {
    /// A codec that is named after its package or its program.
    pub(crate) fn new(terms: Terms, setup: Setup, code: Code) -> Self {
        Self {
            name: setup.name(),
            former_name: setup.former_name(),
            address: Vec::new(),
            terms,
            setup,
            code,
            discovered: None,
        }
    }

    pub(crate) fn named(self, name: String) -> Self {
        Self { name, former_name: None, ..self }
    }

    /// Which of its package's codecs it is.
    pub(crate) fn variant(&self) -> Option<&str> {
        CodecName::parse(&self.name).variant
    }

    /// The same codec, with the interpreter, the variables and the folder of `setup`, and with more promises.
    pub(crate) fn surrounded(mut self, setup: &Setup, promises: Promises) -> Self {
        self.setup.add_surroundings(setup);
        self.code.promises.in_place |= promises.in_place;
        self.code.promises.threads = promises.threads.or(self.code.promises.threads);
        if !self.address.is_empty() {
            self.address.extend(words::of(setup, &Code { promises, ..Code::default() }));
        }
        self
    }

    /// The same codec, with its package pinned.
    pub(crate) fn at_version(&self, version: &str) -> Self {
        Self { setup: self.setup.at_version(version), address: Vec::new(), ..self.clone() }
    }

    /// The words that select this codec on a command line. They come last, as they may hold `--`.
    pub(crate) fn words(&self) -> Vec<String> {
        if self.address.is_empty() {
            words::of(&self.setup, &self.code)
        } else {
            self.address.clone()
        }
    }

    /// The same, after the flags that say what it is held to.
    pub(crate) fn words_with_terms(&self) -> Vec<String> {
        let mut words = Vec::new();
        if self.address.is_empty() {
            words.extend(["-e".into(), self.terms.encoding.to_string()]);
            words.extend(self.terms.wire.words());
        }
        if self.terms.profile != Profile::Rfc {
            words.push(format!("--profile={}", self.terms.profile));
        }
        [words, self.words()].concat()
    }

    /// The flags that say how the codec is called, with their values.
    pub(crate) fn call_flags(&self) -> Vec<(String, String)> {
        words::call_flags(&self.setup, &self.code)
    }

    /// All of its code and arguments as one text, to search for names in.
    pub(crate) fn all_text(&self) -> String {
        let values: Vec<String> = self.call_flags().into_iter().map(|(_, value)| value).collect();
        values.join(" ")
    }

    /// The files that it names, as a path or as a module of the working folder.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let text = self.all_text();
        let is_in_path = |c: char| c.is_alphanumeric() || "_-./+".contains(c);
        let words: Vec<&str> =
            text.split(|c| !is_in_path(c)).filter(|word| !word.is_empty()).collect();

        let paths = words.iter().copied().filter(|word| word.contains(['.', '/']));
        let arguments = self.setup.adapter_command.iter().map(String::as_str);
        let mut files: Vec<PathBuf> =
            paths.chain(arguments).map(|it| self.setup.path(it)).collect();
        files.retain(|path| path.is_file());

        for entry in std::fs::read_dir(self.setup.folder()).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_source =
                path.extension().is_some_and(|it| SOURCES.iter().any(|known| it == *known));
            let stem = path.file_stem().and_then(|stem| stem.to_str());
            let is_its_module =
                |word: &&str| word.trim_start_matches("./").split('.').next() == stem;
            if is_source && words.iter().any(is_its_module) {
                files.push(path);
            }
        }
        files
    }

    /// Whether `text` is a string.
    pub(crate) fn takes_str(&self) -> bool {
        self.code.text_as.unwrap_or(self.setup.traits().text_as) == TextAs::Str
    }

    /// Whether the input of `op` is a string. In C++, data stays a pointer and a length.
    pub(crate) fn takes_string(&self, op: Op) -> bool {
        match op {
            Op::Encode => self.terms.is_for_strings() && !self.setup.traits().writes_to_out,
            Op::Decode => self.takes_str(),
        }
    }

    /// Why its terms, its language and its promises do not go together, if they do not.
    pub(crate) fn conflict(&self) -> Option<String> {
        if let Some(conflict) = self.terms.conflict() {
            return Some(conflict);
        }
        match self.setup.lang {
            Some(lang) if self.terms.is_for_strings() && !lang.has_strings => Some(format!(
                "--data-as str does not go with --lang {}, which has no type for strings",
                lang.name
            )),
            _ => self.broken_promise(),
        }
    }

    /// Why `--threads` or `--in-place` cannot be honoured, if one is given and cannot.
    fn broken_promise(&self) -> Option<String> {
        let Promises { in_place, threads } = self.code.promises;
        let (subject, traits) = match self.setup.lang {
            _ if self.setup.provider == Provider::Basediff => {
                ("a built-in codec (describe the crate with --lang rust)".into(), &Traits::PLAIN)
            }
            Some(lang) => (format!("--lang {}", lang.name), lang),
            None => {
                ("an adapter command, whose greeting says what it offers".into(), &Traits::PLAIN)
            }
        };
        if threads.is_some_and(|count| !THREADS.contains(&count)) {
            Some(format!("--threads takes {} to {}", THREADS.start(), THREADS.end()))
        } else if threads.is_some() && !traits.takes("--threads") {
            Some(format!(
                "--threads does not go with {subject}: only C, C++, Rust, Go and Java are called from threads that share memory"
            ))
        } else if in_place && !traits.writes_to_out {
            Some(format!(
                "--in-place does not go with {subject}: only in C and C++ can `out` be `text`"
            ))
        } else if in_place && !self.abilities().offers(Op::Decode, Offer::InPlace) {
            Some("--in-place needs a --decode or --decode-into that writes to `out`".into())
        } else {
            None
        }
    }
}
