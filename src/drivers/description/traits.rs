//! What a description has to know of its language. Each language states its own, in its folder.

use super::TextAs;

/// The flags of a description that every language takes.
const COMMON_FLAGS: &[&str] = &[
    "--installed-in",
    "--lang",
    "--import",
    "--encode",
    "--decode",
    "--env",
    "--cwd",
    "--version-command",
];

pub(crate) const STREAM_FLAGS: &[&str] = &["--encode-chunks", "--decode-chunks"];
pub(crate) const BUFFER_FLAGS: &[&str] =
    &["--encode-into", "--decode-into", "--encode-size", "--decode-size"];
pub(crate) const COMPILED_FLAGS: &[&str] = &["--encode-len", "--decode-len", "--threads"];
pub(crate) const TYPE_FLAGS: &[&str] = &["--text-as", "--rejects"];

#[derive(Debug, PartialEq)]
pub(crate) struct Traits {
    /// What `--lang` calls it.
    pub(crate) name: &'static str,
    /// The programs that its adapter needs.
    pub(crate) programs: &'static [&'static str],
    /// The variables that its toolchain needs when it is confined. `*` stands for any ending.
    pub(crate) variables: &'static [&'static str],
    /// The flags that it takes beside the common ones.
    pub(crate) flags: &'static [&'static [&'static str]],
    /// The type of `text`, unless `--text-as` names another.
    pub(crate) text_as: TextAs,
    /// It has a type for strings of any characters.
    pub(crate) has_strings: bool,
    /// Every expression has `out` and `cap`, as in C.
    pub(crate) writes_to_out: bool,
    /// Input can be a view into a larger block of memory.
    pub(crate) has_views: bool,
    /// A result can be changed by a later call, and is not meant to be.
    pub(crate) can_reuse_results: bool,
    /// A stream expression is given a `writer`.
    pub(crate) has_writer: bool,
    /// A stream expression may return a reader.
    pub(crate) has_readers: bool,
    /// It is built with AddressSanitizer.
    pub(crate) sanitizes: bool,
    /// What stands between the name of a package and its version.
    pub(crate) before_version: &'static str,
    /// If a package may be a folder on disk, the file that marks one.
    pub(crate) package_manifest: Option<&'static str>,
}

impl Traits {
    /// What a language starts from.
    pub(crate) const PLAIN: Self = Self {
        name: "",
        programs: &[],
        variables: &[],
        flags: &[STREAM_FLAGS, TYPE_FLAGS],
        text_as: TextAs::Bytes,
        has_strings: true,
        writes_to_out: false,
        has_views: false,
        can_reuse_results: false,
        has_writer: false,
        has_readers: false,
        sanitizes: false,
        before_version: "@",
        package_manifest: None,
    };

    pub(crate) fn takes(&self, flag: &str) -> bool {
        COMMON_FLAGS.contains(&flag) || self.flags.iter().any(|flags| flags.contains(&flag))
    }

    /// Whether the language's string can hold `text`.
    pub(crate) fn string_holds(&self, text: &[u8]) -> bool {
        if self.writes_to_out { !text.contains(&0) } else { str::from_utf8(text).is_ok() }
    }
}
