//! An encoding with symbols that the user has chosen.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::alphabet::Alphabet;
use super::facts::{Facts, Family, LetterCase};
use super::{Encoding, Format, PAD, Scheme};
use crate::support::{Result, error, show};

/// Records live as long as the process, so that a format can be copied. This bounds what a file can make it keep.
const MOST_ALPHABETS: usize = 10_000;

static RADIX: Facts = Facts::new("radix", Family::Number, "", "the method of draft-msporny-base58");

impl Scheme {
    /// A number in any radix. It is no encoding until it has its symbols.
    pub(crate) const RADIX: Self = Self { base: Encoding::Base58, own: Some(&RADIX) };

    /// The encoding whose symbols it replaces, or else itself.
    pub(crate) fn stem(self) -> Self {
        if self.name().starts_with(RADIX.name) { Self::RADIX } else { Self::of(self.base) }
    }

    /// Its symbols, if the user has chosen them.
    pub(crate) fn own_symbols(self) -> Option<&'static str> {
        self.name().split_once(':').map(|(_, symbols)| symbols)
    }

    /// The same encoding with other symbols, in order of value.
    pub(crate) fn with_symbols(self, symbols: &[u8]) -> Result<Self> {
        static KNOWN: Mutex<BTreeMap<String, &'static Facts>> = Mutex::new(BTreeMap::new());
        let named = Self::of(self.base);
        // One encoding has one name, so that its vectors and baselines apply however it was asked for.
        let stem = if symbols.len() == named.radix() { named } else { self.stem() };
        stem.check(symbols)?;
        if symbols == named.alphabet(false).symbols() {
            return Ok(named);
        }
        let name = format!("{stem}:{}", String::from_utf8_lossy(symbols));
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() == MOST_ALPHABETS && !known.contains_key(&name) {
            return Err(error!(
                "there are more alphabets than the limit of {}",
                show::count(MOST_ALPHABETS)
            ));
        }
        let make = |name: &String| {
            &*Box::leak(Box::new(respelt(stem.facts(), name.clone().leak(), symbols)))
        };
        Ok(Self { base: self.base, own: Some(known.entry(name).or_insert_with_key(make)) })
    }

    fn check(self, symbols: &[u8]) -> Result<()> {
        if let Some(at) = symbols.iter().position(|&byte| !show::is_printable(&[byte])) {
            let character =
                String::from_utf8_lossy(&symbols[at..]).chars().take(1).collect::<String>();
            return Err(error!(
                "the alphabet has {}, which is not printable ASCII",
                show::text(character.as_bytes())
            ));
        }
        if self != Self::RADIX && symbols.len() != self.radix() {
            return Err(error!(
                "the alphabet has {}, and {self} needs {}",
                show::counted(symbols.len(), "symbol"),
                self.radix()
            ));
        }
        if let Some(at) = (0..symbols.len()).find(|&at| symbols[..at].contains(&symbols[at])) {
            return Err(error!(
                "the alphabet repeats the symbol {}",
                show::text(&symbols[at..=at])
            ));
        }
        if symbols.len() < 2 {
            return Err(error!(
                "the alphabet has {}, and a radix needs at least 2",
                show::counted(symbols.len(), "symbol")
            ));
        }
        let own = Format::of(self);
        if (own.has_hrp() || own.is_ascii85()) && symbols != own.symbols() {
            return Err(error!(
                "{self} takes no other alphabet, as more than its symbols has a meaning in it"
            ));
        }
        if self.has_padding() && symbols.contains(&PAD) {
            return Err(error!("the alphabet has \"=\", which is the pad of {self}"));
        }
        Ok(())
    }
}

fn respelt(facts: &Facts, name: &'static str, symbols: &[u8]) -> Facts {
    let may_have_case = facts.letter_case != LetterCase::Fixed || facts.family == Family::Number;
    let letter_case = match (
        symbols.iter().any(u8::is_ascii_uppercase),
        symbols.iter().any(u8::is_ascii_lowercase),
    ) {
        (true, false) if may_have_case => LetterCase::Upper,
        (false, true) if may_have_case => LetterCase::Lower,
        _ => LetterCase::Fixed,
    };
    let alphabet = Alphabet::new(symbols);
    Facts { name, alphabets: [alphabet, alphabet.in_other_case()], letter_case, ..*facts }
}
