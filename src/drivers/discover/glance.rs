//! Gives one sample to a guess. It is observed in full only if it writes or reads what its function has not yet.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::bench::Way;
use super::candidate::Candidate;
use super::recognise::{self, plain_formats, usual_affixes};
use crate::drivers::languages::export::{ExportedFunction, Route, guessed_alphabet};
use crate::drivers::languages::trial::{Caller, Returned};
use crate::spec::reference::{Format, Op};

/// The most parts of one result that are tried.
const MOST_PARTS: usize = 12;
/// A string holds it as it is. Its text needs padding, and differs between base64 and base64url.
const SAMPLE: &[u8] = b"??>>~~basediff~?";
/// A number would lose the start of this.
const ZEROS: &[u8] = b"\0\0\x01z";

type Text = Vec<u8>;

/// What one way to call gave for the sample.
#[derive(Default)]
struct Sight {
    /// The texts that it rightly writes or reads.
    right: BTreeSet<Text>,
    /// Those for which it gives other bytes or another string.
    wrong: BTreeSet<Text>,
    gives_bytes: bool,
    /// Where its result is an object, the expressions for the parts of that.
    parts: Vec<String>,
}

pub(super) struct Glances {
    /// The sample in each named format, and in those that the package writes.
    texts: BTreeMap<Text, Option<Format>>,
    /// By operation and the path of a function, the texts that it is right for.
    known: HashMap<(Op, String), BTreeSet<Text>>,
    /// By the job of a guess that is kept, which holds its setting.
    written: HashMap<(String, BTreeSet<String>), Text>,
    taken_apart: BTreeSet<(Op, String, Vec<String>)>,
    /// Calls for the parts of results, which have yet to be tried.
    pub(super) parts: Vec<ExportedFunction>,
    /// Parts are being tried. One may be a codec's unfinished state or a number, so it has to be just right.
    pub(super) is_strict: bool,
    pub(super) kept: Vec<ExportedFunction>,
}

impl Glances {
    pub(super) fn new() -> Self {
        let formats = plain_formats(&usual_affixes()).into_iter();
        Self {
            texts: formats.map(|it| (it.encode(SAMPLE), Some(it))).collect(),
            known: HashMap::new(),
            written: HashMap::new(),
            taken_apart: BTreeSet::new(),
            parts: Vec::new(),
            is_strict: false,
            kept: Vec::new(),
        }
    }

    /// Leaves just the texts that the package writes and does not read. Returns whether there are any.
    pub(super) fn keep_unread(&mut self) -> bool {
        let has = |op: Op, text: &Text| {
            self.known.iter().any(|((own, _), texts)| *own == op && texts.contains(text))
        };
        self.texts.retain(|text, _| has(Op::Encode, text) && !has(Op::Decode, text));
        !self.texts.is_empty()
    }

    pub(super) fn glance(
        &mut self,
        caller: &mut dyn Caller,
        ways: &[Way],
        candidate: &Candidate,
        op: Op,
    ) {
        for &way in ways.iter().filter(|way| way.form.op == op && !way.form.is_number) {
            let sight = match op {
                Op::Encode => self.as_encoder(caller, way, &candidate.export),
                Op::Decode => self.as_decoder(caller, way, candidate),
            };
            if !sight.right.is_empty()
                || !sight.wrong.is_empty()
                || !sight.parts.is_empty()
                || sight.gives_bytes
            {
                return self.weigh(candidate, op, &sight);
            }
        }
    }

    fn as_encoder(&self, caller: &mut dyn Caller, way: Way, export: &ExportedFunction) -> Sight {
        let text = match caller.call(way.number, SAMPLE) {
            Returned::Bytes(text) | Returned::Text(text) => text,
            Returned::Object { parts, .. } => return Sight { parts, ..Sight::default() },
            _ => return Sight::default(),
        };
        let call = &mut way.on(caller);
        let is_right = if let Some(&Some(format)) = self.texts.get(&text) {
            // No standard says how a number in any alphabet keeps leading zeros.
            let is_number = export.call.contains(guessed_alphabet())
                && call(ZEROS) != Some(format.encode(ZEROS));
            !is_number && !names_other_radix(export, format)
        } else if self.known.get(&(Op::Encode, export.path())).is_some_and(|it| it.contains(&text))
        {
            true
        } else if !self.is_strict
            && may_be_text(&text, export)
            && call(ZEROS).is_some_and(|it| it != text)
        {
            // A flag may be taken for anything, such as the symbol to pad with. A string says what it is for.
            let has_flag =
                ["true", "false"].iter().any(|flag| export.call.to_lowercase().contains(flag));
            recognise::as_encoder(call, None, way.form.is_for_strings).is_some_and(|fit| {
                let needs_no_more = !has_flag && !fit.format.has_affixes();
                fit.is_ever_right && (needs_no_more || fit.format.encode(SAMPLE) == text)
            })
        } else {
            false
        };
        Sight { right: BTreeSet::from_iter(is_right.then_some(text)), ..Sight::default() }
    }

    fn as_decoder(
        &self,
        caller: &mut dyn Caller,
        way: Way,
        Candidate { export, name, .. }: &Candidate,
    ) -> Sight {
        let fits = |format: Format| {
            name.radix.is_none_or(|radix| format.encoding.radix() == radix)
                && !names_other_radix(export, format)
        };
        let texts = Vec::from_iter(
            self.texts.iter().filter(|(_, it)| it.is_none_or(fits)).map(|(text, _)| text.clone()),
        );
        let must_keep_zeros = self.is_strict || export.call.contains(guessed_alphabet());
        let mut sight = Sight::default();
        for (result, text) in caller.call_all(way.number, &texts).into_iter().zip(texts) {
            sight.gives_bytes |= matches!(result, Returned::Bytes(_));
            match result {
                Returned::Nothing => {}
                Returned::Object { parts, .. } => sight.parts.extend(parts),
                Returned::Bytes(data) | Returned::Text(data) if data == SAMPLE => match self.texts
                    [&text]
                {
                    Some(format)
                        if must_keep_zeros
                            && way.on(caller)(&format.encode(ZEROS)).as_deref() != Some(ZEROS) => {}
                    _ => drop(sight.right.insert(text)),
                },
                _ => drop(sight.wrong.insert(text)),
            }
        }
        sight
    }

    /// Whether it is a field of the result of a call that its name binds. Bytes there are its bytes, however wrong.
    fn is_field_of_decoder(&self, export: &ExportedFunction, binds: bool) -> bool {
        self.is_strict && binds && !export.call.ends_with(')') && !export.is_of_instance()
    }

    fn weigh(&mut self, Candidate { export, name, .. }: &Candidate, op: Op, sight: &Sight) {
        // A setting that changes nothing about a function's result gives no parts of its own.
        if !self.is_strict && self.taken_apart.insert((op, export.path(), sight.parts.clone())) {
            self.parts.extend(calls_for(export, &sight.parts));
        }
        let known = self.known.entry((op, export.path())).or_default();
        let new = Vec::from_iter(sight.right.iter().filter(|text| known.insert((*text).clone())));
        if let (Op::Encode, [text]) = (op, &new[..]) {
            self.texts.entry((*text).clone()).or_default();
            if export.route == Route::Guess {
                self.written.entry(name.job.clone()).or_insert((*text).clone());
            }
        }
        // It decodes with the setting of an encoder. A string that names the encoding holds it to that.
        let is_twin = op == Op::Decode
            && self.written.get(&name.job).is_some_and(|text| {
                sight.right.contains(text)
                    || (export.owner.contains('"') && sight.wrong.contains(text))
            });
        let is_kept = self.kept.iter().any(|it| {
            (&it.owner, &it.name) == (&export.owner, &export.name) && it.route == Route::Guess
        });
        if export.route != Route::Guess || is_kept {
            return;
        }
        if !new.is_empty() || is_twin {
            self.kept.retain(|it| (&it.owner, &it.name) != (&export.owner, &export.name));
            self.kept.push(ExportedFunction { may_need_more: true, ..export.clone() });
        } else if sight.gives_bytes && self.is_field_of_decoder(export, name.binds.is_some()) {
            self.kept.push(ExportedFunction { route: Route::Indirect, ..export.clone() });
        }
    }
}

/// A call for each part of a result, as it is and through each converter.
fn calls_for(export: &ExportedFunction, parts: &[String]) -> Vec<ExportedFunction> {
    let mut distinct: Vec<String> = Vec::new();
    for part in parts {
        if !distinct.contains(part) && distinct.len() < MOST_PARTS {
            distinct.push(part.clone());
        }
    }
    let converted = distinct
        .iter()
        .flat_map(|part| export.converters.iter().map(|it| it.replace("CALL", part)));
    let guess = |part: String| ExportedFunction {
        call: part.replace("CALL", &export.call),
        route: Route::Guess,
        ..export.clone()
    };
    distinct.iter().cloned().chain(converted).map(guess).collect()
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
