//! Evidence that a call does another job, and is no broken codec. Each test gives its reason in words.

use std::collections::BTreeSet;

use super::recognise::{Fit, plain_formats};
use crate::drivers::languages::trial::Returned;
use crate::engine::dialect::readable;
use crate::engine::plan::varied;
use crate::engine::probe::Function;
use crate::spec::reference::{Encoding, Format, Profile};

/// A call whose result has its type.
pub(super) type Typed<'a> = &'a mut dyn FnMut(&[u8]) -> Returned;
pub(super) type Reason = Option<&'static str>;

pub(super) const RETURNS_OBJECT: &str = "it returns an object";
pub(super) const OTHER_LENGTH: &str = "it adds to the text, or takes from it";

/// The forms in which data is most often kept as text.
fn common_texts(data: &[u8]) -> Vec<Vec<u8>> {
    let (hex, url) = (Format::new(Encoding::Base16), Format::new(Encoding::Base64Url));
    let base32 = Format::new(Encoding::Base32);
    let formats = [
        hex,
        hex.lowercase(),
        Encoding::Base64.into(),
        url,
        url.no_padding(),
        base32,
        Encoding::Base58.into(),
    ];
    let mut texts = formats.map(|it| it.encode(data)).to_vec();
    texts.push([b"0x", &texts[1][..]].concat());
    texts
}

fn is_text_of(data: &[u8], text: &[u8]) -> bool {
    plain_formats(&[]).iter().any(|format| format.encode(data) == text)
}

/// For a call that is given a string: whether it encodes what that stands for, or its JSON, and not the string.
pub(super) fn encodes_other_than_string(call: Function) -> Reason {
    // Whole blocks of every encoding, whose text differs between base64 and base64url.
    let data = [&varied(9)[..], &[0xfb, 0xff, 0xfe]].concat();
    let converts = |given: &Vec<u8>| {
        call(given).is_some_and(|text| text != *given && is_text_of(&data, &text))
    };
    if common_texts(&data).iter().any(converts) {
        return Some("it takes the text of another encoding");
    }
    is_text_of(b"\"basediff\\n\"", &call(b"basediff\n")?)
        .then_some("it encodes the JSON of its argument")
}

/// For a call that is given a number. One that returns nothing for bytes need only tell numbers apart.
pub(super) fn takes_numbers(call: Function, refuses_bytes: bool) -> Reason {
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
    (is_numeral || (refuses_bytes && text != next)).then_some("it takes a number")
}

/// For a decoder that is given a number: whether it takes that for the code of a symbol, and returns its value.
pub(super) fn reads_one_symbol(call: Typed, format: Format) -> Reason {
    let is_right = |value: usize| {
        call(format.symbols()[value].to_string().as_bytes()) == Returned::Number(value.to_string())
    };
    [1, 9].into_iter().all(is_right).then_some("it gives the value of one symbol")
}

/// For a call that is given text: whether it reads it as something else than bytes.
pub(super) fn returns_other_than_bytes(call: Typed, format: Format) -> Reason {
    if call(&format.encode(b"\"basediff\\n\"")) == Returned::Text(b"basediff\n".into()) {
        return Some("it parses the bytes as JSON");
    }
    let (data, text) = (readable(4), format.encode(&readable(4)));
    let result = call(&text);
    let follows_input = call(&text) == result && call(&format.encode(&varied(4))) != result;
    match result {
        Returned::Object { is_instance, .. } if is_instance || follows_input => {
            Some(RETURNS_OBJECT)
        }
        Returned::Number(_) if follows_input => Some("it returns a number"),
        Returned::Text(other) | Returned::Bytes(other)
            if other != text && common_texts(&data).contains(&other) =>
        {
            Some("it returns the text of another encoding")
        }
        _ => None,
    }
}

/// For a call that is given data: whether it writes the text of more, as with a version byte of its own.
pub(super) fn adds_bytes(call: Function, format: Format) -> Reason {
    let data = varied(20);
    let written = format.decode(&call(&data)?).ok()?;
    let has_more = written.len() > data.len() && written.ends_with(&data);
    (has_more && format.encoding.has_checksum())
        .then_some("it puts bytes of its own before the data")
}

/// For a call that is given text: whether it returns the data without its first bytes.
pub(super) fn drops_bytes(call: Function, format: Format) -> Reason {
    if !format.encoding.has_checksum() {
        return None;
    }
    let (data, other) = ([vec![0], varied(20)].concat(), [vec![5], varied(20)].concat());
    // A decoder that only loses leading zeros has a bug.
    let is_version =
        call(&format.encode(&data))? == data[1..] && call(&format.encode(&other)) != Some(other);
    is_version.then_some("it takes a version byte off the data")
}

/// For a call that writes a prefix: whether what follows is a number, or a record that starts with its length.
pub(super) fn frames_otherwise(call: Function, writes: &Fit) -> bool {
    let zeros = writes.format.fitted(vec![0, 0, 0, 1]);
    writes.format.has_affixes()
        && (!writes.takes_ascii || call(&zeros) != Some(writes.format.encode(&zeros)))
}

/// For a call that writes a prefix: whether it has others for other data, as a data URL has with its media type.
pub(super) fn varies_its_prefix(call: Function, format: Format) -> bool {
    let mut prefixes = BTreeSet::new();
    for data in [readable(12), varied(20), vec![0; 12]].map(|data| format.fitted(data)) {
        let text = call(&data).unwrap_or_default();
        prefixes.extend(text.strip_suffix(&format.bare().encode(&data)[..]).map(<[u8]>::to_vec));
    }
    format.prefix.is_some() && prefixes.len() > 1 && !prefixes.contains(&Vec::new())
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
