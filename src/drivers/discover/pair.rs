//! Puts the calls that were recognised together into codecs. Each encoder takes its best decoder, and the rest stand alone.

use std::cmp::Reverse;

use super::candidate::{Candidate, Seen};
use super::name::Name;
use super::recognise::Fit;
use crate::drivers::description::TextAs;
use crate::drivers::languages::export::{Route, words};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::trial::Attempt;
use crate::spec::reference::{Format, Scheme};

/// One way to call an encoder, with the format that it writes, or a decoder, with those that it reads.
#[derive(Clone, Copy)]
pub(super) struct Half<'a> {
    pub(super) attempt: Attempt<'a>,
    name: &'a Name,
    fits: &'a [Fit],
}

/// The calls of one codec.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) format: Format,
    pub(super) encoder: Option<Half<'a>>,
    pub(super) decoder: Option<Half<'a>>,
    /// The same decoder with the other type of text, where that is audited too.
    pub(super) other_text: Option<Half<'a>>,
    /// Its calls do the job of an earlier pair once more.
    pub(super) is_second: bool,
}

impl<'a> Pair<'a> {
    pub(super) fn calls(&self) -> impl Iterator<Item = Attempt<'a>> + use<'a> {
        self.encoder.into_iter().chain(self.decoder).map(|half| half.attempt)
    }

    fn has(&self, half: &Half) -> bool {
        self.calls().any(|call| std::ptr::eq(call.export, half.attempt.export))
    }
}

impl Half<'_> {
    pub(super) fn is_direct(&self) -> bool {
        self.attempt.export.route == Route::Direct
    }

    fn owner(&self) -> &str {
        &self.attempt.export.owner
    }

    fn best(&self) -> Fit {
        *self
            .fits
            .iter()
            .min_by_key(|it| Reverse(it.score))
            .expect("a call that was recognised has a format")
    }

    /// Its best fit in the encoding and the affixes of `format`, unless it reads a sibling alphabet better.
    fn best_in(&self, format: Format) -> Option<Fit> {
        let frame = |it: Format| (it.prefix, it.suffix, it.hrp, it.is_for_strings);
        let best = |is_wanted: &dyn Fn(Scheme) -> bool| {
            let fits = self
                .fits
                .iter()
                .filter(|it| is_wanted(it.format.encoding) && frame(it.format) == frame(format));
            fits.min_by_key(|it| Reverse(it.score))
        };
        let own = best(&|other| other == format.encoding)?;
        (best(&|other| format.encoding.is_sibling_of(other))?.score == own.score).then_some(*own)
    }

    fn score_for(&self, format: Format) -> usize {
        self.fits.iter().find(|it| it.format == format.on_one_line()).map_or(0, |it| it.score)
    }

    /// Of two calls that do one job, the lesser is preferred: direct, current and shallow calls come first.
    fn preference(&self) -> impl Ord + use<> {
        let export = self.attempt.export;
        (
            !self.is_direct(),
            export.is_deprecated,
            export.is_into,
            export.owner.matches(['.', ':', '(']).count(),
        )
    }

    /// How alike the names of an encoder and a decoder are, once the words for the direction are gone.
    fn likeness(&self, other: &Half) -> usize {
        let neutral = |half: &Half| {
            words(&half.attempt.export.name)
                .concat()
                .replace("encod", "decod")
                .replace("from", "to")
        };
        (100.0 * strsim::normalized_levenshtein(&neutral(self), &neutral(other))) as usize
    }
}

/// How well a decoder suits an encoder. The least is the best, and the first field weighs most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// A direct encoder keeps the partner that it would have without the other routes.
    is_indirect: bool,
    is_far: bool,
    returns_text: bool,
    is_deprecated: bool,
    needs_buffer: bool,
    /// It reads a variant of the encoder's format better than that format itself.
    has_better_reading: bool,
    likeness: Reverse<usize>,
}

/// The decoder that reads an encoder's text best.
fn partner<'a>(encoder: &Half, decoders: &[Half<'a>]) -> Option<Half<'a>> {
    let format = encoder.best().format;
    let mut ranked = Vec::new();
    for decoder in decoders {
        let Some(best) = decoder.best_in(format) else { continue };
        // Only its name can promise that a decoder reads lines.
        if format.has_lines() && best.misses_lines && !decoder.name.mirrors(encoder.name) {
            continue;
        }
        let export = decoder.attempt.export;
        let is_near = decoder.owner() == encoder.owner()
            || decoder.owner().starts_with(&format!("{}.decode", encoder.owner()));
        // A guess need not be what a call with other arguments is meant for.
        let is_guessed = [encoder.attempt.export, export].iter().any(|it| it.route == Route::Guess);
        let reads_it_exactly =
            decoder.fits.iter().any(|it| it.format == format.on_one_line() && it.is_exact());
        if is_near || reads_it_exactly || !is_guessed {
            let rank = Rank {
                is_indirect: encoder.is_direct() && !decoder.is_direct(),
                is_far: !is_near,
                returns_text: best.returns_text,
                is_deprecated: export.is_deprecated,
                needs_buffer: export.is_into,
                has_better_reading: decoder.score_for(format) != best.score,
                likeness: Reverse(encoder.likeness(decoder)),
            };
            ranked.push(((rank, decoder.preference()), *decoder));
        }
    }
    ranked.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, decoder)| decoder)
}

/// The decoder that its name pairs with an encoder, whatever it reads.
fn twin<'a>(encoder: &Half, decoders: &[Half<'a>]) -> Option<Half<'a>> {
    let is_for_strings = encoder.best().format.is_for_strings;
    let mut twins = decoders.to_vec();
    twins.retain(|it| {
        it.name.mirrors(encoder.name)
            && it.fits.iter().any(|it| it.format.is_for_strings == is_for_strings)
    });
    let likeliest = twins.iter().min_by_key(|it| Reverse((encoder.likeness(it), it.best().score)));
    partner(encoder, &twins).or(likeliest.copied())
}

/// The encoders and the decoders, the preferred ones first.
fn halves(candidates: &[Candidate]) -> (Vec<Half<'_>>, Vec<Half<'_>>) {
    let (mut encoders, mut decoders, mut for_strings) = (Vec::new(), Vec::new(), Vec::new());
    for Candidate { export, name, seen, .. } in candidates {
        let half = |form, fits| Half { attempt: Attempt { export, form }, name, fits };
        match seen {
            Seen::Encodes(ways) => {
                let mut all = ways.iter().map(|(form, fit)| half(*form, std::slice::from_ref(fit)));
                encoders.extend(all.next());
                for_strings.extend(all);
            }
            Seen::Decodes(ways) => {
                decoders.extend(ways.iter().map(|(form, fits)| half(*form, fits)))
            }
            _ => {}
        }
    }
    // Where the package gives strings back, the way that its encoders take them matters too.
    for_strings
        .retain(|encoder| decoders.iter().any(|it| it.best_in(encoder.best().format).is_some()));
    encoders.extend(for_strings);
    // A call that is only held to a format by its name must not take the place of one that is seen to have it.
    encoders.sort_by_key(|it| {
        let takes_string = it.attempt.form.kind == TextAs::Str;
        (
            !it.is_direct(),
            !it.best().is_near(),
            it.preference(),
            takes_string,
            it.attempt.export.name.len(),
        )
    });
    decoders.sort_by_key(|it| {
        (!it.is_direct(), it.fits.iter().all(|it| it.returns_text), it.preference())
    });
    (encoders, decoders)
}

/// Every encoder and decoder among the candidates is in one of the pairs.
pub(super) fn pair(candidates: &[Candidate], strings: Strings) -> Vec<Pair<'_>> {
    let (encoders, decoders) = halves(candidates);
    let mut pairs: Vec<Pair> = Vec::new();
    let mut seconds = Vec::new();
    for &encoder in &encoders {
        let (format, own_twin) = (encoder.best().format, twin(&encoder, &decoders));
        let decoder = partner(&encoder, &decoders).or(own_twin);
        let new =
            Pair { format, encoder: Some(encoder), decoder, other_text: None, is_second: false };
        let is_first =
            pairs.iter().filter(|known| known.format == format).all(|known| is_apart(known, &new));
        if is_first {
            pairs.push(new);
        }
        // A pair stays a pair, also where its decoder does not read what its encoder writes.
        let conflict = own_twin.filter(|it| it.best_in(format).is_none());
        if !is_first || conflict.is_some_and(|it| !new.has(&it)) {
            seconds.push(Pair { decoder: conflict, is_second: true, ..new });
        }
    }
    for mut second in seconds {
        let mut free = decoders.clone();
        free.retain(|decoder| !pairs.iter().any(|pair| pair.has(decoder)));
        second.decoder = second.decoder.or_else(|| twin(&second.encoder?, &free));
        // One function that takes bytes and strings is audited once, unless a decoder sets the two apart.
        if second.encoder.is_some_and(|it| !pairs.iter().any(|pair| pair.has(&it)))
            || second.decoder.is_some()
        {
            pairs.push(second);
        }
    }
    for &decoder in &decoders {
        pairs.extend(alone(decoder, &pairs));
    }
    if strings == Strings::Distinct {
        pairs.iter_mut().for_each(|pair| pair.other_text = other_text(pair, &decoders));
    }
    pairs
}

/// Whether `new` is the pair of another owner, with a decoder of its own.
fn is_apart(known: &Pair, new: &Pair) -> bool {
    let (Some(other), Some(encoder), Some(decoder)) = (known.encoder, new.encoder, new.decoder)
    else {
        return false;
    };
    decoder.owner() == encoder.owner()
        && other.owner() != encoder.owner()
        && !known.has(&decoder)
        && !encoder.attempt.export.is_deprecated
}

/// The pair of a decoder that no encoder has taken.
fn alone<'a>(decoder: Half<'a>, pairs: &[Pair<'a>]) -> Option<Pair<'a>> {
    let best = decoder.best();
    // What a direct call is held to does not depend on the calls of other routes.
    let counts = |pair: &&Pair| {
        let is_other = |it: &Half| {
            !std::ptr::eq(it.attempt.export, decoder.attempt.export) || pair.encoder.is_none()
        };
        !decoder.is_direct()
            || pair.encoder.iter().chain(&pair.decoder).any(|it| it.is_direct() && is_other(it))
    };
    if pairs.iter().any(|pair| {
        pair.has(&decoder)
            && (counts(&pair) || pair.format == best.format || best.format.has_affixes())
    }) {
        return None;
    }
    let readable = Vec::from_iter(
        pairs.iter().filter(counts).filter(|pair| decoder.best_in(pair.format).is_some()),
    );
    let is_second = readable.iter().any(|pair| pair.decoder.is_some() && !pair.is_second);
    // A second decoder is held to the format that its owner writes, or else its package, if it reads that.
    let written =
        readable.iter().filter(|pair| is_second && decoder.score_for(pair.format) == best.score);
    let is_elsewhere = |pair: &Pair| pair.calls().all(|it| it.export.owner != decoder.owner());
    let nearest = written.min_by_key(|pair| {
        (
            is_elsewhere(pair),
            pair.format.has_lines(),
            pair.is_second,
            super::variants::order(pair.format),
        )
    });
    let format = nearest.map_or(best.format, |pair| pair.format);
    Some(Pair { format, encoder: None, decoder: Some(decoder), other_text: None, is_second })
}

/// The pair's decoder with the other type of text, if it takes that as well.
fn other_text<'a>(pair: &Pair<'a>, decoders: &[Half<'a>]) -> Option<Half<'a>> {
    let first = pair.decoder?;
    if pair.format.is_for_strings || pair.format.has_affixes() || !first.is_direct() {
        return None;
    }
    let score = |it: &Half| it.best_in(pair.format).map(|fit| fit.score);
    let own = Vec::from_iter(
        decoders.iter().filter(|it| std::ptr::eq(it.attempt.export, first.attempt.export)),
    );
    let best = own.iter().filter_map(|it| score(it)).max()?;
    own.into_iter()
        .find(|it| it.attempt.form.kind != first.attempt.form.kind && score(it) == Some(best))
        .copied()
}
