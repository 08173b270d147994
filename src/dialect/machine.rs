//! Decodes a text as a dialect would, and notes which departures that took.

use std::borrow::Cow;

use super::model::{
    After, Class, Dialect, Early, End, Excess, Leading, Length, Missing, Pads, Pair, Place,
    Refusal, Short, Spare, Stray, Total, Triplet, Wide,
};
use super::{Departure, Departures};
use crate::codec::Outcome;
use crate::reference::Encoding;

/// What a dialect returns for a text that it accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prediction {
    /// `None` is garbage: at least one byte, but the model does not know which.
    pub(crate) data: Option<Vec<u8>>,
    pub(crate) departures: Departures,
}

impl Prediction {
    /// Whether `outcome` is what was predicted. No prediction means a rejection.
    pub(crate) fn holds(prediction: Option<&Self>, outcome: &Outcome) -> bool {
        match (prediction, outcome) {
            (Some(prediction), Outcome::Ok(data)) => {
                prediction.data.as_ref().map_or(!data.is_empty(), |predicted| predicted == data)
            }
            (None, Outcome::Reject(_)) => true,
            _ => false,
        }
    }
}

/// A byte or UTF-16 unit, and the departure that reading it takes.
#[derive(Clone, Copy)]
struct Unit(Class, Option<Departure>);

impl Dialect {
    /// What the decoder returns for `text`, or `None` if it rejects it.
    pub(crate) fn predict(&self, text: &[u8]) -> Option<Prediction> {
        let silent = || Prediction {
            data: Some(Vec::new()),
            departures: [Departure::FailsSilently].into_iter().collect(),
        };
        self.decode(text).or_else(|| (self.axes.refusal == Refusal::Silent).then(silent))
    }

    fn decode(&self, text: &[u8]) -> Option<Prediction> {
        let mut run = Run {
            dialect: self,
            values: Vec::with_capacity(text.len()),
            data: Vec::new(),
            garbage: false,
            departures: Departures::default(),
        };
        let mut text = Cow::Borrowed(text);
        if self.format.has_lines() {
            let symbols = self.format.without_line_ends(&text);
            if self.format.add_line_ends(symbols.clone()) == *text {
                text = Cow::Owned(symbols);
            } else if self.format.final_newline
                && self.axes.end == End::Required
                && !text.ends_with(b"\n")
            {
                return None;
            } else if symbols.iter().all(|&byte| !self.is_foreign(byte)) {
                run.departures.insert(Departure::Layout);
            }
        }
        run.read(&self.units(&text)?)?;
        Some(Prediction {
            data: (!run.garbage || run.data.is_empty()).then_some(run.data),
            departures: run.departures,
        })
    }

    fn units(&self, text: &[u8]) -> Option<Vec<Unit>> {
        if self.wide == Wide::Bytes || text.is_ascii() {
            return Some(text.iter().map(|&byte| self.unit(byte)).collect());
        }
        let unit = |unit: u16| match (u8::try_from(unit), self.wide) {
            (Ok(byte @ ..0x80), _) => Some(self.unit(byte)),
            (_, Wide::LowByte) => Some(match self.unit(unit as u8) {
                Unit(class @ (Class::Symbol(_) | Class::Pad), _) => {
                    Unit(class, Some(Departure::LowByte))
                }
                other => other,
            }),
            (_, Wide::Units(class)) => Some(Unit(class, self.departure(0x80, class))),
            _ => None,
        };
        str::from_utf8(text).ok()?.encode_utf16().map(unit).collect()
    }

    fn unit(&self, byte: u8) -> Unit {
        let class = self.classes[usize::from(byte)];
        Unit(class, self.departure(byte, class))
    }

    /// The departure that it is to give `byte` this class.
    pub(super) fn departure(&self, byte: u8, class: Class) -> Option<Departure> {
        match class {
            _ if !self.is_foreign(byte) => None,
            Class::Reject => None,
            Class::Skip(_) if self.free[usize::from(byte)] => None,
            Class::Skip(place) => Some(Departure::skipping(place)),
            Class::Symbol(_) if self.folds_case && self.format.other_case(byte).is_some() => {
                Some(Departure::Case)
            }
            Class::Symbol(_) | Class::Pad => Some(Departure::Alias),
            Class::Stop => Some(Departure::Stop),
            Class::Garbage => Some(Departure::Garbage),
        }
    }
}

/// One decoding. Every method returns `None` to reject the text.
struct Run<'a> {
    dialect: &'a Dialect,
    /// The values of the symbols since the last restart.
    values: Vec<u8>,
    data: Vec<u8>,
    garbage: bool,
    departures: Departures,
}

/// What to do after a pad.
enum Next {
    ReadFrom(usize),
    Finish { padded: bool },
}

fn count_pads(units: &[Unit]) -> usize {
    units.iter().filter(|unit| unit.0 == Class::Pad).count()
}

impl Run<'_> {
    fn group(&self) -> usize {
        self.dialect.format.encoding.group_symbols()
    }

    fn note(&mut self, units: &[Unit]) {
        self.departures.extend(units.iter().filter_map(|unit| unit.1));
    }

    /// Whether some data ends in a group of as many symbols as have been read.
    fn length_is_possible(&self) -> bool {
        let (encoding, filled) = (self.dialect.format.encoding, self.values.len() % self.group());
        (0..encoding.group_bytes())
            .any(|bytes| (bytes * self.group()).div_ceil(encoding.group_bytes()) == filled)
    }

    fn pads_needed(&self) -> usize {
        (self.group() - self.values.len() % self.group()) % self.group()
    }

    /// Cuts off what follows a stop, and what is trimmed from the ends.
    fn trim<'u>(&mut self, mut units: &'u [Unit]) -> &'u [Unit] {
        if let Some(stop) = units.iter().position(|unit| unit.0 == Class::Stop) {
            self.note(&units[stop..=stop]);
            units = &units[..stop];
        }
        while let [
            rest @ ..,
            last @ Unit(Class::Skip(Place::AtEnd | Place::AtEitherEnd | Place::Anywhere), _),
        ] = units
        {
            self.note(&[*last]);
            units = rest;
        }
        while let [first @ Unit(Class::Skip(Place::AtEitherEnd), _), rest @ ..] = units {
            self.note(&[*first]);
            units = rest;
        }
        units
    }

    fn read(&mut self, units: &[Unit]) -> Option<()> {
        let axes = self.dialect.axes;
        let mut units = self.trim(units);
        if axes.total == Total::WholeGroups
            && units.iter().filter(|unit| unit.0 != Class::Skip(Place::Anywhere)).count()
                % self.group()
                != 0
        {
            return None;
        }
        let mut cut_pads = 0;
        while let (Pads::Zero, [rest @ .., Unit(Class::Pad, _)], true) =
            (axes.pads, units, cut_pads + 2 < self.group())
        {
            (units, cut_pads) = (rest, cut_pads + 1);
        }
        // From here on there are only pads, and bytes that are skipped.
        let data_end = units
            .iter()
            .rposition(|unit| !matches!(unit.0, Class::Pad | Class::Skip(_)))
            .map_or(0, |last| last + 1);
        let mut at = 0;
        while let Some(&unit) = units.get(at) {
            self.note(&[unit]);
            match (unit.0, axes.pads) {
                (Class::Symbol(value), _) => self.values.push(value),
                (Class::Garbage, _) => {
                    self.garbage = true;
                    self.values.push(0);
                }
                (Class::Skip(Place::Anywhere | Place::NotInPadding), _) => {}
                (Class::Skip(Place::BetweenGroups), _) if self.pads_needed() == 0 => {}
                (Class::Pad, Pads::Zero) => {
                    self.departures.insert(Departure::PadIsZero);
                    self.values.push(0);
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
            let needed = self.pads_needed();
            self.note_final_pads(cut_pads);
            if (cut_pads < needed && axes.short == Short::Reject)
                || (cut_pads > needed && axes.excess == Excess::Reject)
            {
                return None;
            }
        }
        self.finish(cut_pads > 0)
    }

    fn note_final_pads(&mut self, count: usize) {
        let needed = if self.dialect.format.padded { self.pads_needed() } else { 0 };
        if count != needed && self.length_is_possible() {
            self.departures.insert(if count < needed {
                Departure::ShortPadding
            } else {
                Departure::ExcessPadding
            });
        }
    }

    /// Reads the pad at `at`. With `last`, no symbol follows it.
    fn pad(&mut self, units: &[Unit], at: usize, last: bool) -> Option<Next> {
        let (axes, rest) = (self.dialect.axes, &units[at..]);
        if last {
            self.note_final_pads(count_pads(rest));
            self.note(rest);
        }
        let mut skip = || {
            self.departures.insert(Departure::SkipsPads);
            Some(Next::ReadFrom(at + 1))
        };
        let is_stray =
            self.values.len().is_multiple_of(self.dialect.format.encoding.group_symbols());
        match (is_stray, axes.stray, axes.early) {
            (true, ..) if at == 0 && axes.leading == Leading::Reject => None,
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
        let axes = self.dialect.axes;
        let is_seen = |unit: &&Unit| unit.0 != Class::Skip(Place::Anywhere);
        if axes.after == After::IgnoreLittle
            && units[start..].iter().filter(is_seen).count() > self.group()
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
        match axes.short {
            Short::Reject if lacking > 0 => return None,
            Short::Skip if lacking > 0 => return self.skip_pads(end, last),
            _ => {}
        }
        match axes.after {
            _ if last && axes.excess == Excess::Reject && count_pads(&units[end..]) > 0 => None,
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
        let Dialect { axes, format, .. } = *self.dialect;
        let whole = self.values.len() / self.group() * self.group();
        let possible = self.length_is_possible();
        if whole < self.values.len() && !padded && format.encoding.has_padding() {
            match axes.missing {
                Missing::Reject => return None,
                Missing::Accept
                    if possible
                        && format.padded
                        && !self.departures.contains(Departure::ShortPadding) =>
                {
                    self.departures.insert(Departure::MissingPadding);
                }
                Missing::Accept => {}
                Missing::DropGroup => {
                    self.departures.insert(if possible {
                        Departure::DropsUnpadded
                    } else {
                        Departure::Length
                    });
                    self.values.truncate(whole);
                }
            }
        }
        let mut fill = false;
        if !self.length_is_possible() {
            self.departures.insert(Departure::Length);
            match axes.length {
                Length::Reject => return None,
                Length::DropSymbol => drop(self.values.pop()),
                Length::DropGroup => self.values.truncate(whole),
                Length::Fill => fill = true,
                Length::Garbage => (self.garbage, fill) = (true, true),
            }
        }
        let values = std::mem::take(&mut self.values);
        if format.encoding == Encoding::Base45 {
            self.digits(&values)
        } else {
            self.bits(&values, possible, fill)
        }
    }

    fn bits(&mut self, values: &[u8], check_spare: bool, fill: bool) -> Option<()> {
        let encoding = self.dialect.format.encoding;
        self.data.reserve(values.len());
        for group in values.chunks(self.group()) {
            let bits = group.len() * encoding.symbol_bits();
            let word = group
                .iter()
                .fold(0, |word, &value| word << encoding.symbol_bits() | u64::from(value))
                << (64 - bits);
            self.data.extend(&word.to_be_bytes()[..if fill { bits.div_ceil(8) } else { bits / 8 }]);
            if check_spare && !self.garbage && word << (bits / 8 * 8) != 0 {
                self.departures.insert(Departure::SpareBits);
                (self.dialect.axes.spare == Spare::Ignore).then_some(())?;
            }
        }
        Some(())
    }

    fn digits(&mut self, values: &[u8]) -> Option<()> {
        let axes = self.dialect.axes;
        self.data.reserve(values.len());
        for group in values.chunks(3) {
            let number =
                group.iter().rev().fold(0, |number, &value| number * 45 + u32::from(value));
            let (width, departure, rejects, garbles) = match group.len() {
                3 => (
                    2,
                    Departure::TripletOverflow,
                    axes.triplet == Triplet::Reject,
                    axes.triplet == Triplet::Garbage,
                ),
                _ => (
                    1,
                    Departure::PairOverflow,
                    axes.pair == Pair::Reject,
                    axes.pair == Pair::Garbage,
                ),
            };
            if number >> (8 * width) != 0 {
                (!rejects).then_some(())?;
                self.departures.insert(departure);
                self.garbage |= garbles;
            }
            self.data.extend(&number.to_be_bytes()[4 - width..]);
        }
        Some(())
    }
}
