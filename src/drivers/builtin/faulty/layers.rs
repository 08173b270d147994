//! Faults under a checksum, and in base 85.

use super::{changed, correct, encode, mapped};
use crate::drivers::builtin::{Builtin, PlainCall};
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{
    self, Ascii85, Base58, Base58Check, Base85, Bech32, Bech32m,
};
use crate::spec::reference::{Format, Profile, Rule, Validity, base58check, bech32};

/// Takes what is valid or invited. In these encodings that is more than an encoder writes.
fn read(format: Format, text: &[u8]) -> Option<Vec<u8>> {
    let reading = Profile::Rfc.read(format, text);
    let is_taken = reading.validity == Validity::Valid || Profile::Rfc.invites(format, &reading);
    reading.natural.filter(|_| is_taken)
}

const fn decoder(name: &'static str, encoding: Encoding, decode: PlainCall) -> Builtin {
    Builtin { decode, ..correct(name, encoding) }
}

const fn encoder(name: &'static str, encoding: Encoding, encode: PlainCall) -> Builtin {
    Builtin { encode, ..decoder(name, encoding, |format, text| read(format, text).into()) }
}

/// Base58Check, with `is_equal` to compare the checksum of the text with the right one.
fn checked(text: &[u8], is_equal: fn(&[u8; 4], &[u8; 4]) -> bool) -> Outcome {
    let bytes = Format::new(Base58).decode(text).unwrap_or_default();
    let parts = bytes
        .split_last_chunk()
        .filter(|(data, stated)| is_equal(stated, &base58check::checksum(data)));
    parts.map(|(data, _)| data).into()
}

/// Cuts each UTF-16 unit to its low byte.
fn low_bytes(text: &[u8]) -> Option<Vec<u8>> {
    Some(str::from_utf8(text).ok()?.encode_utf16().map(|unit| unit as u8).collect())
}

pub(super) static FAULTS: &[Builtin] = &[
    decoder("faulty/base58check-compares-three-bytes", Base58Check, |_, text| {
        checked(text, |a, b| a[..3] == b[..3])
    }),
    decoder("faulty/base58check-skips-first-byte", Base58Check, |_, text| {
        checked(text, |a, b| a[1..] == b[1..])
    }),
    // `strncmp` ends at a zero byte.
    decoder("faulty/base58check-compares-strings", Base58Check, |_, text| {
        checked(text, |a, b| super::before_nul(a) == super::before_nul(b))
    }),
    // The differences are gathered with XOR in place of OR.
    decoder("faulty/base58check-differences-cancel", Base58Check, |_, text| {
        checked(text, |a, b| a.iter().zip(b).fold(0, |sum, (a, b)| sum ^ a ^ b) == 0)
    }),
    decoder("faulty/base58check-loses-leading-zeros", Base58Check, |format, text| {
        read(format, text).filter(|data| data.first() != Some(&0)).into()
    }),
    decoder("faulty/base58check-reads-zero-as-o", Base58Check, |format, text| {
        read(format, &mapped(text, |_, byte| if byte == b'0' { b'o' } else { byte })).into()
    }),
    decoder("faulty/base58check-low-byte", Base58Check, |format, text| {
        low_bytes(text).map_or(Outcome::Skip, |text| read(format, &text).into())
    }),
    // The checksum goes through a number, which drops its leading zeros.
    encoder("faulty/base58check-short-checksum", Base58Check, |_, data| {
        let checksum = base58check::checksum(data);
        encode(Base58.into(), &[data, checksum.strip_prefix(&[0]).unwrap_or(&checksum)].concat())
    }),
    decoder("faulty/bech32-mixed-case", Bech32, |format, text| {
        read(format, &text.to_ascii_lowercase()).into()
    }),
    decoder("faulty/bech32-refuses-upper-case", Bech32, |format, text| {
        read(format, text).filter(|_| !text.iter().any(u8::is_ascii_uppercase)).into()
    }),
    // Lower-casing a string turns the Kelvin sign into `k`.
    decoder("faulty/bech32-unicode-folding", Bech32, |format, text| {
        let folded = str::from_utf8(text).map(|text| text.replace('\u{212a}', "K"));
        folded.map_or(Outcome::Skip, |text| read(format, text.as_bytes()).into())
    }),
    // The lowest 5 bits of the remainder are masked off.
    decoder("faulty/bech32m-ignores-last-symbol", Bech32m, |format, text| {
        let start =
            text.split_last().filter(|(last, _)| format.is_symbol(**last)).map(|(_, start)| start);
        let with = |symbol: &u8| read(format, &[start?, &[*symbol]].concat());
        read(format, text).or_else(|| format.symbols().iter().find_map(with)).into()
    }),
    // A symbol of padding is added even where the bits come out even.
    encoder("faulty/bech32-always-pads", Bech32, |format, data| {
        let text = format.encode(data);
        let symbols = changed(&text[3..text.len() - 6], |it| {
            it.extend(data.len().is_multiple_of(5).then_some(b'q'))
        });
        [
            b"bc1",
            &symbols[..],
            &bech32::checksum(format, 1, "bc", &bech32::values_of(format, &symbols)),
        ]
        .concat()
        .into()
    }),
    encoder("faulty/ascii85-z-for-last-group", Ascii85, |format, data| {
        let (whole, last) = data.split_at(data.len() / 4 * 4);
        let is_zero = !last.is_empty() && last.iter().all(|&byte| byte == 0);
        if is_zero {
            [format.encode(whole), vec![b'z']].concat().into()
        } else {
            encode(format, data)
        }
    }),
    // `z` is replaced before the text is cut into groups.
    decoder("faulty/ascii85-z-inside-group", Ascii85, |format, text| {
        let spelt_out = text.split(|&byte| byte == b'z').collect::<Vec<_>>().join(&b"!!!!!"[..]);
        read(format, &spelt_out).into()
    }),
    decoder("faulty/ascii85-refuses-zero-digits", Ascii85, |format, text| {
        read(format, text)
            .filter(|_| Profile::Rfc.read(format, text).rule != Some(Rule::Layout))
            .into()
    }),
    decoder("faulty/base85-drops-lone-digit", Base85, |format, text| match text {
        [whole @ .., last] if text.len() % 5 == 1 && format.is_symbol(*last) => {
            read(format, whole).into()
        }
        _ => read(format, text).into(),
    }),
    // A last group is filled with the lowest digit, and not with the highest.
    decoder("faulty/base85-fills-with-zeros", Base85, |format, text| {
        let filled = changed(text, |text| text.resize(text.len().next_multiple_of(5), b'0'));
        let length = read(format, text).map(|data| data.len());
        length.and_then(|length| Some(read(format, &filled)?[..length].to_vec())).into()
    }),
];
