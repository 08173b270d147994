//! Chooses the calls with guessed arguments that are tried, and finds those that are worth observing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use globset::GlobSet;

use super::bench::Bench;
use super::candidate::Candidate;
use super::glance::Glances;
use super::name::{self, Name};
use crate::drivers::languages::export::{
    ExportedFunction, Listing, OWN_WORD, Route, WORD, guessed_alphabet, pattern,
};
use crate::spec::reference::{Encoding, Format, Op};
use crate::spec::vectors::foreign::multibase_names;
use crate::support::Result;
use crate::support::interrupt::interrupted;

const MOST_GUESSES: usize = 3_000;
/// Of the package's own strings, the shortest are tried.
const MOST_WORDS: usize = 30;
const TIME: Duration = Duration::from_secs(45);
/// A function gets no more guesses once this many have taken this long.
const MOST_SLOW: usize = 3;
const SLOW: Duration = Duration::from_secs(2);

/// The name of a function that makes bytes of anything, and so may be the decoder that a package seems to lack.
const GIVES_BYTES: &str = "(?i)^(get|to|as|parse)?_?(bytes|buffer|(uint8_?|byte_?)?array)(ify)?$";

pub(super) struct Guesses<'a> {
    package: &'a str,
    /// The calls without a guess, which show what is no news, and then the likeliest guesses.
    pub(super) calls: Vec<ExportedFunction>,
    spare: Vec<ExportedFunction>,
    ends: Instant,
    /// The functions for which some guesses were not tried.
    pub(super) not_reached: BTreeSet<String>,
}

impl<'a> Guesses<'a> {
    pub(super) fn of(listing: &Listing, package: &'a str, skipped: &GlobSet) -> Self {
        let (mut calls, mut guesses, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        let gives_bytes = pattern(GIVES_BYTES);
        for export in &listing.exports {
            if export.suggests_harm()
                || skipped.is_match(export.path())
                || export.call.is_empty()
                || export.same_as.is_some()
            {
                continue;
            }
            let (name, is_candidate) =
                (Name::read(export, package), name::is_candidate(export, package));
            // As `toString(data, "hex")` does.
            let may_name_its_encoding = export.call.contains(WORD) && name.is_plain;
            let is_likely = name.is_telling && (is_candidate || may_name_its_encoding);
            match export.route {
                Route::Guess if is_likely => guesses.push((name.is_plain, export)),
                Route::Guess => {}
                _ if is_likely => calls.push(export.clone()),
                _ if !is_candidate && gives_bytes.is_match(&export.name) => {
                    spare.push(ExportedFunction { route: Route::Guess, ..export.clone() });
                }
                _ => {}
            }
        }
        guesses.sort_by_key(|(is_plain, it)| (!is_plain, it.call.contains('$')));
        let (own, all) = words(&listing.words);
        let mut expanded = Vec::new();
        for (_, guess) in guesses {
            expanded.extend(if guess.call.contains(WORD) {
                expand(guess, WORD, &all)
            } else {
                expand(guess, OWN_WORD, &own)
            });
        }
        let left_over = expanded.split_off(expanded.len().min(MOST_GUESSES));
        calls.extend(expanded);
        let not_reached = left_over.iter().map(ExportedFunction::path).collect();
        Self { package, calls, spare, ends: Instant::now() + TIME, not_reached }
    }

    /// Those that are worth observing.
    pub(super) fn sift(&mut self, bench: &mut Bench) -> Result<Vec<Candidate>> {
        let mut glances = Glances::new();
        self.glance_at(bench, &mut glances, &self.calls.clone())?;
        glances.is_strict = true;
        let parts = std::mem::take(&mut glances.parts);
        self.glance_at(bench, &mut glances, &parts)?;
        if glances.keep_unread() {
            self.glance_at(bench, &mut glances, &self.spare.clone())?;
        }
        // A guess may have changed a setting of the package.
        if self.calls.iter().any(|it| it.route == Route::Guess) {
            bench.reset();
        }
        Ok(glances.kept.iter().map(|it| Candidate::new(it, self.package)).collect())
    }

    /// Encoders come first, as they add to the texts.
    fn glance_at(
        &mut self,
        bench: &mut Bench,
        glances: &mut Glances,
        calls: &[ExportedFunction],
    ) -> Result<()> {
        bench.load(calls)?;
        let candidates = Vec::from_iter(calls.iter().map(|it| Candidate::new(it, self.package)));
        let mut slow = BTreeMap::new();
        for &op in Op::ALL {
            for candidate @ Candidate { export, name, .. } in &candidates {
                interrupted()?;
                let began = Instant::now();
                if began > self.ends || slow.get(&export.path()) == Some(&MOST_SLOW) {
                    self.not_reached.extend((export.route == Route::Guess).then(|| export.path()));
                } else if name.binds.is_none() || name.op == Some(op) {
                    let ways = bench.ways(export);
                    glances.glance(bench, &ways, candidate, op);
                    *slow.entry(export.path()).or_insert(0) += usize::from(began.elapsed() >= SLOW);
                }
            }
        }
        Ok(())
    }
}

/// The package's own strings that may select an encoding, and those with the usual names after them.
fn words(found: &[String]) -> (Vec<&str>, Vec<&str>) {
    let mut own = Vec::from_iter(BTreeSet::from_iter(found.iter().map(String::as_str)));
    own.sort_by_key(|word| word.len());
    own.truncate(MOST_WORDS);
    let mut usual = vec!["hex"];
    usual.extend(Encoding::ALL.iter().map(|it| it.name()).chain(multibase_names()));
    usual.extend([Format::new(Encoding::Bech32).hrp(), guessed_alphabet()]);
    usual.retain(|name| !own.contains(name));
    let all = [own.clone(), usual].concat();
    (own, all)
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
