//! The options of a wire format as users write them, in flags and in files.

use serde::{Deserialize, Serialize};

use super::Format;
use super::affix::Affix;
use super::hrp::Hrp;
use crate::support::names::named;
use crate::support::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    Crlf,
}

named!(LineEnd, "line end", { Lf => "lf", Crlf => "crlf" });

/// The last lines that are ended, in a format that ends only some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum FullLine {
    Any,
    /// One that is full without a pad, as in PostgreSQL.
    Unpadded,
}

named!(FullLine, "kind of line", { Any => "full", Unpadded => "full-unpadded" });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataAs {
    Bytes,
    Str,
}

named!(DataAs, "data type", { Bytes => "bytes", Str => "str" });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Wire {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_padding: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lowercase: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fill_left: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wrap: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line_end: Option<LineEnd>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) final_newline: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) final_newline_if: Option<FullLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prefix: Option<Affix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suffix: Option<Affix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hrp: Option<Hrp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) data_as: Option<DataAs>,
}

impl Wire {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// `format`, changed by the options that are set.
    pub(crate) fn apply(self, format: impl Into<Format>) -> Format {
        let old = format.into();
        let new = Format {
            padded: old.padded && !self.no_padding,
            fill_left: old.fill_left || (self.fill_left && old.encoding.may_fill_left()),
            wrap: self.wrap.unwrap_or(old.wrap),
            final_newline: old.final_newline || self.final_newline,
            prefix: self.prefix.or(old.prefix).filter(|it| !it.as_str().is_empty()),
            suffix: self.suffix.or(old.suffix).filter(|it| !it.as_str().is_empty()),
            hrp: self.hrp.or(old.hrp).filter(|hrp| old.has_hrp() && !hrp.is_default()),
            is_for_strings: self.data_as.map_or(old.is_for_strings, |it| it == DataAs::Str),
            ..if self.lowercase { old.lowercase() } else { old }
        };
        let crlf = self.line_end.map_or(old.crlf, |end| end == LineEnd::Crlf);
        let final_newline_if = self
            .final_newline_if
            .or(old.final_newline_if)
            .filter(|_| new.wrap > 0 && !new.final_newline);
        Format { crlf: crlf && new.has_lines(), final_newline_if, ..new }
    }

    /// These options, and those of `other` that are not set here.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            no_padding: self.no_padding || other.no_padding,
            lowercase: self.lowercase || other.lowercase,
            fill_left: self.fill_left || other.fill_left,
            wrap: self.wrap.or(other.wrap),
            line_end: self.line_end.or(other.line_end),
            final_newline: self.final_newline || other.final_newline,
            final_newline_if: self.final_newline_if.or(other.final_newline_if),
            prefix: self.prefix.or(other.prefix),
            suffix: self.suffix.or(other.suffix),
            hrp: self.hrp.or(other.hrp),
            data_as: self.data_as.or(other.data_as),
        }
    }

    /// Each flag that is set, followed by its value if it takes one.
    pub(crate) fn settings(self) -> impl Iterator<Item = Vec<String>> {
        fn valued(flag: &str, value: Option<impl ToString>) -> Option<Vec<String>> {
            Some(vec![flag.into(), value?.to_string()])
        }
        let switch = |flag: &str, is_set: bool| is_set.then(|| vec![flag.into()]);
        let settings = [
            switch("--no-padding", self.no_padding),
            switch("--lowercase", self.lowercase),
            switch("--fill-left", self.fill_left),
            valued("--wrap", self.wrap),
            valued("--line-end", self.line_end),
            switch("--final-newline", self.final_newline),
            valued("--final-newline-if", self.final_newline_if),
            valued("--prefix", self.prefix),
            valued("--suffix", self.suffix),
            valued("--hrp", self.hrp),
            valued("--data-as", self.data_as),
        ];
        settings.into_iter().flatten()
    }

    /// The flags as separate words of a command line.
    pub(crate) fn words(self) -> Vec<String> {
        self.settings().flatten().collect()
    }

    /// Each flag with its value, as a shell takes it.
    pub(crate) fn flags(self) -> Vec<String> {
        self.settings().map(|words| show::command(&words)).collect()
    }
}
