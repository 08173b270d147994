//! The first step of an audit: learns how the codec writes and reads, and makes the judge.

mod advice;
mod affixes;
mod alphabet;
mod dropped_symbol;
#[cfg(test)]
mod tests;
mod wire;

pub(crate) use {
    affixes::as_seen_in,
    alphabet::{Function, Written},
    wire::{lines_of, variants},
};

use crate::engine::codec::Reply;
use crate::engine::dialect::{self, Dialect};
use crate::engine::findings::{Finding, Subject};
use crate::engine::judge::Judge;
use crate::engine::plan;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Profile};

/// Near-valid texts that a lenient decoder's dialect is also fitted on. No `--seed` changes them.
const EXTRA_PROBES: usize = 500;
const PROBE_SEED: u64 = u64::MAX;

pub(crate) struct Probed {
    pub(crate) judge: Judge,
    /// Says that the codec uses another wire format, which is then the judge's.
    pub(crate) other_format: Option<Finding>,
    /// Every call that was made. None could be judged yet.
    pub(crate) log: Vec<(Case, Reply)>,
}

pub(crate) fn probe(session: &mut Session, subject: &Subject) -> Probed {
    let mut log = Vec::new();
    let (used, other_format) = wire::detect(session, subject, &mut log).unzip();
    let (format, profile) = (used.unwrap_or(subject.format), subject.profile);
    session.settle_on(format);
    session.sweep(plan::vector_cases(format), &mut |case, reply| log.push((case, reply)));
    let judge = Judge {
        dialect: dialect(session, format, profile, &mut log),
        dropped: dropped_symbol::learn(session, profile.decoding(format), &mut log),
        ..Judge::new(format, profile).knowing(session.abilities)
    };
    Probed { judge, other_format, log }
}

/// Infers the dialect of the decoder, and adds the probes to `log`. The model does not reach under a layer.
pub(crate) fn dialect(
    session: &mut Session,
    format: Format,
    profile: Profile,
    log: &mut Vec<(Case, Reply)>,
) -> Option<Dialect> {
    let count = if session.abilities.costly { EXTRA_PROBES / 10 } else { EXTRA_PROBES };
    let extra = |takes_str| {
        plan::random_texts(profile.decoding(format).bare(), takes_str, PROBE_SEED)
            .take(count)
            .collect()
    };
    (session.abilities.decode && format.encoding.layer().is_none()).then(|| {
        dialect::infer(format.bare(), profile, &extra, &mut |texts, seen| {
            let cases = texts.into_iter().map(|text| Case::decode(format.add_affixes(text)));
            session.sweep(cases, &mut |case, reply| {
                seen.insert(format.without_affixes(&case.input).to_vec(), reply.clone());
                log.push((case, reply));
            });
        })
    })
}
