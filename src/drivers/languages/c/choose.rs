//! Finds the convention of a function by trial. Valid samples show which is right, and invalid ones how it rejects.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::convention::{Convention, Extent, Rejection, extents};
use super::prototype::{Passing, Type};
use super::shape::{Argument, Shape};
use super::sight::{Sight, see};
use crate::drivers::languages::trial::Caller;
use crate::engine::dialect::readable;
use crate::engine::probe::variants;
use crate::spec::reference::{Encoding, Format, Op, Scheme};
use crate::support::show;

/// For all shapes of one function in one direction.
const TIME: Duration = Duration::from_secs(10);
/// The points for one sample.
const RIGHT: usize = 4;
const NEARLY_RIGHT: usize = 2;
const PLAUSIBLE: usize = 1;

/// The first is whole blocks of every encoding, and the start of the second. Only the last has NULs, and its text
/// differs between base64 and base64url.
fn samples() -> [Vec<u8>; 5] {
    let binary = b"\xfb\xff\xfe\0\x80\0zero\x01\0".to_vec();
    [readable(12), readable(24), readable(7), readable(20), binary]
}

/// The text of each sample in one format. That is empty where the format has none.
pub(super) type Texts = Vec<Vec<u8>>;

/// Those of the named formats, and of lines that are short enough for the samples to have several.
pub(super) fn known_texts() -> Vec<Texts> {
    let mut all = Vec::new();
    let lines = Format::new(Encoding::Base64).wrap(8);
    for format in Scheme::named().map(Format::of).flat_map(variants).chain([lines]) {
        let text = |data: &Vec<u8>| {
            if format.covers(Op::Encode, data) { format.encode(data) } else { Vec::new() }
        };
        let texts = Vec::from_iter(samples().iter().map(text));
        if !all.contains(&texts) {
            all.push(texts);
        }
    }
    all
}

/// A shape, and the number by which it is called.
#[derive(Clone, Copy)]
pub(super) struct Numbered<'a> {
    pub(super) number: usize,
    pub(super) shape: &'a Shape<'a>,
    /// The same for its size function.
    pub(super) size: Option<(usize, &'a Shape<'a>)>,
}

impl Numbered<'_> {
    fn see(&self, caller: &mut dyn Caller, input: &[u8], length: usize) -> Option<Sight> {
        let size = self.size.and_then(|(number, _)| see(caller, number, input, length));
        let stated = size.and_then(|it| usize::try_from(it.result).ok());
        Some(Sight { stated, ..see(caller, self.number, input, length)? })
    }
}

/// A convention with which a function gives results that fit a format.
pub(super) struct Fitting<'a> {
    pub(super) convention: Convention<'a>,
    pub(super) texts: Texts,
    pub(super) op: Op,
    number: usize,
    /// How much more than its size function says it needs, if that is right for it. Many leave out a final NUL.
    pub(super) spare_bytes: Option<usize>,
    points: usize,
    /// Every result is right.
    is_exact: bool,
    /// It stops at the length that it is told.
    heeds_length: bool,
    /// It does not, and yet the number matters to it, as a capacity would.
    refutes_length: bool,
}

/// One valid input, and what came back.
struct Seen {
    /// The number of its sample.
    sample: usize,
    input: Vec<u8>,
    sight: Sight,
}

/// The best convention of a function in one direction, and then one for each setting that selects another format.
pub(super) fn fittings<'a>(
    caller: &mut dyn Caller,
    shapes: &[Numbered<'a>],
    op: Op,
    known: &[Texts],
) -> Vec<Fitting<'a>> {
    let began = Instant::now();
    let mut all = Vec::new();
    for &shape in shapes.iter().take_while(|_| began.elapsed() < TIME) {
        match op {
            Op::Encode => all.extend(fitting(caller, shape, op, &samples(), known)),
            Op::Decode => all
                .extend(known.iter().filter_map(|texts| fitting(caller, shape, op, texts, known))),
        }
    }
    all.sort_by_key(|it| {
        (Reverse((it.points, it.heeds_length)), it.convention.shape.oddness(), it.refutes_length)
    });
    all.retain(|it| {
        it.is_exact
            || it.convention.shape.settings().iter().all(|&value| value == 0)
            || has_choice(&it.convention.shape)
    });
    let Some(best) = all.first().map(|it| it.convention.shape.clone()) else { return Vec::new() };

    all.retain(|it| differs_only_in_settings(&it.convention.shape, &best));
    all.sort_by_key(|it| it.convention.shape.settings() != best.settings());
    let (mut chosen, mut covered) = (Vec::<Fitting>::new(), BTreeSet::new());
    for fitting in all {
        let is_new_format = covered.insert(fitting.texts.clone()) && fitting.is_exact;
        let is_new_setting = chosen.iter().all(|it| it.number != fitting.number);
        if chosen.is_empty() || (is_new_format && is_new_setting) {
            chosen.push(fitting);
        }
    }
    chosen.retain_mut(|it| learn_rejections(caller, it));
    chosen
}

fn has_choice(shape: &Shape) -> bool {
    shape.function.parameters.iter().any(|it| matches!(it.kind, Type::Choice { .. }))
}

fn differs_only_in_settings(shape: &Shape, other: &Shape) -> bool {
    let mut pairs = shape.arguments.iter().zip(&other.arguments);
    pairs.all(|pair| {
        pair.0 == pair.1 || matches!(pair, (Argument::Constant(_), Argument::Constant(_)))
    })
}

fn see_valid(caller: &mut dyn Caller, shape: Numbered, inputs: &[Vec<u8>]) -> Vec<Seen> {
    let mut seen = Vec::new();
    for (sample, input) in inputs.iter().enumerate() {
        if !input.is_empty() && (shape.shape.has_length() || !input.contains(&0)) {
            let sight = shape.see(caller, input, input.len());
            seen.extend(sight.map(|sight| Seen { sample, input: input.clone(), sight }));
        }
    }
    seen
}

/// How well one shape does with the samples, or with their texts in one format.
fn fitting<'a>(
    caller: &mut dyn Caller,
    shape: Numbered<'a>,
    op: Op,
    inputs: &[Vec<u8>],
    known: &[Texts],
) -> Option<Fitting<'a>> {
    let data = samples();
    // Most shapes read nothing, and need not be shown the rest.
    let first = see(caller, shape.number, &inputs[0], inputs[0].len())?;
    if op == Op::Decode && !first.bytes?.starts_with(&data[0][..6]) {
        return None;
    }
    let seen = see_valid(caller, shape, inputs);
    let points_of = |extent: Extent| {
        let points = |it: &Seen| match (extent.output(&it.sight, it.input.len()), op) {
            (Some(text), Op::Encode) => encoder_points(text, it.sample, known),
            (Some(output), Op::Decode) if extent != Extent::Written => {
                decoder_points(output, &data[it.sample])
            }
            _ => 0,
        };
        let points = Vec::from_iter(seen.iter().map(points));
        if extent.is_told() || points.iter().all(|&it| it == RIGHT) { points } else { Vec::new() }
    };
    // A NUL that ends only some outputs may be a spare byte, which a number that is told would count.
    let rank = |extent: Extent| {
        let points = points_of(extent);
        let fits = |(it, &points): (&Seen, &usize)| points > 0 || data[it.sample].contains(&0);
        let fits_all = points.contains(&RIGHT) && seen.iter().zip(&points).all(fits);
        Reverse((fits_all, points.iter().sum::<usize>()))
    };
    let extent = extents(shape.shape).into_iter().min_by_key(|&it| rank(it))?;
    let points = points_of(extent);
    // A function for data of one size fits one sample.
    if points.iter().filter(|&&it| it > 0).count() < 3 {
        return None;
    }

    let output_of = |sample: usize| {
        let seen = seen.iter().find(|it| it.sample == sample)?;
        extent.output(&seen.sight, seen.input.len())
    };
    let is_told_length = shape.shape.has_length() || shape.shape.has(Argument::HalfLength);
    let first_sight = &seen.iter().find(|it| it.sample == 0)?.sight;
    let mut gives_first_output = |input: &[u8], length: usize| {
        let Some(sight) = see(caller, shape.number, input, length) else { return false };
        if extent.is_told() || !shape.shape.has_buffer() {
            extent.output(&sight, inputs[0].len()) == output_of(0)
        } else {
            // A length that is only guessed would hide what it writes beyond that.
            sight.bytes == first_sight.bytes
        }
    };
    let heeds_length = is_told_length
        && output_of(0).is_some()
        && gives_first_output(&inputs[0].repeat(2), inputs[0].len());
    let measures_empty_input = heeds_length && gives_first_output(&inputs[0], 0);
    let refutes_length = is_told_length && !heeds_length && !gives_first_output(&inputs[0], 1);
    let texts = match op {
        Op::Encode => {
            (0..data.len()).map(|it| output_of(it).unwrap_or_default().to_vec()).collect()
        }
        Op::Decode => inputs.to_vec(),
    };
    let right =
        seen.iter().zip(&points).filter(|(_, points)| **points > 0).map(|(seen, _)| &seen.sight);
    let rejections = status_of(shape.shape, extent, &Vec::from_iter(right));
    let extent = match format_past_nul(&seen) {
        Some(format) if extent == Extent::Nul && op == Op::Decode => Extent::NulOrText(format),
        _ => extent,
    };
    Some(Fitting {
        convention: Convention {
            shape: shape.shape.clone(),
            size: shape.size.map(|(_, it)| it.clone()),
            extent,
            rejections,
            measures_empty_input,
        },
        texts,
        op,
        number: shape.number,
        spare_bytes: spare_bytes(&seen, extent),
        points: points.iter().sum(),
        is_exact: points.iter().all(|&it| it == RIGHT),
        heeds_length,
        refutes_length,
    })
}

/// The format of the sample with NULs, if a decoder has written all of that.
fn format_past_nul(seen: &[Seen]) -> Option<Format> {
    let [.., data] = samples();
    let last = seen.last()?;
    let is_written = last.sight.bytes.as_ref()?.starts_with(&data);
    let mut formats = Scheme::named().map(Format::of).flat_map(variants);
    formats
        .find(|it| is_written && it.encoding.follows_rfc_4648() && it.encode(&data) == last.input)
}

/// An alphabet may be the codec's own, so any text of a fitting length counts for something.
fn encoder_points(text: &[u8], sample: usize, known: &[Texts]) -> usize {
    let length = samples()[sample].len();
    let symbols = Vec::from_iter(text.iter().copied().filter(|it| !b"\r\n".contains(it)));
    let is_known = |text: &[u8]| known.iter().any(|texts| texts[sample] == text);
    if !(length * 5 / 4..=2 * length + 4).contains(&text.len()) {
        0
    } else if is_known(text) {
        RIGHT
    } else if is_known(&symbols) {
        NEARLY_RIGHT
    } else if show::is_printable(&symbols) {
        PLAUSIBLE
    } else {
        0
    }
}

fn decoder_points(output: &[u8], data: &[u8]) -> usize {
    if output == data {
        RIGHT
    } else if output.len().abs_diff(data.len()) <= 4 && output.get(..3) == data.get(..3) {
        PLAUSIBLE
    } else {
        0
    }
}

/// A number that is the same for all valid samples is a status. One that grows with them is 0 only for a failure.
fn status_of(shape: &Shape, extent: Extent, valid: &[&Sight]) -> Vec<Rejection> {
    let is_number = matches!(shape.function.result, Type::Integer(_) | Type::Choice { .. });
    if !is_number || extent == Extent::Result {
        Vec::new()
    } else if valid.iter().all(|it| it.result == valid[0].result) {
        vec![Rejection::ResultIsNot(valid[0].result)]
    } else if valid.iter().all(|it| it.result > 0) {
        vec![Rejection::ZeroResult]
    } else {
        Vec::new()
    }
}

/// Adds the signs by which a decoder tells of invalid text. Returns whether the convention is safe to use.
fn learn_rejections(caller: &mut dyn Caller, fitting: &mut Fitting) -> bool {
    let (convention, text) = (&mut fitting.convention, &fitting.texts[0]);
    if fitting.op == Op::Encode {
        return true;
    }
    let Some(valid) = see(caller, fitting.number, text, text.len()) else { return false };
    // A decoder that only stops at a flaw has some output for each of these.
    let flawed = [
        &b"\x01\x01\x01\x01\x01\x01\x01\x01"[..],
        b"\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f",
        b"1",
        b"=1=1",
    ]
    .map(|end| [text, end].concat());
    let mut accepted = Vec::new();
    for input in &flawed {
        match see(caller, fitting.number, input, input.len()) {
            Some(sight) if convention.rejects(&sight, input.len()) => {}
            Some(sight) => accepted.push((sight, input.len())),
            // It may have told of the flaw through the pointer that it did not get.
            None if convention.shape.has(Argument::Null) => return false,
            None => {}
        }
    }
    for (at, parameter, argument) in convention.shape.each() {
        let is_flag = argument == Argument::Constant(0) && parameter.passing != Passing::Value;
        let success = valid.numbers[at];
        let is_status =
            is_flag && convention.extent != Extent::Count(at) && (0..=1).contains(&success);
        if is_status && accepted.iter().any(|(sight, _)| sight.numbers[at] != success) {
            convention.rejections.push(Rejection::NumberIsNot(at, success));
        }
    }
    let is_empty = |(sight, length): &(Sight, usize)| {
        !convention.rejects(sight, *length)
            && convention.extent.output(sight, *length).is_some_and(<[u8]>::is_empty)
    };
    if accepted.iter().any(is_empty) {
        convention.rejections.push(Rejection::NoOutput);
    }
    true
}

fn spare_bytes(seen: &[Seen], extent: Extent) -> Option<usize> {
    let mut spare = 0;
    for Seen { input, sight, .. } in seen {
        let Some(output) = extent.output(sight, input.len()) else { continue };
        let stated = sight.stated.filter(|it| (output.len()..=output.len() + 8).contains(it))?;
        if stated == output.len() && sight.bytes.as_ref()?.get(stated) == Some(&0) {
            spare = 1;
        }
    }
    Some(spare)
}
