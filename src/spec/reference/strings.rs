//! A format whose data is strings: the encoder takes one and encodes its UTF-8, and the decoder returns one.

use super::{Format, Profile, Reading, Validity};

/// The code points whose UTF-8 has 1, 2, 3 and 4 bytes.
const BY_WIDTH: [std::ops::Range<u32>; 4] =
    [0..0x80, 0x80..0x800, 0x800..0x1_0000, 0x1_0000..0x11_0000];

impl Format {
    /// `data`, if this format is for bytes. Otherwise as many bytes of UTF-8, in which what was valid stays.
    pub(crate) fn stringified(self, data: Vec<u8>) -> Vec<u8> {
        if !self.is_for_strings {
            return data;
        }
        let mut string = String::with_capacity(data.len());
        while string.len() < data.len() {
            let next = &data[string.len()..data.len().min(string.len() + 4)];
            let valid = next.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            string.push(valid.unwrap_or_else(|| stand_in(next)));
        }
        string.into()
    }

    /// Whether `got` is the string `right` without the byte order mark that it starts with.
    pub(crate) fn drops_bom(self, right: &[u8], got: &[u8]) -> bool {
        self.is_for_strings && right.strip_prefix("\u{feff}".as_bytes()) == Some(got)
    }

    /// Whether a decoder of strings may do anything with `text` but crash: its bytes are not UTF-8, as it stands
    /// or with only its symbols left.
    pub(crate) fn is_no_string(self, text: &[u8]) -> bool {
        let bytes = Self { is_for_strings: false, ..self };
        let lenient = || {
            let plain = bytes.bare().on_one_line().no_padding();
            let mut symbols = plain.without_invited(bytes.without_affixes(text));
            symbols.retain(|&byte| plain.is_symbol(byte) || plain.other_case(byte).is_some());
            // A last symbol may hold no whole byte.
            let whole_bytes = &symbols[..symbols.len().saturating_sub(1)];
            [&symbols[..], whole_bytes]
                .into_iter()
                .find_map(|text| Profile::Rfc.read(plain, text).natural)
        };
        self.is_for_strings
            && Profile::Rfc
                .read(bytes, text)
                .natural
                .or_else(lenient)
                .is_some_and(|data| str::from_utf8(&data).is_err())
    }
}

/// A character for the first of these bytes, which begin none.
fn stand_in(bytes: &[u8]) -> char {
    let width = bytes.len().min(2 + usize::from(bytes[0]) % 3);
    let number = bytes[..width].iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
    let points = &BY_WIDTH[width - 1];
    char::from_u32(points.start + number % (points.end - points.start))
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// A text whose bytes are not UTF-8 may be refused. An exported test also lets it give U+FFFD for those.
pub(super) fn read(profile: Profile, format: Format, text: &[u8]) -> Reading {
    let reading = profile.read(Format { is_for_strings: false, ..format }, text);
    match reading.natural.as_deref().map(String::from_utf8_lossy) {
        Some(std::borrow::Cow::Owned(replaced)) => Reading {
            validity: reading.validity.max(Validity::Acceptable),
            natural: Some(replaced.into()),
            ..reading
        },
        _ => reading,
    }
}
