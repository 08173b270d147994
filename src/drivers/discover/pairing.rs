//! Puts the calls that were recognised together into codecs.

use std::cmp::Reverse;

use super::candidate::{Candidate, Observed};
use super::name::Name;
use super::recognise::Match;
use crate::drivers::description::TextAs;
use crate::drivers::languages::export::{Route, words};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::trial::Attempt;
use crate::spec::reference::{Format, Scheme};

struct Encoder<'a> {
    attempt: Attempt<'a>,
    name: &'a Name,
    writes: Match,
}

/// One way to call a decoder.
struct Decoder<'a> {
    attempt: Attempt<'a>,
    name: &'a Name,
    reads: &'a [Match],
}

impl Decoder<'_> {
    /// Its best match in the encoding and the affixes of `format`, unless it reads a sibling alphabet better.
    fn best_in(&self, format: Format) -> Option<Match> {
        let (encoding, frame) =
            (format.encoding, |it: Format| (it.prefix, it.suffix, it.hrp, it.is_for_strings));
        let best = |is_wanted: &dyn Fn(Scheme) -> bool| {
            self.reads
                .iter()
                .copied()
                .filter(|it| is_wanted(it.format.encoding) && frame(it.format) == frame(format))
                .min_by_key(|it| Reverse(it.score))
        };
        let own = best(&|other| other == encoding)?;
        best(&|other| encoding.is_sibling_of(other)).filter(|it| it.score == own.score).map(|_| own)
    }

    fn best(&self) -> Option<&Match> {
        self.reads.iter().min_by_key(|it| Reverse(it.score))
    }

    fn score_for(&self, format: Format) -> usize {
        self.reads.iter().find(|it| it.format == format.on_one_line()).map_or(0, |it| it.score)
    }
}

/// The calls of one codec.
pub(super) struct CallPair<'a> {
    pub(super) format: Format,
    pub(super) encoder: Option<Attempt<'a>>,
    pub(super) decoder: Option<Attempt<'a>>,
    /// The type of text, where the decoder of the pair before it is also audited with another.
    pub(super) suffix: Option<TextAs>,
    /// Its calls do the job of another pair once more.
    pub(super) is_second: bool,
}

impl<'a> CallPair<'a> {
    fn new(format: Format, encoder: Option<Attempt<'a>>, decoder: Option<Attempt<'a>>) -> Self {
        Self { format, encoder, decoder, suffix: None, is_second: false }
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.encoder.iter().chain(&self.decoder)
    }
}

fn is_in(pairs: &[CallPair], attempt: &Attempt) -> bool {
    pairs.iter().flat_map(CallPair::calls).any(|it| is_same_function(it, attempt))
}

/// How alike two names are, once the words for the direction are gone.
fn likeness(encoder: &str, decoder: &str) -> usize {
    let neutral = |name: &str| words(name).concat().replace("encod", "decod").replace("from", "to");
    (100.0 * strsim::normalized_levenshtein(&neutral(encoder), &neutral(decoder))) as usize
}

/// Of two calls that do one job, the lesser is preferred: plain, current and shallow calls come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Preference {
    is_indirect: bool,
    is_deprecated: bool,
    needs_buffer: bool,
    depth: usize,
}

fn preference(attempt: &Attempt) -> Preference {
    let export = attempt.export;
    Preference {
        is_indirect: export.route != Route::Direct,
        is_deprecated: export.is_deprecated,
        needs_buffer: export.is_into,
        depth: export.owner.matches(['.', ':', '(']).count(),
    }
}

fn is_same_function(a: &Attempt, b: &Attempt) -> bool {
    std::ptr::eq(a.export, b.export)
}

/// How well a decoder suits an encoder. The least is the best, and the first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartnerRank {
    is_far: bool,
    returns_text: bool,
    is_deprecated: bool,
    needs_buffer: bool,
    /// It reads a variant of the encoder's format better than that format itself.
    has_better_reading: bool,
    likeness: Reverse<usize>,
    preference: Preference,
}

/// The decoder that reads an encoder's text. One that returns bytes is better than one that returns text.
fn partner<'d, 'a>(
    encoder: &Encoder,
    decoders: impl Iterator<Item = &'d Decoder<'a>>,
) -> Option<&'d Decoder<'a>> {
    let (format, own) = (encoder.writes.format, encoder.attempt.export);
    let mut ranked = Vec::new();
    for decoder in decoders {
        let Some(best) = decoder.best_in(format) else { continue };
        let other = decoder.attempt.export;
        let is_near =
            other.owner == own.owner || other.owner.starts_with(&format!("{}.decode", own.owner));
        // A guess need not be what a call with other arguments is meant for.
        let is_guessed = [own, other].iter().any(|it| it.route == Route::Guess);
        let reads_it_exactly =
            decoder.reads.iter().any(|it| it.format == format.on_one_line() && it.is_exact());
        if is_guessed && !is_near && !reads_it_exactly {
            continue;
        }
        let rank = PartnerRank {
            is_far: !is_near,
            returns_text: best.returns_text,
            is_deprecated: other.is_deprecated,
            needs_buffer: other.is_into,
            has_better_reading: decoder.score_for(format) != best.score,
            likeness: Reverse(likeness(&own.name, &other.name)),
            preference: preference(&decoder.attempt),
        };
        ranked.push((rank, decoder));
    }
    ranked.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, decoder)| decoder)
}

/// The decoder that its name pairs with an encoder, whatever it reads.
fn twin<'d, 'a>(
    encoder: &Encoder,
    decoders: impl Iterator<Item = &'d Decoder<'a>> + Clone,
) -> Option<&'d Decoder<'a>> {
    let is_for_strings = encoder.writes.format.is_for_strings;
    let twins = decoders.filter(move |it| {
        it.name.mirrors(encoder.name)
            && it.reads.iter().any(|it| it.format.is_for_strings == is_for_strings)
    });
    let rank = |it: &&Decoder| {
        Reverse((
            likeness(&encoder.attempt.export.name, &it.attempt.export.name),
            it.best().map(|it| it.score),
        ))
    };
    partner(encoder, twins.clone()).or_else(|| twins.min_by_key(rank))
}

/// One codec for each format, and one more for each owner that has a pair of its own for it.
fn first_pairs<'a>(encoders: &[Encoder<'a>], decoders: &[Decoder<'a>]) -> Vec<CallPair<'a>> {
    let mut pairs: Vec<CallPair> = Vec::new();
    for encoder in encoders {
        let (format, export) = (encoder.writes.format, encoder.attempt.export);
        let decoder = partner(encoder, decoders.iter())
            .or_else(|| twin(encoder, decoders.iter()))
            .map(|it| it.attempt);
        let is_apart = |known: &CallPair| {
            let is_used = known.decoder.zip(decoder).is_some_and(|(a, b)| is_same_function(&a, &b));
            let has_own_decoder =
                decoder.is_some_and(|it| it.export.owner == export.owner) && !is_used;
            has_own_decoder
                && !export.is_deprecated
                && known.encoder.is_some_and(|it| it.export.owner != export.owner)
        };
        if pairs.iter().filter(|known| known.format == format).all(is_apart) {
            pairs.push(CallPair::new(format, Some(encoder.attempt), decoder));
        }
    }
    for decoder in decoders {
        let is_covered = |pair: &CallPair| {
            let is_its_own = pair.decoder.is_some_and(|it| is_same_function(&it, &decoder.attempt));
            is_its_own || (pair.decoder.is_some() && decoder.best_in(pair.format).is_some())
        };
        if let Some(best) = decoder.best().filter(|_| !pairs.iter().any(is_covered)) {
            pairs.push(CallPair::new(best.format, None, Some(decoder.attempt)));
        }
    }
    pairs.sort_by_key(|pair| {
        (pair.format.is_for_strings, pair.format.encoding, pair.format.wire().flags().len())
    });
    pairs
}

/// Adds a codec for each call that is not in one yet, and for each pair whose halves have been kept apart.
fn add_second_calls<'a>(
    pairs: &mut Vec<CallPair<'a>>,
    encoders: &[Encoder<'a>],
    decoders: &[Decoder<'a>],
) {
    for encoder in encoders {
        let format = encoder.writes.format;
        let own = twin(encoder, decoders.iter());
        let conflict = own.filter(|it| it.best_in(format).is_none());
        let is_paired_with = |decoder: &Decoder| {
            pairs.iter().any(|pair| {
                [encoder.attempt, decoder.attempt]
                    .iter()
                    .all(|call| is_in(std::slice::from_ref(pair), call))
            })
        };
        let decoder = match conflict {
            Some(decoder) if !is_paired_with(decoder) => Some(decoder),
            _ if is_in(pairs, &encoder.attempt) => continue,
            _ => twin(encoder, decoders.iter().filter(|it| !is_in(pairs, &it.attempt))),
        };
        let pair = CallPair::new(format, Some(encoder.attempt), decoder.map(|it| it.attempt));
        pairs.push(CallPair { is_second: true, ..pair });
    }
    for decoder in decoders {
        let Some(best) = decoder.best().filter(|_| !is_in(pairs, &decoder.attempt)) else {
            continue;
        };
        // It is held to the format that its owner writes, or else its package, if it reads that.
        let written = pairs.iter().filter(|pair| decoder.best_in(pair.format).is_some());
        let is_elsewhere = |pair: &CallPair| {
            pair.calls().all(|it| it.export.owner != decoder.attempt.export.owner)
        };
        let written = written
            .filter(|pair| decoder.score_for(pair.format) == best.score)
            .min_by_key(|pair| (is_elsewhere(pair), pair.format.has_lines()));
        let pair = CallPair::new(
            written.map_or(best.format, |pair| pair.format),
            None,
            Some(decoder.attempt),
        );
        pairs.push(CallPair { is_second: true, ..pair });
    }
}

/// Every encoder and decoder among the candidates is in one of the pairs. The direct calls have the pairs that they
/// would have alone, but a call of another route may be the missing half of one.
pub(super) fn pair<'a>(candidates: &'a [Candidate<'a>], strings: Strings) -> Vec<CallPair<'a>> {
    let direct = candidates.iter().filter(|it| it.export.route == Route::Direct);
    let mut pairs = pair_up(direct.collect(), strings);
    for new in pair_up(candidates.iter().collect(), strings) {
        if new.calls().any(|it| it.export.route != Route::Direct) {
            let is_half = |old: &&mut CallPair| {
                let is_its_call = |call| is_in(std::slice::from_ref(&new), call);
                (old.format, old.suffix) == (new.format, new.suffix) && old.calls().all(is_its_call)
            };
            match pairs.iter_mut().find(is_half) {
                Some(half) => {
                    (half.encoder, half.decoder) =
                        (half.encoder.or(new.encoder), half.decoder.or(new.decoder))
                }
                None => pairs.push(new),
            }
        }
    }
    // A decoder that reads every prefix needs no codec of its own for one of them.
    let whole =
        Vec::from_iter(pairs.iter().filter(|it| it.encoder.is_some()).flat_map(|it| it.decoder));
    pairs.retain(|it| {
        let is_paired =
            it.calls().all(|call| whole.iter().any(|other| is_same_function(call, other)));
        !(it.format.has_affixes() && is_paired)
    });
    pairs
}

fn pair_up<'a>(candidates: Vec<&'a Candidate<'a>>, strings: Strings) -> Vec<CallPair<'a>> {
    let (mut encoders, mut decoders) = (Vec::new(), Vec::new());
    for Candidate { name, observed, .. } in candidates.iter().copied() {
        match observed {
            &Observed::Encoder(attempt, writes) => encoders.push(Encoder { attempt, name, writes }),
            Observed::Decoder(forms) => {
                decoders.extend(forms.iter().map(|(attempt, reads)| Decoder {
                    attempt: *attempt,
                    name,
                    reads,
                }));
            }
            _ => {}
        }
    }
    // Where the package gives strings back, the way that its encoders take them matters too.
    for Candidate { name, also_for_strings, .. } in candidates {
        let is_read = |(_, writes): &(Attempt, Match)| {
            decoders.iter().any(|it| it.best_in(writes.format).is_some())
        };
        encoders.extend(also_for_strings.filter(is_read).map(|(attempt, writes)| Encoder {
            attempt,
            name,
            writes,
        }));
    }
    // A call that is only held to a format by its name must not take the place of one that is seen to have it.
    encoders.sort_by_key(|it| {
        (
            !it.writes.is_near(),
            preference(&it.attempt),
            it.attempt.form.kind == TextAs::Str,
            it.attempt.export.name.len(),
        )
    });
    decoders.sort_by_key(|it| (it.reads.iter().all(|it| it.returns_text), preference(&it.attempt)));
    let mut pairs = first_pairs(&encoders, &decoders);
    add_second_calls(&mut pairs, &encoders, &decoders);
    let with_both_texts = |pair: CallPair<'a>| {
        let other = with_other_text(&pair, &decoders, strings);
        [pair].into_iter().chain(other)
    };
    pairs.into_iter().flat_map(with_both_texts).collect()
}

/// The codec's decoder with the other type of text, if it takes that too.
fn with_other_text<'a>(
    codec: &CallPair<'a>,
    decoders: &[Decoder<'a>],
    strings: Strings,
) -> Option<CallPair<'a>> {
    let is_due =
        strings == Strings::Distinct && !codec.format.is_for_strings && !codec.format.has_affixes();
    let first = codec.decoder.filter(|it| is_due && it.export.route == Route::Direct)?;
    let score_of = |it: &Decoder| it.best_in(codec.format).map(|it| it.score);
    let mut own = decoders.iter().filter(|it| is_same_function(&it.attempt, &first));
    let best = own.clone().filter_map(score_of).max()?;
    let other = own
        .find(|it| it.attempt.form.kind != first.form.kind && score_of(it) == Some(best))?
        .attempt;
    Some(CallPair { encoder: None, decoder: Some(other), suffix: Some(other.form.kind), ..*codec })
}
