//! A stream of bits, cut into symbols of 4, 5 or 6 bits. The sections are those of RFC 4648.

use super::{Flaw, Format, PAD, Rule};

pub(super) fn encode(format: Format, data: &[u8]) -> Vec<u8> {
    let (bits, group) = (format.encoding.symbol_bits(), format.encoding.group_symbols());
    let symbols = format.symbols();
    let mut text = vec![0; (data.len() * 8).div_ceil(bits)];
    // The last `held` bits of `pending` are not yet part of a symbol.
    let (mut pending, mut held, mut bytes) = (0_usize, 0, data.iter());
    for symbol in &mut text {
        if held < bits {
            // §4, §6: zero bits on the right fill the last symbol.
            pending = (pending << 8) + bytes.next().map_or(0, |&byte| usize::from(byte));
            held += 8;
        }
        held -= bits;
        *symbol = symbols[(pending >> held) & ((1 << bits) - 1)];
    }
    // §4, §6: `=` fills the last group.
    if format.padded {
        text.resize(text.len().next_multiple_of(group), PAD);
    }
    text
}

pub(super) fn decode(format: Format, text: &[u8]) -> Result<Vec<u8>, Flaw> {
    let (bits, group) = (format.encoding.symbol_bits(), format.encoding.group_symbols());
    let alphabet = format.alphabet();
    let is_pad = |byte: u8| format.is_pad(byte);

    // §3.3, §3.4: nothing but the alphabet and the pad.
    if let Some(at) = text.iter().position(|&byte| alphabet.value(byte).is_none() && !is_pad(byte))
    {
        return Err((at, format.rule_against(text[at])));
    }

    // §3.3: pads only at the end.
    let count = text.iter().position(|&byte| is_pad(byte)).unwrap_or(text.len());
    let (symbols, pads) = text.split_at(count);
    if !pads.iter().all(|&byte| is_pad(byte)) {
        return Err((count, Rule::PaddingInside));
    }

    let mut data = Vec::with_capacity(count);
    let (mut pending, mut held) = (0, 0);
    for value in symbols.iter().filter_map(|&symbol| alphabet.value(symbol)) {
        pending = (pending << bits) + usize::from(value);
        held += bits;
        if held >= 8 {
            held -= 8;
            data.push((pending >> held) as u8);
            pending %= 1 << held;
        }
    }

    // §4, §6, §8: an encoder never writes a symbol that holds no bit of data.
    if held >= bits {
        return Err((count - 1, Rule::Length));
    }

    // §3.2: exactly the pads that fill the last group.
    let needed = if format.padded { count.next_multiple_of(group) - count } else { 0 };
    if pads.len() > needed {
        return Err((count + needed, Rule::PaddingExcess));
    }
    if pads.len() < needed {
        return Err((
            text.len(),
            if pads.is_empty() { Rule::PaddingMissing } else { Rule::PaddingShort },
        ));
    }

    // §3.5: the spare bits are zero.
    if pending != 0 {
        return Err((count - 1, Rule::TrailingBits));
    }
    Ok(data)
}
