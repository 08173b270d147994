//! The result of a comparison.

use std::collections::BTreeMap;

use super::AgreeingCall;
use super::difference::{Difference, Key, Pair};
use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Mark, Status};
use crate::spec::reference::{Format, Op, Profile, Validity};
use crate::spec::vectors::{Sighting, Vector, VectorFile};
use crate::support::hex;

#[derive(Clone)]
pub(crate) struct Side {
    pub(crate) codec: String,
    pub(crate) version: String,
    pub(crate) format: Format,
}

/// What a baseline stores of the cases that show one difference.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// How many there are in the plan's first edition.
    pub(super) cases: usize,
    /// Those of the editions up to `EDITION_OF_DIGESTS`, with both results.
    pub(super) mark: Mark,
}

/// Stored digests hold the sections up to this edition, so a later one must not be added to them.
pub(super) const EDITION_OF_DIGESTS: u32 = 5;

impl Tally {
    pub(super) fn digest(self) -> String {
        format!("{:x}", self.mark.sum)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Comparison {
    pub(crate) sides: Vec<Side>,
    pub(crate) seed: u64,
    pub(crate) compared: usize,
    pub(crate) left_out: usize,
    pub(crate) differences: Vec<Difference>,
    /// If those may be built from the user's token: the ones that show without it.
    pub(super) without_sample: Option<Vec<Difference>>,
    /// Where the fixed plan shows each difference, if all of it ran.
    pub(super) tallies: Option<BTreeMap<(Key, Pair), Tally>>,
    /// Entries of the baseline that no longer hold, in words.
    pub(crate) stale: Vec<String>,
    /// Each with the sides that it is about.
    pub(crate) unchecked: Vec<(Vec<usize>, Unchecked)>,
    pub(crate) problems: Vec<String>,
    /// A call for each side, with which they were seen to agree.
    pub(crate) remedies: Vec<AgreeingCall>,
}

impl Comparison {
    pub(crate) fn failed(problem: String) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }

    pub(crate) fn status(&self) -> Status {
        if !self.problems.is_empty() {
            Status::Incomplete
        } else if !self.stale.is_empty() || self.differences.iter().any(|it| it.waived.is_none()) {
            Status::Fail
        } else {
            Status::Pass
        }
    }

    /// The differences whose witnesses may be written to a file that lasts.
    pub(super) fn storable(&self) -> &[Difference] {
        self.without_sample.as_ref().unwrap_or(&self.differences)
    }

    /// How many differences only the user's token shows.
    pub(crate) fn only_in_sample(&self) -> usize {
        let is_stored = |own: &Difference, pair: &Pair| {
            self.storable().iter().any(|it| it.key == own.key && it.pairs.contains(pair))
        };
        self.differences
            .iter()
            .filter(|own| !own.pairs.iter().all(|pair| is_stored(own, pair)))
            .count()
    }

    pub(super) fn tally(&self, subject: (Key, Pair)) -> Option<Tally> {
        Some(self.tallies.as_ref()?.get(&subject).copied().unwrap_or_default())
    }

    /// The sides, in groups within which no two differ. An incomplete run has shown no agreement.
    pub(crate) fn groups(&self) -> Vec<Vec<usize>> {
        let differ = |a: usize, b: usize| {
            self.differences
                .iter()
                .any(|it| it.pairs.contains(&(a, b)) || it.pairs.contains(&(b, a)))
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        if !self.problems.is_empty() {
            return groups;
        }
        for side in 0..self.sides.len() {
            match groups.iter_mut().find(|group| group.iter().all(|&other| !differ(side, other))) {
                Some(group) => group.push(side),
                None => groups.push(vec![side]),
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }

    /// What the RFC says of each witness, in the format of each side that it concerns.
    pub(crate) fn vector_file(&self) -> VectorFile {
        let mut vectors = Vec::new();
        for difference in self.storable() {
            let is_concerned = |side: &usize| {
                difference.pairs.iter().any(|pair| pair.0 == *side || pair.1 == *side)
            };
            vectors.extend(
                (0..self.sides.len())
                    .filter(is_concerned)
                    .map(|side| self.vector(difference, side)),
            );
        }
        VectorFile::new("texts on which codecs differ, minimized by basediff", vectors)
    }

    fn vector(&self, difference: &Difference, side: usize) -> Vector {
        let (Side { codec, version, format }, input) = (&self.sides[side], &difference.case.input);
        let (op, input, reply) = match &difference.written {
            Some(text) if difference.is_writer(side) => {
                (Op::Encode, input, Reply::Ok(text.clone()))
            }
            Some(text) => (Op::Decode, text, difference.replies[side].clone()),
            None => (difference.case.op, input, difference.replies[side].clone()),
        };
        let mut vector = match op {
            Op::Encode => {
                Vector::new(*format, Validity::Valid, input.clone(), format.encode(input))
            }
            Op::Decode => {
                let reading = Profile::Rfc.read(*format, input);
                let rules = reading.rule.iter().map(ToString::to_string).collect();
                Vector { rules, ..Vector::of_text(*format, Profile::Rfc, input, &reading) }
            }
        };
        vector.comment = format!("codecs differ: {}", difference.key.kind);
        vector.found = vec![Sighting {
            codec: codec.clone(),
            version: version.clone(),
            outcome: reply.kind().to_string(),
            output: reply.output().map(hex::encode),
            ..Sighting::default()
        }];
        vector
    }
}
