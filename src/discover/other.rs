//! Tells a call that does another job from a codec that is broken. Each test gives its reason in words.

use super::recognise::plain_formats;
use crate::dialect::readable;
use crate::inputs::varied;
use crate::languages::trial::OTHER_RESULT;
use crate::probe::Function;
use crate::reference::{Encoding, Format};
use crate::support::show;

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
    let (text, next) = (result(1_000_000)?, result(1_000_001)?);
    // The digits of two neighbours differ only at the end, or at the start.
    let differing = text.iter().zip(&next).filter(|(a, b)| a != b).count();
    let is_numeral = text.len() == next.len()
        && (1..=2).contains(&differing)
        && !text.windows(6).any(|it| it == b"000000");
    (is_numeral || (refuses_bytes && text != next)).then(|| "it takes a number".into())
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

/// Whether a decoder reads text with this prefix.
pub(super) fn reads_with(call: Function, prefix: &[u8], format: Format) -> bool {
    let data = readable(LENGTH);
    call(&[prefix, &format.encode(&data)].concat()) == Some(data)
}

/// For a decoder that needs one of these prefixes, or `0x`.
pub(super) fn needs_prefix(call: Function, written: &[(Vec<u8>, Format)]) -> Option<String> {
    let hex = (b"0x".to_vec(), Format::new(Encoding::Base16).lowercase());
    let mut needs = |(prefix, format): &&(Vec<u8>, Format)| {
        reads_with(call, prefix, *format) && !reads_with(call, b"", *format)
    };
    let (prefix, _) = written.iter().chain([&hex]).find(&mut needs)?;
    Some(format!("it reads only text that starts with {}", show::text(prefix)))
}
