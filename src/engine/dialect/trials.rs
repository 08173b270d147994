//! Texts that are made to refute the sentence of a departure.
//!
//! Where it can, a trial tests the plain meaning of the words, and does not rely on the model.

use super::departure::Departure;
use super::model::{Dialect, Place};
use super::prediction::Prediction;
use super::probes::{self, readable};
use super::steps::{After, Early, Length, Pads, Size, Stray, TopUp, Total};
use crate::spec::reference::PAD;

pub(crate) enum Claim {
    /// The text gives what this valid one gives.
    ReadsAs(Vec<u8>),
    Predicted(Prediction),
}

pub(crate) struct ClaimTest {
    pub(crate) text: Vec<u8>,
    pub(crate) claim: Claim,
}

fn reads_as(text: Vec<u8>, twin: &[u8]) -> ClaimTest {
    ClaimTest { text, claim: Claim::ReadsAs(twin.to_vec()) }
}

fn inserted(text: &[u8], at: usize, piece: &[u8]) -> Vec<u8> {
    [&text[..at], piece, &text[at..]].concat()
}

impl Dialect {
    /// Whether the departure's sentence needs a witness that gives some bytes.
    pub(crate) fn shows_in_output(&self, departure: Departure) -> bool {
        let makes_a_byte = matches!(
            self.steps.length,
            Length::Garbage
                | Length::Fill
                | Length::FillUnlessZero
                | Length::FillLeft
                | Length::OwnNumber
        );
        departure.shows_in_output() || (departure == Departure::Length && makes_a_byte)
    }

    /// A text that shows what the departure's sentence says, where the shortest one would not: a lone
    /// space could be skipped, trimmed or stopped at.
    pub(crate) fn showing(&self, departure: Departure) -> Option<Vec<u8>> {
        let (whole, half) = (self.valid(self.format.encoding.group_bytes()), self.group() / 2);
        let bare = self.format.without_line_ends(&whole);
        let odd = || self.example_of(departure);
        Some(match (departure, departure.place()) {
            (_, Some(Place::Anywhere)) if self.steps.total == Total::RawWholeGroups => {
                inserted(&whole, half, &odd().repeat(self.group()))
            }
            (_, Some(Place::Anywhere | Place::NotInPadding)) => inserted(&whole, half, &odd()),
            (_, Some(Place::BetweenGroups)) => [bare, odd(), whole].concat(),
            (Departure::Stop, _) => [bare, self.stopper(), whole].concat(),
            (_, Some(Place::BeforeLineEnd | Place::BeforeLineFeed)) => {
                inserted(&whole, half, &[odd(), b"\n".into()].concat())
            }
            (_, Some(Place::AtEitherEnd)) => [odd(), whole, odd()].concat(),
            (_, Some(Place::AtStart)) => [odd(), whole].concat(),
            (_, Some(Place::AtEnd | Place::Last)) => [whole, odd()].concat(),
            (Departure::Prefix, _) => [self.prefixes.first()?.as_bytes(), &whole].concat(),
            (Departure::SizedByLength, _) if self.steps.size == Size::ByRawLength => {
                [whole, vec![PAD]].concat()
            }
            (Departure::SkipsPads, _) if self.steps.early == Early::Skip => {
                inserted(&whole, 1, &[PAD])
            }
            (Departure::SkipsPads, _) if self.steps.stray == Stray::Skip => {
                [bare, vec![PAD], whole].concat()
            }
            _ => return None,
        })
    }

    pub(crate) fn trials(&self, departure: Departure) -> Vec<ClaimTest> {
        let counts_raw_text =
            self.steps.top_up == TopUp::ByRawLength || self.steps.total == Total::RawWholeGroups;
        let reads_padding = self.steps.pads == Pads::Padding;
        match departure {
            Departure::SkipsAnywhere if counts_raw_text => self.predicted_trials(departure),
            _ if departure.is_skipping() => self.skip_trials(departure),
            Departure::Alias => self.alias_trials(),
            Departure::Stop => self.for_each_valid(|valid| {
                let line = self.format.without_line_ends(valid);
                vec![[line, self.stopper(), self.valid(2)].concat()]
            }),
            Departure::Prefix => self.for_each_valid(|valid| {
                self.prefixes.iter().map(|prefix| [prefix.as_bytes(), valid].concat()).collect()
            }),
            Departure::IgnoresRest if reads_padding && self.steps.after == After::Ignore => self
                .with_pads(|symbols, pads| {
                    let padded = [symbols, &vec![PAD; pads]].concat();
                    let rests =
                        [1, self.format.encoding.group_bytes()].map(|length| self.valid(length));
                    Vec::from_iter(
                        rests.iter().filter(|_| pads > 0).map(|rest| [&padded[..], rest].concat()),
                    )
                }),
            Departure::MissingPadding => {
                self.with_pad_counts(|pads| Vec::from_iter((pads > 0).then_some(0)))
            }
            Departure::ShortPadding => self.with_pad_counts(|pads| (1..pads).collect()),
            Departure::ExcessPadding if !self.format.padded => {
                self.with_pad_counts(|pads| Vec::from_iter((pads > 0).then_some(pads)))
            }
            Departure::ExcessPadding => {
                self.with_pad_counts(|pads| vec![pads + 1, pads + 2, pads + self.group()])
            }
            Departure::SpareBits if self.has_groups() => {
                self.for_each_valid(|valid| self.with_spare_bits(valid))
            }
            Departure::Case => self.for_each_valid(|valid| {
                let flip = |byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { *byte };
                let first = valid.iter().position(u8::is_ascii_alphabetic).map_or(0, |at| at + 1);
                let up_to = |end: usize| {
                    valid[..end].iter().map(flip).chain(valid[end..].iter().copied()).collect()
                };
                vec![up_to(valid.len()), up_to(first)]
            }),
            Departure::Layout => self.for_each_valid(|valid| {
                // Between the pads first, as even a short list of trials should have that.
                let misplaced = (0..valid.len().min(2 * self.group()))
                    .rev()
                    .skip(self.format.line_end().len())
                    .map(|at| inserted(valid, at, self.format.line_end()));
                misplaced.chain([self.format.without_line_ends(valid)]).collect()
            }),
            _ => self.predicted_trials(departure),
        }
    }

    fn valid(&self, length: usize) -> Vec<u8> {
        self.format.encode(&self.format.fitted(readable(length)))
    }

    /// One of the bytes of a departure, or else a character outside ASCII.
    fn example_of(&self, departure: Departure) -> Vec<u8> {
        match &self.bytes_of(departure)[..] {
            [] if self
                .wide_class()
                .is_some_and(|class| self.departure(0x80, class) == Some(departure)) =>
            {
                "é".into()
            }
            [] => "\u{a0}".into(),
            bytes => vec![self.plainest(bytes)],
        }
    }

    /// What the decoder stops at, in a length that it does not refuse first.
    fn stopper(&self) -> Vec<u8> {
        let count = if self.steps.total == Total::RawWholeGroups { self.group() } else { 1 };
        self.example_of(Departure::Stop).repeat(count)
    }

    /// Variants of valid texts with every kind of last group, which are to read as those do.
    fn for_each_valid(&self, variants: impl Fn(&[u8]) -> Vec<Vec<u8>>) -> Vec<ClaimTest> {
        let lengths = (1..=2 * self.format.encoding.group_bytes()).chain([100]);
        let trials = lengths.map(|length| self.valid(length)).flat_map(|valid| {
            let changed = variants(&valid).into_iter().filter(|text| *text != valid);
            changed.map(|text| reads_as(text, &valid)).collect::<Vec<_>>()
        });
        trials.collect()
    }

    /// The same, made from the symbols and the number of pads that would fill their last group.
    fn with_pads(&self, variants: impl Fn(&[u8], usize) -> Vec<Vec<u8>>) -> Vec<ClaimTest> {
        self.for_each_valid(|valid| {
            let symbols: Vec<u8> =
                valid.iter().copied().filter(|&byte| self.format.is_symbol(byte)).collect();
            let texts = variants(&symbols, self.pads_after(symbols.len()));
            texts
                .iter()
                .map(|text| self.format.add_line_ends(self.format.without_line_ends(text)))
                .collect()
        })
    }

    fn with_pad_counts(&self, counts: impl Fn(usize) -> Vec<usize>) -> Vec<ClaimTest> {
        self.with_pads(|symbols, pads| {
            counts(pads).into_iter().map(|count| [symbols, &vec![PAD; count]].concat()).collect()
        })
    }

    fn with_spare_bits(&self, valid: &[u8]) -> Vec<Vec<u8>> {
        let format = self.format;
        let count = valid.iter().filter(|&&byte| format.is_symbol(byte)).count();
        let last = valid.iter().rposition(|&byte| format.is_symbol(byte)).unwrap_or(0);
        let value = format.alphabet().value(valid[last]).map_or(0, usize::from);
        let with_bit = |bit: usize| {
            [&valid[..last], &[format.symbols()[value | 1 << bit]], &valid[last + 1..]].concat()
        };
        (0..count * format.encoding.symbol_bits() % 8).map(with_bit).collect()
    }

    fn skip_trials(&self, departure: Departure) -> Vec<ClaimTest> {
        let place = departure.place().unwrap_or(Place::Anywhere);
        let variants = |valid: &[u8], odd: &[u8]| -> Vec<Vec<u8>> {
            let symbols = valid.iter().take_while(|&&byte| self.format.is_symbol(byte)).count();
            let places: Vec<usize> = match place {
                Place::NotInPadding => (0..=symbols).collect(),
                Place::BetweenGroups => (0..=symbols).step_by(self.group()).collect(),
                Place::AtEitherEnd => vec![0, valid.len()],
                Place::AtStart => vec![0],
                Place::AtEnd | Place::Last => vec![valid.len()],
                Place::Anywhere | Place::BeforeLineEnd | Place::BeforeLineFeed => {
                    (0..=valid.len()).collect()
                }
            };
            let pieces = match place {
                Place::BeforeLineEnd | Place::BeforeLineFeed => vec![[odd, b"\n"].concat()],
                Place::Last => vec![odd.to_vec()],
                _ => vec![odd.to_vec(), odd.repeat(2)],
            };
            let stride = places.len().div_ceil(2 * self.group() + 1);
            let at_each = |piece: &Vec<u8>| {
                Vec::from_iter(places.iter().step_by(stride).map(|&at| inserted(valid, at, piece)))
            };
            pieces.iter().flat_map(at_each).collect()
        };
        let mut trials = self.for_each_valid(|valid| variants(valid, &self.example_of(departure)));
        let valid = self.valid(self.format.encoding.group_bytes() + 1);
        let last_variant = |byte: u8| variants(&valid, &[byte]).pop();
        trials.extend(
            self.bytes_of(departure)
                .into_iter()
                .filter_map(last_variant)
                .map(|text| reads_as(text, &valid)),
        );
        trials
    }

    fn alias_trials(&self) -> Vec<ClaimTest> {
        let valid = self.valid(2 * self.format.encoding.group_bytes());
        let replaced = |at: usize, byte: u8| [&valid[..at], &[byte], &valid[at + 1..]].concat();
        let trials_of = |byte: u8| {
            let symbol = self.read_as(self.class(byte)).filter(|&symbol| symbol != PAD);
            let places = (0..self.group())
                .chain([2 * self.group() - 1])
                .filter(|&at| self.format.is_symbol(valid[at]));
            places.filter_map(move |at| Some(reads_as(replaced(at, byte), &replaced(at, symbol?))))
        };
        self.bytes_of(Departure::Alias).into_iter().flat_map(trials_of).collect()
    }

    /// The probes for which the model needs this departure and no other.
    fn predicted_trials(&self, departure: Departure) -> Vec<ClaimTest> {
        let texts = [
            probes::for_steps(self.format),
            probes::contexts(self.format, &self.example_of(departure)),
        ];
        let trial = |text: Vec<u8>| {
            let prediction = self.predict(&text).filter(|it| it.departures == departure)?;
            Some(ClaimTest { text, claim: Claim::Predicted(prediction) })
        };
        texts.into_iter().flatten().filter_map(trial).collect()
    }
}
