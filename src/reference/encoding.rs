//! The encodings, as data.

use crate::support::names::named;

/// An alphabet, and the way that bytes map onto it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Encoding {
    /// RFC 4648 §8.
    Base16,
    /// RFC 4648 §6.
    Base32,
    /// RFC 4648 §7.
    Base32Hex,
    /// RFC 4648 §4.
    Base64,
    /// RFC 4648 §5.
    Base64Url,
    /// RFC 9285.
    Base45,
}

named!(Encoding, "encoding", {
    Base16 => "base16",
    Base32 => "base32",
    Base32Hex => "base32hex",
    Base64 => "base64",
    Base64Url => "base64url",
    Base45 => "base45",
});

/// The symbols in order of value, and the way back.
pub(crate) struct Alphabet {
    pub(crate) symbols: &'static [u8],
    values: [Option<u8>; 256],
}

impl Alphabet {
    const fn new(symbols: &'static [u8]) -> Self {
        let mut values = [None; 256];
        let mut value = 0;
        while value < symbols.len() {
            values[symbols[value] as usize] = Some(value as u8);
            value += 1;
        }
        Self { symbols, values }
    }

    pub(crate) fn value(&self, symbol: u8) -> Option<u8> {
        self.values[usize::from(symbol)]
    }
}

static BASE16: Alphabet = Alphabet::new(b"0123456789ABCDEF");
static BASE16_LOWER: Alphabet = Alphabet::new(b"0123456789abcdef");
static BASE32: Alphabet = Alphabet::new(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
static BASE32_LOWER: Alphabet = Alphabet::new(b"abcdefghijklmnopqrstuvwxyz234567");
static BASE32_HEX: Alphabet = Alphabet::new(b"0123456789ABCDEFGHIJKLMNOPQRSTUV");
static BASE32_HEX_LOWER: Alphabet = Alphabet::new(b"0123456789abcdefghijklmnopqrstuv");
static BASE64: Alphabet =
    Alphabet::new(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
static BASE64_URL: Alphabet =
    Alphabet::new(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
pub(super) static BASE45: Alphabet =
    Alphabet::new(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:");

impl Encoding {
    pub(crate) fn alphabet(self, lowercase: bool) -> &'static Alphabet {
        match (self, lowercase) {
            (Self::Base16, false) => &BASE16,
            (Self::Base16, true) => &BASE16_LOWER,
            (Self::Base32, false) => &BASE32,
            (Self::Base32, true) => &BASE32_LOWER,
            (Self::Base32Hex, false) => &BASE32_HEX,
            (Self::Base32Hex, true) => &BASE32_HEX_LOWER,
            (Self::Base64, _) => &BASE64,
            (Self::Base64Url, _) => &BASE64_URL,
            (Self::Base45, _) => &BASE45,
        }
    }

    /// The bytes in a whole group.
    pub(crate) const fn group_bytes(self) -> usize {
        match self {
            Self::Base16 => 1,
            Self::Base32 | Self::Base32Hex => 5,
            Self::Base64 | Self::Base64Url => 3,
            Self::Base45 => 2,
        }
    }

    /// The symbols in a whole group.
    pub(crate) const fn group_symbols(self) -> usize {
        match self {
            Self::Base16 => 2,
            Self::Base32 | Self::Base32Hex => 8,
            Self::Base64 | Self::Base64Url => 4,
            Self::Base45 => 3,
        }
    }

    /// The bits in a symbol of an RFC 4648 encoding.
    pub(crate) const fn symbol_bits(self) -> usize {
        8 * self.group_bytes() / self.group_symbols()
    }

    pub(crate) const fn has_padding(self) -> bool {
        !matches!(self, Self::Base16 | Self::Base45)
    }

    /// Whether the RFC lets an application choose the letter case (RFC 4648 §3.4).
    pub(crate) const fn has_case(self) -> bool {
        matches!(self, Self::Base16 | Self::Base32 | Self::Base32Hex)
    }

    /// This encoding, and any that differs from it only in its alphabet.
    pub(crate) fn family(self) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |other| other.group_symbols() == self.group_symbols())
    }

    pub(crate) const fn clause(self) -> &'static str {
        match self {
            Self::Base16 => "RFC 4648 §8",
            Self::Base32 => "RFC 4648 §6",
            Self::Base32Hex => "RFC 4648 §7",
            Self::Base64 => "RFC 4648 §4",
            Self::Base64Url => "RFC 4648 §5",
            Self::Base45 => "RFC 9285 §4",
        }
    }
}
