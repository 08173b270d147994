//! The established crates' calls that write to a slice. The fuzz targets use their plain calls alone.

use super::crates::{
    BASE16CT, BASE32CT, BASE64, BASE64_SIMD, BASE64CT, DATA_ENCODING, FASTER_HEX, HEX,
};
use super::{Builtin, CrateCalls, Style};
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{Base16, Base32, Base64};
use crate::spec::reference::Format;

/// Each expression gives the length written, or nothing.
macro_rules! slices {
    ($name:literal, $package:expr, $format:expr, |$data:ident, $text:ident, $out:ident| $encode:expr, $decode:expr $(, $encode_size:expr, $decode_size:expr)?) => {
        Builtin {
            name: concat!("rust/", $name),
            version: $package.1,
            format: $format,
            source: Some(CrateCalls {
                package: $package.0,
                encode: stringify!($encode),
                decode: stringify!($decode),
                takes_str: false,
                style: Style::Slices(slices!(@some $((stringify!($encode_size), stringify!($decode_size)))?)),
            }),
            encode: |_, _| Outcome::Skip,
            decode: |_, _| Outcome::Skip,
            streams: None,
            into: Some((|_, $data, $out| written($encode, $out), |_, $text, $out| written($decode, $out))),
            sizes: slices!(@some $((|_, $data| $encode_size, |_, $text| $decode_size))?),
        }
    };
    (@some) => { None };
    (@some $value:expr) => { Some($value) };
}

fn written(length: Option<usize>, out: &[u8]) -> Outcome {
    length.map(|length| &out[..length]).into()
}

#[rustfmt::skip]
pub(super) static SLICES: &[Builtin] = &[
    slices!("hex-slice", HEX, Format::new(Base16).lowercase(), |data, text, out|
        hex::encode_to_slice(data, out).ok().map(|()| out.len()),
        hex::decode_to_slice(text, out).ok().map(|()| out.len())),
    slices!("faster-hex-slice", FASTER_HEX, Format::new(Base16), |data, text, out|
        faster_hex::hex_encode_upper(data, out).ok().map(|text| text.len()),
        faster_hex::hex_decode(text, out).ok().map(|data| data.len())),
    slices!("base16ct-slice", BASE16CT, Format::new(Base16), |data, text, out|
        base16ct::upper::encode(data, out).ok().map(<[u8]>::len),
        base16ct::upper::decode(text, out).ok().map(<[u8]>::len)),
    slices!("base32ct-slice", BASE32CT, Format::new(Base32), |data, text, out|
        <base32ct::Base32Upper as base32ct::Encoding>::encode(data, out).ok().map(str::len),
        <base32ct::Base32Upper as base32ct::Encoding>::decode(text, out).ok().map(<[u8]>::len)),
    slices!("base64ct-slice", BASE64CT, Format::new(Base64), |data, text, out|
        <base64ct::Base64 as base64ct::Encoding>::encode(data, out).ok().map(str::len),
        <base64ct::Base64 as base64ct::Encoding>::decode(text, out).ok().map(<[u8]>::len)),
    slices!("base64-slice", BASE64, Format::new(Base64), |data, text, out|
        base64::Engine::encode_slice(&base64::engine::general_purpose::STANDARD, data, out).ok(),
        base64::Engine::decode_slice(&base64::engine::general_purpose::STANDARD, text, out).ok()),
    slices!("base64-simd-slice", BASE64_SIMD, Format::new(Base64), |data, text, out|
        Some(base64_simd::STANDARD.encode(data, base64_simd::Out::from_slice(out)).len()),
        base64_simd::STANDARD.decode(text, base64_simd::Out::from_slice(out)).ok().map(|data| data.len()),
        Some(base64_simd::STANDARD.encoded_length(data.len())),
        base64_simd::STANDARD.decoded_length(text).ok()),
    slices!("data-encoding-base64-slice", DATA_ENCODING, Format::new(Base64), |data, text, out|
        { data_encoding::BASE64.encode_mut(data, out); Some(out.len()) },
        data_encoding::BASE64.decode_mut(text, out).ok(),
        Some(data_encoding::BASE64.encode_len(data.len())),
        data_encoding::BASE64.decode_len(text.len()).ok()),
];
