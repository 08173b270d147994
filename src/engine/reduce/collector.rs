//! Keeps a bounded sample of the failures of a sweep.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use super::extents::{ExhaustiveSet, Extents, Label};
use super::other_profiles::OtherProfiles;
use super::sample::Sample;
use super::symptom::Symptom;
use super::witness::Witness;
use crate::engine::codec::Reply;
use crate::engine::dialect::{Departure, Departures};
use crate::engine::findings::{Footprint, Origin};
use crate::engine::judge::{Assessment, Judge, Verdict, Violation};
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Level, Op, Rule};
use crate::support::show;

/// How many requests are remembered, in case a failure depends on them.
const RECENT: usize = 16;
const RECENT_BYTES: usize = 300 << 10;
const BUCKETS: usize = 1_500;
/// Longer inputs are sampled more thinly, to keep memory flat.
const LONG: usize = 2_048;

/// Failures that look alike. A rare bug is not crowded out by a common one, as it has its own bucket.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BucketKey {
    symptom: Symptom,
    origin: Origin,
    /// The length, as a power of four.
    magnitude: u32,
    /// The length of the last, partial group.
    tail: usize,
}

struct Bucket {
    count: usize,
    /// The shortest, and the one that came when the count was last a power of two.
    samples: Vec<Sample>,
}

/// How well a text shows a departure. Lower is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// How many departures it takes to read the text.
    pub(super) departures: usize,
    /// The output is too little to show how the text was read.
    is_mute: bool,
    under_another_rule: bool,
    length: usize,
    unprintable: bool,
}

/// The best witness of a departure.
pub(super) struct Labelled {
    pub(super) rank: Rank,
    pub(super) sample: Sample,
}

/// What a sweep leaves to reduce.
pub(crate) struct Failures {
    pub(super) labelled: BTreeMap<Departure, Labelled>,
    /// Failures that the dialect does not predict.
    pub(super) residue: Vec<Sample>,
    /// A case that gave another result when it was repeated.
    pub(super) changed: Option<Sample>,
    pub(super) extents: Extents,
    pub(crate) other_profiles: OtherProfiles,
}

pub(crate) struct Collector {
    judge: Arc<Judge>,
    seen: usize,
    recent: VecDeque<Rc<Case>>,
    buckets: BTreeMap<BucketKey, Bucket>,
    labelled: BTreeMap<Departure, Labelled>,
    changed: Option<Sample>,
    extents: Extents,
    other_profiles: OtherProfiles,
    /// The dialect has foreseen that a text is accepted, but not what it gives.
    has_garbage: bool,
    /// Of the present pass through the plan.
    pub(crate) footprint: Footprint,
}

impl Collector {
    pub(crate) fn new(judge: Arc<Judge>) -> Self {
        Self {
            other_profiles: OtherProfiles::new(&judge),
            judge,
            seen: 0,
            recent: VecDeque::new(),
            has_garbage: false,
            footprint: Footprint::default(),
            buckets: BTreeMap::new(),
            labelled: BTreeMap::new(),
            changed: None,
            extents: Extents::default(),
        }
    }

    /// Begins a pass through the plan. The failures of earlier passes stay, but are not counted twice.
    pub(crate) fn begin_pass(&mut self, footprint: Footprint) {
        self.footprint = footprint;
        self.extents = Extents::default();
    }

    /// Whether there has been an error that takes other departures than `habits`, or whose exact output none predicts.
    pub(crate) fn has_error_beyond(&self, habits: Departures) -> bool {
        let is_error = |it: &Departure| self.judge.profile.level(it.rule()) == Level::Error;
        self.changed.is_some()
            || self.has_garbage
            || self.buckets.keys().any(|key| key.symptom.violation.level == Level::Error)
            || self.labelled.keys().any(|it| is_error(it) && !habits.contains(*it))
    }

    pub(crate) fn add(&mut self, origin: Origin, call: &Assessment) {
        self.seen += 1;
        self.footprint.add(origin, call);
        if call.case.call.is_plain() {
            self.other_profiles.add(&call.case, &call.reply);
        }
        match &call.verdict {
            Some(verdict) if verdict.is_explained() => self.label(origin, call, verdict),
            Some(verdict) => self.keep(origin, call, verdict),
            None => {}
        }
        self.remember(&call.case);
    }

    /// Runs `cases`, and adds them all.
    pub(crate) fn sweep(
        &mut self,
        session: &mut Session,
        origin: Origin,
        cases: impl IntoIterator<Item = Case>,
    ) {
        session.sweep(cases, &mut |call| self.add(origin, call));
    }

    /// How many departures and other symptoms have been seen. Reducing them may merge some.
    pub(crate) fn kinds(&self) -> usize {
        let symptoms: std::collections::BTreeSet<&Symptom> =
            self.buckets.keys().map(|key| &key.symptom).collect();
        self.labelled.len() + symptoms.len()
    }

    /// Keeps the call for each departure that it shows better than any before.
    fn label(&mut self, origin: Origin, call: &Assessment, verdict: &Verdict) {
        let judge = &self.judge;
        let Verdict { violation, departures, .. } = verdict;
        if self.footprint.is_taken && verdict.is_error() && !self.has_garbage {
            self.has_garbage = !judge.predicts(&call.case.input, &call.reply);
        }
        for departure in departures.iter().filter(|&it| judge.is_evidence(*violation, it)) {
            if origin.counted {
                self.extents.count(origin.name, Label::Departure(departure));
            }
            let is_empty = call.reply.output().is_none_or(<[u8]>::is_empty);
            // An alias that is misread in the spare bits still gives the natural bytes.
            let is_harmless = !verdict.is_error() && judge.format.has_invitations();
            let needs_output =
                judge.dialect.as_ref().is_some_and(|it| it.shows_in_output(departure));
            let rank = Rank {
                departures: departures.len(),
                is_mute: needs_output && (is_empty || is_harmless),
                under_another_rule: violation.rule != departure.rule(),
                length: call.case.input.len(),
                unprintable: !show::is_printable(&call.case.input),
            };
            let known = self.labelled.get(&departure);
            // A seeded case never displaces a fixed one, so witnesses do not depend on the seed.
            if known.is_none_or(|known| {
                rank < known.rank && origin.seeded == known.sample.origin.seeded
            }) {
                let seen_at = known.map_or(self.seen, |known| known.sample.seen_at);
                let sample = Sample { seen_at, ..self.sample(origin, call, verdict) };
                self.labelled.insert(departure, Labelled { rank, sample });
            }
        }
    }

    /// Takes a call that gave `before` when it was first made. Returns whether its reply has changed.
    pub(crate) fn add_repeat(&mut self, origin: Origin, call: &Assessment, before: &Reply) -> bool {
        self.seen += 1;
        let Assessment { case, reply, .. } = call;
        let has_changed = *reply != Reply::Skip && !before.same_as(reply);
        if has_changed && self.changed.is_none() {
            let verdict =
                self.judge.verdict(case, reply, Violation::error(Rule::Unstable(case.op)));
            self.changed = Some(self.sample(origin, call, &verdict));
        }
        self.remember(case);
        has_changed
    }

    pub(crate) fn note_whole(&mut self, set: ExhaustiveSet) {
        self.extents.sets.push(set);
    }

    fn remember(&mut self, case: &Case) {
        if self.recent.len() == RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(Rc::new(case.clone()));
    }

    fn sample(&self, origin: Origin, call: &Assessment, verdict: &Verdict) -> Sample {
        let mut bytes = 0;
        let fits = |case: &&Rc<Case>| {
            bytes += case.input.len();
            bytes <= RECENT_BYTES
        };
        let mut earlier: Vec<Rc<Case>> =
            self.recent.iter().rev().take_while(fits).cloned().collect();
        earlier.reverse();
        Sample {
            witness: Witness::showing(call, Symptom::of(&self.judge, call, verdict)),
            origin,
            seen_at: self.seen,
            earlier,
        }
    }

    fn keep(&mut self, origin: Origin, call: &Assessment, verdict: &Verdict) {
        let (case, symptom) = (&call.case, Symptom::of(&self.judge, call, verdict));
        if symptom.has_mixed_invitations() {
            return;
        }
        let (length, encoding) = (case.input.len(), self.judge.format.encoding);
        let unit =
            if case.op == Op::Encode { encoding.group_bytes() } else { encoding.group_symbols() };
        let key = BucketKey {
            symptom,
            origin,
            magnitude: (length + 1).ilog(4),
            tail: if length < LONG { length % unit } else { 0 },
        };
        let is_full = !self.buckets.contains_key(&key) && self.buckets.len() >= BUCKETS;
        if is_full
            && self.buckets.keys().any(|known| known.symptom.violation == key.symptom.violation)
        {
            return;
        }
        if origin.counted {
            self.extents.count(origin.name, Label::Residue(key.symptom.clone()));
        }
        let (count, shortest) = self.buckets.get(&key).map_or((1, usize::MAX), |bucket| {
            (bucket.count + 1, bucket.samples[0].witness.case.input.len())
        });
        let slot = if length < shortest {
            Some(0)
        } else {
            (count.is_power_of_two() && length < LONG).then_some(1)
        };
        let sample = slot.map(|slot| (slot, self.sample(origin, call, verdict)));
        let bucket = self.buckets.entry(key).or_insert(Bucket { count, samples: Vec::new() });
        bucket.count = count;
        match sample {
            Some((slot, sample)) if slot < bucket.samples.len() => bucket.samples[slot] = sample,
            sample => bucket.samples.extend(sample.map(|(_, sample)| sample)),
        }
    }

    pub(crate) fn finish(self) -> Failures {
        let residue = self.buckets.into_values().flat_map(|bucket| bucket.samples).collect();
        Failures {
            labelled: self.labelled,
            residue,
            changed: self.changed,
            extents: self.extents,
            other_profiles: self.other_profiles,
        }
    }
}
