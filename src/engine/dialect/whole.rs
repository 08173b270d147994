//! The core of a decoder whose text has no groups that can be read one by one, as a number has none.
//!
//! It only says which symbols are taken. What they stand for is left to the reference.

use super::departure::Departure;
use super::model::{Class, Place};
use super::prediction::{Decoding, Unit};
use super::steps::{Length, Spare};
use crate::spec::reference::{Profile, Rule};

impl Decoding<'_> {
    pub(super) fn read_whole(&mut self, units: &[Unit]) -> Option<()> {
        let (format, steps) = (self.dialect.format.on_one_line(), self.dialect.steps);
        self.note(units);
        let mut symbols = Vec::with_capacity(units.len());
        for unit in units {
            match unit.0 {
                Class::Skip(Place::Anywhere) => {}
                Class::Symbol(_) | Class::Garbage => {
                    let symbol = self.dialect.read_as(unit.0);
                    self.is_garbage |= symbol.is_none();
                    symbols.push(symbol.unwrap_or(format.symbols()[0]));
                }
                _ => return None,
            }
        }
        let reading = Profile::Rfc.read(format, &symbols);
        match reading.rule {
            None => {}
            Some(Rule::TrailingBits) if steps.spare == Spare::Ignore => {
                self.departures |= Departure::SpareBits
            }
            Some(Rule::Length) if steps.length == Length::Garbage => {
                self.departures |= Departure::Length;
                self.is_garbage = true;
            }
            Some(_) => return None,
        }
        self.data = reading.natural.unwrap_or(symbols).into_iter().map(i64::from).collect();
        Some(())
    }
}
