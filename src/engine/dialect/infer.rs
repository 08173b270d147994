//! Asks a decoder the probes, and fits a dialect to its answers.

use std::collections::HashMap;

use super::fit::{self, Cluster, Evidence};
use super::model::Dialect;
use super::probes;
use crate::engine::codec::Reply;
use crate::spec::reference::{Format, Profile};

type Observations = HashMap<Vec<u8>, Reply>;

/// Bytes that get every context, as decoders often allow them in one place only.
const OFTEN_SPECIAL: &[u8] = b" \t\n\r~";
/// How many clusters lend their probes to the fitting of the steps.
const CLUSTERS_HEARD: usize = 12;

struct Asker<'a> {
    ask: &'a mut dyn FnMut(Vec<Vec<u8>>, &mut Observations),
    seen: Observations,
}

impl Asker<'_> {
    fn ask<'t>(&mut self, texts: impl IntoIterator<Item = &'t Vec<u8>>) {
        let new =
            texts.into_iter().filter(|text| !self.seen.contains_key(*text)).cloned().collect();
        (self.ask)(new, &mut self.seen);
    }

    /// Those of `texts` that the decoder has answered.
    fn evidence<'s>(&'s self, texts: &'s [Vec<u8>]) -> Evidence<'s> {
        let known = texts.iter().filter_map(|text| Some((text.as_slice(), self.seen.get(text)?)));
        Evidence(known.filter(|(_, reply)| **reply != Reply::Skip).collect())
    }

    fn accepts_any(&self, texts: &[Vec<u8>]) -> bool {
        texts.iter().any(|text| self.seen.get(text).is_some_and(Reply::is_acceptance))
    }

    fn output(&self, text: &[u8]) -> Option<&[u8]> {
        self.seen.get(text)?.output()
    }
}

/// Infers a dialect. `ask` runs texts through the decoder, and adds the replies to the observations.
/// A decoder that is not strict also gets `extra`, which are near-valid texts of no particular design.
pub(crate) fn infer(
    format: Format,
    profile: Profile,
    extra: &dyn Fn(bool) -> Vec<Vec<u8>>,
    ask: &mut dyn FnMut(Vec<Vec<u8>>, &mut Observations),
) -> Dialect {
    let mut dialect = Dialect::strict(format, profile);
    let (format, strict) = (dialect.format, dialect.steps);
    let asker = &mut Asker { ask, seen: Observations::new() };

    // It has two bytes, as a decoder of hex may skip every odd length.
    let not_utf8 = vec![0xff; 2];
    let mut texts = probes::for_steps(format);
    asker.ask(texts.iter().chain([&not_utf8]));
    dialect.takes_str = asker.seen.get(&not_utf8) == Some(&Reply::Skip);
    fit::fit_steps(&mut dialect, &asker.evidence(&texts));

    let odd_ones = odd_ones(&dialect, asker);
    dialect.prefixes = prefixes(format, asker);
    let is_strict = dialect.steps == strict && odd_ones.is_empty();
    let more = if is_strict { Vec::new() } else { extra(dialect.takes_str) };
    let wide = if dialect.takes_str { probes::for_wide(format) } else { Vec::new() };
    asker.ask(wide.iter().chain(&more));
    let (more, more_wide): (Vec<_>, Vec<_>) =
        more.into_iter().partition(|text| text.is_ascii() || !dialect.takes_str);
    texts.extend(more);

    let clusters = clusters(&odd_ones, asker);
    let mut evidence = asker.evidence(&texts);
    evidence.0.extend(clusters.iter().take(CLUSTERS_HEARD).flat_map(|cluster| &cluster.evidence.0));
    if !is_strict {
        fit::fit_together(&mut dialect, &clusters, &evidence);
    }
    clusters.iter().for_each(|cluster| cluster.drop_if_poor(&mut dialect));
    fit::simplify(&mut dialect, &evidence);

    let folds = |byte: u8| {
        format.other_case(byte).is_none_or(|symbol| dialect.class(byte) == dialect.class(symbol))
    };
    dialect.folds_case = format.encoding.has_case() && (0..=255).all(folds);
    if dialect.takes_str {
        let wide = [wide, more_wide].concat();
        let mut evidence_of_wide = asker.evidence(&wide);
        // The rest keeps a step from being changed for the worse.
        evidence_of_wide.0.extend(&evidence.0);
        fit::fit_wide(&mut dialect, &evidence_of_wide);
    }
    dialect
}

/// A byte outside the alphabet, or the bytes of a line end, with its probes.
struct OddOne {
    bytes: Vec<u8>,
    contexts: Vec<Vec<u8>>,
}

/// The bytes that the decoder does not simply refuse. A line feed comes first, as other classes depend on it.
fn odd_ones(dialect: &Dialect, asker: &mut Asker) -> Vec<OddOne> {
    let format = dialect.format;
    let highest = if dialect.takes_str { 0x7f } else { 0xff };
    let mut foreign: Vec<u8> = (0..=highest)
        .filter(|byte| dialect.is_foreign(*byte) && !format.line_end().contains(byte))
        .collect();
    foreign.sort_by_key(|&byte| byte != b'\n');
    // The bytes of a line end occur together, so they are fitted as one.
    let line_end = Some(format.line_end().to_vec()).filter(|end| !end.is_empty());
    let mut odd_ones: Vec<OddOne> =
        (line_end.into_iter().chain(foreign.into_iter().map(|byte| vec![byte])))
            .map(|bytes| OddOne { contexts: probes::contexts(format, &bytes), bytes })
            .collect();

    let first = |odd: &OddOne| match OFTEN_SPECIAL.contains(&odd.bytes[0]) {
        true => odd.contexts.len(),
        false => probes::FIRST_CONTEXTS,
    };
    asker.ask(odd_ones.iter().flat_map(|odd| &odd.contexts[..first(odd)]));
    let is_odd = |odd: &OddOne| asker.evidence(&odd.contexts[..first(odd)]).cost(dialect, 1) > 0;
    // If the first contexts miss that `~` is accepted, they cannot be trusted for any byte.
    let is_hidden = |odd: &OddOne| {
        odd.bytes == b"~"
            && is_odd(odd)
            && !asker.accepts_any(&odd.contexts[..probes::FIRST_CONTEXTS])
    };
    if !odd_ones.iter().any(is_hidden) {
        odd_ones.retain(is_odd);
    }
    asker.ask(odd_ones.iter().flat_map(|odd| &odd.contexts));
    odd_ones
}

/// Puts together the bytes for which every context gives the same result.
fn clusters<'a>(odd_ones: &'a [OddOne], asker: &'a Asker) -> Vec<Cluster<'a>> {
    let mut clusters: Vec<Cluster> = Vec::new();
    for odd in odd_ones {
        let evidence = asker.evidence(&odd.contexts);
        let is_alike = |known: &&mut Cluster| {
            let pairs = known.evidence.0.iter().zip(&evidence.0);
            known.evidence.0.len() == evidence.0.len()
                && pairs.into_iter().all(|(a, b)| a.1.same_as(b.1))
        };
        match clusters.iter_mut().find(is_alike) {
            Some(known) => known.bytes.extend(&odd.bytes),
            None => {
                let fills_a_place =
                    asker.accepts_any(&odd.contexts[probes::MID_GROUP..=probes::MID_GROUP]);
                clusters.push(Cluster { bytes: odd.bytes.clone(), evidence, fills_a_place });
            }
        }
    }
    clusters
}

/// The prefixes that are taken off a text, where the same bytes in another order are not.
fn prefixes(format: Format, asker: &mut Asker) -> Vec<&'static str> {
    let valid = format.encode(&probes::readable(2 * format.encoding.group_bytes()));
    let texts = |prefix: &str| {
        [prefix.bytes().collect::<Vec<_>>(), prefix.bytes().rev().collect()]
            .map(|start| [start, valid.clone()].concat())
    };
    let mut prefixes = probes::PREFIXES.to_vec();
    prefixes.retain(|prefix| !prefix.bytes().all(|byte| format.is_symbol(byte)));
    asker.ask(
        &prefixes
            .iter()
            .flat_map(|prefix| texts(prefix))
            .chain([valid.clone()])
            .collect::<Vec<_>>(),
    );
    let is_taken_off =
        |text: Vec<u8>| asker.output(&text).is_some_and(|data| Some(data) == asker.output(&valid));
    prefixes.retain(|prefix| texts(prefix).map(is_taken_off) == [true, false]);
    prefixes
}
