//! Calls the open candidates, and notes what each is, as its results or else its name show.

use std::time::{Duration, Instant};

use super::candidate::{Candidate, Observed};
use super::name::Name;
use super::other;
use super::recognise::{self, Match};
use crate::drivers::description::{Setup, TextAs};
use crate::drivers::languages::export::Route;
use crate::drivers::languages::finder_of;
use crate::drivers::languages::trial::{Attempt, Trial};
use crate::engine::dialect::readable;
use crate::spec::reference::{Format, Op};
use crate::support::Result;
use crate::support::interrupt::interrupted;

/// After this, only the calls whose names hold an encoding are tried.
const TIME: Duration = Duration::from_secs(60);
const OUT_OF_TIME: &str = "discovery ran out of time";
const FOR_TEXT: &str = "it is for some strings of text, but neither for bytes nor for all UTF-8";
const OTHER_LENGTH: &str = "it adds to the text, or takes from it";

struct Observer<'a> {
    trial: Trial,
    /// The ways to call each candidate, each with its number in the trial.
    attempts: Vec<Vec<(usize, Attempt<'a>)>>,
    /// The formats that the package's encoders write, which may have symbols or affixes of their own.
    written: Vec<Format>,
}

pub(super) fn observe(start: &Setup, candidates: &mut [Candidate]) -> Result<()> {
    let open: Vec<usize> = (0..candidates.len())
        .filter(|&at| matches!(candidates[at].observed, Observed::Open))
        .collect();
    if open.is_empty() {
        return Ok(());
    }
    let mut observer = Observer::start(start, candidates, &open)?;
    let began = Instant::now();
    let is_late = |name: &Name| began.elapsed() > TIME && name.radix.is_none();
    // Encoders come first, as they show which alphabets and prefixes to try the decoders on.
    for &op in Op::ALL {
        for &at in &open {
            interrupted()?;
            let Candidate { name, observed, .. } = &candidates[at];
            if matches!(observed, Observed::Open) && (name.binds.is_none() || name.op == Some(op)) {
                match op {
                    _ if is_late(name) => candidates[at].observed = Observed::uncalled(OUT_OF_TIME),
                    Op::Encode => observer.try_as_encoder(at, &mut candidates[at]),
                    Op::Decode => {
                        candidates[at].observed = observer.as_decoder(at, &candidates[at])
                    }
                }
            }
        }
    }
    hold_prefixes_that_are_not_read(candidates);
    // Decoders come first now, as one that returns a type of the package's own excuses its encoder.
    let mut rest: Vec<usize> =
        open.into_iter().filter(|&at| matches!(candidates[at].observed, Observed::Open)).collect();
    rest.sort_by_key(|&at| candidates[at].name.op != Some(Op::Decode));
    for at in rest {
        interrupted()?;
        candidates[at].observed = match is_late(&candidates[at].name) {
            true => Observed::uncalled(OUT_OF_TIME),
            false => observer.by_name(at, candidates),
        };
    }
    Ok(())
}

impl<'a> Observer<'a> {
    fn start(start: &Setup, candidates: &[Candidate<'a>], open: &[usize]) -> Result<Self> {
        let mut all = Vec::new();
        for &at in open {
            let export = candidates[at].export;
            let forms = finder_of(start)
                .forms
                .iter()
                .filter(|form| export.takes.is_none_or(|kind| kind == form.kind));
            all.extend(forms.map(|form| (at, Attempt { export, form })));
        }
        let dispatcher =
            (finder_of(start).dispatcher)(start, &Vec::from_iter(all.iter().map(|it| it.1)))?;
        let mut attempts = vec![Vec::new(); candidates.len()];
        for (number, (at, attempt)) in all.into_iter().enumerate() {
            attempts[at]
                .extend((!dispatcher.unusable.contains(&number)).then_some((number, attempt)));
        }
        let trial = Trial::start(start, dispatcher.code)?;
        Ok(Self { trial, attempts, written: Vec::new() })
    }

    /// The ways to give a candidate data or text.
    fn attempts(&self, at: usize, op: Op, is_for_strings: bool) -> Vec<(usize, Attempt<'a>)> {
        self.attempts[at]
            .iter()
            .copied()
            .filter(|(_, Attempt { form, .. })| {
                form.op == op
                    && !form.is_number
                    && form.is_for_strings == (is_for_strings && op == Op::Encode)
            })
            .collect()
    }

    /// A function may be an encoder for bytes, for strings, or for both.
    fn try_as_encoder(&mut self, at: usize, candidate: &mut Candidate<'a>) {
        let for_bytes = self.as_encoder(at, candidate, false);
        candidate.observed = match (for_bytes, self.as_encoder(at, candidate, true)) {
            (for_bytes @ Observed::Encoder(..), Observed::Encoder(attempt, writes)) => {
                candidate.also_for_strings = Some((attempt, writes));
                for_bytes
            }
            (_, for_strings @ Observed::Encoder(..)) => for_strings,
            (for_bytes, _) => for_bytes,
        };
    }

    /// Keeps one form of the function: the first, unless a later one is exact and it is not.
    fn as_encoder(
        &mut self,
        at: usize,
        candidate: &Candidate,
        is_for_strings: bool,
    ) -> Observed<'a> {
        let (name, mut observed) = (&candidate.name, Observed::Open);
        let radix = name.radix.filter(|_| name.is_plain);
        for (number, attempt) in self.attempts(at, Op::Encode, is_for_strings) {
            // A string stands for bytes only where the function shows that it takes it so.
            let is_converted = attempt.form.kind == TextAs::Str && attempt.export.takes.is_none();
            let call = &mut self.trial.results(number);
            let seen = match recognise::as_encoder(call, radix, is_for_strings) {
                Some(it)
                    if attempt.export.may_need_more && other::joins_arguments(call, it.format) =>
                {
                    Observed::other("it encodes its input together with another argument")
                }
                Some(it) if !name.is_plain && other::frames_otherwise(call, &it) => {
                    Observed::other(OTHER_LENGTH)
                }
                Some(it)
                    if !name.is_telling
                        && attempt.export.is_of_instance()
                        && other::holds_back(call, it.format) =>
                {
                    Observed::other("it is one step of a stream")
                }
                Some(it) if let Some(why) = other::adds_bytes(call, it.format) => {
                    Observed::other(why)
                }
                Some(it) if is_for_strings && !it.takes_utf8 => continue,
                Some(it)
                    if !is_for_strings
                        && (it.is_for_text_only() || (is_converted && it.is_for_ascii_only())) =>
                {
                    Observed::other(FOR_TEXT)
                }
                Some(it) if !is_for_strings && is_converted && !it.takes_binary => continue,
                Some(it) if !it.has_right_length && (!name.is_plain || it.format.has_hrp()) => {
                    Observed::other(OTHER_LENGTH)
                }
                Some(it) => Observed::Encoder(attempt, it),
                _ => continue,
            };
            match (&observed, &seen) {
                (_, Observed::Encoder(_, writes)) if writes.is_exact() => {
                    observed = seen;
                    break;
                }
                (Observed::Open, _) | (Observed::Left(..), Observed::Encoder(..)) => {
                    observed = seen
                }
                _ => {}
            }
        }
        if let Observed::Encoder(_, writes) = &observed {
            self.written.push(writes.format);
        }
        observed
    }

    fn as_decoder(&mut self, at: usize, candidate: &Candidate) -> Observed<'a> {
        let (name, mut forms, mut reason) = (&candidate.name, Vec::new(), None);
        for (number, attempt) in self.attempts(at, Op::Decode, false) {
            let call = &mut self.trial.results(number);
            let mut reads = recognise::as_decoder(call, &self.written, false);
            if reads.iter().any(Match::is_for_text_only) && !reads.iter().any(|it| it.takes_binary)
            {
                reads = recognise::as_decoder(call, &self.written, true);
            }
            reads.retain(|it| {
                name.binds.is_none_or(|own| own.radix() == it.format.encoding.radix())
            });
            reads.retain(|it| it.is_ever_right || candidate.export.route != Route::Guess);
            let mut inexact = reads.iter().filter(|it| !it.is_exact());
            if let Some(why) = inexact.find_map(|it| other::drops_bytes(call, it.format)) {
                reason = Some(why);
            } else if !name.is_plain
                && !reads.is_empty()
                && !reads.iter().any(|it| it.has_right_length)
            {
                reason = Some(OTHER_LENGTH.into());
            } else if !reads.is_empty() {
                forms.push((attempt, reads));
            }
        }
        if forms.is_empty() {
            reason.map_or(Observed::Open, Observed::other)
        } else {
            Observed::Decoder(forms)
        }
    }

    /// What a candidate is whose results come near to no format.
    fn by_name(&mut self, at: usize, candidates: &[Candidate<'a>]) -> Observed<'a> {
        let Candidate { export, name, .. } = &candidates[at];
        let twins = || candidates.iter().filter(|it| it.name.mirrors(name));
        let promised =
            twins().find_map(|it| format_of(&it.observed)).or(name.binds.map(Format::of));
        // The same function may have been recognised with other arguments or another type of result.
        let is_known = candidates
            .iter()
            .any(|it| it.export.path() == export.path() && format_of(&it.observed).is_some());
        let Some((op, format)) = name.op.zip(promised).filter(|_| !is_known) else {
            return match self
                .answering(at, Op::Encode, false, b"00")
                .or_else(|| self.answering(at, Op::Decode, false, b"00"))
            {
                Some(_) => Observed::other("its results are of no encoding that basediff has"),
                None => Observed::uncalled("no input was found that it takes"),
            };
        };
        let sample = if op == Op::Encode { readable(12) } else { format.encode(&readable(12)) };
        let answering = self.answering(at, op, format.is_for_strings, &sample);
        if let Some(reason) = self.other_job(at, op, format, answering.is_none()) {
            return Observed::other(reason);
        }
        if op == Op::Encode
            && twins().any(
                |it| matches!(&it.observed, Observed::Left(_, why) if why == other::RETURNS_OBJECT),
            )
        {
            return Observed::other("it takes the objects that its decoder returns");
        }
        let attempt = answering
            .or_else(|| self.attempts(at, op, format.is_for_strings).first().map(|it| it.1));
        match (attempt.filter(|_| !export.may_need_more && !export.is_into), op) {
            (None, _) => Observed::uncalled("it needs other arguments"),
            (Some(attempt), Op::Encode) => Observed::Encoder(attempt, Match::claimed(format)),
            (Some(attempt), Op::Decode) => {
                Observed::Decoder(vec![(attempt, vec![Match::claimed(format.on_one_line())])])
            }
        }
    }

    /// The first way to call a candidate in which it returns something.
    fn answering(
        &mut self,
        at: usize,
        op: Op,
        is_for_strings: bool,
        input: &[u8],
    ) -> Option<Attempt<'a>> {
        let mut attempts = self.attempts(at, op, is_for_strings).into_iter();
        attempts.find(|(number, _)| self.trial.results(*number)(input).is_some()).map(|it| it.1)
    }

    /// Why a candidate is seen to be right for another type of argument or result, if it is.
    fn other_job(
        &mut self,
        at: usize,
        op: Op,
        format: Format,
        refuses_bytes: bool,
    ) -> Option<String> {
        self.attempts[at].iter().find_map(|&(number, Attempt { form, .. })| {
            let call = &mut self.trial.results(number);
            match (op, form.op) {
                (Op::Encode, _) if form.is_number => other::takes_numbers(call, refuses_bytes),
                (Op::Decode, _) if form.is_number => other::reads_one_symbol(call, format),
                (Op::Encode, Op::Encode) => other::adds_bytes(call, format),
                (Op::Encode, Op::Decode) => other::transcodes(call),
                (Op::Decode, Op::Decode) => other::returns_other_than_bytes(call, format),
                _ => None,
            }
        })
    }
}

/// An encoder whose own decoder reads its text only without the prefix has a bug, and no prefix.
fn hold_prefixes_that_are_not_read(candidates: &mut [Candidate]) {
    for at in 0..candidates.len() {
        let Candidate { name, observed: Observed::Encoder(attempt, Match { format, .. }), .. } =
            &candidates[at]
        else {
            continue;
        };
        let twins = candidates.iter().filter(|it| it.name.mirrors(name));
        let reads = twins.filter_map(|it| {
            if let Observed::Decoder(forms) = &it.observed { Some(forms) } else { None }
        });
        let read = Vec::from_iter(reads.flatten().flat_map(|(_, reads)| reads).map(|it| it.format));
        let is_plain_twin = |it: &Candidate| {
            it.name.job == name.job
                && matches!(it.observed, Observed::Encoder(_, writes) if !writes.format.has_affixes())
        };
        // A suffix alone is more often a bug than a format, so it takes a decoder to bear it out.
        let is_unread = (!read.is_empty() || format.prefix.is_none())
            && !read.iter().any(|it| it.has_affixes());
        if format.has_affixes() && is_unread && !candidates.iter().any(is_plain_twin) {
            candidates[at].observed = Observed::Encoder(*attempt, Match::claimed(format.bare()));
        }
    }
}

/// The format that a call is seen to write or read best.
fn format_of(observed: &Observed) -> Option<Format> {
    let best = match observed {
        Observed::Encoder(_, writes) => Some(writes),
        Observed::Decoder(forms) => {
            forms.iter().flat_map(|(_, reads)| reads).min_by_key(|it| std::cmp::Reverse(it.score))
        }
        _ => None,
    };
    best.filter(|it| it.is_near()).map(|it| it.format)
}
