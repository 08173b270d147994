//! Gives one sample to many calls. A guess is kept only if it writes or reads what its function has not yet.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::name::Name;
use super::recognise::{self, plain_formats, usual_affixes};
use crate::drivers::description::Setup;
use crate::drivers::languages::export::{ExportedFunction, Route, guessed_alphabet};
use crate::drivers::languages::finder_of;
use crate::drivers::languages::trial::{Attempt, OTHER_RESULT, Trial};
use crate::engine::probe::Function;
use crate::spec::reference::{Format, Op};
use crate::support::Result;
use crate::support::interrupt::interrupted;

const TIME: Duration = Duration::from_secs(45);
/// A function gets no more guesses once this many have taken this long.
const MOST_SLOW: usize = 3;
const SLOW: Duration = Duration::from_secs(2);
/// The most parts of one result that are tried.
const MOST_PARTS: usize = 12;

/// A string holds it as it is. Its text needs padding, and differs between base64 and base64url.
const SAMPLE: &[u8] = b"??>>~~basediff~?";
/// A number would lose the start of this.
const ZEROS: &[u8] = b"\0\0\x01z";

type Text = Vec<u8>;

/// What a call is seen to do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Behaviour {
    Writes(Text),
    Reads(Text),
    /// It gives other bytes than the sample for this text.
    Misreads(Text),
    /// Its result is neither text nor bytes, and has these parts. A decoder was given this text.
    HasParts(Vec<String>, Text),
}

pub(super) struct Screen<'a> {
    start: &'a Setup,
    package: &'a str,
    ends: Instant,
    /// The sample in each named format.
    named: BTreeMap<Text, Format>,
    /// Those texts, and the ones that the package writes.
    texts: BTreeSet<Text>,
    /// By the path of a function.
    behaviours: HashMap<String, BTreeSet<Behaviour>>,
    /// By the job of a guess that is kept, which holds its setting.
    written: HashMap<(String, BTreeSet<String>), Text>,
    /// Guesses for the parts of results, which have yet to be tried.
    parts: Vec<ExportedFunction>,
    /// Parts are being tried. One may be a codec's unfinished state or a number, so it has to be just right.
    is_strict: bool,
    pub(super) kept: Vec<ExportedFunction>,
    pub(super) not_reached: Vec<String>,
}

impl<'a> Screen<'a> {
    pub(super) fn new(start: &'a Setup, package: &'a str) -> Self {
        let named = BTreeMap::from_iter(
            plain_formats(&usual_affixes()).into_iter().map(|it| (it.encode(SAMPLE), it)),
        );
        Self {
            start,
            package,
            ends: Instant::now() + TIME,
            texts: named.keys().cloned().collect(),
            named,
            behaviours: HashMap::new(),
            written: HashMap::new(),
            parts: Vec::new(),
            is_strict: false,
            kept: Vec::new(),
            not_reached: Vec::new(),
        }
    }

    pub(super) fn try_parts(&mut self) -> Result<()> {
        self.is_strict = true;
        let parts = std::mem::take(&mut self.parts);
        self.try_calls(&parts)
    }

    /// Tries more calls on just the texts that the package writes and does not read, if there are any.
    pub(super) fn try_for_unread(&mut self, exports: &[ExportedFunction]) -> Result<()> {
        let behaviours = BTreeSet::from_iter(self.behaviours.values().flatten());
        self.texts.retain(|text| {
            behaviours.contains(&Behaviour::Writes(text.clone()))
                && !behaviours.contains(&Behaviour::Reads(text.clone()))
        });
        if self.texts.is_empty() { Ok(()) } else { self.try_calls(exports) }
    }

    /// Encoders come first, as they add to the texts.
    pub(super) fn try_calls(&mut self, exports: &[ExportedFunction]) -> Result<()> {
        let finder = finder_of(self.start);
        let forms = Vec::from_iter(finder.forms.iter().filter(|form| !form.is_number));
        let (exports, rest) =
            exports.split_at(exports.len().min(usize::from(u16::MAX) / forms.len()));
        self.not_reached.extend(rest.iter().map(ExportedFunction::path));
        if exports.is_empty() {
            return Ok(());
        }
        let attempts = Vec::from_iter(
            exports
                .iter()
                .flat_map(|export| forms.iter().map(move |form| Attempt { export, form })),
        );
        let mut trial = Trial::start(self.start, (finder.dispatcher)(self.start, &attempts)?.code)?;
        let mut slow = BTreeMap::new();
        for &op in Op::ALL {
            for (at, export) in exports.iter().enumerate() {
                interrupted()?;
                let (began, name) = (Instant::now(), Name::read(export, self.package));
                if began > self.ends || slow.get(&export.path()) == Some(&MOST_SLOW) {
                    self.not_reached.extend((export.route == Route::Guess).then(|| export.path()));
                } else if name.binds.is_none() || name.op == Some(op) {
                    let numbers = (at * forms.len()..).take(forms.len());
                    let of_op = numbers.filter(|&number| attempts[number].form.op == op);
                    let mut shown = of_op.map(|number| match op {
                        Op::Encode => self.as_encoder(&mut trial.results(number), attempts[number]),
                        Op::Decode => self.as_decoder(&mut trial, number, export, &name),
                    });
                    let behaviours =
                        shown.find(|behaviours| !behaviours.is_empty()).unwrap_or_default();
                    *slow.entry(export.path()).or_insert(0) += usize::from(began.elapsed() >= SLOW);
                    self.weigh(export, &name, behaviours);
                }
            }
        }
        Ok(())
    }

    fn as_encoder(&self, call: Function, Attempt { export, form }: Attempt) -> BTreeSet<Behaviour> {
        let Some(text) = call(SAMPLE) else { return BTreeSet::new() };
        if let Some(parts) = parts_of(&text) {
            return [Behaviour::HasParts(parts, Text::new())].into();
        }
        let behaviour = Behaviour::Writes(text.clone());
        if let Some(&format) = self.named.get(&text) {
            // No standard says how a number in any alphabet keeps leading zeros.
            let is_number = export.call.contains(guessed_alphabet())
                && call(ZEROS) != Some(format.encode(ZEROS));
            return BTreeSet::from_iter(
                (!is_number && !names_other_radix(export, format)).then_some(behaviour),
            );
        }
        let is_known =
            self.behaviours.get(&export.path()).is_some_and(|it| it.contains(&behaviour));
        let mut is_of_own_format = || {
            // A flag may be taken for anything, such as the symbol to pad with. A string says what it is for.
            let has_flag =
                ["true", "false"].iter().any(|flag| export.call.to_lowercase().contains(flag));
            let writes = call(ZEROS)
                .filter(|other| *other != text)
                .and_then(|_| recognise::as_encoder(call, None, form.is_for_strings));
            writes.is_some_and(|it| {
                let needs_no_more = !has_flag && !it.format.has_affixes();
                it.is_ever_right && (needs_no_more || it.format.encode(SAMPLE) == text)
            })
        };
        let is_text =
            is_known || (!self.is_strict && may_be_text(&text, export) && is_of_own_format());
        BTreeSet::from_iter(is_text.then_some(behaviour))
    }

    fn as_decoder(
        &self,
        trial: &mut Trial,
        number: usize,
        export: &ExportedFunction,
        name: &Name,
    ) -> BTreeSet<Behaviour> {
        let fits = |format: &Format| {
            name.radix.is_none_or(|radix| format.encoding.radix() == radix)
                && !names_other_radix(export, *format)
        };
        let texts = Vec::from_iter(
            self.texts.iter().filter(|text| self.named.get(*text).is_none_or(fits)).cloned(),
        );
        let results = trial.all_results(number, &texts);
        let behaviour = |(text, result): (Text, Option<Vec<u8>>)| match result? {
            result if let Some(parts) = parts_of(&result) => Some(Behaviour::HasParts(parts, text)),
            result if result != SAMPLE => Some(Behaviour::Misreads(text)),
            _ => {
                let format = self
                    .named
                    .get(&text)
                    .filter(|_| self.is_strict || export.call.contains(guessed_alphabet()));
                let keeps_zeros = format.is_none_or(|it| {
                    trial.results(number)(&it.encode(ZEROS)).is_some_and(|data| data == ZEROS)
                });
                keeps_zeros.then_some(Behaviour::Reads(text))
            }
        };
        texts.into_iter().zip(results).filter_map(behaviour).collect()
    }

    fn weigh(&mut self, export: &ExportedFunction, name: &Name, behaviours: BTreeSet<Behaviour>) {
        let known = self.behaviours.entry(export.path()).or_default();
        let new = Vec::from_iter(
            behaviours.iter().filter(|behaviour| known.insert((*behaviour).clone())),
        );
        if let Some(Behaviour::HasParts(parts, _)) =
            new.iter().find(|it| matches!(it, Behaviour::HasParts(..)))
        {
            self.parts.extend(guesses_for(export, parts));
        }
        for behaviour in &new {
            if let Behaviour::Writes(text) = behaviour {
                self.texts.insert(text.clone());
                if export.route == Route::Guess {
                    self.written.entry(name.job.clone()).or_insert(text.clone());
                }
            }
        }
        let is_new = new
            .iter()
            .any(|behaviour| matches!(behaviour, Behaviour::Writes(_) | Behaviour::Reads(_)));
        let is_kept =
            self.kept.iter().any(|it| (&it.owner, &it.name) == (&export.owner, &export.name));
        if export.route == Route::Guess
            && !is_kept
            && (is_new || self.is_twin(export, name, &behaviours))
        {
            self.kept.push(ExportedFunction { may_need_more: true, ..export.clone() });
        }
    }

    /// Whether it decodes with the setting of an encoder. A string that names the encoding holds it to that.
    fn is_twin(
        &self,
        export: &ExportedFunction,
        name: &Name,
        behaviours: &BTreeSet<Behaviour>,
    ) -> bool {
        self.written.get(&name.job).is_some_and(|text| {
            behaviours.contains(&Behaviour::Reads(text.clone()))
                || (export.owner.contains('"')
                    && behaviours.contains(&Behaviour::Misreads(text.clone())))
        })
    }
}

/// A call for each part of a result, as it is and through each converter.
fn guesses_for(export: &ExportedFunction, parts: &[String]) -> Vec<ExportedFunction> {
    let converted =
        parts.iter().flat_map(|part| export.converters.iter().map(|it| it.replace("CALL", part)));
    let guess = |part: String| ExportedFunction {
        call: part.replace("CALL", &export.call),
        route: Route::Guess,
        ..export.clone()
    };
    parts.iter().cloned().chain(converted).map(guess).collect()
}

fn parts_of(result: &[u8]) -> Option<Vec<String>> {
    let words = String::from_utf8_lossy(result.strip_prefix(OTHER_RESULT)?);
    Some(words.split('\0').skip(1).take(MOST_PARTS).map(String::from).collect())
}

/// A string that was guessed must not have become the result's prefix or its alphabet.
fn may_be_text(result: &[u8], export: &ExportedFunction) -> bool {
    let text = String::from_utf8_lossy(result);
    let is_made_of = |word: &str| {
        text.to_lowercase().contains(&word.to_lowercase())
            || text.chars().all(|it| word.contains(it))
    };
    let has_fitting_length = (SAMPLE.len() + 4..=SAMPLE.len() * 5 / 2).contains(&result.len());
    has_fitting_length
        && text.is_ascii()
        && !export.call.split('"').skip(1).step_by(2).any(is_made_of)
}

/// Whether the call is given a string such as `"base32"`, and the format has another number of symbols.
fn names_other_radix(export: &ExportedFunction, format: Format) -> bool {
    let radix =
        export.call.split_once("\"base").and_then(|(_, rest)| rest.get(..2)?.parse::<usize>().ok());
    radix.is_some_and(|radix| radix != format.encoding.radix())
}
