//! The wire format: what an encoder must write.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::alphabet::Alphabet;
use super::{Encoding, Rule, Scheme};
use crate::support::Result;
use crate::support::names::named;

/// An encoding with its wire-format options. An option that the encoding lacks has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Format {
    pub(crate) encoding: Scheme,
    pub(crate) padded: bool,
    pub(crate) lowercase: bool,
    pub(crate) fill_left: bool,
    /// Symbols a line; 0 is one line.
    pub(crate) wrap: usize,
    pub(crate) crlf: bool,
    pub(crate) final_newline: bool,
    pub(crate) final_newline_if: Option<FullLine>,
}

impl Format {
    /// The encoding's own format, on one line. In RFC 4648 that is padded, and in upper case.
    pub const fn new(encoding: Encoding) -> Self {
        Self::of(Scheme::of(encoding))
    }

    pub(crate) const fn of(encoding: Scheme) -> Self {
        let padded = encoding.has_padding();
        Self {
            encoding,
            padded,
            lowercase: false,
            fill_left: false,
            wrap: 0,
            crlf: false,
            final_newline: false,
            final_newline_if: None,
        }
    }

    /// A number in the radix of these symbols, such as base36 or base62. As in base58, each leading zero
    /// byte is one leading zero digit.
    ///
    /// # Errors
    ///
    /// Unless there are at least two symbols, all different and in printable ASCII.
    pub fn radix(symbols: &str) -> Result<Self> {
        Scheme::RADIX.with_symbols(symbols.as_bytes()).map(Self::of)
    }

    /// Replaces the symbols, which are given in order of value.
    ///
    /// ```
    /// use basediff::{Encoding, Format};
    ///
    /// let letters = Format::new(Encoding::Base16).with_alphabet("abcdefghijklmnop")?;
    /// assert_eq!(basediff::encode(letters, [0x1f]), "bp");
    /// # Ok::<(), basediff::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If their count is not the encoding's, or one is repeated, is the pad, or is not printable ASCII.
    pub fn with_alphabet(self, symbols: &str) -> Result<Self> {
        Ok(Self {
            encoding: self.encoding.with_symbols(symbols.as_bytes())?,
            lowercase: false,
            ..self
        })
    }

    /// Leaves out the final `=`.
    #[must_use]
    pub const fn no_padding(self) -> Self {
        Self { padded: false, ..self }
    }

    /// Writes base16 and base32 in lower case.
    #[must_use]
    pub const fn lowercase(self) -> Self {
        Self { lowercase: self.encoding.is_upper_case(), ..self }
    }

    /// Writes Crockford's base32 as a number: the spare bits come first, and not last.
    #[must_use]
    pub const fn fill_left(self) -> Self {
        Self { fill_left: self.encoding.may_fill_left(), ..self }
    }

    /// Starts a new line after every `width` characters. 0 keeps to one line.
    #[must_use]
    pub const fn wrap(self, width: usize) -> Self {
        Self { wrap: width, ..self }
    }

    /// Ends lines with CR LF instead of LF.
    #[must_use]
    pub const fn crlf(self) -> Self {
        Self { crlf: true, ..self }
    }

    /// Ends the last line too. Empty data has no line.
    #[must_use]
    pub const fn final_newline(self) -> Self {
        Self { final_newline: true, ..self }
    }

    pub(crate) fn alphabet(self) -> &'static Alphabet {
        self.encoding.alphabet(self.lowercase)
    }

    pub(crate) fn symbols(self) -> &'static [u8] {
        self.alphabet().symbols()
    }

    pub(crate) fn is_symbol(self, byte: u8) -> bool {
        self.alphabet().value(byte).is_some()
    }

    /// The pad counts even in a format that leaves it out, if the encoding has one.
    pub(crate) fn is_pad(self, byte: u8) -> bool {
        byte == super::PAD && self.encoding.has_padding()
    }

    pub(crate) fn is_symbol_or_pad(self, byte: u8) -> bool {
        self.is_symbol(byte) || self.is_pad(byte)
    }

    /// The symbol that `byte` is the other letter case of, where case is a choice.
    pub(crate) fn other_case(self, byte: u8) -> Option<u8> {
        let value = self.encoding.alphabet(!self.lowercase).value(byte)?;
        Some(self.symbols()[usize::from(value)]).filter(|&symbol| symbol != byte)
    }

    /// The rule that a byte outside the alphabet breaks.
    pub(super) fn rule_against(self, byte: u8) -> Rule {
        self.other_case(byte).map_or(Rule::Symbol, |_| Rule::Case)
    }

    /// The options that set this format apart from the encoding's own.
    pub(crate) fn wire(self) -> Wire {
        Wire {
            no_padding: self.padded != self.encoding.has_padding(),
            lowercase: self.lowercase,
            fill_left: self.fill_left,
            wrap: Some(self.wrap).filter(|&width| width > 0),
            line_end: (self.crlf && self.has_lines()).then_some(LineEnd::Crlf),
            final_newline: self.final_newline,
            final_newline_if: self.final_newline_if,
        }
    }
}

impl From<Encoding> for Format {
    fn from(encoding: Encoding) -> Self {
        Self::new(encoding)
    }
}

impl From<Scheme> for Format {
    fn from(encoding: Scheme) -> Self {
        Self::of(encoding)
    }
}

/// Prints the encoding and the command-line flags of its options: `base64 --no-padding`.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.encoding)?;
        self.wire().flags().iter().try_for_each(|flag| write!(f, " {flag}"))
    }
}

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

/// The wire-format options as users write them, in flags and in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct Wire {
    /// The text has no final `=`
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_padding: bool,
    /// Base16 or base32 text is in lower case
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lowercase: bool,
    /// Crockford's base32 is written as a number, with the spare bits first
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fill_left: bool,
    /// Lines hold N characters
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wrap: Option<usize>,
    /// How lines end [default: lf]
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line_end: Option<LineEnd>,
    /// The last line is ended too
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) final_newline: bool,
    /// The last line is ended only if it is full, or full without a pad
    #[cfg_attr(feature = "cli", arg(long, value_name = "LINE"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) final_newline_if: Option<FullLine>,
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
            ..if self.lowercase { old.lowercase() } else { old }
        };
        let crlf = self.line_end.map_or(old.crlf, |end| end == LineEnd::Crlf);
        let final_newline_if = self
            .final_newline_if
            .or(old.final_newline_if)
            .filter(|_| new.wrap > 0 && !new.final_newline);
        Format { crlf: crlf && new.has_lines(), final_newline_if, ..new }
    }

    /// The flags as separate words of a command line.
    pub(crate) fn words(self) -> Vec<String> {
        self.flags().iter().flat_map(|flag| flag.split(' ')).map(String::from).collect()
    }

    pub(crate) fn flags(self) -> Vec<String> {
        let flags = [
            self.no_padding.then(|| "--no-padding".into()),
            self.lowercase.then(|| "--lowercase".into()),
            self.fill_left.then(|| "--fill-left".into()),
            self.wrap.map(|width| format!("--wrap {width}")),
            self.line_end.map(|end| format!("--line-end {end}")),
            self.final_newline.then(|| "--final-newline".into()),
            self.final_newline_if.map(|line| format!("--final-newline-if {line}")),
        ];
        flags.into_iter().flatten().collect()
    }
}
