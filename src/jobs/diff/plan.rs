//! The cases of a comparison: the audit's plain calls for each format, and variants of the user's token.

use std::collections::BTreeMap;

use super::{Comparison, Options};
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, PAD, Profile};

const RANDOM_TEXTS: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListKind {
    Sample,
    /// A part of this format's plan that no seed changes, with the edition that brought it.
    Fixed(Format, u32),
    Other,
}

/// Cases of one operation.
pub(super) struct List {
    pub(super) source: ListKind,
    pub(super) cases: Box<dyn Iterator<Item = Case>>,
}

/// All lists for the sides of `result`, in which it notes what is left out and whether differences can be counted.
pub(super) fn of_comparison(
    result: &mut Comparison,
    options: &Options,
    is_costly: bool,
) -> Vec<List> {
    let mut formats: Vec<Format> = Vec::new();
    for side in &result.sides {
        if !formats.contains(&side.format) {
            formats.push(side.format);
        }
    }
    let waivers =
        Vec::from_iter(options.waivers.iter().filter(|it| it.subject(&result.sides).is_some()));
    let case_limit = if is_costly {
        options.case_limit.or(Some(plan::COSTLY_CASE_LIMIT / formats.len()))
    } else if waivers.iter().any(|waiver| waiver.cases.is_some()) {
        // A sample cannot tell whether a second difference hides behind a waived one.
        None
    } else {
        options.case_limit
    };
    if case_limit.is_none() {
        result.tallies = Some(BTreeMap::new());
    }

    let mut all = Vec::new();
    if let Some(sample) = options.sample {
        all.extend(of_sample(&formats, sample));
    }
    for &format in &formats {
        all.extend(of_format(format, options.seed, case_limit, &mut result.left_out));
    }
    all.extend(lists(ListKind::Other, waivers.iter().map(|waiver| waiver.case.clone()).collect()));
    all
}

/// One list for each operation.
fn lists(source: ListKind, cases: Vec<Case>) -> [List; 2] {
    let (data, texts): (Vec<Case>, Vec<Case>) =
        cases.into_iter().partition(|case| case.op == Op::Encode);
    [data, texts].map(|cases| List { source, cases: Box::new(cases.into_iter()) })
}

/// The audit's plan for a format. Adds what a case limit leaves out.
fn of_format(
    format: Format,
    seed: u64,
    case_limit: Option<usize>,
    left_out: &mut usize,
) -> Vec<List> {
    let mut first = plan::vector_cases(format);
    first.extend(dialect::most_telling(format).into_iter().map(Case::decode));
    let mut all = Vec::from(lists(ListKind::Fixed(format, 1), first));
    for section in plan::fixed_plan(format).into_iter().filter(|section| section.is_plain()) {
        let quota = section.quota(case_limit);
        *left_out += section.len - quota;
        let source = ListKind::Fixed(format, section.since);
        all.push(List { source, cases: Box::new(section.cases(quota)) });
    }
    let random = case_limit.map_or(RANDOM_TEXTS, |case_limit| RANDOM_TEXTS.min(case_limit / 10));
    *left_out += RANDOM_TEXTS - random;
    let texts = plan::random_texts(format, false, seed).take(random).map(Case::decode);
    all.push(List { source: ListKind::Other, cases: Box::new(texts) });
    all
}

/// The token, its data, and the token with one thing changed: the changes that are likeliest by accident first.
fn of_sample(formats: &[Format], sample: &[u8]) -> [List; 2] {
    let (format, group) = (formats[0], formats[0].encoding.group_symbols());
    let end = sample.iter().rposition(|&byte| !format.is_pad(byte)).map_or(0, |last| last + 1);
    let (symbols, last) = (&sample[..end], end.saturating_sub(1));
    let spliced = |at: usize, count: usize, piece: &[u8]| {
        [&sample[..at], piece, &sample[(at + count).min(sample.len())..]].concat()
    };
    let middle = end / 2 / group * group;
    let places = [(middle + group / 2).min(end), middle, 0, end, sample.len()];

    let mut texts = vec![sample.to_vec(), sample.to_ascii_lowercase(), sample.to_ascii_uppercase()];
    // The next symbols come first, as they differ only in spare bits.
    let next =
        sample.get(last).and_then(|&symbol| format.alphabet().value(symbol)).map_or(0, usize::from);
    let others = format.symbols().iter().cycle().skip(next).take(format.symbols().len());
    texts.extend(others.map(|&symbol| spliced(last, 1, &[symbol])));
    for cut in 0..group.min(end) {
        let padded = |pads: usize| [&symbols[..end - cut], &vec![PAD; pads]].concat();
        texts.extend((0..=2 * group).map(padded));
    }
    texts.extend([
        sample.repeat(2),
        [sample, &format.encode(b"f")].concat(),
        [b"0x", sample].concat(),
    ]);
    let likely = b" \n=-_+/.".iter().copied().chain(b'!'..=b'~').chain(0..=0xff);
    for byte in likely.filter(|&byte| !format.is_symbol(byte)) {
        texts.extend(places.map(|at| spliced(at, 0, &[byte])));
        texts.push(spliced(places[0].min(last), 1, &[byte]));
    }
    let mut seen = std::collections::HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    let data = formats.iter().find_map(|&format| Profile::Rfc.read(format, sample).natural);
    lists(
        ListKind::Sample,
        data.map(Case::encode).into_iter().chain(texts.into_iter().map(Case::decode)).collect(),
    )
}

/// A minimal witness behind the whole groups of the token.
pub(super) fn grafted(format: Format, sample: &[u8], witness: &Case) -> Option<Case> {
    let format = format.on_one_line();
    let symbols = sample.iter().take_while(|&&byte| !format.is_pad(byte)).count();
    let start = &sample[..symbols - symbols % format.encoding.group_symbols()];
    let start = if witness.op == Op::Encode {
        Profile::Rfc.read(format, start).natural?
    } else {
        start.to_vec()
    };
    (!start.is_empty()).then(|| witness.with_input([start, witness.input.clone()].concat()))
}
