//! What the reference can say of a text that it refuses: what would mend it, and which formats take it.

use crate::spec::reference::{Encoding, Format, PAD, Profile, Scheme, Validity, bech32};

/// A change that undoes what often happens to a text on its way.
type Mend = fn(Format, &[u8]) -> Vec<u8>;

/// In the order in which they are made.
const MENDS: &[(&str, Mend)] = &[
    ("without its quotes", |_, text| without(text, |byte| b"\"'".contains(&byte))),
    ("with its %XX escapes undone", |_, text| percent_encoding::percent_decode(text).collect()),
    ("without white space", |_, text| without(text, |byte| byte.is_ascii_whitespace())),
    ("with \"+\" for each space", |_, text| replaced(text, b" ", b"+")),
    ("without \"0x\"", |_, text| text.strip_prefix(b"0x").unwrap_or(text).to_vec()),
    ("with \"+\" and \"/\" for \"-\" and \"_\"", |_, text| replaced(text, b"-_", b"+/")),
    ("with \"-\" and \"_\" for \"+\" and \"/\"", |_, text| replaced(text, b"+/", b"-_")),
    ("without its dashes and colons", |format, text| {
        without(text, |byte| b"-:".contains(&byte) && !format.is_symbol(byte))
    }),
    ("with the letter O for the digit 0", |format, text| look_alike(format, text, b'0', b'O')),
    ("with the letter I for the digit 1", |format, text| look_alike(format, text, b'1', b'I')),
    ("with the letter B for the digit 8", |format, text| look_alike(format, text, b'8', b'B')),
    ("in upper case", |format, text| recased(format, text, u8::is_ascii_lowercase)),
    ("in lower case", |format, text| recased(format, text, u8::is_ascii_uppercase)),
    ("with the right padding", padded),
];

fn without(text: &[u8], is_dropped: impl Fn(u8) -> bool) -> Vec<u8> {
    text.iter().copied().filter(|&byte| !is_dropped(byte)).collect()
}

fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let replace = |byte: &u8| old.iter().position(|it| it == byte).map_or(*byte, |at| new[at]);
    text.iter().map(replace).collect()
}

/// Only an alphabet of one case has just one letter that a digit can stand for.
fn look_alike(format: Format, text: &[u8], digit: u8, letter: u8) -> Vec<u8> {
    if format.is_symbol(digit) || !format.encoding.has_case() {
        return text.to_vec();
    }
    replaced(text, &[digit], &[format.other_case(letter).unwrap_or(letter)])
}

fn recased(format: Format, text: &[u8], is_changed: fn(&u8) -> bool) -> Vec<u8> {
    let recase = |byte: &u8| {
        if is_changed(byte) { format.other_case(*byte).unwrap_or(*byte) } else { *byte }
    };
    text.iter().map(recase).collect()
}

fn padded(format: Format, text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    while format.encoding.has_padding() && text.last() == Some(&PAD) {
        text.pop();
    }
    if format.encoding.has_padding() && format.padded {
        text.resize(text.len().next_multiple_of(format.encoding.group_symbols()), PAD);
    }
    text
}

fn data_of(format: Format, text: &[u8]) -> Option<Vec<u8>> {
    let reading = Profile::Rfc.read(format, text);
    if reading.validity == Validity::Valid { reading.natural } else { None }
}

/// The fewest changes that make a text valid.
pub(crate) struct Mended {
    pub(crate) changes: Vec<&'static str>,
    pub(crate) text: Vec<u8>,
    pub(crate) data: Vec<u8>,
}

/// There is none for a valid text.
pub(crate) fn mended(format: Format, text: &[u8]) -> Option<Mended> {
    const LONGEST: usize = 1 << 16;
    if text.len() > LONGEST || data_of(format, text).is_some() {
        return None;
    }
    let mut states = vec![(Vec::new(), text.to_vec())];
    for (words, mend) in MENDS {
        for (changes, text) in states.clone() {
            let new = mend(format, &text);
            if new != text && !new.is_empty() {
                states.push(([changes, vec![*words]].concat(), new));
            }
        }
    }
    states.sort_by_key(|(changes, _)| changes.len());
    states
        .into_iter()
        .find_map(|(changes, text)| Some(Mended { data: data_of(format, &text)?, changes, text }))
}

/// The version and the program of a segwit address. BIP 173 gives the version one symbol, and only the rest is bytes.
pub(crate) fn segwit(format: Format, text: &[u8]) -> Option<(u32, Vec<u8>)> {
    let text = text.to_ascii_lowercase();
    let start = format.data_start(&text);
    let hrp = str::from_utf8(text.get(..start.checked_sub(1)?)?).ok()?;
    Profile::Rfc.read(format, &text).natural?;
    let values = bech32::values_of(format, &text[start..text.len() - bech32::CHECKSUM]);
    let (&version, rest) = values.split_first()?;
    let constant = if version == 0 { bech32::BECH32 } else { bech32::BECH32M };
    if !["bc", "tb", "bcrt"].contains(&hrp)
        || version > 16
        || !text.ends_with(&bech32::checksum(format, constant, hrp, &values))
    {
        return None;
    }
    let symbols = &text[start + 1..][..rest.len()];
    let plain = Format::new(Encoding::Base32).no_padding();
    let program = plain.decode(&replaced(symbols, format.symbols(), plain.symbols())).ok()?;
    let has_lawful_length = if version == 0 {
        [20, 32].contains(&program.len())
    } else {
        (2..=40).contains(&program.len())
    };
    has_lawful_length.then_some((version, program))
}

/// Each named encoding in which the text is valid, in its plainest wire format, with the data.
pub(crate) fn readings(text: &[u8]) -> Vec<(Format, Vec<u8>)> {
    let mut readings = Vec::new();
    for encoding in Scheme::named() {
        let mut format = Format::of(encoding);
        if format.has_hrp() {
            let hrp = String::from_utf8_lossy(&text[..format.data_start(text).saturating_sub(1)])
                .to_lowercase();
            format = format.with_hrp(&hrp).unwrap_or(format);
        }
        let spellings =
            [format, format.no_padding(), format.lowercase(), format.no_padding().lowercase()];
        readings.extend(spellings.into_iter().find_map(|it| Some((it, data_of(it, text)?))));
    }
    // A checksum is the best evidence, and then a small alphabet.
    readings.sort_by_key(|(format, _)| (!format.encoding.has_checksum(), format.encoding.radix()));
    readings
}

/// The common encodings in which a few changes would make the text valid.
pub(crate) fn nearest(text: &[u8]) -> Vec<(Format, Mended)> {
    let common = [Encoding::Base16, Encoding::Base32, Encoding::Base64].map(Format::new);
    common.into_iter().filter_map(|format| Some((format, mended(format, text)?))).collect()
}

/// A text, or one of those that dots join in a token.
pub(crate) struct Part {
    pub(crate) text: Vec<u8>,
    pub(crate) readings: Vec<(Format, Vec<u8>)>,
}

pub(crate) fn parts(text: &[u8]) -> Vec<Part> {
    let part = |text: &[u8]| Part { text: text.into(), readings: readings(text) };
    let pieces =
        Vec::from_iter(text.split(|&byte| byte == b'.').filter(|it| !it.is_empty()).map(part));
    let is_base64 = |it: &Part| it.readings.iter().any(|(format, _)| format.encoding.radix() == 64);
    if (2..=5).contains(&pieces.len()) && pieces[0].text.len() >= 8 && is_base64(&pieces[0]) {
        return pieces;
    }
    vec![part(text)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::reference::Encoding::{Base32, Base58, Base64, Base64Url, Bech32};
    use crate::support::hex;

    #[test]
    fn the_fewest_changes_mend_a_text() {
        for (encoding, text, right, count) in [
            (Base32, "jbsw y3dp ehpk 3px0", "JBSWY3DPEHPK3PXO", 3),
            (Base64, "Zg%3D%3D", "Zg==", 1),
            (Base64, "Z 9v", "Z+9v", 1),
            (Base64Url, "Z+8", "Z-8=", 2),
        ] {
            let mended = mended(encoding.into(), text.as_bytes()).unwrap();
            assert_eq!(
                (&mended.text[..], mended.changes.len()),
                (right.as_bytes(), count),
                "{text}"
            );
        }
        assert!(mended(Base64.into(), b"Zg==").is_none() && mended(Base58.into(), b"20").is_none());
    }

    #[test]
    fn the_addresses_of_the_bips_are_segwit_and_other_text_is_not() {
        let read = |text: &str| {
            segwit(Bech32.into(), text.as_bytes()).map(|(version, it)| (version, hex::encode(&it)))
        };
        let program = "751e76e8199196d454941c45d1b3a323f1433bd6";
        assert_eq!(read("BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4"), Some((0, program.into())));
        assert_eq!(read("BC1SW50QGDZ25J"), Some((16, "751e".into())));
        for other in ["bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh", "a12uel5l", "bc1", ""] {
            assert_eq!(read(other), None, "{other}");
        }
    }

    #[test]
    fn a_text_is_read_in_each_encoding_that_takes_it() {
        let found = readings(b"eyJhIjoxfQ");
        assert!(found.contains(&(Format::new(Base64Url).no_padding(), br#"{"a":1}"#.to_vec())));
        assert!(found.iter().all(|(format, _)| format.encoding.radix() > 32));
    }
}
