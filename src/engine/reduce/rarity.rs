//! Whether a witness is one that no sweep would come upon.

use super::witness::Witness;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// The plan tries every pair of bytes, and no more.
const RARE: usize = 3;
const LONGEST: usize = 256;

/// Whether `case` fails only with exactly these values in three or more places.
pub(crate) fn needs_rare_input(session: &mut Session, case: &Case) -> bool {
    let format = session.judge.decoding();
    let data = format.decode(&case.input).ok().filter(|_| case.op == Op::Decode);
    let input = data.as_ref().unwrap_or(&case.input);
    let is_raw_text = case.op == Op::Decode && data.is_none();
    let neighbours = |byte: u8| match format.alphabet().value(byte).filter(|_| is_raw_text) {
        Some(value) => {
            let count = format.symbols().len();
            [1, count - 1].map(|step| format.symbols()[(usize::from(value) + step) % count])
        }
        None => [byte.wrapping_add(1), byte.wrapping_sub(1)],
    };
    let mut fails_with = |at: usize, byte: u8| {
        let mut other = input.clone();
        other[at] = byte;
        let other = case.with_input(if data.is_some() { format.encode(&other) } else { other });
        Witness::find(session, other).is_some()
    };
    // A pad is no rare byte, and a character of several bytes counts once.
    let counts = |byte: u8| !is_raw_text || !(format.is_pad(byte) || matches!(byte, 0x80..=0xbf));
    let needed = (input.iter().enumerate().take(LONGEST)).filter(|&(at, &byte)| {
        counts(byte) && !neighbours(byte).into_iter().any(|other| fails_with(at, other))
    });
    needed.take(RARE).count() == RARE
}
