//! The first step of the pipeline: from a text to the units that the core reads.

use std::borrow::Cow;

use super::departure::Departure;
use super::model::{Class, Dialect, Place, Wide};
use super::prediction::{Decoding, Unit, count_pads};
use super::steps::{Blank, End, Recase, Spaces, TopUp, Total};

impl Dialect {
    /// The departure that it is to give `byte` this class.
    pub(super) fn departure(&self, byte: u8, class: Class) -> Option<Departure> {
        match class {
            _ if !self.is_foreign(byte) => None,
            Class::Reject => None,
            Class::Skip(_) if self.free[usize::from(byte)] => None,
            Class::Skip(_) if self.invited_as(byte) == Some(None) => None,
            Class::Symbol(_)
                if self
                    .invited_as(byte)
                    .flatten()
                    .is_some_and(|symbol| self.read_as(class) == Some(symbol)) =>
            {
                None
            }
            Class::Skip(place) => Some(Departure::skipping(place)),
            Class::Symbol(_) if self.folds_case && self.format.other_case(byte).is_some() => {
                Some(Departure::Case)
            }
            _ if self.read_as(class).is_some() => Some(Departure::Alias),
            Class::Stop => Some(Departure::Stop),
            Class::InNumber(_) => Some(Departure::ParsesNumbers),
            _ => Some(Departure::Garbage),
        }
    }

    fn unit(&self, byte: u8) -> Unit {
        Unit(self.class(byte), self.departure(byte, self.class(byte)))
    }

    fn is_space(&self, c: char) -> bool {
        match self.steps.spaces {
            Spaces::Ascii => false,
            Spaces::Unicode => c.is_whitespace(),
            Spaces::JavaScript => c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'),
        }
    }

    /// The unit of an ASCII byte that stands in for another character.
    fn stand_in(&self, byte: u8, departure: Departure) -> Unit {
        match self.unit(byte) {
            Unit(class @ (Class::Symbol(_) | Class::Pad), _) => Unit(class, Some(departure)),
            Unit(class, _) => Unit(class, self.departure(0x80, class)),
        }
    }

    /// Adds the units of a character outside ASCII.
    fn push_wide(&self, c: char, units: &mut Vec<Unit>) -> Option<()> {
        let of_class = |class: Class| Unit(class, self.departure(0x80, class));
        match self.wide {
            _ if self.is_space(c) => units.push(of_class(self.class(b' '))),
            Wide::Bytes => {
                units.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| self.unit(byte)))
            }
            Wide::Units(class) => units.extend(std::iter::repeat_n(of_class(class), c.len_utf16())),
            Wide::Characters(class) => units.push(of_class(class)),
            Wide::LowByte => {
                let low_byte = |unit: &u16| self.stand_in(*unit as u8, Departure::LowByte);
                units.extend(c.encode_utf16(&mut [0; 2]).iter().map(low_byte));
            }
            Wide::RejectUpFront => return None,
        }
        Some(())
    }

    fn classify(&self, text: &[u8]) -> Option<Vec<Unit>> {
        if !self.takes_str || text.is_ascii() {
            return Some(text.iter().map(|&byte| self.unit(byte)).collect());
        }
        let mut units = Vec::with_capacity(text.len());
        for c in str::from_utf8(text).ok()?.chars() {
            let recased: String = match self.steps.recase {
                _ if c.is_ascii() => {
                    units.push(self.unit(c as u8));
                    continue;
                }
                Recase::Nothing => c.into(),
                Recase::Upper => c.to_uppercase().collect(),
                Recase::Lower => c.to_lowercase().collect(),
            };
            for c in recased.chars() {
                match c.is_ascii() {
                    true => units.push(self.stand_in(c as u8, Departure::Recases)),
                    false => self.push_wide(c, &mut units)?,
                }
            }
        }
        Some(units)
    }
}

/// Decides, for each byte that is skipped only before a line end, whether it stands there.
fn settle_line_ends(text: &[u8], units: &mut [Unit]) {
    let mut is_at_line_end = true;
    for at in (0..units.len()).rev() {
        let is_line_feed = |at: usize| text.get(at) == Some(&b'\n');
        let is_skipped = match units[at].0 {
            Class::Skip(Place::BeforeLineEnd) => is_at_line_end,
            Class::Skip(Place::BeforeLineFeed) => is_line_feed(at + 1),
            _ => {
                is_at_line_end = is_line_feed(at);
                continue;
            }
        };
        units[at].0 = if is_skipped { Class::Skip(Place::Anywhere) } else { Class::Reject };
        is_at_line_end = is_skipped;
    }
}

impl Decoding<'_> {
    /// The raw text, without its prefix and the line ends that the format asks for.
    pub(super) fn units(&mut self, text: &[u8]) -> Option<Vec<Unit>> {
        let dialect = self.dialect;
        let format = dialect.format;
        let rest = dialect.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_bytes()));
        self.departures.extend(rest.map(|_| Departure::Prefix));
        let mut text = Cow::Borrowed(rest.unwrap_or(text));
        if format.has_lines() {
            let symbols = format.without_line_ends(&text);
            let needs_end = format.final_newline && dialect.steps.end == End::Required;
            if format.add_line_ends(symbols.clone()) == *text {
                text = Cow::Owned(symbols);
            } else if needs_end && !text.ends_with(b"\n") {
                return None;
            } else if symbols.iter().all(|&byte| !dialect.is_foreign(byte)) {
                self.departures.insert(Departure::Layout);
            }
        }
        let mut units = dialect.classify(&text)?;
        if units.len() == text.len() {
            settle_line_ends(&text, &mut units);
        }
        Some(units)
    }

    pub(super) fn prepare(&mut self, mut units: Vec<Unit>) -> Option<Vec<Unit>> {
        let (steps, raw_length) = (self.dialect.steps, units.len());
        if let Some(stop) = units.iter().position(|unit| unit.0 == Class::Stop) {
            self.note(&units[stop..=stop]);
            units.truncate(stop);
        }
        self.trim(&mut units)?;
        if steps.top_up == TopUp::ByRawLength {
            self.top_up(&mut units, raw_length);
        }
        let counted = match steps.total {
            Total::Unchecked => 0,
            Total::WholeGroups => {
                units.iter().filter(|it| it.0 != Class::Skip(Place::Anywhere)).count()
            }
            Total::RawWholeGroups => raw_length,
        };
        if !counted.is_multiple_of(self.dialect.group()) {
            return None;
        }
        match units.iter().any(|unit| matches!(unit.0, Class::InNumber(_))) {
            true => self.parse_pairs(&units),
            false => Some(units),
        }
    }

    fn trim(&mut self, units: &mut Vec<Unit>) -> Option<()> {
        use Place::{Anywhere, AtEitherEnd, AtEnd, AtStart, Last};
        let is_first = |unit: &&Unit| matches!(unit.0, Class::Skip(AtStart | AtEitherEnd));
        let start = units.iter().take_while(is_first).count();
        let last =
            usize::from(units[start..].last().is_some_and(|unit| unit.0 == Class::Skip(Last)));
        let is_last = |unit: &&Unit| matches!(unit.0, Class::Skip(AtEnd | AtEitherEnd | Anywhere));
        let trimmed = last + units[start..].iter().rev().skip(last).take_while(is_last).count();
        let end = units.len() - trimmed;
        if self.dialect.steps.blank == Blank::Reject && end == start && trimmed > 0 {
            return None;
        }
        self.note(&units[..start]);
        self.note(&units[end..]);
        units.truncate(end);
        units.drain(..start);
        Some(())
    }

    /// The core will find the padding complete, so what it lacked is noted here.
    fn top_up(&mut self, units: &mut Vec<Unit>, raw_length: usize) {
        let added = self.dialect.pads_after(raw_length);
        if added > 0 {
            let symbols = units.iter().filter(|unit| matches!(unit.0, Class::Symbol(_))).count();
            self.note_final_pads(symbols, count_pads(units));
            units.extend(std::iter::repeat_n(Unit(Class::Pad, None), added));
            self.has_added_pads = true;
        }
    }
}
