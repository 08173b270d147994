//! One input, and how to call the codec with it.

use super::Call;
use crate::reference::Op;
use crate::support::{hex, show};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    pub(crate) op: Op,
    pub(crate) input: Vec<u8>,
    pub(crate) call: Call,
}

impl Case {
    pub(crate) fn new(op: Op, input: impl Into<Vec<u8>>) -> Self {
        Self { op, input: input.into(), call: Call::Whole }
    }

    pub(crate) fn encode(data: impl Into<Vec<u8>>) -> Self {
        Self::new(Op::Encode, data)
    }

    pub(crate) fn decode(text: impl Into<Vec<u8>>) -> Self {
        Self::new(Op::Decode, text)
    }

    /// The same input as a stream. Offsets that are not inside the input are dropped.
    pub(crate) fn split_at(&self, offsets: impl IntoIterator<Item = usize>) -> Self {
        let splits = offsets.into_iter().filter(|at| (1..self.input.len()).contains(at)).collect();
        Self { call: Call::split_at(splits), ..self.whole() }
    }

    /// The same call with another input.
    pub(crate) fn with_input(&self, input: impl Into<Vec<u8>>) -> Self {
        Self::new(self.op, input).split_at(self.call.splits().iter().copied())
    }

    pub(crate) fn in_chunks_of(&self, size: usize) -> Self {
        self.split_at((size..self.input.len()).step_by(size))
    }

    pub(crate) fn whole(&self) -> Self {
        Self::new(self.op, self.input.clone())
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.call, Call::Chunks(_))
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.call.splits().iter().copied());
        let ends = self.call.splits().iter().copied().chain([self.input.len()]);
        starts.zip(ends).map(|(start, end)| &self.input[start..end])
    }

    /// Appends the case as the adapter protocol has it, without an id: `decode 5a67,3d3d`.
    pub(crate) fn write_request(&self, out: &mut Vec<u8>) {
        out.extend(self.op.name().as_bytes());
        for (index, chunk) in self.chunks().enumerate() {
            out.push(if index == 0 { b' ' } else { b',' });
            if chunk.is_empty() {
                out.push(b'-');
            }
            hex::push(out, chunk);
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
            0..=8 => self.chunks().map(show).collect::<Vec<_>>().join(" then "),
            splits => format!("{} in {} writes", show(&self.input), show::count(splits + 1)),
        }
    }
}
