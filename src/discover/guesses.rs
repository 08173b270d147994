//! Chooses the calls with guessed arguments that are tried, and puts those that are right into the listing.

use std::collections::BTreeSet;

use globset::GlobSet;

use super::name::{self, Name};
use super::screen::{Screen, constants};
use crate::description::Description;
use crate::languages::export::{Export, Listing, Route, WORD};
use crate::reference::Encoding;
use crate::support::Result;
use crate::vectors::foreign::multibase_names;

const MOST_GUESSES: usize = 3_000;
/// Of the package's own strings, the shortest are tried.
const MOST_WORDS: usize = 30;

/// Returns the functions for which some guesses were not tried.
pub(super) fn settle(
    start: &Description,
    listing: &mut Listing,
    package: &str,
    skipped: &GlobSet,
) -> Result<BTreeSet<String>> {
    let is_tried = |export: &&Export| {
        // As `toString(data, "hex")` does.
        let may_name_its_encoding =
            export.call.contains(WORD) && Name::read(export, package).is_plain;
        let is_safe = !name::suggests_harm(export) && !skipped.is_match(export.path());
        let has_own_call = !export.call.is_empty() && export.same_as.is_none();
        (name::is_candidate(export, package) || may_name_its_encoding) && is_safe && has_own_call
    };
    let (mut guesses, plain): (Vec<&Export>, Vec<&Export>) =
        listing.exports.iter().filter(is_tried).partition(|it| it.route == Route::Guess);
    guesses.sort_by_cached_key(|it| (!Name::read(it, package).is_plain, it.call.contains(WORD)));
    let words = words(&listing.words);
    let mut guesses = Vec::from_iter(guesses.into_iter().flat_map(|it| with_words(it, &words)));
    let left_over = guesses.split_off(guesses.len().min(MOST_GUESSES));

    let mut screen = Screen::new(start, package);
    screen.try_calls(&Vec::from_iter(plain.into_iter().cloned().chain(guesses)))?;
    screen.try_parts()?;
    listing.exports.retain(|export| export.route != Route::Guess);
    listing.exports.extend(screen.kept);
    Ok(left_over.iter().map(Export::path).chain(screen.not_reached).collect())
}

/// String literals: the package's own, and then the usual names of encodings.
fn words(own: &[String]) -> Vec<String> {
    let mut own = Vec::from_iter(BTreeSet::from_iter(own).into_iter().map(String::as_str));
    own.sort_by_key(|word| word.len());
    own.truncate(MOST_WORDS);
    let names = Encoding::ALL.iter().map(|it| it.name()).chain(multibase_names());
    let mut seen = BTreeSet::new();
    own.extend(["hex"].into_iter().chain(names).chain(constants()).map(|word| word as &str));
    own.into_iter().filter(|word| seen.insert(*word)).map(|word| format!("\"{word}\"")).collect()
}

fn with_words(guess: &Export, words: &[String]) -> Vec<Export> {
    let with = |word: &String| Export {
        call: guess.call.replace(WORD, word),
        owner: guess.owner.replace(WORD, word),
        ..guess.clone()
    };
    if guess.call.contains(WORD) { words.iter().map(with).collect() } else { vec![guess.clone()] }
}
