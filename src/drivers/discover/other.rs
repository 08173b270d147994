//! Tells a call that does another job from a codec that is broken. Each test gives its reason in words.

use super::recognise::{Match, plain_formats};
use crate::drivers::languages::trial::OTHER_RESULT;
use crate::engine::dialect::readable;
use crate::engine::plan::varied;
use crate::engine::probe::Function;
use crate::spec::reference::{Encoding, Format, Profile};

pub(super) const RETURNS_OBJECT: &str = "it returns an object";

/// Whole blocks of every encoding.
const LENGTH: usize = 12;

/// The forms in which data is most often kept as text.
fn common_texts(data: &[u8]) -> Vec<Vec<u8>> {
    let (hex, url) = (Format::new(Encoding::Base16), Format::new(Encoding::Base64Url));
    let mut texts = [hex, hex.lowercase(), Encoding::Base64.into(), url, url.no_padding()]
        .map(|it| it.encode(data))
        .to_vec();
    texts.push([b"0x", &texts[1][..]].concat());
    texts
}

/// For a call that is given a string: whether it turns one encoding's text into another's.
pub(super) fn transcodes(call: Function) -> Option<String> {
    // Its text differs between base64 and base64url.
    let data = [&varied(LENGTH - 3)[..], &[0xfb, 0xff, 0xfe]].concat();
    let texts: Vec<Vec<u8>> =
        plain_formats(&[]).iter().map(|format| format.encode(&data)).collect();
    let converts = |given: &Vec<u8>| {
        call(given).is_some_and(|result| result != *given && texts.contains(&result))
    };
    common_texts(&data).iter().any(converts).then(|| "it takes the text of another encoding".into())
}

/// For a call that is given a number. One that returns nothing for bytes need only tell numbers apart.
pub(super) fn takes_numbers(call: Function, refuses_bytes: bool) -> Option<String> {
    let mut result = |number: u32| call(number.to_string().as_bytes()).filter(|it| !it.is_empty());
    // One that writes a single digit refuses a large number.
    let is_small = refuses_bytes && result(1_000_000).is_none();
    let number = if is_small { 10 } else { 1_000_000 };
    let (text, next) = (result(number)?, result(number + 1)?);
    // The digits of two neighbours differ only at the end, or at the start.
    let differing = text.iter().zip(&next).filter(|(a, b)| a != b).count();
    let is_numeral = text.len() == next.len()
        && (1..=2).contains(&differing)
        && !text.windows(6).any(|it| it == b"000000");
    (is_numeral || (refuses_bytes && text != next)).then(|| "it takes a number".into())
}

/// For a decoder that is given a number: whether it takes that for the code of a symbol, and returns its value.
pub(super) fn reads_one_symbol(call: Function, format: Format) -> Option<String> {
    let is_right = |value: usize| {
        let result = call(format.symbols()[value].to_string().as_bytes()).unwrap_or_default();
        let words = result.strip_prefix(OTHER_RESULT).and_then(|it| it.split(|&b| b == 0).next());
        words == Some(format!("number {value}").as_bytes())
    };
    [1, 9].into_iter().all(is_right).then(|| "it gives the value of one symbol".into())
}

/// For a call that is given text: whether it reads it as something else than bytes.
pub(super) fn returns_other_than_bytes(call: Function, format: Format) -> Option<String> {
    let (data, other) = (readable(4), varied(4));
    let (result, again) = (call(&format.encode(&data))?, call(&format.encode(&data))?);
    let follows_input = result == again && call(&format.encode(&other)) != Some(again);
    let reason = match result.strip_prefix(OTHER_RESULT) {
        Some(kind) if kind.starts_with(b"instance") => RETURNS_OBJECT,
        Some(kind) if kind.starts_with(b"number") && follows_input => "it returns a number",
        Some(_) if follows_input => RETURNS_OBJECT,
        None if result != format.encode(&data) && common_texts(&data).contains(&result) => {
            "it returns the text of another encoding"
        }
        _ => return None,
    };
    Some(reason.into())
}

/// For a call that is given data: whether it writes the text of more, as with a version byte of its own.
pub(super) fn adds_bytes(call: Function, format: Format) -> Option<String> {
    let data = varied(20);
    let written = format.decode(&call(&data)?).ok().filter(|_| format.encoding.has_checksum())?;
    (written.len() > data.len() && written.ends_with(&data))
        .then(|| "it puts bytes of its own before the data".into())
}

/// For a call that is given text: whether it returns the data without its first bytes.
pub(super) fn drops_bytes(call: Function, format: Format) -> Option<String> {
    let data = [vec![0], varied(20)].concat();
    let rest = call(&format.encode(&data)).filter(|_| format.encoding.has_checksum())?;
    let other = [vec![5], varied(20)].concat();
    // A decoder that only loses leading zeros has a bug.
    let is_version = rest == data[1..] && call(&format.encode(&other)) != Some(other);
    is_version.then(|| "it takes a version byte off the data".into())
}

/// For a call that writes a prefix: whether what follows is a number, or a record that starts with its length.
pub(super) fn frames_otherwise(call: Function, writes: &Match) -> bool {
    let zeros = writes.format.fitted(vec![0, 0, 0, 1]);
    writes.format.has_affixes()
        && (!writes.takes_ascii || call(&zeros) != Some(writes.format.encode(&zeros)))
}

/// For a method that is given data: whether it keeps the last group for a later call.
pub(super) fn holds_back(call: Function, format: Format) -> bool {
    let is_cut = |data: Vec<u8>| {
        let right = format.no_padding().encode(&data);
        call(&data).is_some_and(|text| text.len() < right.len() && right.starts_with(&text))
    };
    [7, 8].map(readable).into_iter().all(is_cut)
}

/// For a call that has further parameters: whether it encodes its input together with what stands for those.
pub(super) fn joins_arguments(call: Function, format: Format) -> bool {
    let bare = format.bare();
    let has_more = |data: Vec<u8>| {
        let written = call(&data).and_then(|text| Profile::Rfc.read(bare, &text).natural);
        written.is_some_and(|it| {
            it.len() > data.len() && it.windows(data.len()).any(|part| part == data)
        })
    };
    [7, 8, 12].map(readable).into_iter().all(has_more)
}
