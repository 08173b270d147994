//! Near-valid text, built with `arbitrary`. The fuzzer supplies the entropy, or else a seed does.

use arbitrary::{Result, Unstructured};

use super::unicode;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, PAD};

/// Bytes that decoders treat specially more often than others.
const SPECIAL: &[u8] = b"==== \n\r\t\x0b\x0c\0-_+/.,!*\x7f\x80\xff";

pub(crate) fn data(entropy: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    let longest = *entropy.choose(&[6, 6, 16, 16, 40, 200])?;
    let length = entropy.int_in_range(0..=longest)?;
    // Runs of few values bring out carries, signs, and the ends of the alphabet.
    let palette: &[u8] = entropy.choose(&[
        &[][..],
        &[],
        &[0, 0, 0, 1],
        &[0, 0xff],
        &[0x7f, 0x80, 0xfb, 0xfe, 0xff],
        b"ab \n\r\t\0=",
    ])?;
    (0..length)
        .map(|_| {
            if palette.is_empty() { entropy.arbitrary() } else { entropy.choose(palette).copied() }
        })
        .collect()
}

/// Valid text after a few edits. With `utf8`, the edits keep it a valid string.
pub(crate) fn text(entropy: &mut Unstructured<'_>, format: Format, utf8: bool) -> Result<Vec<u8>> {
    let mut text = format.bare().encode(&format.stringified(data(entropy)?));
    for _ in 0..entropy.int_in_range(1..=3)? {
        edit(entropy, format.bare(), utf8, &mut text)?;
    }
    Ok(format.add_affixes(text))
}

pub(crate) fn edit(
    entropy: &mut Unstructured<'_>,
    format: Format,
    utf8: bool,
    text: &mut Vec<u8>,
) -> Result<()> {
    // Most checks are made near the end.
    let reach = if entropy.arbitrary()? { text.len().min(8) } else { text.len() };
    let at = text.len() - entropy.int_in_range(0..=reach)?;
    let next = (at + 1).min(text.len());
    let (range, new) = match entropy.int_in_range(0..=9)? {
        0..=2 => (at..at, piece(entropy, format, utf8)?),
        3..=5 => (at..next, piece(entropy, format, utf8)?),
        6 => (at..next, Vec::new()),
        7 => (at..text.len(), vec![PAD; entropy.int_in_range(0..=8)?]),
        8 => (text.len()..text.len(), format.encode(&format.stringified(data(entropy)?))),
        _ => (
            at..next,
            text[at..next]
                .iter()
                .map(|byte| byte ^ if byte.is_ascii_alphabetic() { 0x20 } else { 0 })
                .collect(),
        ),
    };
    let edited = [&text[..range.start], &new, &text[range.end..]].concat();
    if !utf8 || str::from_utf8(&edited).is_ok() {
        *text = edited;
    }
    Ok(())
}

fn piece(entropy: &mut Unstructured<'_>, format: Format, utf8: bool) -> Result<Vec<u8>> {
    let wide = |all: Vec<char>, entropy: &mut Unstructured<'_>| {
        Ok(String::from(*entropy.choose(&all)?).into_bytes())
    };
    match entropy.int_in_range(0..=11)? {
        0..=3 => Ok(vec![*entropy.choose(format.symbols())?]),
        4..=7 => Ok(vec![*entropy.choose(SPECIAL)?]),
        8 | 9 => Ok(vec![entropy.int_in_range(0..=if utf8 { 0x7f } else { 0xff })?]),
        10 => wide(unicode::lookalikes(*entropy.choose(format.symbols())?).collect(), entropy),
        _ => wide(unicode::traps().collect(), entropy),
    }
}

/// `case` in up to four writes.
pub(crate) fn split(entropy: &mut Unstructured<'_>, case: &Case) -> Result<Case> {
    let mut offsets = (0..entropy.int_in_range(1..=3)?)
        .map(|_| entropy.int_in_range(0..=case.input.len()))
        .collect::<Result<Vec<_>>>()?;
    offsets.sort_unstable();
    offsets.dedup();
    offsets.retain(|at| (1..case.input.len()).contains(at));
    Ok(case.split_at(offsets))
}

/// Runs `build` on entropy that depends only on the three numbers.
fn seeded<T: Default>(
    seed: u64,
    stream: u64,
    index: u64,
    build: impl FnOnce(&mut Unstructured<'_>) -> Result<T>,
) -> T {
    let mix = |state: u64, more: u64| fastrand::Rng::with_seed(state ^ more).u64(..);
    let mut entropy = [0; 512];
    fastrand::Rng::with_seed(mix(mix(mix(seed, 0), stream), index)).fill(&mut entropy);
    build(&mut Unstructured::new(&entropy)).unwrap_or_default()
}

pub(super) fn random_data(seed: u64, index: u64) -> Vec<u8> {
    seeded(seed, 1, index, data)
}

/// An endless supply of near-valid texts.
pub(crate) fn random_texts(format: Format, utf8: bool, seed: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..).map(move |index| seeded(seed, 2, index, |entropy| text(entropy, format, utf8)))
}

/// The `index`th case of an open-ended search, and a split of it. Half of them are edits of `parents`.
pub(crate) fn random_case(
    format: Format,
    utf8: bool,
    seed: u64,
    index: u64,
    parents: &[Case],
) -> Vec<Case> {
    seeded(seed, 3, index, |entropy| {
        let case = match entropy.int_in_range(0..=7)? {
            0..=3 if !parents.is_empty() => {
                let mut case = entropy.choose(parents)?.clone();
                edit(entropy, format, utf8 && case.op == Op::Decode, &mut case.input)?;
                case
            }
            choice @ (4 | 5) => {
                let data = data(entropy)?.repeat(*entropy.choose(&[1, 1, 1, 1, 2, 3, 7, 23])?);
                Case::valid(
                    format,
                    if choice == 4 { Op::Encode } else { Op::Decode },
                    format.stringified(data),
                )
            }
            _ => Case::decode(text(entropy, format, utf8)?),
        };
        let stream = split(entropy, &case)?;
        Ok([case].into_iter().chain(Some(stream).filter(Case::is_stream)).collect())
    })
}
