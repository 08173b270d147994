//! One input, and how to call the codec with it.

mod call;
mod prelude;

pub(crate) use call::{Call, THREADS, roomy};
pub(crate) use prelude::Prelude;

use crate::spec::reference::{Format, Op, Profile};
use crate::support::{hex, show};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    pub(crate) op: Op,
    pub(crate) input: Vec<u8>,
    pub(crate) call: Call,
}

impl Case {
    pub(crate) fn new(op: Op, input: impl Into<Vec<u8>>) -> Self {
        Self { op, input: input.into(), call: Call::Plain }
    }

    pub(crate) fn encode(data: impl Into<Vec<u8>>) -> Self {
        Self::new(Op::Encode, data)
    }

    pub(crate) fn decode(text: impl Into<Vec<u8>>) -> Self {
        Self::new(Op::Decode, text)
    }

    /// The case that encodes `data`, or decodes its text.
    pub(crate) fn valid(format: Format, op: Op, data: Vec<u8>) -> Self {
        Self::new(op, if op == Op::Encode { data } else { format.encode(&data) })
    }

    /// The same input as a stream. Offsets past the input are dropped.
    pub(crate) fn split_at(&self, offsets: impl IntoIterator<Item = usize>) -> Self {
        let splits = offsets.into_iter().filter(|&at| at <= self.input.len()).collect();
        Self { call: Call::split_at(splits), ..self.whole() }
    }

    /// The same call with another input. An empty last chunk stays the last, and no other becomes empty.
    pub(crate) fn with_input(&self, input: impl Into<Vec<u8>>) -> Self {
        let input = input.into();
        let Call::Stream(old) = &self.call else {
            return Self { op: self.op, input, call: self.call.clone() };
        };
        let mut splits = Vec::new();
        for &at in old {
            if at == self.input.len() {
                splits.push(input.len());
            } else if at == 0 || at < input.len() {
                splits.push(at);
            }
        }
        Self { op: self.op, input, call: Call::split_at(splits) }
    }

    /// The same input in another call.
    pub(crate) fn with(&self, call: Call) -> Self {
        Self { call, ..self.whole() }
    }

    pub(crate) fn in_chunks_of(&self, size: usize) -> Self {
        self.split_at((size..self.input.len()).step_by(size))
    }

    /// One byte a chunk, with an empty chunk on both sides of each.
    pub(crate) fn between_empty_chunks(&self) -> Self {
        let inner = (1..self.input.len()).flat_map(|at| [at, at]);
        self.split_at([0].into_iter().chain(inner).chain([self.input.len()]))
    }

    pub(crate) fn whole(&self) -> Self {
        Self::new(self.op, self.input.clone())
    }

    /// The case as it is sent. A call from threads gets its rival, which is valid, and has another length and other
    /// bytes, so that whatever the threads share is spoilt.
    pub(crate) fn with_rival(&self, format: Format) -> Self {
        let Call::Threads { count, .. } = self.call else { return self.clone() };
        let length = if self.op == Op::Encode { self.input.len() } else { self.exact_size(format) };
        let data = (0..length + 2).map(|at| (0xc5 + 29 * at) as u8).collect();
        let rival = Some(Self::valid(format, self.op, format.fitted(data)).input);
        self.with(Call::Threads { count, rival })
    }

    /// The size of the output, or for invalid text of what it would be.
    pub(crate) fn exact_size(&self, format: Format) -> usize {
        let by_length =
            || self.input.len() * format.encoding.group_bytes() / format.encoding.group_symbols();
        match self.op {
            Op::Encode => format.encode(&self.input).len(),
            Op::Decode => Profile::Rfc
                .read(format, &self.input)
                .natural
                .map_or_else(by_length, |data| data.len()),
        }
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.call, Call::Stream(_))
    }

    pub(crate) fn has_empty_chunk(&self) -> bool {
        self.is_stream() && self.chunks().any(<[u8]>::is_empty)
    }

    /// The input in its pieces. A rival is sent as one more.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.call.splits().iter().copied());
        let ends = self.call.splits().iter().copied().chain([self.input.len()]);
        let rival =
            if let Call::Threads { rival, .. } = &self.call { rival.as_deref() } else { None };
        starts.zip(ends).map(|(start, end)| &self.input[start..end]).chain(rival)
    }

    /// Appends the case as the adapter protocol has it, without an id: `decode 5a67,3d3d`.
    pub(crate) fn write_request(&self, out: &mut Vec<u8>) {
        let verb = if matches!(self.call, Call::Trial(_)) { "trial" } else { self.op.name() };
        out.extend(verb.as_bytes());
        for (index, chunk) in self.chunks().enumerate() {
            out.push(if index == 0 { b' ' } else { b',' });
            if chunk.is_empty() {
                out.push(b'-');
            }
            hex::push(out, chunk);
        }
        if let Some(word) = self.call.word() {
            out.push(b' ');
            out.extend(word.as_bytes());
        }
    }

    pub(crate) fn request(&self) -> String {
        let mut out = Vec::new();
        self.write_request(&mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// The input for people: data in hex, text in quotes, and the writes of a stream one by one.
    pub(crate) fn describe(&self) -> String {
        let show = if self.op == Op::Encode { show::data } else { show::text };
        match self.call.splits().len() {
            _ if let Some(length) = self.call.length() => format!("a length of {length}"),
            0..=8 => self.chunks().map(show).collect::<Vec<_>>().join(" then "),
            splits => format!("{} in {} writes", show(&self.input), show::count(splits + 1)),
        }
    }
}

/// The bytes of one word of the adapter protocol.
pub(crate) fn payload(word: &[u8]) -> Result<Vec<u8>, String> {
    match word {
        b"-" => Ok(Vec::new()),
        b"" => Err("the payload is missing (the empty one is written `-`)".into()),
        _ => hex::decode(word),
    }
}

/// Reads what [`Case::request`] writes.
pub(crate) fn parse_request(request: &str) -> Option<Case> {
    let mut words = request.split(' ');
    let (op, payloads, call) = (words.next()?, words.next()?, words.next());
    let (mut input, mut splits) = (Vec::new(), Vec::new());
    for (index, word) in payloads.split(',').enumerate() {
        splits.extend((index > 0).then_some(input.len()));
        input.extend(payload(word.as_bytes()).ok()?);
    }
    Some(Case { op: op.parse().ok()?, input, call: Call::parse(splits, call).ok()? })
}
