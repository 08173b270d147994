//! The first step of an audit: learns how the codec writes and reads, and makes its session.

mod advice;
mod affixes;
mod alphabet;
mod dropped_symbol;
#[cfg(test)]
mod tests;
mod wire;

use std::sync::Arc;

pub(crate) use affixes::as_seen_in;
pub(crate) use alphabet::{Function, Written};
pub(crate) use wire::{lines_of, variants};

use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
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

/// What probing has seen, beside what the judge now knows.
pub(crate) struct Probed {
    /// Says that the codec uses another wire format, which is then the judge's.
    pub(crate) other_format: Option<Finding>,
    /// Every call that was made. None could be judged yet.
    pub(crate) log: Vec<(Case, Reply)>,
}

pub(crate) fn probe<'a>(mut raw: Connection<'a>, subject: &Subject) -> (Session<'a>, Probed) {
    let connection = &mut raw;
    let mut log = Vec::new();
    let (used, other_format) = wire::detect(connection, subject, &mut log).unzip();
    let (format, profile) = (used.unwrap_or(subject.format), subject.profile);
    let has_same_symbols = format.bare().on_one_line() == subject.format.bare().on_one_line();
    let other_format = if subject.is_guessed && has_same_symbols { None } else { other_format };
    connection.settle_on(format);
    connection.sweep(plan::vector_cases(format), &mut |case, reply| log.push((case, reply)));
    let judge = Judge {
        is_guessed: subject.is_guessed,
        dialect: dialect(connection, format, profile, &mut log),
        dropped: dropped_symbol::learn(connection, profile.decoding(format), &mut log),
        ..Judge::new(format, profile).knowing(connection.abilities)
    };
    (Session::new(raw, Arc::new(judge)), Probed { other_format, log })
}

/// Teaches the judge of an unprobed session the decoder's dialect, and nothing else.
pub(crate) fn learn_dialect(session: &mut Session) {
    let Judge { format, profile, .. } = *session.judge;
    Arc::make_mut(&mut session.judge).dialect =
        dialect(&mut session.raw, format, profile, &mut Vec::new());
}

/// Infers the dialect of the decoder, and adds the probes to `log`. The model does not reach under a layer.
fn dialect(
    connection: &mut Connection,
    format: Format,
    profile: Profile,
    log: &mut Vec<(Case, Reply)>,
) -> Option<Dialect> {
    let count = if connection.abilities.costly { EXTRA_PROBES / 10 } else { EXTRA_PROBES };
    let extra = |takes_str| {
        plan::random_texts(profile.decoding(format).bare(), takes_str, PROBE_SEED)
            .take(count)
            .collect()
    };
    (connection.abilities.decode && format.encoding.layer().is_none()).then(|| {
        dialect::infer(format.bare(), profile, &extra, &mut |texts, seen| {
            let cases = texts.into_iter().map(|text| Case::decode(format.add_affixes(text)));
            connection.sweep(cases, &mut |case, reply| {
                seen.insert(format.without_affixes(&case.input).to_vec(), reply.clone());
                log.push((case, reply));
            });
        })
    })
}
