//! A function whose name suggests a codec, and what has become of it.

use globset::GlobSet;

use super::name::{self, Name};
use super::recognise::Match;
use crate::drivers::description::CallStatus;
use crate::drivers::languages::export::{ExportedFunction, Route, suggests_codec};
use crate::drivers::languages::trial::Attempt;

/// The most functions of one package that are tried, and as many again whose names hold an encoding.
const MOST_TRIED: usize = 600;

pub(super) struct Candidate<'a> {
    pub(super) export: &'a ExportedFunction,
    pub(super) name: Name,
    pub(super) observed: Observed<'a>,
    /// An encoder for bytes may also take a string.
    pub(super) also_for_strings: Option<(Attempt<'a>, Match)>,
}

pub(super) enum Observed<'a> {
    /// It has yet to be tried, or its results have told nothing.
    Open,
    Encoder(Attempt<'a>, Match),
    /// Each way to give it a text, with the formats that it then reads.
    Decoder(Vec<(Attempt<'a>, Vec<Match>)>),
    /// It is the same function as the candidate with this number.
    Alias(usize),
    /// It is not audited, for this reason.
    Left(CallStatus, String),
}

impl Observed<'_> {
    pub(super) fn is_audited(&self) -> bool {
        matches!(self, Self::Encoder(..) | Self::Decoder(_))
    }

    pub(super) fn other(reason: impl Into<String>) -> Self {
        Self::Left(CallStatus::Other, reason.into())
    }

    pub(super) fn uncalled(reason: &str) -> Self {
        Self::Left(CallStatus::Uncalled, reason.into())
    }
}

/// Only its owner suggests a codec, and it has more parameters, such as a place in the text to read from.
fn is_for_more_than_text(export: &ExportedFunction, name: &Name) -> bool {
    let is_bare = export.route != Route::Guess && !export.is_of_instance();
    export.may_need_more && is_bare && !name.is_telling && !suggests_codec(&export.name)
}

/// The candidates among `exports`. Those that are to be tried are open.
pub(super) fn candidates<'a>(
    exports: &'a [ExportedFunction],
    package: &str,
    skipped: &GlobSet,
) -> Vec<Candidate<'a>> {
    let (mut candidates, mut open) = (Vec::<Candidate>::new(), 0);
    for export in
        exports.iter().filter(|it| it.route == Route::Guess || name::is_candidate(it, package))
    {
        let name = Name::read(export, package);
        // An alias that promises more than the first name did is tried by its own.
        let is_first_name = |first: &Candidate| {
            let promises_more =
                name.binds.is_some() && (first.name.binds.is_none() || first.name.op != name.op);
            export.same_as.as_ref() == Some(&first.export.call)
                && matches!(first.observed, Observed::Open)
                && !promises_more
        };
        let observed = if skipped.is_match(export.path()) {
            Observed::Left(CallStatus::Skipped, "it matches --skip-call".into())
        } else if let Some(first) = candidates.iter().position(is_first_name) {
            Observed::Alias(first)
        } else if export.call.is_empty() || is_for_more_than_text(export, &name) {
            Observed::uncalled("it needs other arguments")
        } else if name::suggests_harm(export) {
            Observed::uncalled("its name suggests that it reaches outside its process")
        } else if open >= MOST_TRIED && (name.radix.is_none() || open == 2 * MOST_TRIED) {
            Observed::uncalled("the package has more candidates than are tried")
        } else {
            open += 1;
            Observed::Open
        };
        candidates.push(Candidate { export, name, observed, also_for_strings: None });
    }
    candidates
}
