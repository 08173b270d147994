//! Shrinks the failures that the dialect does not predict, and makes one finding of each cause.

use std::collections::{BTreeMap, HashMap};

use super::cause::Cause;
use super::sample::Sample;
use super::shrink_bytes::size_class;
use super::shrink_witness::shrink_witness;
use super::summary::finding_of;
use super::symptom::Symptom;
use super::witness::Witness;
use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::Finding;
use crate::engine::judge::{Judge, TextForm, Violation};
use crate::engine::session::Session;
use crate::spec::reference::{Level, Rule};

/// A rule gets no more findings than this from residue. Further causes are counted.
const FINDINGS_PER_RULE: usize = 4;

/// Faults at different sites are surely different, so there may be more of them.
const SITES_PER_RULE: usize = 10;

/// A failure of the sweep, and what it shrinks to.
#[derive(Clone)]
pub(crate) struct Shrunk {
    pub(crate) sample: Sample,
    pub(crate) witness: Witness,
}

pub(super) struct Group {
    /// The member that shows the cause best.
    best: Shrunk,
    pub(super) symptoms: Vec<Symptom>,
    found_at: usize,
    calls: usize,
}

#[derive(Default)]
pub(super) struct Grouping {
    pub(super) groups: Vec<Group>,
    /// The place of each cause in `groups`.
    places: HashMap<Cause, usize>,
    /// The members of all groups.
    pub(super) shrunk: Vec<Shrunk>,
    /// The samples that a fresh codec did not repeat.
    pub(super) unconfirmed: Vec<Sample>,
}

impl Grouping {
    pub(super) fn of(session: &mut Session, samples: Vec<Sample>) -> Self {
        let mut grouping = Self::default();
        for sample in in_turn(samples) {
            if session.raw.may_shrink() {
                grouping.add_shrunk(session, sample);
            } else {
                grouping.add_as_it_is(session, sample);
            }
        }
        grouping.confirm_and_cap(session);
        grouping
    }

    fn add_shrunk(&mut self, session: &mut Session, sample: Sample) {
        let before = session.raw.calls;
        if self
            .groups
            .iter()
            .any(|group| starts_like(session, &sample.witness, &group.best.witness))
        {
            return;
        }
        let Witness { case, reply, .. } = &sample.witness;
        if *reply != Reply::Hang && !repeats(reply, &session.raw.call(case)) {
            return self.unconfirmed.push(sample);
        }
        let witness = shrink_witness(session, sample.witness.clone());
        let cause = Cause::of(session, &witness);
        self.add(&session.judge, cause, Shrunk { sample, witness }, session.raw.calls - before);
    }

    /// Once calls have run out, a failure can be told apart only by its rule, its site and its first words.
    fn add_as_it_is(&mut self, session: &mut Session, sample: Sample) {
        let new = Shrunk { witness: sample.witness.clone(), sample };
        let symptom = &new.witness.symptom;
        let is_known = |known: &Symptom| known.is_alike(symptom) || (known.drops && symptom.drops);
        if self.groups.iter().flat_map(|group| &group.symptoms).any(is_known) {
            self.shrunk.push(new);
        } else {
            let cause = Cause::of(session, &new.witness);
            self.add(&session.judge, cause, new, 0);
        }
    }

    fn add(&mut self, judge: &Judge, cause: Cause, new: Shrunk, calls: usize) {
        self.shrunk.push(new.clone());
        let (symptom, found_at) = (new.witness.symptom.clone(), new.sample.seen_at);
        let Some(&at) = self.places.get(&cause) else {
            self.places.insert(cause, self.groups.len());
            return self.groups.push(Group { best: new, symptoms: vec![symptom], found_at, calls });
        };
        let group = &mut self.groups[at];
        group.found_at = group.found_at.min(found_at);
        group.symptoms.push(symptom);
        // A seeded case never displaces a fixed one, so witnesses do not depend on the seed.
        let may_displace = new.sample.origin.seeded == group.best.sample.origin.seeded;
        if may_displace && Rank::of(judge, &new.witness) < Rank::of(judge, &group.best.witness) {
            group.best = new;
            group.calls = calls;
        }
    }

    fn confirm_and_cap(&mut self, session: &mut Session) {
        let mut told: HashMap<Violation, usize> = HashMap::new();
        let mut untold: BTreeMap<Rule, usize> = BTreeMap::new();
        for mut group in std::mem::take(&mut self.groups) {
            let Symptom { violation, ref site, .. } = group.best.witness.symptom;
            let most = if site.is_some() { SITES_PER_RULE } else { FINDINGS_PER_RULE };
            let count = told.entry(violation).or_default();
            if *count >= most {
                *untold.entry(violation.rule).or_default() += 1;
            } else if confirm(session, &mut group.best) {
                *count += 1;
                self.groups.push(group);
            } else {
                self.shrunk.retain(|member| member.witness.case != group.best.witness.case);
                self.unconfirmed.push(group.best.sample);
            }
        }
        for (rule, count) in untold {
            session.raw.ledger.leave_unchecked(Unchecked::MoreCauses(rule, count));
        }
    }
}

/// How well a witness shows its cause. Lower is better. Where a cause breaks several rules, a memory fault or else
/// lost data is the one to show.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    level: Level,
    is_no_memory_fault: bool,
    drops_harmlessly: bool,
    is_lenient: bool,
    has_empty_chunk: bool,
    length: usize,
    splits: usize,
    is_other_call: bool,
    /// Of valid input, the least data comes first. Of any other, the first that was met stays.
    data: Option<Vec<u8>>,
}

impl Rank {
    fn of(judge: &Judge, witness: &Witness) -> Self {
        let Witness { case, symptom, .. } = witness;
        let is_valid = symptom.form == TextForm::Canonical;
        Self {
            level: symptom.violation.level,
            is_no_memory_fault: !matches!(symptom.violation.rule, Rule::Memory(_)),
            drops_harmlessly: symptom.drops && symptom.shape.is_none(),
            is_lenient: !is_valid && !symptom.misreads,
            has_empty_chunk: case.has_empty_chunk(),
            length: case.input.len(),
            splits: case.call.splits().len(),
            is_other_call: case.call.word().is_some(),
            data: witness.data(judge),
        }
    }
}

/// A call that could not be made contradicts nothing.
fn repeats(reply: &Reply, again: &Reply) -> bool {
    *again == Reply::Skip || again.same_as(reply)
}

/// Makes sure that the witness fails by itself. If only the unshrunk one does, that one is kept.
fn confirm(session: &mut Session, member: &mut Shrunk) -> bool {
    let mut stands = |witness: &Witness| {
        repeats(&witness.reply, &session.raw.alone(&witness.case))
            && witness
                .plain
                .as_ref()
                .is_none_or(|plain| repeats(plain, &session.raw.alone(&witness.case.whole())))
    };
    if stands(&member.witness) {
        return true;
    }
    let stands_unshrunk =
        member.witness.case != member.sample.witness.case && stands(&member.sample.witness);
    if stands_unshrunk {
        member.witness = member.sample.witness.clone();
    }
    stands_unshrunk
}

/// Fixed cases before seeded ones, and one of each kind before a second of any, as calls may run out.
fn in_turn(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.sort_by_key(|sample| {
        (sample.origin.seeded, sample.witness.case.input.len(), sample.seen_at)
    });
    let mut turns: HashMap<(Symptom, u8), usize> = HashMap::new();
    let mut ranked: Vec<(usize, Sample)> = Vec::new();
    for sample in samples {
        let turn = turns
            .entry((sample.witness.symptom.clone(), size_class(sample.witness.case.input.len())))
            .or_default();
        *turn += 1;
        ranked.push((*turn, sample));
    }
    ranked.sort_by_key(|(turn, sample)| (sample.origin.seeded, *turn));
    ranked.into_iter().map(|(_, sample)| sample).collect()
}

/// Whether `sample` already fails at the length that a known bug needs. That spares a long shrink, and
/// keeps a bug at every multiple of a length from being counted once for each multiple.
fn starts_like(session: &mut Session, sample: &Witness, known: &Witness) -> bool {
    // A site needs no second shrinking, unless this input may be shorter.
    if known.symptom.place().is_some_and(|place| Some(place) == sample.symptom.place()) {
        return sample.case.input.len() >= known.case.input.len();
    }
    if known.symptom != sample.symptom || !sample.case.call.is_plain() {
        return false;
    }
    let (Some(needed), Some(data)) = (known.data(&session.judge), sample.data(&session.judge))
    else {
        return false;
    };
    let is_about_length = needed.len() > session.judge.format.encoding.group_bytes().max(3);
    if !is_about_length || data.len() <= needed.len() {
        return false;
    }
    sample
        .with_data(session, &data[..needed.len()])
        .is_some_and(|start| start.symptom == sample.symptom)
}

impl Group {
    pub(super) fn finding(&self, session: &mut Session) -> Finding {
        let Shrunk { sample, witness } = &self.best;
        Finding {
            section: sample.origin.fixed_section(),
            found_at: self.found_at,
            shrink_calls: self.calls,
            ..finding_of(session, witness, &sample.witness.case)
        }
    }
}
