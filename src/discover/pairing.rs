//! Puts the calls that were recognised together into codecs.

use std::cmp::Reverse;

use super::recognise::Match;
use crate::description::{Description, TextAs};
use crate::languages::export::words;
use crate::languages::finder::Strings;
use crate::languages::trial::{self, Attempt};
use crate::reference::{Format, Scheme};

pub(super) struct Encoder<'a> {
    pub(super) attempt: Attempt<'a>,
    pub(super) writes: Match,
}

pub(super) struct Decoder<'a> {
    pub(super) attempt: Attempt<'a>,
    pub(super) reads: Vec<Match>,
}

impl Decoder<'_> {
    /// Its best match in this encoding, unless it reads a sibling alphabet better.
    fn best_in(&self, encoding: Scheme) -> Option<Match> {
        let best = |is_wanted: &dyn Fn(Scheme) -> bool| {
            self.reads
                .iter()
                .copied()
                .filter(|it| is_wanted(it.format.encoding))
                .min_by_key(|it| Reverse(it.score))
        };
        let own = best(&|other| other == encoding)?;
        best(&|other| encoding.is_sibling_of(other)).filter(|it| it.score == own.score).map(|_| own)
    }

    fn score_for(&self, format: Format) -> usize {
        self.reads.iter().find(|it| it.format == format.on_one_line()).map_or(0, |it| it.score)
    }
}

struct CallPair<'a> {
    format: Format,
    encoder: Option<Attempt<'a>>,
    decoder: Option<Attempt<'a>>,
    /// The type of text, where the same decoder is also audited with another.
    suffix: Option<TextAs>,
}

/// How alike two names are, once the words for the direction are gone.
fn likeness(encoder: &str, decoder: &str) -> usize {
    let neutral = |name: &str| words(name).concat().replace("encod", "decod").replace("from", "to");
    (100.0 * strsim::normalized_levenshtein(&neutral(encoder), &neutral(decoder))) as usize
}

/// Plain, current and shallow calls come first.
fn standing(attempt: &Attempt) -> (bool, bool, usize) {
    let export = attempt.export;
    (export.is_deprecated, export.is_into, export.owner.matches(['.', ':', '(']).count())
}

fn is_same_function(a: &Attempt, b: &Attempt) -> bool {
    std::ptr::eq(a.export, b.export)
}

/// The decoder that goes with an encoder. One that returns bytes is better than one that returns text.
fn partner<'d, 'a>(encoder: &Encoder, decoders: &'d [Decoder<'a>]) -> Option<&'d Decoder<'a>> {
    let (format, own) = (encoder.writes.format, encoder.attempt.export);
    let ranked = decoders.iter().filter_map(|decoder| {
        let (best, other) = (decoder.best_in(format.encoding)?, decoder.attempt.export);
        let is_near =
            other.owner == own.owner || other.owner.starts_with(&format!("{}.decode", own.owner));
        let fit =
            Reverse((decoder.score_for(format) == best.score, likeness(&own.name, &other.name)));
        Some((
            (
                !is_near,
                best.returns_text,
                other.is_deprecated,
                other.is_into,
                fit,
                standing(&decoder.attempt),
            ),
            decoder,
        ))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, decoder)| decoder)
}

fn pair<'a>(encoders: &[Encoder<'a>], decoders: &[Decoder<'a>]) -> Vec<CallPair<'a>> {
    let mut order: Vec<&Encoder> = encoders.iter().collect();
    order.sort_by_key(|it| {
        (standing(&it.attempt), it.attempt.form.kind == TextAs::Str, it.attempt.export.name.len())
    });
    let mut codecs: Vec<CallPair> = Vec::new();
    for encoder in order {
        let (format, export) = (encoder.writes.format, encoder.attempt.export);
        let decoder = partner(encoder, decoders).map(|decoder| decoder.attempt);
        // A second codec of one format is a variant only if it is a thing of its own, with its own decoder.
        let is_apart = |known: &CallPair| {
            let is_used = known.decoder.zip(decoder).is_some_and(|(a, b)| is_same_function(&a, &b));
            let has_own_decoder =
                decoder.is_some_and(|it| it.export.owner == export.owner) && !is_used;
            has_own_decoder
                && !export.is_deprecated
                && known.encoder.is_some_and(|it| it.export.owner != export.owner)
        };
        if codecs.iter().filter(|known| known.format == format).all(is_apart) {
            codecs.push(CallPair { format, encoder: Some(encoder.attempt), decoder, suffix: None });
        }
    }
    let mut order: Vec<&Decoder> = decoders.iter().collect();
    order.sort_by_key(|it| (it.reads.iter().all(|it| it.returns_text), standing(&it.attempt)));
    for decoder in order {
        let is_covered = |codec: &CallPair| {
            codec.decoder.is_some() && decoder.best_in(codec.format.encoding).is_some()
        };
        if let Some(best) = decoder
            .reads
            .iter()
            .min_by_key(|it| Reverse(it.score))
            .filter(|_| !codecs.iter().any(is_covered))
        {
            codecs.push(CallPair {
                format: best.format,
                encoder: None,
                decoder: Some(decoder.attempt),
                suffix: None,
            });
        }
    }
    codecs.sort_by_key(|codec| (codec.format.encoding, codec.format.wire().flags().len()));
    codecs
}

/// The codec's decoder with the other type of text, if it takes that too.
fn with_other_text<'a>(
    codec: &CallPair<'a>,
    decoders: &[Decoder<'a>],
    strings: Strings,
) -> Option<CallPair<'a>> {
    let first = codec.decoder.filter(|_| strings == Strings::Distinct)?;
    let score_of = |it: &Decoder| it.best_in(codec.format.encoding).map(|it| it.score);
    let mut own = decoders.iter().filter(|it| is_same_function(&it.attempt, &first));
    let best = own.clone().filter_map(score_of).max()?;
    let other = own
        .find(|it| it.attempt.form.kind != first.form.kind && score_of(it) == Some(best))?
        .attempt;
    Some(CallPair {
        format: codec.format,
        encoder: None,
        decoder: Some(other),
        suffix: Some(other.form.kind),
    })
}

/// `base32-unpadded-lower`.
fn variant_name(format: Format) -> String {
    let (wire, encoding) = (format.wire(), format.encoding);
    let stem = match encoding.own_symbols() {
        None => encoding.to_string(),
        Some(_) if encoding.stem() == Scheme::RADIX => format!("radix{}", encoding.radix()),
        Some(_) => format!("{}-custom", encoding.stem()),
    };
    let parts = [
        (wire.no_padding, "-unpadded"),
        (wire.lowercase, "-lower"),
        (format.fill_left, "-left"),
        (format.has_lines(), "-lines"),
    ];
    parts.iter().filter(|(applies, _)| *applies).fold(stem, |name, (_, part)| name + part)
}

impl CallPair<'_> {
    fn describe(&self, start: &Description) -> Description {
        let call = |attempt: Option<Attempt>, is_into: bool| {
            attempt.filter(|it| it.export.is_into == is_into).map(|it| it.expression())
        };
        Description {
            encoding: Some(self.format.encoding),
            wire: self.format.wire(),
            import: trial::imports(self.encoder.iter().chain(&self.decoder)),
            encode: call(self.encoder, false),
            encode_into: call(self.encoder, true),
            decode: call(self.decoder, false),
            decode_into: call(self.decoder, true),
            text_as: self
                .decoder
                .filter(|_| start.finder().strings != Strings::AnyBytes)
                .map(|it| it.form.kind),
            ..start.clone()
        }
    }
}

/// A description for each encoding and variant, named `TITLE#VARIANT`.
pub(super) fn describe(
    title: &str,
    start: &Description,
    encoders: &[Encoder],
    decoders: &[Decoder],
) -> Vec<Description> {
    let codecs = pair(encoders, decoders);
    let is_chosen = |attempt: &Attempt| {
        codecs
            .iter()
            .flat_map(|it| it.encoder.iter().chain(&it.decoder))
            .any(|it| is_same_function(it, attempt))
    };
    let (mut names, mut descriptions) = (Vec::<String>::new(), Vec::new());
    for codec in &codecs {
        let mut name = variant_name(codec.format);
        if names.contains(&name) {
            let owner = codec
                .encoder
                .or(codec.decoder)
                .map(|it| words(&it.export.owner))
                .unwrap_or_default();
            name = format!("{name}-{}", owner.last().map_or("other", String::as_str));
        }
        names.push(name.clone());
        let count = names.iter().filter(|known| **known == name).count();
        name.extend((count > 1).then(|| format!("-{count}")));

        let writers =
            encoders.iter().filter(|it| it.writes.format == codec.format).map(|it| &it.attempt);
        let readers = decoders
            .iter()
            .filter(|it| it.best_in(codec.format.encoding).is_some())
            .map(|it| &it.attempt);
        let mut others: Vec<String> = writers
            .chain(readers)
            .filter(|it| !is_chosen(it))
            .map(|it| it.export.label())
            .collect();
        others.dedup();
        let second = with_other_text(codec, decoders, start.finder().strings);
        for (codec, others) in
            [(codec, others)].into_iter().chain(second.as_ref().map(|it| (it, Vec::new())))
        {
            let suffix = codec.suffix.map(|kind| format!("-{kind}")).unwrap_or_default();
            let name = Some(format!("{title}#{name}{suffix}"));
            descriptions.push(Description {
                name,
                passed_over: Some(others),
                ..codec.describe(start)
            });
        }
    }
    descriptions
}
