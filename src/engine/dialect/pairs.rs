//! Hex decoders that hand each pair of characters to a parser of numbers.

use super::model::{Class, Numeral, Place};
use super::prediction::{Decoding, Unit};
use super::steps::{Junk, Length, Unparsed};

/// What `NaN` becomes: 0 where results are cut to bytes, and otherwise no byte.
const NOT_A_NUMBER: i16 = 256;

impl Decoding<'_> {
    /// Rewrites each pair as two symbols with the value that the parser gives it.
    pub(super) fn parse_pairs(&mut self, units: &[Unit]) -> Option<Vec<Unit>> {
        self.note(units);
        let steps = self.dialect.steps;
        let mut classes: Vec<Class> = units
            .iter()
            .map(|unit| unit.0)
            .filter(|it| *it != Class::Skip(Place::Anywhere))
            .collect();
        if steps.length == Length::FillLeft && classes.len() % 2 == 1 {
            classes.insert(0, Class::Symbol(0));
        }
        let mut symbols = Vec::new();
        for pair in classes.chunks(2) {
            let is_ignored = |after: Numeral| match steps.junk {
                Junk::Ignored => true,
                Junk::SpaceIgnored => after == Numeral::Space,
                Junk::Reject => false,
            };
            let number = match *pair {
                _ if pair.contains(&Class::Reject) => return None,
                [Class::Symbol(_)] | [Class::Symbol(_), Class::Symbol(_)] => {
                    symbols.extend(pair);
                    continue;
                }
                [_] if steps.length != Length::OwnNumber => {
                    symbols.push(Class::Symbol(0));
                    continue;
                }
                [Class::Symbol(digit), Class::InNumber(after)] if is_ignored(after) => digit,
                [Class::InNumber(Numeral::Space | Numeral::Plus), Class::Symbol(digit)] => digit,
                [Class::InNumber(Numeral::Minus), Class::Symbol(digit)] => -digit,
                _ => match steps.unparsed {
                    Unparsed::Reject => return None,
                    Unparsed::Zero => NOT_A_NUMBER,
                    Unparsed::Stop => break,
                },
            };
            symbols.extend([Class::Symbol(0), Class::Symbol(number)]);
        }
        Some(symbols.into_iter().map(|class| Unit(class, None)).collect())
    }
}
