//! A function whose name suggests a codec, and what has become of it.

use std::cmp::Reverse;

use globset::GlobSet;

use super::name::{self, Name};
use super::recognise::Fit;
use crate::drivers::description::CallStatus;
use crate::drivers::languages::export::{ExportedFunction, Route, suggests_codec};
use crate::drivers::languages::trial::Form;
use crate::spec::reference::Format;

/// The most functions of one package that are tried, and as many again whose names hold an encoding.
const MOST_TRIED: usize = 600;

pub(super) struct Candidate {
    pub(super) export: ExportedFunction,
    pub(super) name: Name,
    pub(super) seen: Seen,
    /// What it is if its pair turns out to be for bytes, though it is right only for strings.
    pub(super) seen_for_bytes: Option<Seen>,
}

#[derive(Clone)]
pub(super) enum Seen {
    /// It has yet to be tried, or its results have told nothing.
    Nothing,
    /// What it writes for bytes, for a string, or for both.
    Encodes(Vec<(&'static Form, Fit)>),
    /// Each way to give it a text, with the formats that it then reads.
    Decodes(Vec<(&'static Form, Vec<Fit>)>),
    /// It is the same function as the candidate with this number.
    Alias(usize),
    /// It is not audited, for this reason.
    Left(CallStatus, String),
}

impl Candidate {
    pub(super) fn new(export: &ExportedFunction, package: &str) -> Self {
        let name = Name::read(export, package);
        Self { export: export.clone(), name, seen: Seen::Nothing, seen_for_bytes: None }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.seen, Seen::Nothing)
    }
}

impl Seen {
    /// Every format that it writes or reads, each with the way to call it.
    pub(super) fn fits(&self) -> Vec<(&'static Form, Fit)> {
        match self {
            Self::Encodes(fits) => fits.clone(),
            Self::Decodes(forms) => {
                forms.iter().flat_map(|(form, fits)| fits.iter().map(|fit| (*form, *fit))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The format that it is seen to write or read best.
    pub(super) fn format(&self) -> Option<Format> {
        let (_, best) = self.fits().into_iter().min_by_key(|(_, fit)| Reverse(fit.score))?;
        best.is_near().then_some(best.format)
    }

    pub(super) fn is_audited(&self) -> bool {
        matches!(self, Self::Encodes(_) | Self::Decodes(_))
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
    export.may_need_more
        && is_bare
        && !export.is_picked
        && !name.is_telling
        && !suggests_codec(&export.name)
}

/// The candidates among `exports`. Those that are to be tried are open.
pub(super) fn candidates(
    exports: &[ExportedFunction],
    package: &str,
    skipped: &GlobSet,
) -> Vec<Candidate> {
    let (mut candidates, mut open) = (Vec::<Candidate>::new(), 0);
    for export in
        exports.iter().filter(|it| it.route == Route::Guess || name::is_candidate(it, package))
    {
        let mut new = Candidate::new(export, package);
        let name = &new.name;
        // An alias that promises more than the first name did is tried by its own.
        let is_first_name = |first: &Candidate| {
            let promises_more =
                name.binds.is_some() && (first.name.binds.is_none() || first.name.op != name.op);
            export.same_as.as_ref() == Some(&first.export.call) && first.is_open() && !promises_more
        };
        if skipped.is_match(export.path()) {
            new.seen = Seen::Left(CallStatus::Skipped, "it matches --skip-call".into());
        } else if let Some((status, reason)) = &export.left_out {
            new.seen = Seen::Left(*status, reason.clone());
        } else if let Some(first) = candidates.iter().position(is_first_name) {
            new.seen = Seen::Alias(first);
        } else if export.call.is_empty() || is_for_more_than_text(export, name) {
            new.seen = Seen::uncalled("it needs other arguments");
        } else if export.suggests_harm() {
            new.seen = Seen::uncalled("its name suggests that it reaches outside its process");
        } else if open >= MOST_TRIED && (name.radix.is_none() || open == 2 * MOST_TRIED) {
            new.seen = Seen::uncalled("the package has more candidates than are tried");
        } else {
            open += 1;
        }
        candidates.push(new);
    }
    candidates
}
