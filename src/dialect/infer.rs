//! Fits a dialect to what a decoder does with the probes.

use std::collections::HashMap;

use super::model::{Axes, Class, Dialect, Place, Refusal, Wide};
use super::{Prediction, probes};
use crate::codec::Outcome;
use crate::reference::{Format, Profile};

type Observations = HashMap<Vec<u8>, Outcome>;

/// Probes with their outcomes. Those that the decoder did not answer are left out.
struct Evidence<'a>(Vec<(&'a [u8], &'a Outcome)>);

impl<'a> Evidence<'a> {
    fn of(texts: &'a [Vec<u8>], seen: &'a Observations) -> Self {
        let known = texts.iter().filter_map(|text| Some((text.as_slice(), seen.get(text)?)));
        Self(known.filter(|(_, outcome)| **outcome != Outcome::Skip).collect())
    }

    /// How many probes `dialect` gets wrong, counting no further than `limit`. A crash counts as a rejection.
    fn misses(&self, dialect: &Dialect, limit: usize) -> usize {
        let is_miss = |(text, outcome): &&(&[u8], &Outcome)| match dialect.predict(text) {
            None => outcome.output().is_some(),
            prediction => !Prediction::holds(prediction.as_ref(), outcome),
        };
        self.0.iter().filter(is_miss).take(limit).count()
    }
}

/// Infers a dialect. `ask` runs texts through the decoder, and adds the outcomes to the observations.
pub(crate) fn infer(
    format: Format,
    profile: Profile,
    ask: &mut dyn FnMut(Vec<Vec<u8>>, &mut Observations),
) -> Dialect {
    let mut dialect = Dialect::strict(format, profile);
    let format = dialect.format;
    let mut seen = Observations::new();
    let mut ask = |mut texts: Vec<Vec<u8>>, seen: &mut Observations| {
        texts.retain(|text| !seen.contains_key(text));
        ask(texts, seen);
    };

    let (texts, not_utf8) = (probes::for_axes(format), vec![0xff]);
    ask([texts.clone(), vec![not_utf8.clone()]].concat(), &mut seen);
    dialect.takes_str = seen.get(&not_utf8) == Some(&Outcome::Skip);
    fit_axes(&mut dialect, &Evidence::of(&texts, &seen));

    let highest = if dialect.takes_str { 0x7f } else { 0xff };
    // The bytes of a line end occur together, so they are fitted as one, and first.
    let foreign =
        (0..=highest).filter(|byte| dialect.is_foreign(*byte) && !format.line_end().contains(byte));
    let odd_ones = Some(format.line_end().to_vec())
        .filter(|end| !end.is_empty())
        .into_iter()
        .chain(foreign.map(|byte| vec![byte]));
    let mut odd_ones: Vec<(Vec<Vec<u8>>, Vec<u8>)> =
        odd_ones.map(|odd| (probes::contexts(format, &odd), odd)).collect();
    ask(
        odd_ones.iter().flat_map(|(texts, _)| texts[..probes::FIRST_CONTEXTS].to_vec()).collect(),
        &mut seen,
    );
    odd_ones.retain(|(texts, _)| {
        Evidence::of(&texts[..probes::FIRST_CONTEXTS], &seen).misses(&dialect, 1) > 0
    });
    ask(odd_ones.iter().flat_map(|(texts, _)| texts.clone()).collect(), &mut seen);
    for (texts, odd) in &odd_ones {
        let fills_a_place = Evidence::of(&texts[probes::MID_GROUP..=probes::MID_GROUP], &seen)
            .misses(&dialect, 1)
            > 0;
        fit_class(&mut dialect, odd, &Evidence::of(texts, &seen), fills_a_place);
    }
    let folds = |byte: u8| {
        format.other_case(byte).is_none_or(|symbol| {
            dialect.classes[usize::from(byte)] == dialect.classes[usize::from(symbol)]
        })
    };
    dialect.folds_case = format.encoding.has_case() && (0..=255).all(folds);

    if dialect.takes_str {
        let texts = probes::for_wide(format);
        ask(texts.clone(), &mut seen);
        fit_wide(&mut dialect, &Evidence::of(&texts, &seen));
    }
    dialect
}

/// A decoder that fails silently seems to accept everything, which leads a search from the strict
/// dialect astray. So the search also starts from there.
fn fit_axes(dialect: &mut Dialect, evidence: &Evidence) {
    let strict = dialect.axes;
    let mut descend = |start: Axes| {
        dialect.axes = start;
        (improve_axes(dialect, evidence, strict), dialect.axes)
    };
    let first = descend(strict);
    let second = (first.0 > 0).then(|| descend(Axes { refusal: Refusal::Silent, ..strict }));
    dialect.axes = second.filter(|second| second.0 < first.0).unwrap_or(first).1;
}

/// Changes one axis at a time while that helps, and two at a time when it no longer does. Returns the misses left.
fn improve_axes(dialect: &mut Dialect, evidence: &Evidence, strict: Axes) -> usize {
    let mut best = evidence.misses(dialect, usize::MAX);
    let setters: Vec<fn(&mut Axes)> = Axes::SETTERS.concat();
    let changed = |mut axes: Axes, set: &fn(&mut Axes)| {
        set(&mut axes);
        axes
    };
    let neighbours = |axes: Axes| {
        setters.iter().map(move |set| changed(axes, set)).filter(move |other| *other != axes)
    };
    while best > 0 {
        let start = dialect.axes;
        let mut winner = start;
        for depth in [1, 2] {
            let candidates: Vec<Axes> = if depth == 1 {
                neighbours(start).collect()
            } else {
                neighbours(start).flat_map(neighbours).collect()
            };
            for candidate in candidates {
                dialect.axes = candidate;
                let misses = evidence.misses(dialect, best);
                if misses < best {
                    (best, winner) = (misses, candidate);
                }
            }
            if winner != start {
                break;
            }
        }
        dialect.axes = winner;
        if winner == start {
            break;
        }
    }
    // An axis that explains nothing goes back to its strict value.
    for values in Axes::SETTERS {
        let fitted = dialect.axes;
        values
            .iter()
            .filter(|set| changed(strict, set) == strict)
            .for_each(|set| set(&mut dialect.axes));
        if evidence.misses(dialect, best + 1) > best {
            dialect.axes = fitted;
        }
    }
    best
}

fn fit_class(dialect: &mut Dialect, bytes: &[u8], evidence: &Evidence, fills_a_place: bool) {
    let set = |dialect: &mut Dialect, class: Class| {
        bytes.iter().for_each(|&byte| dialect.classes[usize::from(byte)] = class)
    };
    let rejecting = evidence.misses(dialect, usize::MAX);
    let values = 0..dialect.format.symbols().len() as u8;
    let candidates = (Place::ALL.into_iter().map(Class::Skip))
        .chain([Class::Stop])
        .chain(values.map(Class::Symbol))
        .chain(dialect.format.encoding.has_padding().then_some(Class::Pad))
        .chain(fills_a_place.then_some(Class::Garbage));
    // One miss is allowed if the class still explains much, as a second bug may spoil a probe.
    let (mut best, mut winner) = (if rejecting > 3 { 2 } else { 1 }, Class::Reject);
    for class in candidates {
        set(dialect, class);
        let misses = evidence.misses(dialect, best);
        if misses < best {
            (best, winner) = (misses, class);
        }
    }
    set(dialect, winner);
}

fn fit_wide(dialect: &mut Dialect, evidence: &Evidence) {
    // What the decoder does with most odd ASCII, it is likely to do with every other unit.
    let usual = dialect.classes[usize::from(b'~')];
    let classes = [
        Class::Reject,
        Class::Skip(Place::Anywhere),
        Class::Stop,
        Class::Symbol(0),
        usual,
        Class::Garbage,
    ];
    let mut candidates =
        vec![(Wide::Units(Class::Reject), Class::Reject), (Wide::RejectUpFront, Class::Reject)];
    for class in classes {
        candidates
            .extend([Wide::Units(class), Wide::Bytes, Wide::LowByte].map(|wide| (wide, class)));
    }
    let mut set = |(wide, high_bytes): (Wide, Class)| {
        dialect.wide = wide;
        dialect.classes[0x80..].fill(high_bytes);
        evidence.misses(dialect, usize::MAX)
    };
    if let Some(winner) = candidates.into_iter().min_by_key(|&candidate| set(candidate)) {
        set(winner);
    }
}
