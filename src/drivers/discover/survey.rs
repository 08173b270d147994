//! Observes every open candidate, and then applies the rules that are about several of them.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::bench::Way;
use super::candidate::{Candidate, Seen};
use super::observe::Observer;
use super::other;
use super::recognise::Fit;
use crate::drivers::description::TextAs;
use crate::drivers::languages::trial::Caller;
use crate::spec::reference::{Format, Op};
use crate::support::Result;
use crate::support::interrupt::interrupted;

/// After this, only the calls whose names hold an encoding are tried.
const TIME: Duration = Duration::from_secs(60);
pub(super) const OUT_OF_TIME: &str = "discovery ran out of time";

/// `ways` has those of each candidate.
pub(super) fn survey(
    caller: &mut dyn Caller,
    ways: &[Vec<Way>],
    candidates: &mut [Candidate],
    is_typed: bool,
) -> Result<()> {
    let began = Instant::now();
    let is_late = |it: &Candidate| began.elapsed() > TIME && it.name.radix.is_none();
    let mut written = Vec::new();
    // Encoders come first, as they show which alphabets and prefixes to try the decoders on.
    for &op in Op::ALL {
        for (candidate, ways) in candidates.iter_mut().zip(ways) {
            interrupted()?;
            if !candidate.is_open()
                || (candidate.name.binds.is_some() && candidate.name.op != Some(op))
            {
                continue;
            }
            (candidate.seen, candidate.seen_for_bytes) = if is_late(candidate) {
                (Seen::uncalled(OUT_OF_TIME), None)
            } else {
                Observer { caller, ways: ways.clone(), candidate, is_typed }.observe(op, &written)
            };
            if let Seen::Encodes(fits) = &candidate.seen {
                written.extend(fits.iter().map(|(_, fit)| fit.format));
            }
        }
    }
    hold_pairs_to_bytes(candidates);
    hold_prefixes_that_are_not_read(candidates);

    // Decoders come first now, as one that returns a type of the package's own excuses its encoder.
    let mut rest = Vec::from_iter((0..candidates.len()).filter(|&at| candidates[at].is_open()));
    rest.sort_by_key(|&at| candidates[at].name.op != Some(Op::Decode));
    for at in rest {
        interrupted()?;
        let candidate = &candidates[at];
        let returns_object =
            |it: &Candidate| matches!(&it.seen, Seen::Left(_, why) if why == other::RETURNS_OBJECT);
        let has_twin_for_objects = twins(candidates, candidate).any(returns_object);
        candidates[at].seen = if is_late(candidate) {
            Seen::uncalled(OUT_OF_TIME)
        } else {
            Observer { caller, ways: ways[at].clone(), candidate, is_typed }
                .by_name(promised(candidates, candidate), has_twin_for_objects)
        };
    }
    excuse_types_for_numbers(candidates);
    Ok(())
}

fn twins<'a>(
    candidates: &'a [Candidate],
    own: &'a Candidate,
) -> impl Iterator<Item = &'a Candidate> {
    candidates.iter().filter(|it| it.name.mirrors(&own.name))
}

/// The format of its twin, or else of its name. A function that is recognised in another call promises no more.
fn promised(candidates: &[Candidate], own: &Candidate) -> Option<Format> {
    if candidates
        .iter()
        .any(|it| it.export.path() == own.export.path() && it.seen.format().is_some())
    {
        return None;
    }
    twins(candidates, own).find_map(|it| it.seen.format()).or(own.name.binds.map(Format::of))
}

/// Whether it takes or gives bytes, and is no codec for strings as well.
fn is_only_for_bytes(candidate: &Candidate) -> bool {
    let is_encoder = matches!(candidate.seen, Seen::Encodes(_));
    let fits = candidate.seen.fits();
    !fits.is_empty()
        && fits.iter().all(|(form, fit)| {
            !fit.format.is_for_strings
                && !fit.returns_text
                && (!is_encoder || form.kind == TextAs::Bytes)
        })
}

/// If one half of a pair is for bytes, so is the other, unless a third call is the partner of either.
fn hold_pairs_to_bytes(candidates: &mut [Candidate]) {
    for at in 0..candidates.len() {
        let own = &candidates[at];
        let radix = own.seen.format().map(|it| it.encoding.radix());
        let has_its_radix =
            |it: &&Candidate| it.seen.format().map(|it| it.encoding.radix()) == radix;
        let is_for_bytes =
            |it: &Candidate| it.seen.fits().iter().any(|(_, fit)| !fit.format.is_for_strings);
        let does_its_job = |it: &Candidate| {
            std::mem::discriminant(&it.seen) == std::mem::discriminant(&own.seen)
                && is_for_bytes(it)
        };
        if own.seen_for_bytes.is_some()
            && twins(candidates, own).filter(has_its_radix).any(is_only_for_bytes)
            && twins(candidates, own).filter(has_its_radix).all(is_only_for_bytes)
            && !candidates.iter().filter(has_its_radix).any(does_its_job)
            && let Some(seen) = candidates[at].seen_for_bytes.take()
        {
            candidates[at].seen = seen;
        }
    }
}

/// An encoder whose own decoder reads its text only without the prefix has a bug, and no prefix.
fn hold_prefixes_that_are_not_read(candidates: &mut [Candidate]) {
    for at in 0..candidates.len() {
        let own = &candidates[at];
        let Seen::Encodes(fits) = &own.seen else { continue };
        let (form, Fit { format, .. }) = fits[0];
        let decoders = twins(candidates, own).filter(|it| matches!(it.seen, Seen::Decodes(_)));
        let read =
            Vec::from_iter(decoders.flat_map(|it| it.seen.fits()).map(|(_, fit)| fit.format));
        let is_plain_twin = |it: &Candidate| {
            it.name.job == own.name.job
                && matches!(&it.seen, Seen::Encodes(fits) if !fits[0].1.format.has_affixes())
        };
        // A suffix alone is more often a bug than a format, so it takes a decoder to bear it out.
        let is_unread = (!read.is_empty() || format.prefix.is_none())
            && !read.iter().any(|it| it.has_affixes());
        if format.has_affixes() && is_unread && !candidates.iter().any(is_plain_twin) {
            candidates[at].seen = Seen::Encodes(vec![(form, Fit::claimed(format.bare()))]);
        }
    }
}

/// Objects side by side whose one method writes numerals in three radices or more, a power of two among them, are of
/// one type for numbers. A codec that does so alone has a bug.
fn excuse_types_for_numbers(candidates: &mut [Candidate]) {
    let family = |it: &Candidate| {
        Some((it.export.owner_path().rsplit_once('.')?.0.to_owned(), it.export.name.clone()))
    };
    let radix = |it: &Candidate| match &it.seen {
        Seen::Encodes(fits) if fits[0].1.is_numeral => Some(fits[0].1.format.encoding.radix()),
        _ => None,
    };
    let mut owners = BTreeSet::new();
    for own in candidates.iter().filter(|it| radix(it).is_some() && family(it).is_some()) {
        let radices = BTreeSet::from_iter(
            candidates.iter().filter(|it| family(it) == family(own)).filter_map(radix),
        );
        if radices.len() >= 3 && radices.iter().any(|it| it.is_power_of_two()) {
            owners.insert(own.export.owner.clone());
        }
    }
    for candidate in
        candidates.iter_mut().filter(|it| it.seen.is_audited() && owners.contains(&it.export.owner))
    {
        candidate.seen = Seen::other(
            "its type is for numbers in any radix, and no standard says what becomes of their leading zeros",
        );
    }
}
