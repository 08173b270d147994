//! A stream of bits whose spare bits come first, as the leading zeros of a number do.
//!
//! Zeros in front make whole groups, and those are read the same from either side.

use super::{Flaw, Format, Rule, bits};

pub(super) fn encode(format: Format, data: &[u8]) -> Vec<u8> {
    let added = data.len().next_multiple_of(format.encoding.group_bytes()) - data.len();
    let text = bits::encode(format, &[&vec![0; added], data].concat());
    let count = (data.len() * 8).div_ceil(format.encoding.symbol_bits());
    text[text.len() - count..].to_vec()
}

pub(super) fn decode(format: Format, text: &[u8]) -> Result<Vec<u8>, Flaw> {
    let bits = format.encoding.symbol_bits();
    let added = text.len().next_multiple_of(format.encoding.group_symbols()) - text.len();
    let whole = [&vec![format.symbols()[0]; added], text].concat();
    let data = bits::decode(format, &whole).map_err(|(at, rule)| (at - added, rule))?;
    let (spare, data) = data.split_at(data.len() - text.len() * bits / 8);
    if text.len() * bits % 8 >= bits {
        Err((0, Rule::Length))
    } else if spare.iter().any(|&byte| byte != 0) {
        Err((0, Rule::TrailingBits))
    } else {
        Ok(data.to_vec())
    }
}
