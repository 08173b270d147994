//! The pipeline: what a dialect returns for a text, and which departures that took.

use super::departure::{Departure, Departures};
use super::model::{Class, Dialect};
use super::steps::{Pads, Range, Refusal, Size, Total};
use crate::engine::codec::Reply;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Predicted {
    Bytes(Vec<u8>),
    /// Values of which at least one is no byte.
    NotBytes,
    /// At least one byte, but the model does not know which.
    Garbage,
}

/// What a dialect returns for a text that it accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prediction {
    pub(crate) output: Predicted,
    pub(crate) departures: Departures,
}

impl Prediction {
    /// Whether `reply` is what was predicted. No prediction means a rejection.
    pub(crate) fn holds(prediction: Option<&Self>, reply: &Reply) -> bool {
        match (prediction.map(|prediction| &prediction.output), reply) {
            (Some(Predicted::Bytes(predicted)), Reply::Ok(data)) => predicted == data,
            (Some(Predicted::Garbage), Reply::Ok(data)) => !data.is_empty(),
            (Some(Predicted::Garbage | Predicted::NotBytes), _) => reply.is_not_bytes(),
            (None, Reply::Reject(_)) => true,
            _ => false,
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.output != Predicted::Garbage
    }

    /// Whether it is of bytes that are not UTF-8.
    pub(crate) fn is_no_string(&self) -> bool {
        matches!(&self.output, Predicted::Bytes(data) if str::from_utf8(data).is_err())
    }

    pub(crate) fn into_bytes(self) -> Option<Vec<u8>> {
        if let Predicted::Bytes(data) = self.output { Some(data) } else { None }
    }
}

/// A byte or character, and the departure that reading it takes.
#[derive(Clone, Copy)]
pub(super) struct Unit(pub(super) Class, pub(super) Option<Departure>);

pub(super) fn count_pads(units: &[Unit]) -> usize {
    units.iter().filter(|unit| unit.0 == Class::Pad).count()
}

/// One decoding. Each step has its methods in a file of its own, and returns `None` to reject the text.
pub(super) struct Decoding<'a> {
    pub(super) dialect: &'a Dialect,
    /// The values of the symbols that are not yet data.
    pub(super) values: Vec<i16>,
    pub(super) data: Vec<i64>,
    pub(super) is_garbage: bool,
    /// The final pads are no longer those of the text.
    pub(super) has_added_pads: bool,
    pub(super) departures: Departures,
}

impl Dialect {
    /// What the decoder returns for `text`, or `None` if it rejects it.
    pub(crate) fn predict(&self, text: &[u8]) -> Option<Prediction> {
        let run = Decoding {
            dialect: self,
            values: Vec::with_capacity(text.len()),
            data: Vec::new(),
            is_garbage: false,
            has_added_pads: false,
            departures: Departures::default(),
        };
        let silent = || Prediction {
            output: Predicted::Bytes(Vec::new()),
            departures: Departure::FailsSilently.into(),
        };
        run.decode(text).or_else(|| (self.steps.refusal == Refusal::Silent).then(silent))
    }
}

impl Decoding<'_> {
    fn decode(mut self, text: &[u8]) -> Option<Prediction> {
        let raw = self.units(text)?;
        let room = self.room_for(&raw);
        let units = self.prepare(raw)?;
        match self.dialect.steps.pads {
            _ if !self.dialect.has_groups() => self.read_whole(&units)?,
            Pads::InGroups => self.read_groups(&units)?,
            _ => self.read_stream(&units)?,
        }
        if let Some(size) = room.filter(|&size| size != self.data.len()) {
            self.departures.insert(Departure::SizedByLength);
            self.data.resize(size, 0);
        }
        // A decoder that has checked the raw length is left with part of a group only by stopping.
        if self.dialect.steps.total == Total::RawWholeGroups
            && self.departures.contains(Departure::Stop)
        {
            self.departures.remove(Departure::Length);
        }
        Some(Prediction { output: self.output()?, departures: self.departures })
    }

    /// The size of the output, if the decoder takes it from the raw text.
    fn room_for(&self, raw: &[Unit]) -> Option<usize> {
        let (dialect, group) = (self.dialect, self.dialect.group());
        let final_pads =
            || raw.iter().rev().take(group - 2).take_while(|it| it.0 == Class::Pad).count();
        match dialect.steps.size {
            Size::AsDecoded => None,
            Size::ByRawLength => Some(self.less_pads(raw.len(), final_pads())),
            Size::ByRawGroups => Some(self.less_pads(raw.len() / group * group, final_pads())),
            Size::ByRawLengthWithPads => Some(dialect.bytes_in(raw.len())),
        }
    }

    fn less_pads(&self, length: usize, pads: usize) -> usize {
        let (dialect, group) = (self.dialect, self.dialect.group());
        dialect
            .bytes_in(length)
            .saturating_sub(dialect.bytes_in(group) - dialect.bytes_in(group - pads))
    }

    fn output(&self) -> Option<Predicted> {
        let has_misfit = self.data.iter().any(|value| !(0..256).contains(value));
        match self.dialect.steps.range {
            _ if self.is_garbage && !self.data.is_empty() => Some(Predicted::Garbage),
            Range::Keep if has_misfit => Some(Predicted::NotBytes),
            Range::Reject if has_misfit => None,
            _ => Some(Predicted::Bytes(self.data.iter().map(|&value| value as u8).collect())),
        }
    }

    pub(super) fn note(&mut self, units: &[Unit]) {
        self.departures.extend(units.iter().filter_map(|unit| unit.1));
    }

    /// Notes what is amiss with `pads` final pads after this many symbols.
    pub(super) fn note_final_pads(&mut self, symbols: usize, pads: usize) {
        let needed = if self.dialect.format.padded { self.dialect.pads_after(symbols) } else { 0 };
        if pads != needed && self.dialect.is_possible(symbols) && !self.has_added_pads {
            self.departures.insert(match pads {
                0 => Departure::MissingPadding,
                _ if pads < needed => Departure::ShortPadding,
                _ => Departure::ExcessPadding,
            });
        }
    }
}
