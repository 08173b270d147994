//! The step of the pipeline that turns the values of symbols into bytes.

use super::departure::Departure;
use super::model::{Class, Dialect};
use super::prediction::Decoding;
use super::steps::{Block, Marks, PadValue, ShortBlock, Spill, Tail};

impl Dialect {
    pub(super) fn pad_value(&self) -> i16 {
        match self.steps.pad_value {
            PadValue::Zero => 0,
            PadValue::Radix => self.format.symbols().len() as i16,
            PadValue::MinusOne => -1,
        }
    }
}

/// Adds the bytes of a number. The first keeps any bits that are too high for it.
fn push_bytes(data: &mut Vec<i64>, number: i64, count: usize) {
    let byte = |at: usize| number >> (8 * (count - 1 - at));
    data.extend((0..count).map(|at| if at == 0 { byte(at) } else { byte(at) & 0xff }));
}

impl Decoding<'_> {
    /// Takes a unit for a symbol.
    pub(super) fn push(&mut self, class: Class) {
        self.is_garbage |= class == Class::Garbage;
        self.values.push(match class {
            Class::Symbol(value) => value,
            Class::Pad => self.dialect.pad_value(),
            _ => 0,
        });
    }

    /// Turns all values into `count` bytes of data. Returns whether bits that are set were left over.
    pub(super) fn pack(&mut self, count: usize) -> Option<bool> {
        let (values, end) = (std::mem::take(&mut self.values), self.data.len() + count);
        self.data.reserve(values.len() + 4);
        for group in values.chunks(self.dialect.group()) {
            match self.dialect.format.encoding.block() {
                Some(block) => self.pack_digits(group, block.is_big_endian)?,
                None => self.pack_bits(group),
            }
        }
        let is_left_over = self.data.iter().skip(end).any(|&value| value & 0xff != 0);
        self.data.resize(end, 0);
        Some(is_left_over)
    }

    /// How many digits at the start of the last block mark it as short.
    pub(super) fn count_marks(&self) -> usize {
        if self.dialect.steps.marks == Marks::Digits
            || !self.values.len().is_multiple_of(self.dialect.group())
        {
            return 0;
        }
        let highest = self.dialect.format.symbols().len() as i16 - 1;
        let last = self.values.chunks_exact(self.dialect.group()).last().unwrap_or_default();
        last.iter().take_while(|&&value| value == highest).count()
    }

    /// Turns all values into data, where the last block has a byte less for each mark.
    pub(super) fn pack_marked(&mut self, marks: usize) -> Option<()> {
        let (count, bytes) = (self.values.len(), self.dialect.format.encoding.group_bytes());
        self.values[count - self.dialect.group()..][..marks].fill(0);
        self.pack(self.dialect.bytes_in(count))?;
        self.departures.insert(Departure::MarksShortBlock);
        let start = self.data.len() - bytes;
        self.data
            .drain(start..start + marks.min(bytes))
            .all(|byte| byte == 0)
            .then_some(())
            .filter(|()| marks < bytes)
    }

    /// Turns all values into data, though the last block is short and the encoding has no such block.
    pub(super) fn pack_short_block(&mut self) -> Option<()> {
        let (dialect, count) = (self.dialect, self.values.len());
        let (added, highest) =
            (dialect.pads_after(count), dialect.format.symbols().len() as i16 - 1);
        let (length, filler, lost) = match dialect.steps.short_block {
            ShortBlock::Reject => return None,
            ShortBlock::FillHighestUnlessLone if count % dialect.group() == 1 => return None,
            ShortBlock::Drop => (count + added - dialect.group(), 0, 0),
            ShortBlock::FillHighest | ShortBlock::FillHighestUnlessLone => {
                (count + added, highest, added)
            }
            ShortBlock::FillZeros => (count + added, 0, 0),
            ShortBlock::Garbage => {
                self.is_garbage = true;
                self.values.truncate(count + added - dialect.group());
                (count + added, 0, 0)
            }
        };
        self.values.resize(length, filler);
        self.pack(dialect.bytes_in(length) - lost).map(drop)
    }

    /// Adds the bytes of a whole group. Zero bits fill up a short one.
    fn pack_bits(&mut self, group: &[i16]) {
        let encoding = self.dialect.format.encoding;
        let (bits, count, start) =
            (encoding.symbol_bits(), encoding.group_bytes(), self.data.len());
        let placed = group
            .iter()
            .enumerate()
            .map(|(at, &value)| (at, i64::from(value) << (8 * count - (at + 1) * bits)));
        match self.dialect.steps.spill {
            Spill::Or => {
                push_bytes(&mut self.data, placed.fold(0, |word, (_, value)| word | value), count)
            }
            Spill::Add => push_bytes(&mut self.data, placed.map(|(_, value)| value).sum(), count),
            Spill::OwnByte => {
                self.data.resize(start + count, 0);
                for (at, value) in placed {
                    let first = at * bits / 8;
                    self.data[start + first] |= value >> (8 * (count - 1 - first));
                    if first + 1 < count {
                        self.data[start + first + 1] |= (value >> (8 * (count - 2 - first))) & 0xff;
                    }
                }
            }
        }
    }

    fn pack_digits(&mut self, block: &[i16], is_big_endian: bool) -> Option<()> {
        let (dialect, steps) = (self.dialect, self.dialect.steps);
        let radix = dialect.format.symbols().len() as i64;
        let add_digit = |number: i64, &value: &i16| number * radix + i64::from(value);
        let number = if is_big_endian {
            block.iter().fold(0, add_digit)
        } else {
            block.iter().rev().fold(0, add_digit)
        };
        let count = dialect.bytes_in(block.len()).max(1);
        let (departure, rejects, garbles) = match block.len() == dialect.group() {
            true => {
                (Departure::Overflow, steps.block == Block::Reject, steps.block == Block::Garbage)
            }
            false => {
                (Departure::TailOverflow, steps.tail == Tail::Reject, steps.tail == Tail::Garbage)
            }
        };
        if number >= 1 << (8 * count) {
            (!rejects).then_some(())?;
            self.departures.insert(departure);
            self.is_garbage |= garbles;
        }
        push_bytes(&mut self.data, number, count);
        Some(())
    }
}
