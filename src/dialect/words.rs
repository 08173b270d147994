//! A dialect's departures in plain words.

use super::Departure;
use super::model::{After, Class, Dialect, Length, Pair, Triplet, Wide};
use crate::support::show;

impl Dialect {
    /// The bytes whose class is this departure. Most departures are not about a class, and have none.
    pub(crate) fn bytes_of(&self, departure: Departure) -> Vec<u8> {
        self.bytes()
            .filter(|&byte| {
                self.departure(byte, self.classes[usize::from(byte)]) == Some(departure)
            })
            .collect()
    }

    /// How many bytes could have a class of their own.
    pub(crate) fn foreign_count(&self) -> usize {
        self.bytes().filter(|&byte| self.is_foreign(byte) && !self.free[usize::from(byte)]).count()
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        0..=if self.takes_str { 0x7f } else { 0xff }
    }

    fn name_bytes(&self, departure: Departure) -> String {
        let bytes = self.bytes_of(departure);
        let wide = matches!(self.wide, Wide::Units(class) if self.departure(0x80, class) == Some(departure));
        match self.foreign_count() - bytes.len().min(self.foreign_count()) {
            _ if bytes.is_empty() => "characters outside ASCII".into(),
            0 => "every byte outside the alphabet".into(),
            others if others < bytes.len() => {
                format!("all but {others} of the bytes outside the alphabet")
            }
            _ if bytes.len() <= 8 && wide => {
                format!("{} and characters outside ASCII", quote_each(&bytes))
            }
            _ if bytes.len() <= 8 => quote_each(&bytes),
            _ => format!("{} bytes outside the alphabet", bytes.len()),
        }
    }

    fn name_aliases(&self) -> String {
        let bytes = self.bytes_of(Departure::Alias);
        let target = |&byte: &u8| match self.classes[usize::from(byte)] {
            Class::Symbol(value) => self.format.symbols()[usize::from(value)],
            _ => crate::reference::PAD,
        };
        match bytes.len() {
            1..=4 => format!(
                "reads {} as {}",
                quote_each(&bytes),
                quote_each(&bytes.iter().map(target).collect::<Vec<_>>())
            ),
            _ => format!("reads {} as symbols", self.name_bytes(Departure::Alias)),
        }
    }

    /// A phrase whose subject is the decoder.
    pub(crate) fn describe(&self, departure: Departure) -> String {
        let bytes = || self.name_bytes(departure);
        let fixed = match departure {
            Departure::SkipsAnywhere => return format!("skips {}", bytes()),
            Departure::SkipsOutsidePadding => {
                return format!("skips {}, except inside padding", bytes());
            }
            Departure::SkipsBetweenGroups => return format!("skips {} between groups", bytes()),
            Departure::SkipsAtEitherEnd => return format!("trims {} from both ends", bytes()),
            Departure::SkipsAtEnd => return format!("trims {} from the end", bytes()),
            Departure::Alias => return self.name_aliases(),
            Departure::Stop => return format!("stops reading at {}", bytes()),
            Departure::Garbage => return format!("decodes {} to garbage", bytes()),
            Departure::LowByte => "reads only the low byte of a character outside ASCII",
            Departure::FailsSilently => {
                "returns no bytes, and no error, for text that it cannot decode"
            }
            Departure::SkipsPads => "skips pads that stand before a symbol",
            Departure::PadIsZero => "reads a pad that is not at the end as the symbol 0",
            Departure::IgnoresRest if self.axes.after == After::IgnoreLittle => {
                "ignores a few bytes after padding"
            }
            Departure::IgnoresRest => "ignores text after padding",
            Departure::Restarts => "starts again after padding",
            Departure::Length => match self.axes.length {
                Length::DropSymbol => "drops a last symbol that completes no byte",
                Length::Fill => "fills up a last symbol that completes no byte",
                Length::Garbage => "returns garbage for a symbol count that no input produces",
                Length::DropGroup | Length::Reject => {
                    "drops a last group of a length that no input produces"
                }
            },
            Departure::TripletOverflow if self.axes.triplet == Triplet::Wrap => {
                "accepts a triplet above 65535, and wraps it"
            }
            Departure::TripletOverflow => "accepts a triplet above 65535",
            Departure::PairOverflow if self.axes.pair == Pair::Wrap => {
                "accepts a final pair above 255, and wraps it"
            }
            Departure::PairOverflow => "accepts a final pair above 255",
            Departure::DropsUnpadded => "silently drops a last group that has no padding",
            Departure::MissingPadding => "accepts missing padding",
            Departure::ShortPadding => "accepts too little padding",
            Departure::ExcessPadding if !self.format.padded => {
                "accepts padding, which this format does not have"
            }
            Departure::ExcessPadding => "accepts too much padding",
            Departure::SpareBits => "ignores spare bits",
            Departure::Case => "accepts either letter case",
            Departure::Layout => "accepts missing or misplaced line ends",
        };
        fixed.into()
    }
}

fn quote_each(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| show::text(&[byte])).collect::<Vec<_>>().join(", ")
}
