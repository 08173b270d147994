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

const PAIRS: [[u8; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = [DIGITS[byte >> 4], DIGITS[byte & 15]];
        byte += 1;
    }
    table
};

pub(crate) fn push(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + bytes.len() * 2, 0);
    for (pair, &byte) in out[start..].as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = PAIRS[usize::from(byte)];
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
    let (pairs, odd) = text.as_chunks();
    let (mut bytes, mut all_bits) = (vec![0; pairs.len()], 0);
    for (byte, &[high, low]) in bytes.iter_mut().zip(pairs) {
        all_bits |= value(high) | value(low);
        *byte = value(high) << 4 | value(low);
    }
    if all_bits < 16 && odd.is_empty() {
        return Ok(bytes);
    }
    Err(match text.iter().position(|&digit| value(digit) > 15) {
        Some(at) => format!("'{}' at offset {at} is not a hex digit", text[at].escape_ascii()),
        None => format!("it has an odd number of hex digits ({})", text.len()),
    })
}

/// A run is written short from this many bytes, and its pattern has at most `LONGEST_PATTERN`.
const SHORTEST_RUN: usize = 64;
const LONGEST_PATTERN: usize = 10;
const LONGEST_INPUT: usize = 64 << 20;

/// Hex for a command line, with long runs written short: `00*1000+ff`.
pub(crate) fn encode_runs(bytes: &[u8]) -> String {
    let (mut parts, mut plain_from, mut at) = (Vec::new(), 0, 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let run = (1..=LONGEST_PATTERN.min(rest.len())).find_map(|width| {
            let times = rest.chunks(width).take_while(|chunk| *chunk == &rest[..width]).count();
            (width * times >= SHORTEST_RUN).then_some((width, times))
        });
        if let Some((width, times)) = run {
            parts.extend([
                encode(&bytes[plain_from..at]),
                format!("{}*{times}", encode(&rest[..width])),
            ]);
            plain_from = at + width * times;
        }
        at = plain_from.max(at + 1);
    }
    parts.push(encode(&bytes[plain_from..]));
    parts.retain(|part| !part.is_empty());
    parts.join("+")
}

/// Reads what [`encode_runs`] writes.
pub(crate) fn decode_runs(text: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for part in String::from_utf8_lossy(text).split('+') {
        let (pattern, times) = part.split_once('*').unwrap_or((part, "1"));
        let (pattern, times) =
            (decode(pattern)?, times.parse().map_err(|_| "a count must follow `*`")?);
        if pattern.len().saturating_mul(times) > LONGEST_INPUT - bytes.len() {
            return Err("it stands for more than the limit of 64 MiB".into());
        }
        bytes.extend(pattern.repeat(times));
    }
    Ok(bytes)
}

#[test]
fn runs_are_written_short_and_read_back() {
    let bytes = [&[1, 2][..], &[0; 100], &b"AB".repeat(50), &[3]].concat();
    assert_eq!(encode_runs(&bytes), "0102+00*100+4142*50+03");
    assert_eq!(decode_runs(encode_runs(&bytes).as_bytes()), Ok(bytes));
    assert_eq!(decode_runs(b""), Ok(vec![]));
    assert!(decode_runs(b"00*99999999999").is_err() && decode_runs(b"00*").is_err());
}
