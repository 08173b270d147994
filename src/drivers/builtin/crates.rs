//! The established crates. Expressions use full paths, because exported tests quote them.

use super::{Builtin, ChunkReader, CrateCalls, Style};
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{
    self, Base16, Base32, Base32Hex, Base45, Base64, Base64Url,
};
use crate::spec::reference::Format;

pub(super) const BASE16CT: (&str, &str) = ("base16ct", "1.0.0");
pub(super) const BASE32: (&str, &str) = ("base32", "0.5.1");
pub(super) const BASE32CT: (&str, &str) = ("base32ct", "0.3.1");
pub(super) const BASE45: (&str, &str) = ("base45", "3.2.0");
pub(super) const BASE64: (&str, &str) = ("base64", "0.23.1");
pub(super) const BASE64_SIMD: (&str, &str) = ("base64-simd", "0.8.0");
pub(super) const BASE64CT: (&str, &str) = ("base64ct", "1.8.3");
pub(super) const BECH32: (&str, &str) = ("bech32", "0.12.0");
pub(super) const BS58: (&str, &str) = ("bs58", "0.5.1");
pub(super) const DATA_ENCODING: (&str, &str) = ("data-encoding", "2.11.1");
pub(super) const FASTER_HEX: (&str, &str) = ("faster-hex", "2.1.0");
pub(super) const HEX: (&str, &str) = ("hex", "0.4.3");
pub(super) const QR_BASE45: (&str, &str) = ("qr-base45", "0.1.1");
pub(super) const Z85: (&str, &str) = ("z85", "3.0.7");

/// The type that a crate's decoder takes.
pub(super) trait Text<'a>: Sized {
    const IS_STR: bool;
    fn of(bytes: &'a [u8]) -> Option<Self>;
}

impl<'a> Text<'a> for &'a [u8] {
    const IS_STR: bool = false;
    fn of(bytes: &'a [u8]) -> Option<Self> {
        Some(bytes)
    }
}

impl<'a> Text<'a> for &'a str {
    const IS_STR: bool = true;
    fn of(bytes: &'a [u8]) -> Option<Self> {
        str::from_utf8(bytes).ok()
    }
}

const fn format(encoding: Encoding) -> Format {
    Format::new(encoding)
}

macro_rules! peer {
    (@source $package:expr, $encode:expr, $decode:expr, $takes_str:expr, $streams:expr) => {
        Some(CrateCalls {
            package: $package.0,
            encode: stringify!($encode),
            decode: stringify!($decode),
            takes_str: $takes_str,
            style: $streams,
        })
    };
    ($name:literal, $package:expr, $format:expr, |$data:ident| $encode:expr, |$text:ident: $type:ty| $decode:expr) => {
        Builtin {
            name: concat!("rust/", $name),
            version: $package.1,
            format: $format,
            source: peer!(@source $package, $encode, $decode, <$type>::IS_STR, Style::Plain),
            encode: |_, $data| $encode.into(),
            decode: |_, bytes| <$type>::of(bytes).map_or(Outcome::Skip, |$text| $decode.into()),
            streams: None,
            into: None,
            sizes: None,
        }
    };
    ($name:literal, $package:expr, $format:expr, streams, |$chunks:ident| $encode:expr, |$reader:ident| $decode:expr) => {{
        fn encode(_: Format, $chunks: &[&[u8]]) -> Outcome {
            $encode.into()
        }
        fn decode(_: Format, chunks: &[&[u8]]) -> Outcome {
            let $reader = ChunkReader { current: &[], rest: chunks };
            $decode.into()
        }
        Builtin {
            name: concat!("rust/", $name),
            version: $package.1,
            format: $format,
            source: peer!(@source $package, $encode, $decode, false, Style::Streams),
            encode: |format, data| encode(format, &[data]),
            decode: |format, text| decode(format, &[text]),
            streams: Some((encode, decode)),
            into: None,
            sizes: None,
        }
    }};
}

pub(super) use peer;

// `.ok()` spares the fuzzer the cost of formatting an error for most of its inputs.
#[rustfmt::skip]
pub(super) static CRATES: &[Builtin] = &[
    peer!("base45", BASE45, format(Base45),
        |data| base45::encode(data),
        |text: &[u8]| base45::decode(text).ok()),
    peer!("qr-base45", QR_BASE45, format(Base45),
        |data| qr_base45::encode(data),
        |text: &str| qr_base45::decode(text).ok()),
    peer!("hex", HEX, format(Base16).lowercase(),
        |data| hex::encode(data),
        |text: &[u8]| hex::decode(text).ok()),
    peer!("faster-hex", FASTER_HEX, format(Base16),
        |data| faster_hex::hex_string_upper(data),
        |text: &[u8]| faster_hex::hex_decode_vec(text).ok()),
    peer!("base16ct", BASE16CT, format(Base16),
        |data| base16ct::upper::encode_string(data),
        |text: &[u8]| base16ct::upper::decode_vec(text).ok()),
    peer!("base32", BASE32, format(Base32),
        |data| base32::encode(base32::Alphabet::Rfc4648 { padding: true }, data),
        |text: &str| base32::decode(base32::Alphabet::Rfc4648 { padding: true }, text)),
    peer!("base32-hex", BASE32, format(Base32Hex),
        |data| base32::encode(base32::Alphabet::Rfc4648Hex { padding: true }, data),
        |text: &str| base32::decode(base32::Alphabet::Rfc4648Hex { padding: true }, text)),
    peer!("base32-lower-unpadded", BASE32, format(Base32).lowercase().no_padding(),
        |data| base32::encode(base32::Alphabet::Rfc4648Lower { padding: false }, data),
        |text: &str| base32::decode(base32::Alphabet::Rfc4648Lower { padding: false }, text)),
    peer!("base32ct", BASE32CT, format(Base32),
        |data| <base32ct::Base32Upper as base32ct::Encoding>::encode_string(data),
        |text: &str| <base32ct::Base32Upper as base32ct::Encoding>::decode_vec(text).ok()),
    peer!("base32ct-lower-unpadded", BASE32CT, format(Base32).lowercase().no_padding(),
        |data| <base32ct::Base32Unpadded as base32ct::Encoding>::encode_string(data),
        |text: &str| <base32ct::Base32Unpadded as base32ct::Encoding>::decode_vec(text).ok()),
    peer!("base64ct", BASE64CT, format(Base64),
        |data| <base64ct::Base64 as base64ct::Encoding>::encode_string(data),
        |text: &str| <base64ct::Base64 as base64ct::Encoding>::decode_vec(text).ok()),
    peer!("base64ct-url-unpadded", BASE64CT, format(Base64Url).no_padding(),
        |data| <base64ct::Base64UrlUnpadded as base64ct::Encoding>::encode_string(data),
        |text: &str| <base64ct::Base64UrlUnpadded as base64ct::Encoding>::decode_vec(text).ok()),
    peer!("base64", BASE64, format(Base64),
        |data| base64::Engine::encode(&base64::engine::general_purpose::STANDARD, data),
        |text: &[u8]| base64::Engine::decode(&base64::engine::general_purpose::STANDARD, text).ok()),
    peer!("base64-url", BASE64, format(Base64Url),
        |data| base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE, data),
        |text: &[u8]| base64::Engine::decode(&base64::engine::general_purpose::URL_SAFE, text).ok()),
    peer!("base64-unpadded", BASE64, format(Base64).no_padding(),
        |data| base64::Engine::encode(&base64::engine::general_purpose::STANDARD_NO_PAD, data),
        |text: &[u8]| base64::Engine::decode(&base64::engine::general_purpose::STANDARD_NO_PAD, text).ok()),
    peer!("base64-simd", BASE64_SIMD, format(Base64),
        |data| base64_simd::STANDARD.encode_to_string(data),
        |text: &[u8]| base64_simd::STANDARD.decode_to_vec(text).ok()),
    peer!("base64-simd-url-unpadded", BASE64_SIMD, format(Base64Url).no_padding(),
        |data| base64_simd::URL_SAFE_NO_PAD.encode_to_string(data),
        |text: &[u8]| base64_simd::URL_SAFE_NO_PAD.decode_to_vec(text).ok()),
    peer!("data-encoding-base16", DATA_ENCODING, format(Base16),
        |data| data_encoding::HEXUPPER.encode(data),
        |text: &[u8]| data_encoding::HEXUPPER.decode(text).ok()),
    peer!("data-encoding-base32", DATA_ENCODING, format(Base32),
        |data| data_encoding::BASE32.encode(data),
        |text: &[u8]| data_encoding::BASE32.decode(text).ok()),
    peer!("data-encoding-base32hex", DATA_ENCODING, format(Base32Hex),
        |data| data_encoding::BASE32HEX.encode(data),
        |text: &[u8]| data_encoding::BASE32HEX.decode(text).ok()),
    peer!("data-encoding-base32hex-unpadded", DATA_ENCODING, format(Base32Hex).no_padding(),
        |data| data_encoding::BASE32HEX_NOPAD.encode(data),
        |text: &[u8]| data_encoding::BASE32HEX_NOPAD.decode(text).ok()),
    peer!("data-encoding-base64", DATA_ENCODING, format(Base64),
        |data| data_encoding::BASE64.encode(data),
        |text: &[u8]| data_encoding::BASE64.decode(text).ok()),
    peer!("data-encoding-base64url", DATA_ENCODING, format(Base64Url),
        |data| data_encoding::BASE64URL.encode(data),
        |text: &[u8]| data_encoding::BASE64URL.decode(text).ok()),
    peer!("data-encoding-mime", DATA_ENCODING, format(Base64).wrap(76).crlf().final_newline(),
        |data| data_encoding::BASE64_MIME.encode(data),
        |text: &[u8]| data_encoding::BASE64_MIME.decode(text).ok()),
    peer!("base64-stream", BASE64, format(Base64), streams,
        |chunks| {
            let mut writer = base64::write::EncoderWriter::new(Vec::new(), &base64::engine::general_purpose::STANDARD);
            chunks.iter().try_for_each(|chunk| std::io::Write::write_all(&mut writer, chunk)).and_then(|()| writer.finish())
        },
        |reader| {
            let mut decoder = base64::read::DecoderReader::new(reader, &base64::engine::general_purpose::STANDARD);
            let mut data = Vec::new();
            std::io::Read::read_to_end(&mut decoder, &mut data).ok().map(|_| data)
        }),
];

#[cfg(test)]
mod tests {
    #[test]
    fn the_reported_versions_are_the_pinned_ones() {
        let manifest = include_str!("../../../Cargo.toml");
        for codec in crate::drivers::builtin::peers() {
            let pin = format!(
                "\n{} = {{ version = \"={}\"",
                codec.source.unwrap().package,
                codec.version
            );
            assert!(manifest.contains(&pin), "{pin}");
        }
    }
}
