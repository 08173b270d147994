//! What a codec is asked: exhaustive sets, sweeps, and seeded structured cases.

mod affixes;
mod base85;
mod calls;
mod checksums;
mod content;
mod digits;
mod every_byte;
mod exhaustive;
mod lengths;
mod placements;
mod runs;
mod streams;
mod strings;
pub(crate) mod structured;
#[cfg(test)]
mod tests;
mod unicode;
mod wrappers;

use std::rc::Rc;

pub(crate) use structured::{random_case, random_texts};

use crate::engine::codec::{Abilities, Offer};
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Format, Op};

/// How many cases of the plan a codec gets when each one costs a process.
pub(crate) const COSTLY_CASE_LIMIT: usize = 2_000;

/// Baselines store what fails in each section, so a released section never changes, nor does its name.
/// A wider plan adds sections, under the next edition.
pub(crate) const EDITION: u32 = 5;

type OtherCalls = Rc<dyn Fn(&Case) -> Vec<Call>>;

/// A numbered set of cases. They are made on demand, so a plan takes almost no memory.
pub(crate) struct Section {
    pub(crate) name: &'static str,
    pub(crate) op: Op,
    pub(crate) len: usize,
    /// The section's share of a sampled plan, in thousandths.
    pub(crate) share: usize,
    /// If the section holds every input of a kind: their length, and what to call them.
    pub(crate) exhausts: Option<(usize, &'static str)>,
    pub(crate) streams: bool,
    /// The edition of the plan that brought it.
    pub(crate) since: u32,
    /// What a codec has to offer for it.
    needs: Option<Offer>,
    /// The calls with which each case is run again, straight after it.
    other_calls: Option<OtherCalls>,
    case: Rc<dyn Fn(usize) -> Case>,
}

impl Section {
    fn new(
        name: &'static str,
        op: Op,
        share: usize,
        len: usize,
        input: impl Fn(usize) -> Vec<u8> + 'static,
    ) -> Self {
        Self::of_cases(name, op, share, len, move |index| Case::new(op, input(index)))
    }

    fn of_cases(
        name: &'static str,
        op: Op,
        share: usize,
        len: usize,
        case: impl Fn(usize) -> Case + 'static,
    ) -> Self {
        let case = Rc::new(case);
        Self {
            name,
            op,
            len,
            share,
            exhausts: None,
            streams: false,
            since: 1,
            needs: None,
            other_calls: None,
            case,
        }
    }

    pub(crate) fn list(name: &'static str, op: Op, share: usize, inputs: Vec<Vec<u8>>) -> Self {
        Self::new(name, op, share, inputs.len(), move |index| inputs[index].clone())
    }

    /// Each piece of data, to be encoded; then the reference's text for it, to be decoded.
    fn both_ways(
        format: Format,
        name: &'static str,
        share: usize,
        len: usize,
        data: impl Fn(usize) -> Vec<u8> + Clone + 'static,
    ) -> [Self; 2] {
        let data = move |index| format.fitted(data(index));
        let encode = Self::new(name, Op::Encode, share, len, data.clone());
        [encode, Self::new(name, Op::Decode, share, len, move |index| format.encode(&data(index)))]
    }

    /// The same section, with all of its data such that the format covers it.
    fn fitted(self, format: Format) -> Self {
        if self.op == Op::Decode || format.takes_any_data() {
            return self;
        }
        let case = Rc::clone(&self.case);
        let case = Rc::new(move |index| {
            let case = case(index);
            case.with_input(format.fitted(case.input.clone()))
        });
        Self { case, exhausts: self.exhausts.filter(|_| !format.is_for_strings), ..self }
    }

    /// The same section, with the affixes of `format` around each of its texts.
    fn affixed(self, format: Format) -> Self {
        if self.op == Op::Encode || !format.has_affixes() {
            return self;
        }
        let (case, added) = (Rc::clone(&self.case), format.add_affixes(Vec::new()).len());
        let case = Rc::new(move |index| Case::decode(format.add_affixes(case(index).input)));
        Self { case, exhausts: self.exhausts.map(|(length, what)| (length + added, what)), ..self }
    }

    fn complete_for(self, length: usize, what: &'static str) -> Self {
        Self { exhausts: Some((length, what)), ..self }
    }

    /// Whether all its cases are plain calls.
    pub(crate) fn is_plain(&self) -> bool {
        !self.streams && self.other_calls.is_none()
    }

    /// Whether a codec has the calls that it takes.
    pub(crate) fn suits(&self, abilities: Abilities) -> bool {
        self.needs.is_none_or(|offer| abilities.offers(self.op, offer))
            && abilities.has(self.op)
            && (abilities.has_streams() || !self.streams)
    }

    /// How many cases run when the whole plan is held to `case_limit`.
    pub(crate) fn quota(&self, case_limit: Option<usize>) -> usize {
        match case_limit {
            // A split is judged against the whole input before it, so streams are not sampled.
            Some(case_limit) if !self.streams => {
                self.len.min((case_limit.saturating_mul(self.share) / 1000).max(1))
            }
            _ => self.len,
        }
    }

    /// `quota` cases in order, one from each of as many equal stretches.
    pub(crate) fn cases(&self, quota: usize) -> impl Iterator<Item = Case> + use<> {
        let (mut rng, len, case) = (fastrand::Rng::with_seed(0), self.len, Rc::clone(&self.case));
        let other_calls = self.other_calls.clone();
        let plain = (0..quota).map(move |nth| {
            let stretch = nth * len / quota..(nth + 1) * len / quota;
            case(if nth == 0 || stretch.len() == 1 { stretch.start } else { rng.usize(stretch) })
        });
        plain.flat_map(move |case| {
            let others: Vec<Case> =
                other_calls.iter().flat_map(|of| of(&case)).map(|call| case.with(call)).collect();
            [case].into_iter().chain(others)
        })
    }
}

/// The cases of every vector for this format's encoding.
pub(crate) fn vector_cases(format: Format) -> Vec<Case> {
    let own = crate::spec::vectors::builtin_for(format.encoding);
    let mut seen = std::collections::HashSet::new();
    own.iter()
        .map(|vector| vector.adapted(format, Default::default()))
        .flat_map(|vector| {
            vector.ops().map(|op| Case::new(op, vector.input(op))).collect::<Vec<_>>()
        })
        .filter(|case| seen.insert(case.clone()))
        .collect()
}

/// The part of the plan that does not depend on the seed, small inputs first.
pub(crate) fn fixed_plan(format: Format) -> Vec<Section> {
    let bare = format.bare();
    let affixed =
        |sections: Vec<Section>| Vec::from_iter(sections.into_iter().map(|it| it.affixed(format)));
    let parts = [
        affixed(exhaustive::sections(bare)),
        lengths::short(format),
        affixed(every_byte::sections(bare)),
        affixed(vec![wrappers::section(bare), unicode::section(bare)]),
        affixed(content::sections(bare)),
        affixed(placements::sections(bare)),
        streams::sections(format),
        affixed(digits::sections(bare)),
        affixed(lengths::long(bare)),
        lengths::between(format),
        affixed(vec![every_byte::long(bare)]),
        calls::sections(format),
        affixed(Vec::from_iter(lengths::longest_invalid(bare))),
        affixed(checksums::sections(bare)),
        affixed(base85::sections(bare)),
        Vec::from_iter(affixes::section(format)),
        streams::with_empty_chunks(format),
        strings::sections(format),
        affixed(Vec::from_iter(runs::section(bare))),
        calls::other_chars(format),
    ];
    parts.into_iter().flatten().map(|section| section.fitted(format)).collect()
}

/// Seeded data to encode, and its text to decode.
pub(crate) fn random_data(format: Format, seed: u64) -> [Section; 2] {
    Section::both_ways(format, "random data", 20, 8_000, move |index| {
        structured::random_data(seed, index as u64)
    })
}

/// Data that does not repeat, so that a block which is dropped, doubled or swapped shows.
pub(crate) fn varied(length: usize) -> Vec<u8> {
    let mut data = vec![0; length];
    fastrand::Rng::with_seed(4648).fill(&mut data);
    data
}

/// Varied data for a flaw to stand in. For a codec of strings it is ASCII, which is UTF-8 wherever it is cut.
pub(crate) fn filler(format: Format, length: usize) -> Vec<u8> {
    let mask = if format.is_for_strings { 0x7f } else { 0xff };
    varied(length).into_iter().map(|byte| byte & mask).collect()
}
