//! The wire format: what an encoder must write.

use std::fmt;

use super::affix::Affix;
use super::alphabet::Alphabet;
use super::hrp::Hrp;
use super::wire::{FullLine, LineEnd, Wire};
use super::{DataAs, Encoding, Rule, Scheme};
use crate::support::Result;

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
    pub(crate) prefix: Option<Affix>,
    pub(crate) suffix: Option<Affix>,
    /// Only if it is not the default.
    pub(crate) hrp: Option<Hrp>,
    /// Its data is the UTF-8 of a string.
    pub(crate) is_for_strings: bool,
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
            prefix: None,
            suffix: None,
            hrp: None,
            is_for_strings: false,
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

    /// Puts `prefix` before every text, and `suffix` after it. Either may be empty.
    ///
    /// ```
    /// use basediff::{Encoding, Format};
    ///
    /// let hex = Format::new(Encoding::Base16).with_affixes("0x", "")?;
    /// assert_eq!(basediff::encode(hex, [0x1f]), "0x1F");
    /// # Ok::<(), basediff::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one is longer than 256 bytes.
    pub fn with_affixes(self, prefix: &str, suffix: &str) -> Result<Self> {
        Ok(Wire { prefix: Some(prefix.parse()?), suffix: Some(suffix.parse()?), ..Wire::default() }
            .apply(self))
    }

    /// Sets the human-readable part of Bech32 and Bech32m.
    ///
    /// # Errors
    ///
    /// Unless it is 1 to 83 characters from `!` to `~`.
    pub fn with_hrp(self, hrp: &str) -> Result<Self> {
        Ok(Wire { hrp: Some(hrp.parse()?), ..Wire::default() }.apply(self))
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
            prefix: self.prefix,
            suffix: self.suffix,
            hrp: self.hrp,
            data_as: self.is_for_strings.then_some(DataAs::Str),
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
