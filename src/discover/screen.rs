//! Gives one sample to many calls. A guess is kept only if it writes or reads what its function has not yet.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::name::Name;
use super::recognise::{plain_formats, usual_affixes};
use crate::description::Description;
use crate::languages::export::{Export, Route};
use crate::languages::trial::{Attempt, OTHER_RESULT, Trial};
use crate::probe::Function;
use crate::reference::{Encoding, Format, Op};
use crate::support::Result;
use crate::support::interrupt::interrupted;

const TIME: Duration = Duration::from_secs(45);
/// A function with a call that takes this long gets no more guesses.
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
enum Deed {
    Writes(Text),
    Reads(Text),
    /// It gives other bytes than the sample for this text.
    Misreads(Text),
    /// Its result is neither text nor bytes, and has these parts. A decoder was given this text.
    HasParts(Vec<String>, Text),
}

/// A human-readable part and an alphabet, which a function may have to be given.
pub(super) fn constants() -> [&'static str; 2] {
    let alphabet = str::from_utf8(Format::new(Encoding::Base58).symbols()).unwrap_or_default();
    [Format::new(Encoding::Bech32).hrp(), alphabet]
}

pub(super) struct Screen<'a> {
    start: &'a Description,
    package: &'a str,
    ends: Instant,
    /// The sample in each named format.
    named: BTreeMap<Text, Format>,
    /// Those texts, and the ones that the package writes.
    texts: BTreeSet<Text>,
    /// By the path of a function.
    deeds: HashMap<String, BTreeSet<Deed>>,
    /// By the owner of a guess that is kept, which holds its setting.
    written: HashMap<String, Text>,
    /// Guesses for the parts of results, which have yet to be tried.
    parts: Vec<Export>,
    /// Parts are being tried. One may be a codec's unfinished state or a number, so it has to be just right.
    is_strict: bool,
    pub(super) kept: Vec<Export>,
    pub(super) not_reached: Vec<String>,
}

impl<'a> Screen<'a> {
    pub(super) fn new(start: &'a Description, package: &'a str) -> Self {
        let named = BTreeMap::from_iter(
            plain_formats(&usual_affixes()).into_iter().map(|it| (it.encode(SAMPLE), it)),
        );
        Self {
            start,
            package,
            ends: Instant::now() + TIME,
            texts: named.keys().cloned().collect(),
            named,
            deeds: HashMap::new(),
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

    /// Encoders come first, as they add to the texts.
    pub(super) fn try_calls(&mut self, exports: &[Export]) -> Result<()> {
        let finder = self.start.finder();
        let forms = Vec::from_iter(finder.forms.iter().filter(|form| !form.is_number));
        let (exports, rest) =
            exports.split_at(exports.len().min(usize::from(u16::MAX) / forms.len()));
        self.not_reached.extend(rest.iter().map(Export::path));
        if exports.is_empty() {
            return Ok(());
        }
        let attempts = Vec::from_iter(
            exports
                .iter()
                .flat_map(|export| forms.iter().map(move |form| Attempt { export, form })),
        );
        let mut trial = Trial::start((finder.dispatcher)(self.start, &attempts)?.description)?;
        let mut slow = BTreeSet::new();
        for &op in Op::ALL {
            for (at, export) in exports.iter().enumerate() {
                interrupted()?;
                let (began, name) = (Instant::now(), Name::read(export, self.package));
                if began > self.ends || slow.contains(&export.path()) {
                    self.not_reached.extend((export.route == Route::Guess).then(|| export.path()));
                } else if name.binds.is_none() || name.op == Some(op) {
                    let numbers = (at * forms.len()..).take(forms.len());
                    let of_op = numbers.filter(|&number| attempts[number].form.op == op);
                    let deeds = of_op
                        .flat_map(|number| self.watch(&mut trial.results(number), op, export))
                        .collect();
                    slow.extend((began.elapsed() >= SLOW).then(|| export.path()));
                    self.weigh(export, deeds);
                }
            }
        }
        Ok(())
    }

    fn watch(&self, call: Function, op: Op, export: &Export) -> Vec<Deed> {
        let inputs = match op {
            Op::Encode => vec![SAMPLE.to_vec()],
            Op::Decode => self.texts.iter().cloned().collect(),
        };
        let deed = |input: Text| {
            let result = call(&input)?;
            if result.starts_with(OTHER_RESULT) {
                let words = String::from_utf8_lossy(&result);
                let parts = words.split('\0').skip(2).take(MOST_PARTS).map(String::from);
                return Some(Deed::HasParts(parts.collect(), input));
            }
            match op {
                Op::Encode => self.may_be_text(&result, export).then_some(Deed::Writes(result)),
                Op::Decode if result != SAMPLE => Some(Deed::Misreads(input)),
                Op::Decode => {
                    let format = self.named.get(&input).filter(|_| self.is_strict);
                    let keeps_zeros = format
                        .is_none_or(|it| call(&it.encode(ZEROS)).is_some_and(|data| data == ZEROS));
                    keeps_zeros.then_some(Deed::Reads(input))
                }
            }
        };
        inputs.into_iter().filter_map(deed).collect()
    }

    /// A string that was guessed must not have become the result's prefix or its alphabet.
    fn may_be_text(&self, result: &[u8], export: &Export) -> bool {
        let (text, mut strings) =
            (String::from_utf8_lossy(result), export.call.split('"').skip(1).step_by(2));
        if self.is_strict || strings.clone().any(|word| constants().contains(&word)) {
            return self.named.contains_key(result);
        }
        let has_fitting_length = (SAMPLE.len() + 4..=SAMPLE.len() * 5 / 2).contains(&result.len());
        let is_made_of =
            |word: &str| text.contains(word) || text.chars().all(|it| word.contains(it));
        has_fitting_length && text.is_ascii() && !strings.any(is_made_of)
    }

    fn weigh(&mut self, export: &Export, deeds: BTreeSet<Deed>) {
        let known = self.deeds.entry(export.path()).or_default();
        let new = Vec::from_iter(deeds.iter().filter(|deed| known.insert((*deed).clone())));
        if let Some(Deed::HasParts(parts, _)) =
            new.iter().find(|it| matches!(it, Deed::HasParts(..)))
        {
            self.parts.extend(guesses_for(export, parts));
        }
        for deed in &new {
            if let Deed::Writes(text) = deed {
                self.texts.insert(text.clone());
                if export.route == Route::Guess {
                    self.written.entry(export.owner.clone()).or_insert(text.clone());
                }
            }
        }
        let is_new = new.iter().any(|deed| matches!(deed, Deed::Writes(_) | Deed::Reads(_)));
        let is_kept =
            self.kept.iter().any(|it| (&it.owner, &it.name) == (&export.owner, &export.name));
        if export.route == Route::Guess && !is_kept && (is_new || self.is_twin(export, &deeds)) {
            self.kept.push(Export { may_need_more: true, ..export.clone() });
        }
    }

    /// Whether it decodes with the setting of an encoder. A string that names the encoding holds it to that.
    fn is_twin(&self, export: &Export, deeds: &BTreeSet<Deed>) -> bool {
        self.written.get(&export.owner).is_some_and(|text| {
            deeds.contains(&Deed::Reads(text.clone()))
                || (export.owner.contains('"') && deeds.contains(&Deed::Misreads(text.clone())))
        })
    }
}

/// A call for each part of a result, as it is and through each converter.
fn guesses_for(export: &Export, parts: &[String]) -> Vec<Export> {
    let converted =
        parts.iter().flat_map(|part| export.converters.iter().map(|it| it.replace("CALL", part)));
    let guess = |part: String| Export {
        call: part.replace("CALL", &export.call),
        route: Route::Guess,
        ..export.clone()
    };
    parts.iter().cloned().chain(converted).map(guess).collect()
}
