//! Knows an encoder or a decoder by what it returns. A near match is enough, as it may have a bug.

use crate::engine::dialect::readable;
use crate::engine::plan::filler;
use crate::engine::probe::{Function, Written, as_seen_in, lines_of, variants};
use crate::spec::reference::{Encoding, Family, Format, Op, Scheme};

/// Scores are in hundredths. A call is recognised from this average on.
const RIGHT: usize = 100;
const NEAR: usize = 30;
/// A bug leaves this much alike in one result. A trip through a string type does not.
const MOSTLY: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum SampleKind {
    Ascii,
    Utf8,
    Binary,
}

/// The first three are whole blocks of every encoding, and the last is several lines. A codec that makes its own
/// UTF-8 may be right for only the shorter sequences.
fn samples(is_for_strings: bool) -> Vec<(SampleKind, Vec<u8>)> {
    let ascii = [12, 28, 60, 7].map(|length| (SampleKind::Ascii, readable(length)));
    let utf8 = ["éüßñ", "é€😀abc"].map(|string| (SampleKind::Utf8, string.into()));
    let kind = if is_for_strings { SampleKind::Ascii } else { SampleKind::Binary };
    let any_format = Format { is_for_strings, ..Encoding::Base64.into() };
    let others = [20, 32, 57, 700].map(|length| (kind, filler(any_format, length)));
    ascii.into_iter().chain(utf8).chain(others).collect()
}

/// How well a call fits one format.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) format: Format,
    pub(super) score: usize,
    /// It is mostly right for some data that is not text.
    pub(super) takes_binary: bool,
    /// It is right for some text in UTF-8 that is not ASCII.
    pub(super) takes_utf8: bool,
    /// It is right for all text in ASCII.
    pub(super) takes_ascii: bool,
    /// Some result is right.
    pub(super) is_ever_right: bool,
    /// Some result has the right length.
    pub(super) has_right_length: bool,
    /// Where it is not right, it refuses.
    pub(super) is_never_wrong: bool,
    /// It writes small numbers as their digits, and that is not what the format has for their bytes.
    pub(super) is_numeral: bool,
    /// It returns data as a string of one character a byte.
    pub(super) returns_text: bool,
    /// Its package writes this format both with lines and without, and it reads no lines.
    pub(super) misses_lines: bool,
}

impl Fit {
    fn new(format: Format, scores: &[(SampleKind, usize)], returns_text: bool) -> Self {
        Self {
            format,
            score: scores.iter().map(|(_, score)| score).sum::<usize>() / scores.len().max(1),
            takes_binary: scores
                .iter()
                .any(|&(content, score)| content == SampleKind::Binary && score >= MOSTLY),
            takes_utf8: scores.contains(&(SampleKind::Utf8, RIGHT)),
            takes_ascii: scores
                .iter()
                .all(|&(content, score)| content != SampleKind::Ascii || score == RIGHT),
            is_ever_right: scores.iter().any(|&(_, score)| score == RIGHT),
            has_right_length: true,
            is_never_wrong: false,
            is_numeral: false,
            returns_text,
            misses_lines: false,
        }
    }

    /// For a call that is held to a format by its name, whatever it returns.
    pub(super) fn claimed(format: Format) -> Self {
        Self::new(format, &[(SampleKind::Ascii, 0)], false)
    }

    pub(super) fn is_near(&self) -> bool {
        self.score >= NEAR
    }

    pub(super) fn is_exact(&self) -> bool {
        self.score == RIGHT
    }

    /// Whether it is right for text outside ASCII, and for no data that is not text.
    pub(super) fn is_for_text_only(&self) -> bool {
        self.takes_utf8 && !self.takes_binary
    }
}

fn must_take(format: Format, data: &[u8]) -> bool {
    format.covers(Op::Encode, data) && !format.may_refuse(data)
}

/// Full marks if equal, and up to half for what is left alike by a bug.
fn score(got: Option<&[u8]>, right: &[u8]) -> usize {
    let Some(got) = got.filter(|got| got.len().abs_diff(right.len()) <= right.len() / 2) else {
        return 0;
    };
    if got == right {
        return RIGHT;
    }
    let from_start = got.iter().zip(right).filter(|(a, b)| a == b).count();
    let from_end = got.iter().rev().zip(right.iter().rev()).filter(|(a, b)| a == b).count();
    RIGHT / 2 * from_start.max(from_end) / got.len().max(right.len())
}

/// The formats without lines of the named encodings, and then those like `others`.
pub(super) fn plain_formats(others: &[Format]) -> Vec<Format> {
    let mut formats: Vec<Format> = Vec::new();
    for format in Scheme::named()
        .map(Format::of)
        .chain(others.iter().map(|it| Format { is_for_strings: false, ..it.on_one_line() }))
        .flat_map(variants)
    {
        if !formats.contains(&format) {
            formats.push(format);
        }
    }
    formats
}

/// The encodings with symbols of its own that an encoder may write.
fn own_alphabets(call: Function, is_for_strings: bool) -> Vec<Format> {
    use Encoding::{Base16, Base32, Base45, Base58, Base58Check, Base64};
    let written = Written::by(call, Format { is_for_strings, ..Base64.into() });
    // Z85's blocks with other symbols are mostly Ascii85, which has rules of its own.
    let mut encodings: Vec<Scheme> = [Base16, Base32, Base64, Base45, Base58, Base58Check]
        .into_iter()
        .filter_map(|shape| written.encoding(shape.into()))
        .collect();
    encodings.retain(|&encoding| match encoding.family() {
        // No standard says how other numbers keep leading zeros, so another way to do that is no bug.
        Family::Number if !encoding.has_checksum() => {
            let (text, lost) = (call(&[0, 0, 1]), call(&[1]));
            !encoding.radix().is_power_of_two()
                && (text == lost || text == Some(Format::of(encoding).encode(&[0, 0, 1])))
        }
        _ => !is_mistyped(encoding),
    });
    encodings.into_iter().map(Format::of).collect()
}

/// Whether its symbols are those of a named format, with a few out of order.
fn is_mistyped(encoding: Scheme) -> bool {
    let own = Format::of(encoding).symbols();
    variants(encoding.into()).filter(|named| named.encoding != encoding).any(|named| {
        let moved = own.iter().zip(named.symbols()).filter(|(a, b)| a != b).count();
        moved <= 4 && own.iter().all(|&symbol| named.is_symbol(symbol))
    })
}

/// The format that the call comes nearest to writing. If `radix` is given, no other will do.
pub(super) fn as_encoder(
    call: Function,
    radix: Option<usize>,
    is_for_strings: bool,
) -> Option<Fit> {
    let results: Vec<_> = samples(is_for_strings)
        .into_iter()
        .map(|(content, data)| (content, call(&data), data))
        .collect();
    let long_text = results.iter().rev().find_map(|(_, text, _)| text.as_deref())?;
    let small = [&[1][..], &[0], &[0, 0, 1]].map(|data| (data, call(data)));
    let fit = |format: Format| {
        let scores: Vec<_> = results
            .iter()
            .filter(|(_, _, data)| must_take(format, data))
            .map(|(content, text, data)| (*content, score(text.as_deref(), &format.encode(data))))
            .collect();
        let is_as_long = |(_, text, data): &(_, Option<Vec<u8>>, Vec<u8>)| {
            text.as_ref().is_some_and(|it| it.len() == format.encode(data).len())
        };
        Fit {
            has_right_length: results.iter().any(is_as_long),
            is_never_wrong: results
                .iter()
                .all(|(_, text, data)| text.as_ref().is_none_or(|it| *it == format.encode(data))),
            is_numeral: small[0].1.as_deref() == Some(&format.symbols()[1..2])
                && small.iter().any(|(data, text)| *text != Some(format.encode(data))),
            ..Fit::new(Format { is_for_strings, ..format }, &scores, false)
        }
    };
    let nearest_among = |others: &[Format]| {
        let formats =
            plain_formats(others).into_iter().flat_map(|format| lines_of(format, long_text));
        formats
            .filter(|it| radix.is_none_or(|radix| it.encoding.radix() == radix))
            .map(fit)
            .filter(Fit::is_near)
            .min_by_key(|it| RIGHT - it.score)
    };
    // The formats of which the first result is a text, if that has affixes or another human-readable part.
    let framed = |others: &[Format]| {
        let (_, text, data) = &results[0];
        Vec::from_iter(
            plain_formats(others)
                .into_iter()
                .filter_map(|format| as_seen_in(format, data, text.as_ref()?)),
        )
    };
    let exact = |others: &[Format]| nearest_among(others).filter(Fit::is_exact);
    exact(&[]).or_else(|| exact(&framed(&[]))).or_else(|| {
        let own = own_alphabets(call, is_for_strings);
        nearest_among(&[framed(&own), own].concat())
    })
}

/// The affixes that decoders need even where their package has no encoder.
pub(super) fn usual_affixes() -> Vec<Format> {
    let usual = [(Encoding::Base16, "0x", ""), (Encoding::Ascii85, "<~", "~>")];
    usual
        .into_iter()
        .flat_map(|(encoding, prefix, suffix)| Format::new(encoding).with_affixes(prefix, suffix))
        .collect()
}

/// Every format that the call nearly reads, of the named encodings and of those that its package writes.
pub(super) fn as_decoder(call: Function, written: &[Format], is_for_strings: bool) -> Vec<Fit> {
    let samples = samples(is_for_strings);
    let mut fit = |format: Format| {
        let (mut returns_text, mut has_right_length) = (false, false);
        let mut result = |(content, data): &(SampleKind, Vec<u8>)| {
            let got = call(&format.encode(data));
            let as_characters: String = data.iter().copied().map(char::from).collect();
            let as_text = score(got.as_deref(), as_characters.as_bytes());
            has_right_length |= got.as_ref().is_some_and(|got| got.len() == data.len());
            returns_text |= *content == SampleKind::Binary && as_text == RIGHT;
            (*content, score(got.as_deref(), data).max(as_text))
        };
        // Most calls read nothing, and need not be shown the rest.
        let mut scores: Vec<_> = samples[..3]
            .iter()
            .filter(|(_, data)| must_take(format, data))
            .map(&mut result)
            .collect();
        if scores.iter().any(|(_, score)| *score > RIGHT / 10) {
            scores.extend(
                samples[3..].iter().filter(|(_, data)| must_take(format, data)).map(result),
            );
        }
        Fit {
            has_right_length,
            ..Fit::new(Format { is_for_strings, ..format }, &scores, returns_text)
        }
    };
    let formats = plain_formats(&[written, &usual_affixes()].concat());
    let mut reads: Vec<Fit> = formats.into_iter().map(&mut fit).filter(Fit::is_near).collect();
    // A checksum or a prefix is so small a part of a text, that a reader of one format comes near to the other.
    let frame =
        |it: &Fit| (it.format.encoding.layer().is_some(), it.format.prefix, it.format.suffix);
    let best = reads.iter().map(|it| it.score).max();
    let frames = Vec::from_iter(reads.iter().filter(|it| Some(it.score) == best).map(frame));
    reads.retain(|it| frames.contains(&frame(it)));
    let data = readable(120);
    for fit in reads.iter_mut().filter(|it| written.contains(&it.format)) {
        let mut in_lines = written.to_vec();
        in_lines.retain(|it| it.has_lines() && it.on_one_line() == fit.format);
        fit.misses_lines = !in_lines.is_empty()
            && !in_lines.iter().any(|it| call(&it.encode(&data)).as_ref() == Some(&data));
    }
    reads
}
