//! Chooses the calls with guessed arguments that are tried, and puts those that are right into the listing.

use std::collections::BTreeSet;

use globset::GlobSet;

use super::name::{self, Name};
use super::screen::Screen;
use crate::drivers::description::Setup;
use crate::drivers::languages::export::{
    ExportedFunction, Listing, OWN_WORD, Route, WORD, guessed_alphabet, pattern,
};
use crate::spec::reference::{Encoding, Format};
use crate::spec::vectors::foreign::multibase_names;
use crate::support::Result;

const MOST_GUESSES: usize = 3_000;
/// Of the package's own strings, the shortest are tried.
const MOST_WORDS: usize = 30;

/// The name of a function that makes bytes of anything, and so may be the decoder that a package seems to lack.
const GIVES_BYTES: &str = "(?i)^(get|to|as|parse)?_?(bytes|buffer|(uint8_?|byte_?)?array)(ify)?$";

/// Returns the functions for which some guesses were not tried.
pub(super) fn settle(
    start: &Setup,
    listing: &mut Listing,
    package: &str,
    skipped: &GlobSet,
) -> Result<BTreeSet<String>> {
    let may_be_called = |export: &ExportedFunction| {
        let is_safe = !name::suggests_harm(export) && !skipped.is_match(export.path());
        is_safe && !export.call.is_empty() && export.same_as.is_none()
    };
    let is_tried = |export: &&ExportedFunction| {
        let name = Name::read(export, package);
        // As `toString(data, "hex")` does.
        let may_name_its_encoding = export.call.contains(WORD) && name.is_plain;
        let is_likely =
            name.is_telling && (name::is_candidate(export, package) || may_name_its_encoding);
        is_likely && may_be_called(export)
    };
    let (mut guesses, plain): (Vec<&ExportedFunction>, Vec<&ExportedFunction>) =
        listing.exports.iter().filter(is_tried).partition(|it| it.route == Route::Guess);
    guesses.sort_by_cached_key(|it| (!Name::read(it, package).is_plain, it.call.contains('$')));
    let own = own_words(&listing.words);
    let names = Encoding::ALL
        .iter()
        .map(|it| it.name())
        .chain(multibase_names())
        .chain([Format::new(Encoding::Bech32).hrp(), guessed_alphabet()]);
    let names = ["hex"].into_iter().chain(names).filter(|name| !own.contains(name));
    let all = [own.clone(), names.collect()].concat();
    let mut guesses = Vec::from_iter(guesses.into_iter().flat_map(|it| {
        if it.call.contains(WORD) { expand(it, WORD, &all) } else { expand(it, OWN_WORD, &own) }
    }));
    let left_over = guesses.split_off(guesses.len().min(MOST_GUESSES));

    let mut screen = Screen::new(start, package);
    screen.try_calls(&Vec::from_iter(plain.into_iter().cloned().chain(guesses)))?;
    screen.try_parts()?;
    let gives_bytes = pattern(GIVES_BYTES);
    let is_spare = |it: &&ExportedFunction| {
        it.route != Route::Guess
            && gives_bytes.is_match(&it.name)
            && !name::is_candidate(it, package)
    };
    let spare = listing.exports.iter().filter(is_spare).filter(|it| may_be_called(it));
    screen.try_for_unread(&Vec::from_iter(
        spare.map(|it| ExportedFunction { route: Route::Guess, ..it.clone() }),
    ))?;
    listing.exports.retain(|export| export.route != Route::Guess);
    listing.exports.extend(screen.kept);
    Ok(left_over.iter().map(ExportedFunction::path).chain(screen.not_reached).collect())
}

fn own_words(words: &[String]) -> Vec<&str> {
    let mut own = Vec::from_iter(BTreeSet::from_iter(words.iter().map(String::as_str)));
    own.sort_by_key(|word| word.len());
    own.truncate(MOST_WORDS);
    own
}

/// The guess with each of the words in the place of `mark`.
fn expand(guess: &ExportedFunction, mark: &str, words: &[&str]) -> Vec<ExportedFunction> {
    let with = |word: &&str| {
        let [call, owner] =
            [&guess.call, &guess.owner].map(|it| it.replace(mark, &format!("\"{word}\"")));
        ExportedFunction { call, owner, ..guess.clone() }
    };
    if guess.call.contains(mark) { words.iter().map(with).collect() } else { vec![guess.clone()] }
}
