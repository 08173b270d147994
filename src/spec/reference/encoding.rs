//! The encodings that have a name, a row each.

use super::base85::WHITE_SPACE;
use super::bech32::{BECH32, BECH32M};
use super::facts::Family::{Bits, Blocks, Number};
use super::facts::{Block, Facts, LetterCase};
use super::{Layer, Rule};
use crate::support::names::named;

macro_rules! encodings {
    ($($(#[$doc:meta])* $variant:ident = ($name:literal, $family:expr, $symbols:literal, $clause:literal) $(.$more:ident($($argument:expr),*))*;)+) => {
        /// An alphabet, and the way that bytes map onto it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Encoding {
            $(#[doc = concat!($clause, ".")] $(#[$doc])* $variant),+
        }

        named!(Encoding, "encoding", { $($variant => $name),+ });

        pub(super) static FACTS: &[Facts] =
            &[$(Facts::new($name, $family, $symbols, $clause)$(.$more($($argument),*))*),+];
    };
}

// A new row goes last, as the order of the variants is public.
encodings! {
    Base16 = ("base16", Bits, "0123456789ABCDEF", "RFC 4648 §8")
        .in_case(LetterCase::Upper).citing(RFC_4648);
    Base32 = ("base32", Bits, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "RFC 4648 §6")
        .padded().in_case(LetterCase::Upper).citing(RFC_4648);
    Base32Hex = ("base32hex", Bits, "0123456789ABCDEFGHIJKLMNOPQRSTUV", "RFC 4648 §7")
        .padded().in_case(LetterCase::Upper).citing(RFC_4648);
    Base64 = ("base64", Bits, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "RFC 4648 §4")
        .padded().citing(RFC_4648);
    Base64Url = ("base64url", Bits, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", "RFC 4648 §5")
        .padded().citing(RFC_4648);
    Base45 = ("base45", Blocks(TRIPLET), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:", "RFC 9285 §4")
        .citing(RFC_9285);
    /// Bytes are filled on the right, and there is no check symbol.
    Base32Crockford = ("base32-crockford", Bits, "0123456789ABCDEFGHJKMNPQRSTVWXYZ", "Douglas Crockford's Base 32")
        .in_case(LetterCase::Upper).inviting(&[(b'I', b'1'), (b'L', b'1'), (b'O', b'0')], b"-").also_filled_left();
    /// Only whole bytes are encoded.
    ZBase32 = ("z-base-32", Bits, "ybndrfg8ejkmcpqxot1uwisza345h769", "z-base-32, the human-oriented base-32 encoding")
        .in_case(LetterCase::Lower);
    Base64Bcrypt = ("base64-bcrypt", Bits, "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "The base64 of OpenBSD's bcrypt");
    /// It is defined only for data of whole blocks of 4 bytes.
    Z85 = ("z85", Blocks(FRAME), "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#", "ZeroMQ RFC 32");
    /// It has Bitcoin's alphabet, and no checksum.
    Base58 = ("base58", Number, "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", "draft-msporny-base58");
    /// A version byte is part of the data.
    Base58Check = ("base58check", Number, "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", "Bitcoin's Base58Check")
        .under(Layer::Base58Check);
    /// The data is bytes, with no segwit version. The human-readable part is `bc`, unless the format has another.
    Bech32 = ("bech32", Bits, "qpzry9x8gf2tvdw0s3jn54khce6mua7l", "BIP 173")
        .in_case(LetterCase::Lower).under(Layer::Bech32 { constant: BECH32 });
    /// It differs from Bech32 only in its checksum.
    Bech32m = ("bech32m", Bits, "qpzry9x8gf2tvdw0s3jn54khce6mua7l", "BIP 350")
        .in_case(LetterCase::Lower).under(Layer::Bech32 { constant: BECH32M });
    /// It has no `<~` and `~>`, unless the format has them as affixes.
    Ascii85 = ("ascii85", Blocks(FRAME), r##"!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstu"##, "PDF 32000 §7.4.3")
        .inviting(&[], WHITE_SPACE).under(Layer::Base85 { is_ascii85: true });
    /// It has the alphabet of RFC 1924 and of git.
    Base85 = ("base85", Blocks(FRAME), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~", "Python's base85")
        .under(Layer::Base85 { is_ascii85: false });
}

const TRIPLET: Block = Block {
    bytes: 2,
    digits: 3,
    is_big_endian: false,
    may_be_short: true,
    overflow: "a triplet above 65535",
    overflows: &["GGW", "00X", "1AZ", ":::", "Q$-", "7+%", "V5", "06", "::", "7Z", "A$"],
};

pub(super) const FRAME: Block = Block {
    bytes: 4,
    digits: 5,
    is_big_endian: true,
    may_be_short: false,
    overflow: "a block above 4294967295",
    overflows: &["%nSc1", "%nSd0", "%o000", "$0000", "#fkT2", "##01a", "###01", "###zz", "#####"],
};

pub(super) const RFC_4648: &[(Rule, &str)] = &[
    (Rule::Layout, "RFC 4648 §3.1"),
    (Rule::PaddingMissing, "RFC 4648 §3.2"),
    (Rule::PaddingShort, "RFC 4648 §3.2"),
    (Rule::PaddingExcess, "RFC 4648 §3.3"),
    (Rule::PaddingInside, "RFC 4648 §3.3"),
    (Rule::Symbol, "RFC 4648 §3.3"),
    (Rule::Case, "RFC 4648 §3.4"),
    (Rule::TrailingBits, "RFC 4648 §3.5"),
];

const RFC_9285: &[(Rule, &str)] = &[
    (Rule::Layout, "RFC 4648 §3.1"),
    (Rule::Symbol, "RFC 9285 §6"),
    (Rule::Overflow, "RFC 9285 §6"),
    (Rule::Length, "RFC 9285 §4, §6"),
    (Rule::TailOverflow, "RFC 9285 §4, §6"),
];
