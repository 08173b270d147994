//! Faults in decoders.

use std::cell::Cell;

use super::{Builtin, before_nul, changed, decode, decoder, mapped};
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{Base16, Base32, Base32Hex, Base45, Base64, Base64Url};
use crate::spec::reference::{Format, PAD};

/// Base45 with chosen limits for a triplet and for a final pair. Values within them wrap.
fn base45_up_to(format: Format, text: &[u8], triplet: u32, pair: u32) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    for group in text.chunks(3) {
        let n = group
            .iter()
            .rev()
            .try_fold(0, |n, &symbol| Some(n * 45 + u32::from(format.alphabet().value(symbol)?)))?;
        match group.len() {
            3 if n <= triplet => data.extend((n as u16).to_be_bytes()),
            2 if n <= pair => data.push(n as u8),
            _ => return None,
        }
    }
    Some(data)
}

/// Counts `=` wherever it stands in the last group, and reads it as zero.
fn base32_counting_pads(format: Format, text: &[u8]) -> Option<Vec<u8>> {
    let (whole, last) = text.split_at(text.len().saturating_sub(8));
    let pads = last.iter().filter(|&&byte| byte == PAD).count();
    if !last.iter().skip_while(|&&byte| byte != PAD).any(|&byte| byte != PAD) {
        return format.decode(text).ok();
    }
    let missing = [0, 1, 3, 4, 6].iter().position(|&legal| legal == pads)?;
    let zeroed = mapped(last, |_, byte| if byte == PAD { b'A' } else { byte });
    let data = format.decode(&[whole, &zeroed].concat()).ok()?;
    Some(data[..data.len() - missing].to_vec())
}

thread_local! {
    static LEFT_OVER: Cell<Option<u8>> = const { Cell::new(None) };
}

pub(super) static FAULTS: &[Builtin] = &[
    decoder("faulty/base45-pair-wraps", Base45, |format, text| {
        base45_up_to(format, text, 0xffff, u32::MAX).into()
    }),
    decoder("faulty/base45-triplet-wraps", Base45, |format, text| {
        base45_up_to(format, text, u32::MAX, 0xff).into()
    }),
    decoder("faulty/base45-limit-too-high", Base45, |format, text| {
        base45_up_to(format, text, 0x10000, 0xff).into()
    }),
    decoder("faulty/base45-limit-too-low", Base45, |format, text| {
        base45_up_to(format, text, 0xfffe, 0xff).into()
    }),
    decoder("faulty/base45-drops-lone-symbol", Base45, |format, text| match text {
        [whole @ .., last] if text.len() % 3 == 1 && format.is_symbol(*last) => {
            decode(format, whole)
        }
        _ => decode(format, text),
    }),
    decoder("faulty/base45-folds-case", Base45, |format, text| {
        decode(format, &text.to_ascii_uppercase())
    }),
    decoder("faulty/base45-decoder-trims", Base45, |format, text| {
        decode(format, text.strip_prefix(b" ").unwrap_or(text))
    }),
    // The loop that takes eight triplets at a time has a limit of its own.
    decoder("faulty/base45-limit-in-block", Base45, |format, text| {
        let (blocks, tail) = text.split_at(text.len() / 24 * 24);
        let blocks = base45_up_to(format, blocks, 0x10000, 0xff);
        blocks.zip(format.decode(tail).ok()).map(|(blocks, tail)| [blocks, tail].concat()).into()
    }),
    decoder("faulty/base64-bulk-hole", Base64, |format, text| {
        let is_bulk = text.len() >= 1024;
        decode(format, &mapped(text, |_, byte| if is_bulk && byte == b'@' { b'A' } else { byte }))
    }),
    // Error flags are combined with XOR.
    decoder("faulty/base64-errors-cancel", Base64, |format, text| {
        let cancel = text.iter().filter(|&&byte| byte == b'~').count() == 2;
        decode(format, &mapped(text, |_, byte| if cancel && byte == b'~' { b'A' } else { byte }))
    }),
    decoder("faulty/base64-unwraps-mail", Base64, |format, text| match text.get(76..78) {
        Some(b"\r\n") => decode(format, &[&text[..76], &text[78..]].concat()),
        _ => decode(format, text),
    }),
    decoder("faulty/base45-empty-crash", Base45, |format, text| {
        assert!(!text.is_empty(), "index out of range");
        decode(format, text)
    }),
    decoder("faulty/base32-pads-anywhere", Base32, |format, text| {
        base32_counting_pads(format, text).into()
    }),
    decoder("faulty/base32-digits-as-letters", Base32, |format, text| {
        decode(format, &mapped(text, |_, byte| if byte == b'0' { b'O' } else { byte }))
    }),
    decoder("faulty/base32-lone-symbol-crash", Base32, |format, text| {
        assert!(text.len() % 8 != 1, "range end out of bounds");
        decode(format, text)
    }),
    // Upper-casing a string turns U+017F into `S` and U+0131 into `I`.
    decoder("faulty/base32-unicode-folding", Base32, |format, text| {
        let folded = |text: &str| text.replace('\u{17f}', "S").replace('\u{131}', "I");
        str::from_utf8(text).map_or(Outcome::Skip, |text| decode(format, folded(text).as_bytes()))
    }),
    decoder("faulty/base32hex-whole-alphabet", Base32Hex, |format, text| {
        decode(
            format,
            &mapped(
                text,
                |_, byte| if (b'W'..=b'Z').contains(&byte) { byte - b'W' + b'0' } else { byte },
            ),
        )
    }),
    decoder("faulty/base32-ignores-tail", Base32, |format, text| match text {
        [padded @ .., last] if padded.ends_with(b"======") && *last != PAD => {
            decode(format, padded)
        }
        _ => decode(format, text),
    }),
    // A 32-byte vector path lets one byte value through; the scalar tail does not.
    decoder("faulty/base64-vector-hole", Base64, |format, text| {
        decode(
            format,
            &mapped(
                text,
                |at, byte| if byte == b',' && at / 32 < text.len() / 32 { b'+' } else { byte },
            ),
        )
    }),
    decoder("faulty/base64-signed-index", Base64, |format, text| {
        assert!(text.is_ascii(), "table index is negative");
        decode(format, text)
    }),
    decoder("faulty/base64-seven-bit-table", Base64, |format, text| {
        decode(format, &mapped(text, |_, byte| byte & 0x7f))
    }),
    decoder("faulty/base64-three-pads", Base64, |format, text| match text {
        [whole @ .., symbol, PAD, PAD, PAD]
            if format.is_symbol(*symbol) && !whole.contains(&PAD) =>
        {
            decode(format, whole)
        }
        _ => decode(format, text),
    }),
    // The check for padding starts afresh with each buffer of 1,024 characters.
    decoder("faulty/base64-pad-at-buffer-end", Base64, |format, text| {
        let pieces: Option<Vec<_>> =
            text.chunks(1024).map(|piece| format.decode(piece).ok()).collect();
        pieces.map(|pieces| pieces.concat()).into()
    }),
    // Of a long line, only what is left in the buffer comes out.
    decoder("faulty/base64-long-line", Base64, |format, text| {
        format
            .decode(text)
            .ok()
            .map(|data| data[if text.len() > 1024 { 768 } else { 0 }..].to_vec())
            .into()
    }),
    // The output length is found by dropping zero bytes, instead of by counting pads.
    decoder("faulty/base64-strips-zero-bytes", Base64, |format, text| {
        format
            .decode(text)
            .ok()
            .map(|data| changed(&data, |data| while data.pop_if(|last| *last == 0).is_some() {}))
            .into()
    }),
    decoder("faulty/base64-c-string", Base64, |format, text| decode(format, before_nul(text))),
    // A rejected text leaves a byte in a buffer that the next call uses.
    decoder("faulty/base64-stale-buffer", Base64, |format, text| match format.decode(text) {
        Ok(data) => [Vec::from_iter(LEFT_OVER.take()), data].concat().into(),
        Err(error) => {
            LEFT_OVER.set((error.position >= 4).then_some(0));
            Outcome::Reject(String::new())
        }
    }),
    decoder("faulty/base64url-swapped-symbols", Base64Url, |format, text| {
        let swap = |_, byte| if b"-_".contains(&byte) { byte ^ b'-' ^ b'_' } else { byte };
        decode(format, &mapped(text, swap))
    }),
    // Each pair goes through a parser of signed integers.
    decoder("faulty/base16-accepts-sign", Base16, |format, text| {
        let pair = |pair: &[u8]| match *pair {
            [b'-', digit] => format.alphabet().value(digit).map(u8::wrapping_neg),
            _ => format.decode(pair).ok().map(|byte| byte[0]),
        };
        text.chunks(2).map(pair).collect::<Option<Vec<u8>>>().into()
    }),
    decoder("faulty/base16-low-byte", Base16, |format, text| {
        let low_bytes = |text: &str| text.encode_utf16().map(|unit| unit as u8).collect::<Vec<_>>();
        str::from_utf8(text).map_or(Outcome::Skip, |text| decode(format, &low_bytes(text)))
    }),
    decoder("faulty/base16-accepts-prefix", Base16, |format, text| {
        decode(format, text.strip_prefix(b"0x").unwrap_or(text))
    }),
];
