//! Searches for the steps and classes that get the fewest probes wrong.

use super::model::{Class, Dialect, Numeral, Place, Wide, strict_steps};
use super::prediction::Prediction;
use super::steps::{
    self, After, Early, Excess, Incomplete, Length, Missing, Pads, Refusal, Short, Spare, Steps,
    Stray,
};
use crate::engine::codec::Reply;

/// What a wrong prediction costs. One of garbage costs half, as it says so little.
const MISS: usize = 2;
/// How many wrong predictions a candidate is first tried on. If it mends none, it is dropped.
const TRIED_FIRST: usize = 16;
const ROUNDS: usize = 4;
/// How many clusters, the largest first, have a say in the steps.
const LEADING_CLUSTERS: usize = 3;

/// Probes with their replies.
#[derive(Clone, Default)]
pub(super) struct Evidence<'a>(pub(super) Vec<(&'a [u8], &'a Reply)>);

/// A crash counts as a rejection.
fn cost_of(dialect: &Dialect, text: &[u8], reply: &Reply) -> usize {
    match dialect.predict(text) {
        None => MISS * usize::from(reply.is_acceptance()),
        Some(prediction) if dialect.format.is_for_strings && prediction.is_no_string() => {
            usize::from(reply.is_acceptance() && !reply.has_replacement())
        }
        Some(prediction) if !Prediction::holds(Some(&prediction), reply) => MISS,
        Some(prediction) => usize::from(!prediction.is_exact()),
    }
}

impl Evidence<'_> {
    /// What the wrong predictions of `dialect` cost, counting no further than `limit`.
    pub(super) fn cost(&self, dialect: &Dialect, limit: usize) -> usize {
        let mut cost = 0;
        for (text, reply) in &self.0 {
            cost += cost_of(dialect, text, reply);
            if cost >= limit {
                break;
            }
        }
        cost
    }

    /// A spread of the probes that `dialect` gets wrong.
    fn some_misses(&self, dialect: &Dialect) -> Self {
        let missed: Vec<_> =
            self.0.iter().filter(|(text, reply)| cost_of(dialect, text, reply) > 0).collect();
        let stride = missed.len().div_ceil(TRIED_FIRST).max(1);
        Self(missed.into_iter().step_by(stride).copied().collect())
    }
}

/// The steps that differ from the dialect's in one choice.
fn neighbours(dialect: &Dialect) -> Vec<Steps> {
    let changed = |choose: &fn(&mut Steps)| {
        let mut steps = dialect.steps;
        choose(&mut steps);
        steps
    };
    let choices =
        Steps::ALL.iter().filter(|step| (step.matters)(dialect)).flat_map(|step| step.choices);
    choices.map(changed).filter(|steps| *steps != dialect.steps).collect()
}

/// Takes the best of `candidates`, if one costs less than `cost`. Returns the new cost.
fn take_best(
    dialect: &mut Dialect,
    evidence: &Evidence,
    candidates: Vec<Steps>,
    mut cost: usize,
) -> usize {
    let (missed, mut winner) = (evidence.some_misses(dialect), dialect.steps);
    let missed_cost = missed.cost(dialect, usize::MAX);
    for candidate in candidates {
        dialect.steps = candidate;
        if missed.cost(dialect, missed_cost) < missed_cost {
            let own = evidence.cost(dialect, cost);
            if own < cost {
                (cost, winner) = (own, candidate);
            }
        }
    }
    dialect.steps = winner;
    cost
}

/// Changes one step at a time while that helps, and two at a time when it no longer does. Returns the cost.
fn descend(dialect: &mut Dialect, evidence: &Evidence) -> usize {
    let mut cost = evidence.cost(dialect, usize::MAX);
    while cost > 0 {
        let near = neighbours(dialect);
        let mut lower = take_best(dialect, evidence, near.clone(), cost);
        if lower == cost {
            let beyond = |steps| neighbours(&Dialect { steps, ..dialect.clone() });
            let far = near.into_iter().flat_map(beyond).collect();
            lower = take_best(dialect, evidence, far, cost);
        }
        if lower == cost {
            break;
        }
        cost = lower;
    }
    cost
}

/// A search from the strict dialect goes astray if the decoder fails silently, has another core, or stops at or skips every pad.
/// So it also starts from those.
pub(super) fn fit_steps(dialect: &mut Dialect, evidence: &Evidence) {
    let strict = dialect.steps;
    let mut starts = vec![strict, Steps { refusal: Refusal::Silent, ..strict }];
    if dialect.format.encoding.has_padding() {
        let groups =
            Steps { pads: Pads::InGroups, spare: Spare::Ignore, after: After::Restart, ..strict };
        starts.extend([groups, Steps { incomplete: Incomplete::Drop, ..groups }]);
        starts.push(Steps { pads: Pads::CutOff, spare: Spare::Ignore, ..strict });
        let lenient = Steps {
            pads: Pads::Padding,
            short: Short::Accept,
            excess: Excess::Accept,
            missing: Missing::Accept,
            spare: Spare::Ignore,
            length: Length::DropSymbol,
            ..strict
        };
        starts.push(Steps {
            stray: Stray::Stop,
            early: Early::Stop,
            after: After::Ignore,
            ..lenient
        });
        starts.push(Steps {
            stray: Stray::Skip,
            early: Early::Skip,
            after: After::Continue,
            ..lenient
        });
    }
    let mut best = (usize::MAX, strict);
    for start in starts {
        dialect.steps = start;
        let cost = descend(dialect, evidence);
        if cost < best.0 {
            best = (cost, dialect.steps);
        }
        if cost == 0 {
            break;
        }
    }
    dialect.steps = best.1;
    simplify(dialect, evidence);
}

/// A step that explains nothing goes back to its strict choice.
pub(super) fn simplify(dialect: &mut Dialect, evidence: &Evidence) {
    let (strict, cost) = (strict_steps(dialect.format), evidence.cost(dialect, usize::MAX));
    for choose in Steps::ALL.iter().flat_map(|step| step.choices) {
        let (mut chosen, fitted) = (strict, dialect.steps);
        choose(&mut chosen);
        if chosen == strict {
            choose(&mut dialect.steps);
        }
        if dialect.steps != fitted && evidence.cost(dialect, cost + 1) > cost {
            dialect.steps = fitted;
        }
    }
}

/// Bytes that the decoder treats alike.
pub(super) struct Cluster<'a> {
    pub(super) bytes: Vec<u8>,
    /// The probes of the first of them.
    pub(super) evidence: Evidence<'a>,
    /// It is accepted in the place of a symbol, in the middle of a group.
    pub(super) fills_a_place: bool,
}

impl Cluster<'_> {
    fn set(&self, dialect: &mut Dialect, class: Class) {
        self.bytes.iter().for_each(|&byte| dialect.classes[usize::from(byte)] = class);
    }

    fn candidates(&self, dialect: &Dialect) -> Vec<Class> {
        let radix = dialect.format.symbols().len() as i16;
        let mut classes: Vec<Class> = Place::ALL.into_iter().map(Class::Skip).collect();
        classes.push(Class::Stop);
        classes.extend((0..radix).map(Class::Symbol));
        classes.extend(dialect.format.encoding.has_padding().then_some(Class::Pad));
        if steps::reads_pairs(dialect) {
            let numerals = [Numeral::Junk, Numeral::Space, Numeral::Plus, Numeral::Minus];
            let may_be = |numeral: &Numeral| self.bytes.iter().all(|&byte| numeral.may_be(byte));
            classes.extend(numerals.into_iter().filter(may_be).map(Class::InNumber));
        }
        if self.fills_a_place {
            let misfits = [-1, 255].into_iter().chain(radix..255).chain((-128..-1).rev());
            classes.extend(misfits.filter(|_| dialect.has_groups()).map(Class::Symbol));
            classes.push(Class::Garbage);
        }
        classes
    }

    /// Gives the bytes the class that costs least.
    pub(super) fn fit(&self, dialect: &mut Dialect) {
        self.set(dialect, Class::Reject);
        let mut best = (self.evidence.cost(dialect, usize::MAX), Class::Reject);
        for class in self.candidates(dialect) {
            if best.0 == 0 {
                break;
            }
            self.set(dialect, class);
            let cost = self.evidence.cost(dialect, best.0);
            if cost < best.0 {
                best = (cost, class);
            }
        }
        self.set(dialect, best.1);
    }

    /// Takes back a class that leaves much unexplained. A few misses may come of a second bug.
    pub(super) fn drop_if_poor(&self, dialect: &mut Dialect) {
        let misses = |dialect: &Dialect| {
            self.evidence
                .0
                .iter()
                .filter(|(text, reply)| cost_of(dialect, text, reply) == MISS)
                .count()
        };
        let (class, fitted) = (dialect.class(self.bytes[0]), misses(dialect));
        self.set(dialect, Class::Reject);
        // Garbage fits nearly any output, so it gets no such allowance.
        let allowed = if class == Class::Garbage { 0 } else { misses(dialect) / 4 };
        if fitted <= allowed {
            self.set(dialect, class);
        }
    }
}

/// Some steps show only together with a class, so each is fitted in the light of the other.
pub(super) fn fit_together(dialect: &mut Dialect, clusters: &[Cluster], evidence: &Evidence) {
    let mut leading: Vec<&Cluster> = clusters.iter().collect();
    leading.sort_by_key(|cluster| std::cmp::Reverse(cluster.bytes.len()));
    leading.truncate(LEADING_CLUSTERS);
    let mut last_cost = usize::MAX;
    for _ in 0..ROUNDS {
        clusters.iter().for_each(|cluster| cluster.fit(dialect));
        let mut cost = descend(dialect, evidence);
        if cost == 0 || cost >= last_cost {
            break;
        }
        last_cost = cost;
        let start = dialect.clone();
        for steps in neighbours(&start).into_iter().filter(|_| !leading.is_empty()) {
            let mut other = Dialect { steps, ..start.clone() };
            leading.iter().for_each(|cluster| cluster.fit(&mut other));
            if other.classes != start.classes {
                let own = evidence.cost(&other, cost);
                if own < cost {
                    (cost, *dialect) = (own, other);
                }
            }
        }
    }
}

/// Fits the reading of characters outside ASCII.
pub(super) fn fit_wide(dialect: &mut Dialect, evidence: &Evidence) {
    // What the decoder does with most odd ASCII, it is likely to do with every other character.
    let usual = dialect.class(b'~');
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
        let ways = [Wide::Units(class), Wide::Characters(class), Wide::Bytes, Wide::LowByte];
        candidates.extend(ways.map(|wide| (wide, class)));
    }
    let mut set = |(wide, high_bytes): (Wide, Class)| {
        dialect.wide = wide;
        dialect.classes[0x80..].fill(high_bytes);
        evidence.cost(dialect, usize::MAX)
    };
    if let Some(winner) = candidates.into_iter().min_by_key(|&candidate| set(candidate)) {
        set(winner);
    }
    descend(dialect, evidence);
}
