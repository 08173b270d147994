//! Hex for files, reports and the adapter protocol. It is kept apart from the base16 under test.

const DIGITS: &[u8; 16] = b"0123456789abcdef";

const VALUES: [u8; 256] = {
    let mut table = [0xff; 256];
    let mut value = 0;
    while value < 16 {
        table[DIGITS[value] as usize] = value as u8;
        table[DIGITS[value].to_ascii_uppercase() as usize] = value as u8;
        value += 1;
    }
    table
};

pub(crate) fn push(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + bytes.len() * 2, 0);
    for (pair, byte) in out[start..].as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]];
    }
}

pub(crate) fn encode(bytes: &[u8]) -> String {
    let mut out = Vec::new();
    push(&mut out, bytes);
    String::from_utf8(out).expect("hex digits are ASCII")
}

/// Reads hex in either letter case. The error says what is wrong with it.
pub(crate) fn decode(text: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    let text = text.as_ref();
    let value = |digit: u8| VALUES[usize::from(digit)];
    if let Some(at) = text.iter().position(|&digit| value(digit) > 15) {
        return Err(format!("'{}' at offset {at} is not a hex digit", text[at].escape_ascii()));
    }
    match text.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|&[high, low]| value(high) << 4 | value(low)).collect()),
        _ => Err(format!("it has an odd number of hex digits ({})", text.len())),
    }
}
