//! The core of a decoder that reads symbol by symbol.

use super::departure::Departure;
use super::model::{Class, Place};
use super::prediction::{Decoding, Unit, count_pads};
use super::steps::{
    self, After, Early, Excess, Leading, Length, Missing, Pads, Short, Spare, Stray,
};

/// What to do after a pad.
enum Next {
    ReadFrom(usize),
    Finish { padded: bool },
}

impl Decoding<'_> {
    fn length_is_possible(&self) -> bool {
        self.dialect.is_possible(self.values.len())
    }

    fn pads_needed(&self) -> usize {
        self.dialect.pads_after(self.values.len())
    }

    pub(super) fn read_stream(&mut self, units: &[Unit]) -> Option<()> {
        let steps = self.dialect.steps;
        let most_cut = match steps.pads {
            Pads::CutOff => self.dialect.group() - 2,
            Pads::AllCutOff => units.len(),
            _ => 0,
        };
        let cut_pads =
            units.iter().rev().take(most_cut).take_while(|it| it.0 == Class::Pad).count();
        let units = &units[..units.len() - cut_pads];
        // From here on there are only pads, and bytes that are skipped.
        let data_end = units
            .iter()
            .rposition(|unit| !matches!(unit.0, Class::Pad | Class::Skip(_)))
            .map_or(0, |last| last + 1);
        let mut at = 0;
        while let Some(&unit) = units.get(at) {
            self.note(&[unit]);
            match (unit.0, steps.pads) {
                (Class::Symbol(_) | Class::Garbage, _) => self.push(unit.0),
                (Class::Skip(Place::Anywhere | Place::NotInPadding), _) => {}
                (Class::Skip(Place::BetweenGroups), _) if self.pads_needed() == 0 => {}
                (Class::Pad, Pads::CutOff | Pads::AllCutOff) => {
                    self.departures.insert(Departure::PadAsSymbol);
                    self.push(Class::Pad);
                }
                (Class::Pad, Pads::Padding) => match self.pad(units, at, at >= data_end)? {
                    Next::ReadFrom(next) => {
                        at = next;
                        continue;
                    }
                    Next::Finish { padded } => return self.finish(padded),
                },
                _ => return None,
            }
            at += 1;
        }
        if cut_pads > 0 {
            self.note_final_pads(self.values.len(), cut_pads);
            let is_too_short = cut_pads < self.pads_needed() && steps.short == Short::Reject;
            let is_too_long = cut_pads > self.pads_needed() && steps.excess == Excess::Reject;
            if is_too_short || is_too_long {
                return None;
            }
        }
        self.finish(cut_pads > 0)
    }

    /// Reads the pad at `at`. With `last`, no symbol follows it.
    fn pad(&mut self, units: &[Unit], at: usize, last: bool) -> Option<Next> {
        let (steps, rest) = (self.dialect.steps, &units[at..]);
        if last {
            self.note_final_pads(self.values.len(), count_pads(rest));
            self.note(rest);
        }
        let mut skip = || {
            self.departures.insert(Departure::SkipsPads);
            Some(Next::ReadFrom(at + 1))
        };
        let is_stray =
            self.values.len().is_multiple_of(self.dialect.format.encoding.group_symbols());
        match (is_stray, steps.stray, steps.early) {
            (true, ..) if at == 0 && steps.leading == Leading::Reject => None,
            (true, Stray::Reject, _) => None,
            (true, ..) if last => Some(Next::Finish { padded: true }),
            (true, Stray::AtEnd, _) => None,
            (true, Stray::Skip, _) => skip(),
            (true, Stray::Stop, _) => self.ignore_rest(last),
            _ if self.length_is_possible() => self.padding(units, at, last),
            (_, _, Early::Reject) => None,
            (_, _, Early::Padding) => self.padding(units, at, last),
            (_, _, Early::Stop) => self.ignore_rest(last),
            (_, _, Early::Skip) => self.skip_pads(at + 1, last),
        }
    }

    fn ignore_rest(&mut self, last: bool) -> Option<Next> {
        if !last {
            self.departures.insert(Departure::IgnoresRest);
        }
        Some(Next::Finish { padded: true })
    }

    fn skip_pads(&mut self, next: usize, last: bool) -> Option<Next> {
        if last {
            return Some(Next::Finish { padded: false });
        }
        self.departures.insert(Departure::SkipsPads);
        Some(Next::ReadFrom(next))
    }

    /// Reads the padding of a short group, which begins at `start`.
    fn padding(&mut self, units: &[Unit], start: usize, last: bool) -> Option<Next> {
        let steps = self.dialect.steps;
        let is_seen = |unit: &&Unit| unit.0 != Class::Skip(Place::Anywhere);
        if steps.after == After::IgnoreLittle
            && units[start..].iter().filter(is_seen).count() > self.dialect.group()
        {
            return None;
        }
        let (mut end, mut lacking) = (start, self.pads_needed());
        while let (1.., Some(unit @ Unit(Class::Pad | Class::Skip(Place::Anywhere), _))) =
            (lacking, units.get(end))
        {
            lacking -= usize::from(unit.0 == Class::Pad);
            end += 1;
        }
        self.note(&units[start..end]);
        match steps.short {
            Short::Reject if lacking > 0 => return None,
            Short::Skip if lacking > 0 => return self.skip_pads(end, last),
            _ => {}
        }
        match steps.after {
            _ if last && steps.excess == Excess::Reject && count_pads(&units[end..]) > 0 => None,
            _ if last => Some(Next::Finish { padded: true }),
            After::Reject => None,
            After::Ignore | After::IgnoreLittle => self.ignore_rest(last),
            After::Continue => self.skip_pads(end, last),
            After::Restart => {
                self.departures.insert(Departure::Restarts);
                self.finish(true)?;
                Some(Next::ReadFrom(end))
            }
        }
    }

    /// Turns the symbols that have been read into data.
    fn finish(&mut self, padded: bool) -> Option<()> {
        let (steps, format) = (self.dialect.steps, self.dialect.format);
        let whole = self.values.len() / self.dialect.group() * self.dialect.group();
        if let marks @ 1.. = self.count_marks() {
            return self.pack_marked(marks);
        }
        let is_possible = self.length_is_possible();
        if whole < self.values.len() && !padded && format.encoding.has_padding() {
            match steps.missing {
                Missing::Reject => return None,
                Missing::Accept if self.departures.contains(Departure::ShortPadding) => {}
                Missing::Accept => self.note_final_pads(self.values.len(), 0),
                Missing::DropGroup => {
                    self.departures.insert(if is_possible {
                        Departure::DropsUnpadded
                    } else {
                        Departure::Length
                    });
                    self.values.truncate(whole);
                }
            }
        }
        let count = self.values.len();
        let fills = if self.length_is_possible() {
            steps.spare == Spare::Fill
        } else {
            steps.length == Length::FillUnlessZero
        };
        if fills {
            self.pack(self.dialect.bytes_in(count) + 1)?;
            let is_dropped = self.data.pop_if(|last| *last == 0).is_some();
            self.departures.extend(match self.dialect.is_possible(count) {
                true => (!is_dropped).then_some(Departure::SpareByte),
                false => Some(Departure::Length),
            });
            return Some(());
        }
        if self.length_is_possible() {
            let has_spare_bits = self.pack(self.dialect.bytes_in(count))?;
            self.departures.extend(has_spare_bits.then_some(Departure::SpareBits));
            return (!has_spare_bits || steps.spare == Spare::Ignore).then_some(());
        }
        self.departures.insert(Departure::Length);
        if steps::has_only_whole_blocks(self.dialect) {
            return self.pack_short_block();
        }
        match steps.length {
            Length::Reject => return None,
            Length::DropSymbol => drop(self.values.pop()),
            Length::DropGroup => self.values.truncate(whole),
            Length::DropZero => return (!self.pack(self.dialect.bytes_in(count))?).then_some(()),
            Length::FillLeft => self.values.insert(0, 0),
            Length::OwnNumber => self.values.insert(count - 1, 0),
            Length::Fill | Length::FillUnlessZero | Length::Garbage => {
                self.is_garbage |= steps.length == Length::Garbage;
                return self.pack(self.dialect.bytes_in(count) + 1).map(drop);
            }
        }
        self.pack(self.dialect.bytes_in(self.values.len())).map(drop)
    }
}
