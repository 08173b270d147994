//! For the speed benchmark: the calls that `base64_diff` makes to its peers, with no reference and no judge.
#![no_main]

use std::hint::black_box;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE};
use base64ct::{Base64, Base64UrlUnpadded, Encoding};

fn call<T: AsRef<[u8]>, R>(input: &[u8], encode: impl Fn(&[u8]) -> T, decode: impl Fn(&[u8]) -> R) {
    black_box((decode(encode(input).as_ref()), decode(input)));
}

fn write(data: &[u8]) -> Vec<u8> {
    let mut writer = base64::write::EncoderWriter::new(Vec::new(), &STANDARD);
    writer.write_all(data).and_then(|()| writer.finish()).unwrap_or_default()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    call(input, Base64::encode_string, |text| str::from_utf8(text).map(Base64::decode_vec));
    call(input, Base64UrlUnpadded::encode_string, |text| {
        str::from_utf8(text).map(Base64UrlUnpadded::decode_vec)
    });
    for peer in [STANDARD, URL_SAFE, STANDARD_NO_PAD] {
        call(input, |data| peer.encode(data), |text| peer.decode(text));
    }
    for peer in [base64_simd::STANDARD, base64_simd::URL_SAFE_NO_PAD] {
        call(input, |data| peer.encode_to_string(data), |text| peer.decode_to_vec(text));
    }
    for peer in [&data_encoding::BASE64, &data_encoding::BASE64URL, &data_encoding::BASE64_MIME] {
        call(input, |data| peer.encode(data), |text| peer.decode(text));
    }
    call(input, write, |text| {
        base64::read::DecoderReader::new(text, &STANDARD).read_to_end(&mut Vec::new())
    });
});
