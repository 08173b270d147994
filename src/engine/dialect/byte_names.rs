//! Sets of bytes outside the alphabet, in as few words as are true.

use super::departure::Departure;
use super::model::{Class, Dialect, Wide};
use crate::support::show;

/// The most bytes that are quoted one by one, and the most ranges that are listed.
const QUOTED: usize = 8;
const RANGES: usize = 8;

pub(super) fn quote_each(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| show::text(&[byte])).collect::<Vec<_>>().join(", ")
}

fn list(bytes: &[u8]) -> Option<String> {
    if bytes.len() <= QUOTED {
        return Some(quote_each(bytes));
    }
    let ranges = bytes.chunk_by(|a, b| a + 1 == *b).count();
    (ranges <= RANGES).then(|| show::characters(bytes))
}

impl Dialect {
    /// The bytes whose class is this departure. Most departures are not about a class, and have none.
    pub(crate) fn bytes_of(&self, departure: Departure) -> Vec<u8> {
        self.bytes()
            .filter(|&byte| self.departure(byte, self.class(byte)) == Some(departure))
            .collect()
    }

    /// How many bytes could have a class of their own.
    pub(crate) fn foreign_count(&self) -> usize {
        self.foreign().count()
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        0..=if self.takes_str { 0x7f } else { 0xff }
    }

    fn foreign(&self) -> impl Iterator<Item = u8> {
        let is_read_as_invited = |byte: u8| {
            self.invited_as(byte).is_some()
                && self.class(byte) != Class::Reject
                && self.departure(byte, self.class(byte)).is_none()
        };
        self.bytes().filter(move |&byte| {
            self.is_foreign(byte) && !self.free[usize::from(byte)] && !is_read_as_invited(byte)
        })
    }

    /// The class that every character outside ASCII has, in a decoder of strings.
    pub(super) fn wide_class(&self) -> Option<Class> {
        match self.wide {
            Wide::Units(class) | Wide::Characters(class) => Some(class),
            Wide::Bytes if self.takes_str => Some(self.class(0x80)),
            _ => None,
        }
    }

    /// The bytes of a departure.
    pub(super) fn name_bytes_of(&self, departure: Departure) -> String {
        let has_wide =
            self.wide_class().is_some_and(|class| self.departure(0x80, class) == Some(departure));
        self.name_bytes(&self.bytes_of(departure), has_wide)
    }

    /// Names `bytes` by listing them, or by listing the others, whichever is shorter.
    pub(super) fn name_bytes(&self, bytes: &[u8], has_wide: bool) -> String {
        let is_other = |byte: &u8| !bytes.contains(byte);
        let others: Vec<u8> = self.foreign().filter(is_other).collect();
        let all = match self.takes_str && !has_wide {
            true => "every ASCII character outside the alphabet",
            false => "every byte outside the alphabet",
        };
        let and_wide = if has_wide { " and characters outside ASCII" } else { "" };
        match (list(bytes), list(&others)) {
            _ if bytes.is_empty() => "characters outside ASCII".into(),
            _ if others.is_empty() => all.into(),
            (Some(own), others)
                if bytes.len() <= QUOTED
                    || others.as_ref().is_none_or(|others| own.len() <= others.len()) =>
            {
                own + and_wide
            }
            (_, Some(others)) => format!("{all} except {others}"),
            _ => format!("{} bytes outside the alphabet{and_wide}", bytes.len()),
        }
    }

    /// The bytes of a departure with what each is read as, as far as a sentence has room.
    pub(super) fn name_readings(&self, departure: Departure) -> String {
        let bytes = self.bytes_of(departure);
        let wide =
            self.wide_class().filter(|&class| self.departure(0x80, class) == Some(departure));
        let mut classes: Vec<Class> = Vec::new();
        for class in bytes.iter().map(|&byte| self.class(byte)).chain(wide) {
            if !classes.contains(&class) {
                classes.push(class);
            }
        }
        let target = |class: Class| match (self.read_as(class), class) {
            (Some(symbol), _) => show::text(&[symbol]),
            (_, Class::Symbol(value)) => format!("a symbol with the value {value}"),
            _ => "garbage".into(),
        };
        let reading = |&class: &Class| {
            let own: Vec<u8> =
                bytes.iter().copied().filter(|&byte| self.class(byte) == class).collect();
            format!("{} as {}", self.name_bytes(&own, wide == Some(class)), target(class))
        };
        match classes.len() {
            2..=4 if bytes.len() == classes.len() && wide.is_none() => {
                let targets: Vec<String> = classes.into_iter().map(target).collect();
                format!("{} as {}", quote_each(&bytes), targets.join(", "))
            }
            ..=3 => classes.iter().map(reading).collect::<Vec<_>>().join(", and "),
            _ => {
                let example = self.plainest(&bytes);
                let (all, class) = (self.name_bytes_of(departure), self.class(example));
                format!("{all} as symbols, such as {} as {}", show::text(&[example]), target(class))
            }
        }
    }

    /// The one of `bytes` that is easiest to read. There has to be one.
    pub(super) fn plainest(&self, bytes: &[u8]) -> u8 {
        *bytes.iter().find(|byte| show::is_printable(&[**byte])).unwrap_or(&bytes[0])
    }
}
