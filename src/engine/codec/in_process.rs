//! Runs a [`Codec`] on this thread. It cannot survive a hang or an abort.

use std::io;

use super::{Abilities, Break, Codec, Feed, Offer, Outcome, Reply, Runner, guard};
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::Op;
use crate::support::Result;

/// Valid in every encoding, as data and as text.
const SAMPLE: &[u8] = &[b'2'; 120];

pub(crate) struct InProcess<C> {
    abilities: Abilities,
    codec: C,
}

impl<C: Codec> InProcess<C> {
    /// Finds out which methods the codec has. A method that skips valid input of every size is absent.
    pub(crate) fn new(codec: C) -> Self {
        let mut runner = Self { abilities: Abilities::default(), codec };
        let mut abilities = Abilities::default();
        for &op in Op::ALL {
            let mut answers = |call: Call| {
                [&[], SAMPLE].iter().any(|input| runner.call(op, input, &call) != Reply::Skip)
            };
            let (plain, into) = (answers(Call::Plain), answers(Call::Buffer(roomy(SAMPLE.len()))));
            let writes = answers(Call::WriteSize(usize::MAX));
            let streams = runner.call(op, SAMPLE, &Call::split_at(vec![1])) != Reply::Skip;
            let states = into
                && guard::catching(|| {
                    stated_size(&mut runner.codec, op, SAMPLE).map(|_| "").into()
                }) != Outcome::from(None::<&str>);
            let offers = [
                (into, Offer::Into),
                (states, Offer::Size),
                (into && !plain, Offer::IntoOnly),
                (plain, Offer::Offset),
                (writes, Offer::Write),
                (streams, Offer::Chunks),
                (streams, Offer::EmptyChunks),
            ];
            abilities.offers[op as usize] =
                offers.iter().filter(|(has, _)| *has).map(|&(_, offer)| offer).collect();
            match op {
                Op::Encode => abilities.encode = plain || into,
                Op::Decode => abilities.decode = plain || into,
            }
        }
        Self { abilities, ..runner }
    }

    /// For a codec that is served to another process, which can time it.
    pub(crate) fn taking_large_input(self, large: bool) -> Self {
        Self { abilities: Abilities { large, ..self.abilities }, ..self }
    }

    #[inline(never)]
    fn special_call(&mut self, op: Op, input: &[u8], call: &Call) -> Outcome {
        let codec = &mut self.codec;
        let case = Case { op, input: input.to_vec(), call: call.clone() };
        let chunks: Vec<&[u8]> = case.chunks().collect();
        match *call {
            Call::Stream(_) => {
                let outcome = if op == Op::Encode {
                    codec.encode_chunks(&chunks)
                } else {
                    codec.decode_chunks(&chunks)
                };
                if outcome == Outcome::Skip {
                    to_writer(codec, op, &chunks, usize::MAX)
                } else {
                    outcome
                }
            }
            Call::Plain if !self.abilities.offers(op, Offer::Size) => {
                into_buffer(codec, op, input, roomy(input.len()))
            }
            Call::Plain | Call::StatedBuffer => match stated_size(codec, op, input) {
                Some(size) if size > 16 * input.len() + (1 << 20) => Outcome::Crash(
                    "the size that it states is out of all proportion to the input".into(),
                ),
                Some(size) => into_buffer(codec, op, input, size),
                None => Outcome::Reject("it states no size".into()),
            },
            Call::Buffer(size) | Call::ExactBuffer(size) => into_buffer(codec, op, input, size),
            Call::Offset(offset) => {
                let block = [&vec![0xa5; offset][..], input, &[0xa5; 64]].concat();
                plain(codec, op, &block[offset..][..input.len()])
            }
            Call::WriteSize(size) => to_writer(codec, op, &chunks, size),
            _ => Outcome::Skip,
        }
    }
}

fn plain(codec: &mut impl Codec, op: Op, input: &[u8]) -> Outcome {
    if op == Op::Encode { codec.encode(input) } else { codec.decode(input) }
}

fn stated_size(codec: &mut impl Codec, op: Op, input: &[u8]) -> Option<usize> {
    if op == Op::Encode { codec.encode_size(input) } else { codec.decode_size(input) }
}

fn into_buffer(codec: &mut impl Codec, op: Op, input: &[u8], size: usize) -> Outcome {
    let mut attempt = |filling: u8| {
        let mut out = vec![filling; size];
        if op == Op::Encode {
            codec.encode_into(input, &mut out)
        } else {
            codec.decode_into(input, &mut out)
        }
    };
    let first = attempt(0x5b);
    // The third call tells a codec that reads `out` from one that is merely unstable.
    if matches!(first, Outcome::Ok(_)) && attempt(0xa4) != first && attempt(0x5b) == first {
        return Outcome::Memory(
            "gives a result that depends on what the output buffer held".into(),
        );
    }
    first
}

/// Takes at most `at_a_time` bytes from each write.
struct SlowWriter {
    written: Vec<u8>,
    at_a_time: usize,
}

impl io::Write for SlowWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written.write(&bytes[..bytes.len().min(self.at_a_time)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_writer(codec: &mut impl Codec, op: Op, chunks: &[&[u8]], at_a_time: usize) -> Outcome {
    let mut writer = SlowWriter { written: Vec::new(), at_a_time };
    let result = if op == Op::Encode {
        codec.encode_to(chunks, &mut writer)
    } else {
        codec.decode_to(chunks, &mut writer)
    };
    result.map_or(Outcome::Skip, |result| result.map(|()| writer.written).into())
}

impl<C: Codec> Runner for InProcess<C> {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn call(&mut self, op: Op, input: &[u8], call: &Call) -> Reply {
        guard::catching(|| match call.is_plain() && !self.abilities.offers(op, Offer::IntoOnly) {
            true => plain(&mut self.codec, op, input),
            false => self.special_call(op, input, call),
        })
        .into()
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        while let Some(case) = feed.next_case() {
            let reply = self.call(case.op, &case.input, &case.call);
            feed.answer(case, reply);
        }
        Ok(None)
    }
}
