//! The core of a decoder that takes a group at a time, in which a pad fills a place as a symbol does.

use super::departure::Departure;
use super::model::{Class, Place};
use super::prediction::{Decoding, Unit};
use super::steps::{After, Incomplete, PadCost, PadPlace, Spare};

fn is_pad(cell: &&Class) -> bool {
    **cell == Class::Pad
}

impl Decoding<'_> {
    pub(super) fn read_groups(&mut self, units: &[Unit]) -> Option<()> {
        let mut cells = Vec::with_capacity(units.len());
        for unit in units {
            match unit.0 {
                Class::Skip(Place::Anywhere | Place::NotInPadding) => {}
                Class::Skip(Place::BetweenGroups) if self.dialect.pads_after(cells.len()) == 0 => {}
                Class::Symbol(_) | Class::Pad | Class::Garbage => cells.push(unit.0),
                _ => return None,
            }
        }
        self.note(units);
        self.allows_pads(&cells).then_some(())?;
        let mut rest = &cells[..];
        while !rest.is_empty() {
            let group;
            (group, rest) = rest.split_at(rest.len().min(self.dialect.group()));
            let has_more_symbols = !rest.iter().all(|cell| is_pad(&cell));
            let is_padded = self.read_group(group, has_more_symbols)?;
            if rest.is_empty() || !group.contains(&Class::Pad) {
                continue;
            }
            match self.dialect.steps.after {
                After::Reject => return None,
                After::Ignore | After::IgnoreLittle => {
                    self.departures.insert(if has_more_symbols {
                        Departure::IgnoresRest
                    } else {
                        Departure::ExcessPadding
                    });
                    break;
                }
                _ => self
                    .departures
                    .extend((is_padded && has_more_symbols).then_some(Departure::Restarts)),
            }
        }
        Some(())
    }

    fn allows_pads(&self, cells: &[Class]) -> bool {
        let group = self.dialect.group();
        let mut places = (0..cells.len()).filter(|&at| cells[at] == Class::Pad);
        match self.dialect.steps.pad_place {
            PadPlace::Anywhere => true,
            PadPlace::LateInGroup => places.all(|at| at % group >= 2),
            PadPlace::LateInLastGroup => {
                places.all(|at| at % group >= 2 && at + group > cells.len())
            }
            PadPlace::AtEnd => {
                let final_pads = cells.iter().rev().take(group - 2).take_while(is_pad).count();
                places.count() == final_pads
            }
        }
    }

    /// Returns whether the group is symbols and then pads, and gave just what those symbols stand for.
    fn read_group(&mut self, group: &[Class], has_more_symbols: bool) -> Option<bool> {
        let dialect = self.dialect;
        let (pads, start) = (group.iter().filter(is_pad).count(), self.data.len());
        let symbols = group.len() - pads;
        let is_whole = group.len() == dialect.group();
        let length = match dialect.steps.incomplete {
            _ if is_whole => group.len(),
            Incomplete::Reject => return None,
            Incomplete::Drop => 0,
            Incomplete::FillWithZeros => dialect.group(),
            Incomplete::Read => group.len(),
        };
        group.iter().take(length).for_each(|&cell| self.push(cell));
        self.values.resize(length, 0);
        self.pack(dialect.bytes_in(length))?;
        let bytes = self.data.split_off(start);
        self.data.extend(self.kept_bytes(group, length, bytes));

        let ends_in_pads = group[symbols..].iter().all(|cell| is_pad(&cell));
        let is_orderly = ends_in_pads && dialect.is_possible(symbols);
        if is_orderly && self.data.len() - start == dialect.bytes_in(symbols) {
            match (symbols, has_more_symbols) {
                (0, true) => drop(self.departures.insert(Departure::SkipsPads)),
                _ => self.note_final_pads(symbols, pads),
            }
            let has_spare_bits = self.has_spare_bits(group, symbols);
            self.departures.extend(has_spare_bits.then_some(Departure::SpareBits));
            return (!has_spare_bits || dialect.steps.spare != Spare::Reject)
                .then_some(symbols > 0);
        }
        self.departures.insert(match dialect.steps.incomplete {
            _ if is_whole && is_orderly && symbols > 0 && !has_more_symbols => Departure::KeepsPads,
            Incomplete::Drop | Incomplete::FillWithZeros if !is_whole => Departure::IncompleteGroup,
            _ if pads > 0 => Departure::PadAsSymbol,
            _ => Departure::Length,
        });
        Some(false)
    }

    fn has_spare_bits(&self, group: &[Class], symbols: usize) -> bool {
        let spare = symbols * self.dialect.format.encoding.symbol_bits() % 8;
        matches!(group[..symbols], [.., Class::Symbol(last)] if last & ((1 << spare) - 1) != 0)
    }

    /// Those of a group's bytes that its pads leave. The group was read as `length` symbols.
    fn kept_bytes(&self, group: &[Class], length: usize, mut bytes: Vec<i64>) -> Vec<i64> {
        let bits = self.dialect.format.encoding.symbol_bits();
        let is_kept =
            |byte: &usize| *byte == 0 || group.get((8 * byte + 7) / bits) != Some(&Class::Pad);
        match self.dialect.steps.pad_cost {
            PadCost::Nothing => {}
            PadCost::Counted => {
                let pads = group.iter().filter(is_pad).count();
                bytes.truncate(self.dialect.bytes_in(length.saturating_sub(pads)));
            }
            PadCost::LastOnly => {
                let pads = group.iter().rev().take_while(is_pad).count();
                bytes.truncate(self.dialect.bytes_in(length.saturating_sub(pads)));
            }
            PadCost::OwnByte => {
                return (0..bytes.len()).filter(is_kept).map(|at| bytes[at]).collect();
            }
            PadCost::RestOfGroup => bytes.truncate((0..bytes.len()).take_while(is_kept).count()),
        }
        bytes
    }
}
