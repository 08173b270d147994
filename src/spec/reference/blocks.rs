//! Each block of bytes is one number, with a fixed count of digits. The sections are those of RFC 9285.
//!
//! In base45, two bytes are three digits, least significant first, and a last byte is two. In Z85, four
//! bytes are five digits, most significant first, and every block is whole.

use super::facts::Block;
use super::{Flaw, Format, Rule};

pub(super) fn encode(format: Format, block: Block, data: &[u8]) -> Vec<u8> {
    let (symbols, radix) = (format.symbols(), format.symbols().len() as u64);
    let mut text = Vec::with_capacity(2 * data.len());
    // §4: n = a·256 + b = c + d·45 + e·45², and a last byte is a = c + d·45.
    for bytes in data.chunks(block.bytes) {
        let mut n = bytes.iter().fold(0, |n, &byte| n * 256 + u64::from(byte));
        let (start, count) =
            (text.len(), if block.may_be_short { bytes.len() } else { block.bytes });
        n <<= 8 * (count - bytes.len());
        for _ in 0..(count * block.digits).div_ceil(block.bytes) {
            text.push(symbols[(n % radix) as usize]);
            n /= radix;
        }
        if block.is_big_endian {
            text[start..].reverse();
        }
    }
    text
}

pub(super) fn decode(format: Format, block: Block, text: &[u8]) -> Result<Vec<u8>, Flaw> {
    let (alphabet, radix) = (format.alphabet(), format.symbols().len() as u64);
    // §6: nothing but the alphabet.
    if let Some(at) = text.iter().position(|&byte| alphabet.value(byte).is_none()) {
        return Err((at, Rule::Symbol));
    }
    if !block.may_be_short && !text.len().is_multiple_of(block.digits) {
        return Err((text.len() / block.digits * block.digits, Rule::Length));
    }
    let add_digit = |n: u64, &symbol: &u8| n * radix + alphabet.value(symbol).map_or(0, u64::from);
    let mut data = Vec::with_capacity(text.len());
    for (index, digits) in text.chunks(block.digits).enumerate() {
        let (at, count) = (index * block.digits, digits.len() * block.bytes / block.digits);
        // §4: what is left is nothing, or two digits of one byte.
        if count == 0 {
            return Err((at, Rule::Length));
        }
        let n = match block.is_big_endian {
            true => digits.iter().fold(0, add_digit),
            false => digits.iter().rev().fold(0, add_digit),
        };
        // §6: a triplet is at most 65535, and a final pair at most 255.
        if n >= 1 << (8 * count) {
            return Err((
                at,
                if count == block.bytes { Rule::Overflow } else { Rule::TailOverflow },
            ));
        }
        data.extend(&n.to_be_bytes()[8 - count..]);
    }
    Ok(data)
}
