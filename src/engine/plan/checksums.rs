//! Flaws under the checksum.
//!
//! The rest of the plan sends flawed text as it is, which a decoder may refuse for its stale checksum alone. Here
//! each flaw comes with the checksum that a lenient reader would find right. A checksum keeps a witness from being
//! shrunk, so each flaw is also put in the shortest text that can carry it.

use sha2::{Digest, Sha256};

use super::{Section, unicode, varied};
use crate::spec::reference::{Format, Layer, Op, Scheme, base58check, bech32};

pub(super) fn sections(format: Format) -> Vec<Section> {
    let plain = format.on_one_line();
    let own = match format.encoding.layer() {
        Some(Layer::Base58Check) => [wrong_hashes(plain), unchecked_digits(plain)].concat(),
        Some(Layer::Bech32 { constant }) => {
            [letter_cases(plain), other_frames(plain, constant)].concat()
        }
        _ => return Vec::new(),
    };
    let section = |name, share, texts: Vec<Vec<u8>>| {
        Section::list(
            name,
            Op::Decode,
            share,
            texts.into_iter().map(|text| format.add_line_ends(text)).collect(),
        )
    };
    vec![
        section("skipped under the checksum", 100, skipped(plain)),
        section(
            "misread under the checksum",
            150,
            misread(plain, |symbol| foreign(plain, symbol).collect()),
        ),
        section("folded under the checksum", 50, misread(plain, folded_to)),
        section("changed symbols", 50, changed_symbols(plain)),
        section("checksums", 200, own),
    ]
}

/// No data, each single byte, and then data as long as an address.
fn valid_texts(format: Format) -> impl Iterator<Item = Vec<u8>> {
    let address = |first: u8| [&[first][..], &varied(276)[usize::from(first)..][..20]].concat();
    let data = [Vec::new()]
        .into_iter()
        .chain((0..=255).map(|byte| vec![byte]))
        .chain((0..=255).map(address));
    data.filter(move |data| !format.may_refuse(data)).map(move |data| format.encode(&data))
}

/// `text`, and where that is valid too, its upper case.
fn spellings(format: Format, text: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    let upper = format.has_hrp().then(|| text.to_ascii_uppercase());
    [text].into_iter().chain(upper)
}

/// Each byte that is no symbol, and the characters that a decoder may take for `symbol`.
fn foreign(format: Format, symbol: u8) -> impl Iterator<Item = Vec<u8>> {
    let bytes = (0..=255).filter(move |&byte| !format.is_symbol(byte)).map(|byte| vec![byte]);
    let characters =
        unicode::lookalikes(symbol).chain(unicode::lookalikes(0)).chain(unicode::traps());
    bytes.chain(characters.map(|it| String::from(it).into_bytes()))
}

/// The characters whose other case is `symbol`. They are so few that a sample of the plan has them all.
fn folded_to(symbol: u8) -> Vec<Vec<u8>> {
    let folds = |it: &char| {
        it.to_lowercase()
            .chain(it.to_uppercase())
            .any(|case| case.eq_ignore_ascii_case(&symbol.into()))
    };
    unicode::traps().filter(folds).map(|it| String::from(it).into_bytes()).collect()
}

fn spliced(text: &[u8], range: std::ops::Range<usize>, piece: &[u8]) -> Vec<u8> {
    [&text[..range.start], piece, &text[range.end..]].concat()
}

/// Valid text with something foreign put in, at every place.
fn skipped(format: Format) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for text in [&[0][..], &[1], &[0, 0, 7]]
        .into_iter()
        .flat_map(|data| spellings(format, format.encode(data)))
    {
        for piece in foreign(format, format.symbols()[0]) {
            texts.extend((0..=text.len()).map(|at| spliced(&text, at..at, &piece)));
        }
    }
    texts
}

/// Valid text with something foreign in the place of one character: in the shortest text that has that
/// character, and in the data of an address.
fn misread(format: Format, pieces: impl Fn(u8) -> Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let (valid, mut texts) = (Vec::from_iter(valid_texts(format)), Vec::new());
    let frame = format.encode(&[]);
    for &symbol in format.symbols().iter().chain(&frame[..format.data_start(&frame)]) {
        // How many characters at either end are not searched.
        for margin in [0, 8] {
            let place = |text: &[u8]| {
                (margin..text.len().saturating_sub(margin)).find(|&at| text[at] == symbol)
            };
            let Some((text, at)) = valid.iter().find_map(|text| Some((text, place(text)?))) else {
                continue;
            };
            for text in spellings(format, text.clone()) {
                texts
                    .extend(pieces(text[at]).iter().map(|piece| spliced(&text, at..at + 1, piece)));
            }
        }
    }
    texts
}

/// Each symbol changed alone, each two neighbours swapped, and each end cut off.
fn changed_symbols(format: Format) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for text in [vec![], vec![0], vec![1], varied(5), varied(21)]
        .iter()
        .flat_map(|data| spellings(format, format.encode(data)))
    {
        for at in 0..text.len() {
            let spelt = |symbol: &u8| {
                if text[0].is_ascii_uppercase() && format.has_hrp() {
                    symbol.to_ascii_uppercase()
                } else {
                    *symbol
                }
            };
            texts.extend(
                format.symbols().iter().map(|symbol| spliced(&text, at..at + 1, &[spelt(symbol)])),
            );
            texts.extend(
                text.get(at + 1).map(|&next| spliced(&text, at..at + 2, &[next, text[at]])),
            );
            texts.extend([text[..at].to_vec(), text[at..].to_vec()]);
        }
    }
    texts
}

/// Base58Check with each byte of the checksum changed alone, with two changes that cancel, and with less than a checksum.
fn wrong_hashes(format: Format) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    // A comparison of C strings ends at a zero byte, and one of numbers or of hex may lose it.
    let with_zero = |at: usize| {
        let mut data = (0..=255)
            .map(|byte| vec![byte])
            .chain((0..=u16::MAX).map(|it| it.to_be_bytes().to_vec()));
        data.find(|data| base58check::checksum(data)[at] == 0)
    };
    let lengths = (0..=40).chain([64, 78, 128, 300]).map(varied);
    for data in [vec![0], vec![0, 0]].into_iter().chain((0..4).filter_map(with_zero)).chain(lengths)
    {
        let right = base58check::checksum(&data);
        let masks = (1..=255_u8).filter(|mask| data.len() <= 2 || mask.is_power_of_two());
        let mut wrong = vec![[0; 4], [0xff; 4], [right[3], right[2], right[1], right[0]]];
        for (at, mask) in masks.flat_map(|mask| (0..4).map(move |at| (at, mask))) {
            let [mut one, mut flipped, mut summed] = [right; 3];
            let next = (at + 1) % 4;
            one[at] ^= mask;
            (flipped[at], flipped[next]) = (right[at] ^ mask, right[next] ^ mask);
            (summed[at], summed[next]) =
                (right[at].wrapping_add(mask), right[next].wrapping_sub(mask));
            wrong.extend(
                [one].into_iter().chain([flipped, summed].into_iter().filter(|_| mask == 1)),
            );
        }
        // One round of the hash, in place of two.
        wrong.extend(Sha256::digest(&data).first_chunk());
        // The checksum of all but the version byte, and of all but the leading zeros.
        let zeros = data.iter().take_while(|&&byte| byte == 0).count();
        wrong.extend(
            [data.len().min(1), zeros].map(|skipped| base58check::checksum(&data[skipped..])),
        );
        all.extend(wrong.iter().map(|checksum| [&data, &checksum[..]].concat()));
        all.extend((0..4).map(|kept| [&data, &right[..kept]].concat()));
    }
    // With fewer than 5 bytes, the version byte and the checksum may overlap.
    all.extend(
        (0..=255).flat_map(|byte| {
            (1..=4).map(move |kept| base58check::checksum(&[byte])[..kept].to_vec())
        }),
    );
    let base58 = Scheme::RADIX.with_symbols(format.symbols()).expect("these are its own symbols");
    all.iter().map(|bytes| Format::of(base58).encode(bytes)).collect()
}

/// What a table or a search gives for a byte that is no symbol, if that is not checked.
const UNCHECKED_VALUES: [i32; 2] = [-1, 255];

/// Base58Check in which a foreign byte gives the right number, if it is taken for such a digit.
fn unchecked_digits(format: Format) -> Vec<Vec<u8>> {
    let value_of = |symbol: u8| format.alphabet().value(symbol).map(i32::from);
    let with_digit = |value: i32| {
        let at_place = |text: &[u8], at: usize| {
            let both = value_of(text[at - 1])? * 58 + value_of(text[at])? - value;
            let before = format
                .symbols()
                .get(usize::try_from(both / 58).ok()?)
                .filter(|_| both % 58 == 0)?;
            Some(Vec::from_iter(
                foreign(format, 0)
                    .map(|piece| spliced(text, at - 1..at + 1, &[&[*before], &piece[..]].concat())),
            ))
        };
        valid_texts(format).find_map(|text| (2..text.len()).find_map(|at| at_place(&text, at)))
    };
    UNCHECKED_VALUES.into_iter().filter_map(with_digit).flatten().collect()
}

/// Bech32 in upper case, with one letter in the other case, and with a case for each part.
fn letter_cases(format: Format) -> Vec<Vec<u8>> {
    let mut texts = Vec::from_iter(valid_texts(format).map(|text| text.to_ascii_uppercase()));
    for text in
        [0, 1, 20].into_iter().flat_map(|length| spellings(format, format.encode(&varied(length))))
    {
        let flipped = |range: std::ops::Range<usize>| {
            let flip = |byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { *byte };
            spliced(&text, range.clone(), &Vec::from_iter(text[range].iter().map(flip)))
        };
        texts.extend((0..text.len()).flat_map(|at| [flipped(at..at + 1), flipped(0..at)]));
    }
    texts
}

/// Bech32 with a checksum that fits another human-readable part, other padding bits, a foreign byte, or another constant.
fn other_frames(format: Format, constant: u32) -> Vec<Vec<u8>> {
    let text = |constant: u32, hrp: &str, values: &[u32], foreign: &[u8]| {
        let spelt = |&value: &u32| {
            format.symbols().get(value as usize).map_or(foreign, std::slice::from_ref)
        };
        let checksum = bech32::checksum(format, constant, hrp, values);
        [
            hrp.as_bytes(),
            &[bech32::SEPARATOR],
            &values.iter().map(spelt).collect::<Vec<_>>().concat(),
            &checksum,
        ]
        .concat()
    };
    let (own, mut texts) = (format.hrp(), Vec::new());

    let mut hrps =
        vec![String::new(), own.to_uppercase(), own[1..].into(), "a".repeat(83), "a".repeat(84)];
    let characters = (0..=255)
        .map(char::from)
        .chain(unicode::lookalikes(own.as_bytes()[0]))
        .chain(unicode::traps());
    hrps.extend(
        characters.flat_map(|it| [it.to_string(), format!("{own}{it}"), format!("{it}{own}")]),
    );
    for hrp in &hrps {
        texts.extend([&[][..], &[3, 28]].map(|values| text(constant, hrp, values, b"")));
    }
    texts.push(text(constant, "", &[], b"")[1..].to_vec());

    let around_limit = 82_usize.saturating_sub(own.len())..=85 - own.len();
    for count in (0..=16).chain(around_limit) {
        texts.extend(
            (0..32).map(|last| text(constant, own, &[vec![0; count], vec![last]].concat(), b"")),
        );
    }
    for (value, piece) in
        UNCHECKED_VALUES.into_iter().flat_map(|value| foreign(format, 0).map(move |it| (value, it)))
    {
        // The remainder has 30 bits.
        texts.push(text(constant, own, &[value as u32 & 0x3fff_ffff, 0], &piece));
    }
    let variants = format.encoding.siblings().map(|encoding| Format { encoding, ..format });
    texts.extend(
        variants.flat_map(|variant| [0, 1, 20].map(|length| variant.encode(&varied(length)))),
    );
    for other in [0, 0x3fff_ffff].into_iter().chain((0..30).map(|bit| constant ^ 1 << bit)) {
        texts.extend([&[][..], &[3, 28]].map(|values| text(other, own, values, b"")));
    }
    texts
}
