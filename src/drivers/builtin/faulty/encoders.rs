//! Faults in encoders.

use super::{Builtin, before_nul, changed, encode, encoder, mapped};
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{Base16, Base32, Base32Hex, Base45, Base64, Base64Url};
use crate::spec::reference::PAD;

pub(super) static FAULTS: &[Builtin] = &[
    // The last pair gets two symbols whenever its third digit is 0.
    encoder("faulty/base45-trailing-zero", Base45, |format, data| {
        let mut text = format.encode(data);
        text.pop_if(|last| data.len().is_multiple_of(2) && *last == b'0');
        text.into()
    }),
    // A last byte below 45 gets one symbol.
    encoder("faulty/base45-short-tail", Base45, |format, data| {
        let mut text = format.encode(data);
        text.pop_if(|last| data.len() % 2 == 1 && *last == b'0');
        text.into()
    }),
    // One byte alone skips the loop that sets up a variable.
    encoder("faulty/base45-single-byte-crash", Base45, |format, data| {
        assert!(data.len() != 1, "variable used before it is set");
        encode(format, data)
    }),
    encoder("faulty/base45-encoder-trims", Base45, |format, data| {
        format.encode(data).trim_ascii_start().into()
    }),
    // A leading zero pair is lost in a big integer.
    encoder("faulty/base45-leading-zeros", Base45, |format, data| {
        encode(format, data.strip_prefix(&[0, 0]).filter(|rest| !rest.is_empty()).unwrap_or(data))
    }),
    // The symbol count of the last group is rounded down, and pads make up the length.
    encoder("faulty/base32-symbol-count", Base32, |format, data| {
        let mut text = format.encode(data);
        if let Some(first_pad) = text.iter().position(|&byte| byte == PAD) {
            text[first_pad - 1] = PAD;
        }
        text.into()
    }),
    encoder("faulty/base32-empty-input", Base32, |format, data| {
        encode(format, if data.is_empty() { &[0; 4] } else { data })
    }),
    // The bits after a last group of four bytes are whatever the register held.
    encoder("faulty/base32hex-dirty-spare-bits", Base32Hex, |format, data| {
        let mut text = format
            .encode(&changed(data, |data| data.extend((data.len() % 5 == 4).then(|| data[0]))));
        if data.len() % 5 == 4 {
            text.pop();
            text.push(PAD);
        }
        text.into()
    }),
    // The pad count is `length % 3` instead of `3 - length % 3`.
    encoder("faulty/base64-pad-count", Base64, |format, data| {
        [format.no_padding().encode(data), vec![PAD; data.len() % 3]].concat().into()
    }),
    // Each piece of 32,768 bytes is encoded by itself, so padding turns up in the middle.
    encoder("faulty/base64-pieces", Base64, |format, data| {
        data.chunks(32_768).map(|piece| format.encode(piece)).collect::<Vec<_>>().concat().into()
    }),
    encoder("faulty/base64-stops-at-nul", Base64, |format, data| encode(format, before_nul(data))),
    // The data is spread over the arguments of one call.
    encoder("faulty/base64-stack-overflow", Base64, |format, data| {
        assert!(data.len() < 125_000, "call stack exhausted");
        encode(format, data)
    }),
    // A negative third byte spreads its sign over the group.
    encoder("faulty/base64-sign-extension", Base64, |format, data| {
        let spread = |at: usize, byte: u8| {
            if at % 3 == 1 && data.get(at + 1) >= Some(&0x80) { 0xff } else { byte }
        };
        encode(format, &mapped(data, spread))
    }),
    // The count of characters stands in for the count of bytes.
    encoder("faulty/base64-counts-characters", Base64, |format, data| {
        encode(
            format,
            &data[..str::from_utf8(data).map_or(data.len(), |text| text.chars().count())],
        )
    }),
    encoder("faulty/base64-length-in-16-bits", Base64, |format, data| {
        encode(format, &data[..data.len() % 65_536])
    }),
    encoder("faulty/base64-strips-bom", Base64, |format, data| {
        encode(format, data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data))
    }),
    // The switch from a buffer on the stack to one on the heap is off by one.
    encoder("faulty/base64-buffer-switch", Base64, |format, data| {
        encode(format, &data[..data.len() - usize::from(data.len() == 500)])
    }),
    // A full last line is followed by a stray line feed.
    encoder("faulty/base64-line-boundary", Base64, |format, data| {
        changed(&format.encode(data), |text| text.extend((data.len() == 57).then_some(b'\n')))
            .into()
    }),
    // Only the first `/` is replaced.
    encoder("faulty/base64url-replaces-once", Base64Url, |format, data| {
        let text = format.encode(data);
        let first = text.iter().position(|&byte| byte == b'_');
        mapped(&text, |at, byte| if byte == b'_' && Some(at) != first { b'/' } else { byte }).into()
    }),
    encoder("faulty/base16-no-zero-fill", Base16, |_, data| {
        data.iter().map(|byte| format!("{byte:X}")).collect::<String>().into()
    }),
    // One lane of a 32-byte vector path saturates.
    encoder("faulty/base16-vector-lane", Base16, |format, data| {
        let in_block = |at: usize| at % 32 == 19 && at / 32 < data.len() / 32;
        encode(
            format,
            &mapped(data, |at, byte| if in_block(at) && byte == 0x80 { 0x7f } else { byte }),
        )
    }),
    encoder("faulty/base16-refuses-empty", Base16, |format, data| match data {
        [] => Outcome::Reject("no data".into()),
        _ => encode(format, data),
    }),
];
