//! A dialect's departures in plain words.

use super::departure::Departure;
use super::model::{Class, Dialect, Numeral, Place};
use super::probes;
use super::steps::{
    After, Block, Early, Incomplete, Junk, Length, PadCost, PadValue, Pads, Range, Short,
    ShortBlock, Spaces, Stray, Tail, TopUp, Total, Unparsed,
};
use crate::spec::reference::Rule;
use crate::support::show;

impl Dialect {
    /// A phrase whose subject is the decoder. It is a claim until its trials have been run.
    pub(crate) fn describe(&self, departure: Departure) -> String {
        let steps = self.steps;
        let fixed = match departure {
            Departure::Prefix => {
                let quoted: Vec<String> =
                    self.prefixes.iter().map(|it| show::text(it.as_bytes())).collect();
                return format!("strips {} from the start", quoted.join(" or "));
            }
            Departure::Alias | Departure::Garbage => {
                return format!("reads {}", self.name_readings(departure));
            }
            Departure::Stop => {
                return format!("stops reading at {}", self.name_bytes_of(departure));
            }
            Departure::ParsesNumbers => return self.describe_pairs(),
            Departure::LowByte => "reads only the low byte of a character outside ASCII",
            Departure::Recases => {
                "reads a character outside ASCII as the letters that a change of case makes of it"
            }
            Departure::FailsSilently => {
                "returns no bytes, and no error, for text that it cannot decode"
            }
            Departure::SkipsPads => return self.describe_skipped_pads(),
            Departure::PadAsSymbol => return self.describe_pad_as_symbol(),
            Departure::IgnoresRest => match steps.after {
                After::IgnoreLittle if steps.pads != Pads::InGroups => {
                    "ignores a few bytes after padding"
                }
                After::Ignore | After::IgnoreLittle => "ignores text after padding",
                _ => "ignores text after a pad that stands where no padding can begin",
            },
            Departure::Restarts => "starts again after padding",
            Departure::Length if self.needs_other_bytes_for_length() => {
                return format!(
                    "{}, where skipped bytes make up the length",
                    self.describe_length()
                );
            }
            Departure::Length => self.describe_length(),
            Departure::Overflow => {
                return self.describe_overflow(Rule::Overflow, steps.block == Block::Wrap);
            }
            Departure::TailOverflow => {
                return self.describe_overflow(Rule::TailOverflow, steps.tail == Tail::Wrap);
            }
            Departure::MarksShortBlock => {
                let highest = show::text(&self.format.symbols()[self.format.symbols().len() - 1..]);
                return format!("reads a last block that starts with {highest} as a short one");
            }
            Departure::DropsUnpadded => "silently drops a last group that has no padding",
            Departure::IncompleteGroup if steps.incomplete == Incomplete::Drop => {
                "silently drops an incomplete last group"
            }
            Departure::IncompleteGroup => {
                "fills an incomplete last group with zeros, and returns the extra bytes"
            }
            Departure::SpareByte => "makes one more byte of spare bits that are not zero",
            Departure::KeepsPads => "reads final pads as symbols, and returns the extra bytes",
            Departure::SizedByLength => {
                "sizes its output from the raw length of the text, and so drops or adds bytes"
            }

            Departure::MissingPadding => "accepts missing padding",
            Departure::ShortPadding => "accepts too little padding",
            Departure::ExcessPadding if !self.format.padded => {
                "accepts padding, which this format does not have"
            }
            Departure::ExcessPadding => "accepts too much padding",
            Departure::SpareBits => "ignores spare bits",
            Departure::Case => "accepts either letter case",
            Departure::Layout => "accepts missing or misplaced line ends",
            _ => return self.describe_skipping(departure),
        };
        fixed.into()
    }

    /// Only a parser of numbers reads a digit beside a sign, a space or other junk.
    fn describe_pairs(&self) -> String {
        let (steps, bytes) = (self.steps, self.name_bytes_of(Departure::ParsesNumbers));
        let is_sign_or_space =
            |class: &Class| matches!(class, Class::InNumber(it) if *it != Numeral::Junk);
        if steps.junk == Junk::Ignored || self.classes.iter().any(is_sign_or_space) {
            format!("parses each pair as a number, which lets through {bytes}")
        } else if steps.unparsed == Unparsed::Stop {
            format!("stops reading at a pair with {bytes}")
        } else {
            format!("accepts a pair with {bytes}")
        }
    }

    fn describe_skipping(&self, departure: Departure) -> String {
        let has_spaces = self.steps.spaces != Spaces::Ascii
            && departure.place().map(Class::Skip) == Some(self.class(b' '));
        let bytes = match (has_spaces, self.bytes_of(departure).is_empty()) {
            (true, true) => "Unicode's other spaces".into(),
            (true, false) => self.name_bytes_of(departure) + " and Unicode's other spaces",
            (false, _) => self.name_bytes_of(departure),
        };
        match departure.place().unwrap_or(Place::Anywhere) {
            Place::Anywhere if self.steps.top_up == TopUp::ByRawLength => {
                format!("pads the text by its raw length, and then skips {bytes}")
            }
            Place::Anywhere if self.steps.total == Total::RawWholeGroups => {
                format!("requires whole groups of raw text, and then skips {bytes}")
            }
            Place::Anywhere => format!("skips {bytes}"),
            Place::NotInPadding => format!("skips {bytes}, except inside padding"),
            Place::BetweenGroups => format!("skips {bytes} between groups"),
            Place::AtEitherEnd => format!("trims {bytes} from both ends"),
            Place::AtStart => format!("trims {bytes} from the start"),
            Place::AtEnd => format!("trims {bytes} from the end"),
            Place::Last => format!("drops one final {bytes}"),
            Place::BeforeLineEnd => {
                format!("skips {bytes} before a line end or the end of the text")
            }
            Place::BeforeLineFeed => format!("skips {bytes} straight before a line feed"),
        }
    }

    fn describe_skipped_pads(&self) -> String {
        let steps = self.steps;
        if steps.pads == Pads::InGroups {
            return "skips a whole group of pads".into();
        }
        let places = [
            (steps.stray == Stray::Skip, "between groups"),
            (steps.early == Early::Skip, "too early in a group"),
            (steps.short == Short::Skip, "in a run too short to fill the group"),
            (steps.after == After::Continue, "as padding before more text"),
        ];
        let skipped: Vec<&str> =
            places.iter().filter(|(is_skipped, _)| *is_skipped).map(|(_, place)| *place).collect();
        match places.map(|(is_skipped, _)| is_skipped) {
            [true, true, _, true] if steps.short != Short::Reject => {
                "skips pads that stand before a symbol".into()
            }
            [true, true, true, false] => "skips pads that do not complete a group".into(),
            _ => format!("skips pads that stand {}", skipped.join(", or ")),
        }
    }

    fn describe_pad_as_symbol(&self) -> String {
        if !self.shows_pad_value() {
            return match self.steps.pad_cost {
                PadCost::RestOfGroup => {
                    "ends a group at a misplaced pad, and ignores the rest of that group".into()
                }
                _ => "accepts a misplaced pad".into(),
            };
        }
        let value = self.pad_value();
        if self.steps.pads != Pads::InGroups {
            return format!(
                "reads a pad that is not part of the final padding as the value {value}"
            );
        }
        let cost = match self.steps.pad_cost {
            PadCost::Nothing | PadCost::LastOnly => "",
            PadCost::Counted => ", and shortens its group as if it stood last",
            PadCost::OwnByte => {
                ", and drops the byte that it completes unless that is the group's first"
            }
            PadCost::RestOfGroup => ", and ends its group there unless that is in the first byte",
        };
        format!("reads a misplaced pad as the value {value}{cost}")
    }

    /// Whether any output depends on the value of a pad. If none does, the model's is a mere guess.
    fn shows_pad_value(&self) -> bool {
        let mut other = self.clone();
        other.steps.pad_value = if self.steps.pad_value == PadValue::MinusOne {
            PadValue::Zero
        } else {
            PadValue::MinusOne
        };
        let output = |dialect: &Dialect, text: &[u8]| dialect.predict(text).map(|it| it.output);
        probes::for_steps(self.format).iter().any(|text| output(self, text) != output(&other, text))
    }

    /// Whether a wrong count of symbols is refused, unless other bytes fill the last group.
    fn needs_other_bytes_for_length(&self) -> bool {
        self.steps.total == Total::RawWholeGroups && !self.format.encoding.has_padding()
    }

    fn describe_length(&self) -> &'static str {
        match self.steps.short_block {
            ShortBlock::Reject => {}
            ShortBlock::Drop => return "drops a short last block",
            ShortBlock::FillHighest | ShortBlock::FillHighestUnlessLone => {
                return "reads a short last block as Ascii85 does";
            }
            ShortBlock::FillZeros => return "fills a short last block with zero digits",
            ShortBlock::Garbage => return "returns bytes for a short last block",
        }
        match self.steps.length {
            _ if self.steps.pads == Pads::InGroups => "drops a last symbol that completes no byte",
            Length::DropSymbol => "drops a last symbol that completes no byte",
            Length::DropZero => "drops a last symbol that completes no byte, if its bits are zero",
            Length::Fill => "fills up a last symbol that completes no byte",
            Length::FillUnlessZero => {
                "fills up a last symbol that completes no byte, or drops it if its bits are zero"
            }
            Length::FillLeft => {
                "puts a zero before a text with a symbol count that no input produces"
            }
            Length::OwnNumber => "puts a zero before a last symbol that completes no byte",
            Length::Garbage => "returns garbage for a symbol count that no input produces",
            Length::DropGroup | Length::Reject => {
                "drops a last group of a length that no input produces"
            }
        }
    }

    fn describe_overflow(&self, rule: Rule, is_known: bool) -> String {
        let result = match self.steps.range {
            _ if !is_known => "",
            Range::Keep => ", and returns a value that is no byte",
            _ => ", and wraps it",
        };
        format!("accepts {}{result}", self.format.encoding.subject_of(rule))
    }
}
