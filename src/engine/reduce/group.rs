//! Shrinks the failures that the dialect does not predict, and makes one finding of each cause.

use std::collections::HashMap;

use super::cause::Cause;
use super::sample::Sample;
use super::shrink_bytes::size_class;
use super::shrink_witness::shrink_witness;
use super::summary::finding_of;
use super::symptom::Symptom;
use super::witness::Witness;
use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::judge::TextForm;
use crate::engine::session::Session;
use crate::spec::reference::Rule;

/// However its failures differ, a rule gets no more findings than this from residue.
const FINDINGS_PER_RULE: usize = 4;

/// Faults at different sites are surely different, so there may be more of them.
const SITES_PER_RULE: usize = 10;

pub(super) struct Group {
    pub(super) witness: Witness,
    /// The failure that the witness was shrunk from.
    sample: Sample,
    pub(super) symptoms: Vec<Symptom>,
    cause: Cause,
    found_at: usize,
    calls: usize,
}

/// Returns the groups, and the samples that a fresh codec did not repeat.
pub(super) fn groups(session: &mut Session, samples: Vec<Sample>) -> (Vec<Group>, Vec<Sample>) {
    let (mut groups, mut unconfirmed) = (Vec::<Group>::new(), Vec::new());
    for sample in in_turn(samples) {
        let Witness { case, reply, symptom, .. } = &sample.witness;
        let before = session.raw.calls;
        let witness = if !session.raw.may_shrink() {
            // Unshrunk, it can only be told apart by its rule and site. It is kept if that is news.
            let is_known =
                |known: &Symptom| known.is_same_fault(symptom).unwrap_or(known.is_akin(symptom));
            if groups.iter().any(|group| is_known(&group.witness.symptom)) {
                continue;
            }
            sample.witness.clone()
        } else if groups.iter().any(|group| starts_like(session, &sample.witness, group)) {
            continue;
        } else if *reply != Reply::Hang && !repeats(reply, &session.raw.call(case)) {
            unconfirmed.push(sample);
            continue;
        } else {
            shrink_witness(session, sample.witness.clone())
        };
        let (symptoms, found_at) = (vec![witness.symptom.clone()], sample.seen_at);
        let cause = Cause::of(session, &witness);
        add(
            &mut groups,
            Group { witness, sample, symptoms, cause, found_at, calls: session.raw.calls - before },
        );
    }
    groups.retain_mut(|group| {
        confirm(session, group) || {
            unconfirmed.push(group.sample.clone());
            false
        }
    });
    // A stream that fails at an ordinary split is likely to fail at an empty chunk for the same reason.
    let at_splits = groups
        .iter()
        .map(|it| &it.witness)
        .filter(|it| it.case.is_stream() && !it.case.has_empty_chunk());
    let at_splits = Vec::from_iter(at_splits.map(|it| it.symptom.clone()));
    groups.retain(|Group { witness, .. }| {
        !witness.case.has_empty_chunk() || !at_splits.iter().any(|it| it.is_akin(&witness.symptom))
    });
    (groups, unconfirmed)
}

/// A call that could not be made contradicts nothing.
fn repeats(reply: &Reply, again: &Reply) -> bool {
    *again == Reply::Skip || again.same_as(reply)
}

/// Makes sure that the witness fails by itself. If only the unshrunk one does, that one is kept.
fn confirm(session: &mut Session, group: &mut Group) -> bool {
    let mut stands = |witness: &Witness| {
        repeats(&witness.reply, &session.raw.alone(&witness.case))
            && witness
                .plain
                .as_ref()
                .is_none_or(|plain| repeats(plain, &session.raw.alone(&witness.case.whole())))
    };
    if stands(&group.witness) {
        return true;
    }
    let was_shrunk = group.witness.case != group.sample.witness.case;
    group.witness = group.sample.witness.clone();
    was_shrunk && stands(&group.witness)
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
fn starts_like(session: &mut Session, sample: &Witness, known: &Group) -> bool {
    // A site needs no second shrinking, unless this input may be shorter.
    let is_same_size_function = sample.case.call.length().is_some()
        && known.witness.case.call.length().is_some()
        && known.witness.symptom == sample.symptom;
    if is_same_size_function || known.witness.symptom.is_same_fault(&sample.symptom) == Some(true) {
        return sample.case.input.len() >= known.witness.case.input.len();
    }
    let length = known.cause.signature.data.as_ref().map_or(0, Vec::len);
    if known.witness.symptom != sample.symptom
        || !sample.case.call.is_plain()
        || length <= session.judge.format.encoding.group_bytes().max(3)
    {
        return false;
    }
    let Some(data) = sample.data(&session.judge).filter(|data| data.len() > length) else {
        return false;
    };
    sample.with_data(session, &data[..length]).is_some_and(|start| start.symptom == sample.symptom)
}

fn add(groups: &mut Vec<Group>, new: Group) {
    let alike: Vec<usize> = (0..groups.len())
        .filter(|&at| groups[at].witness.symptom.is_akin(&new.witness.symptom))
        .collect();
    let most = if new.witness.symptom.site.is_some() { SITES_PER_RULE } else { FINDINGS_PER_RULE };
    let same_symptom =
        alike.iter().filter(|&&at| groups[at].witness.symptom == new.witness.symptom).count();
    let home = groups.iter().position(|known| known.cause.is_same(&new.cause, same_symptom < 2));
    let Some(home) = home.or(alike.get(most - 1).copied()) else { return groups.push(new) };
    let known = &mut groups[home];
    known.found_at = known.found_at.min(new.found_at);
    known.symptoms.push(new.witness.symptom.clone());
    let order = |group: &Group| {
        let Witness { case, symptom, .. } = &group.witness;
        // Where a cause breaks several rules, a memory fault or else lost data is the one to show.
        let is_milder = (
            symptom.violation.level,
            !matches!(symptom.violation.rule, Rule::Memory(_)),
            symptom.drops && symptom.shape.is_none(),
            symptom.form != TextForm::Canonical && !symptom.misreads,
        );
        (
            is_milder,
            case.input.len(),
            case.call.splits().len(),
            case.call.word().is_some(),
            group.cause.signature.data.clone(),
        )
    };
    // A seeded case never displaces a fixed one, so witnesses do not depend on the seed.
    if order(&new) < order(known) && new.sample.origin.seeded == known.sample.origin.seeded {
        (known.witness, known.sample, known.cause, known.calls) =
            (new.witness, new.sample, new.cause, new.calls);
    }
}

impl Group {
    pub(super) fn finding(&self, session: &mut Session) -> Finding {
        let finding = finding_of(session, &self.witness, &self.sample.witness.case);
        Finding {
            section: self.sample.origin.fixed_section(),
            found_at: self.found_at,
            shrink_calls: self.calls,
            ..finding
        }
    }
}
