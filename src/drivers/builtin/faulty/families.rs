//! Faults in encodings beyond the RFCs: numbers, whole blocks, and other alphabets.

use super::{Builtin, changed, decode, decoder, encode, encoder, mapped};
use crate::spec::reference::Encoding::{Base32Crockford, Base58, Base64Bcrypt, Z85, ZBase32};
use crate::spec::reference::Format;

fn leading(bytes: &[u8], zero: u8) -> usize {
    bytes.iter().take_while(|&&byte| byte == zero).count()
}

/// Z85 with a chosen limit for a block. Values within it wrap.
fn z85_up_to(format: Format, text: &[u8], limit: u64) -> Option<Vec<u8>> {
    let block = |digits: &[u8]| {
        let add = |n: u64, &symbol: &u8| Some(n * 85 + u64::from(format.alphabet().value(symbol)?));
        let n = digits.iter().try_fold(0, add).filter(|&n| n <= limit && digits.len() == 5)?;
        Some((n as u32).to_be_bytes())
    };
    Some(text.chunks(5).map(block).collect::<Option<Vec<_>>>()?.concat())
}

pub(super) static FAULTS: &[Builtin] = &[
    encoder("faulty/base58-loses-leading-zeros", Base58, |format, data| {
        encode(format, &data[leading(data, 0)..])
    }),
    // The number 0 gets a digit of its own, after those for the zero bytes.
    encoder("faulty/base58-zero-gets-a-digit", Base58, |format, data| {
        let is_zero = !data.is_empty() && leading(data, 0) == data.len();
        changed(&format.encode(data), |text| text.extend(is_zero.then_some(b'1'))).into()
    }),
    // Ten digits are made at a time, and a piece that is all zeros is left out.
    encoder("faulty/base58-drops-zero-piece", Base58, |format, data| {
        let text = format.encode(data);
        let (zeros, digits) = text.split_at(leading(&text, b'1'));
        let pieces = digits.rchunks(10).rev().filter(|piece| *piece != b"1111111111");
        [zeros].into_iter().chain(pieces).collect::<Vec<_>>().concat().into()
    }),
    decoder("faulty/base58-doubles-leading-zeros", Base58, |format, text| {
        decode(format, &[&text[..leading(text, b'1')], text].concat())
    }),
    // The carry out of the lowest 32 bits is lost when the last digit is added.
    decoder("faulty/base58-lost-carry", Base58, |format, text| {
        let mut data = format.decode(text).ok();
        let digit = text.last().and_then(|&symbol| format.alphabet().value(symbol)).unwrap_or(0);
        if let Some([.., above, 0, 0, 0, low]) = data.as_deref_mut() {
            *above = above.wrapping_sub((*low < digit).into());
        }
        data.into()
    }),
    // A signed big integer puts a zero byte before a first byte of 0x80 or more.
    decoder("faulty/base58-sign-byte", Base58, |format, text| {
        let signed = |data: Vec<u8>| {
            if data.first() >= Some(&0x80) { [vec![0], data].concat() } else { data }
        };
        format.decode(text).ok().map(signed).into()
    }),
    decoder("faulty/z85-overflow-wraps", Z85, |format, text| {
        z85_up_to(format, text, u64::MAX).into()
    }),
    decoder("faulty/z85-overflow-off-by-one", Z85, |format, text| {
        z85_up_to(format, text, 1 << 32).into()
    }),
    decoder("faulty/z85-refuses-greatest-block", Z85, |format, text| {
        z85_up_to(format, text, (1 << 32) - 2).into()
    }),
    decoder("faulty/z85-drops-short-block", Z85, |format, text| {
        let is_foreign = |byte: &u8| !format.is_symbol(*byte);
        decode(format, if text.iter().any(is_foreign) { text } else { &text[..text.len() / 5 * 5] })
    }),
    // The block is a signed 32-bit number, and its sign is dropped.
    encoder("faulty/z85-signed-block", Z85, |format, data| {
        let unsigned = |&block: &[u8; 4]| i32::from_be_bytes(block).unsigned_abs().to_be_bytes();
        encode(format, &data.as_chunks().0.iter().flat_map(unsigned).collect::<Vec<u8>>())
    }),
    decoder("faulty/base32-crockford-wrong-alias", Base32Crockford, |format, text| {
        decode(
            format,
            &format
                .without_invited(&mapped(text, |_, byte| if byte == b'l' { b'0' } else { byte })),
        )
    }),
    decoder("faulty/base32-crockford-reads-u", Base32Crockford, |format, text| {
        decode(
            format,
            &format
                .without_invited(&mapped(text, |_, byte| if byte == b'U' { b'V' } else { byte })),
        )
    }),
    // A last symbol that holds only zero bits is left out.
    encoder("faulty/z-base-32-drops-last-zero", ZBase32, |format, data| {
        changed(&format.encode(data), |text| {
            _ = text.pop_if(|last| *last == b'y' && !data.len().is_multiple_of(5))
        })
        .into()
    }),
    // The text is translated for a standard decoder, which then also takes its own `+`.
    decoder("faulty/base64-bcrypt-reads-plus", Base64Bcrypt, |format, text| {
        decode(format, &mapped(text, |_, byte| if byte == b'+' { b'8' } else { byte }))
    }),
];
