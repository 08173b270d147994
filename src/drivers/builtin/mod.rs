//! Codecs that are compiled in: established crates (`rust`), and our own planted faults (`faulty`).

mod alphabets;
mod crates;
mod faulty;
pub(crate) mod fuzz_targets;
mod slices;

use std::io;

use crate::engine::codec::{Codec, Outcome};
use crate::spec::reference::Format;
use crate::support::{Result, names};

type PlainCall = fn(Format, &[u8]) -> Outcome;
type IntoCall = fn(Format, &[u8], &mut [u8]) -> Outcome;
type SizeCall = fn(Format, &[u8]) -> Option<usize>;
type StreamCall = fn(Format, &[&[u8]]) -> Outcome;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) format: Format,
    /// How a crate is called, for reports and exported tests.
    pub(crate) source: Option<CrateCalls>,
    encode: PlainCall,
    decode: PlainCall,
    streams: Option<(StreamCall, StreamCall)>,
    into: Option<(IntoCall, IntoCall)>,
    sizes: Option<(SizeCall, SizeCall)>,
}

#[derive(Clone, Copy)]
pub(crate) struct CrateCalls {
    pub(crate) package: &'static str,
    pub(crate) encode: &'static str,
    pub(crate) decode: &'static str,
    pub(crate) takes_str: bool,
    pub(crate) style: Style,
}

/// What a crate's two expressions take.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    Plain,
    /// `chunks` or `reader`.
    Streams,
    /// `out`, whose sizes these two expressions may give.
    Slices(Option<(&'static str, &'static str)>),
}

impl Codec for Builtin {
    fn encode(&mut self, data: &[u8]) -> Outcome {
        (self.encode)(self.format, data)
    }

    fn decode(&mut self, text: &[u8]) -> Outcome {
        (self.decode)(self.format, text)
    }

    fn encode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.streams.map_or(Outcome::Skip, |(encode, _)| encode(self.format, chunks))
    }

    fn decode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.streams.map_or(Outcome::Skip, |(_, decode)| decode(self.format, chunks))
    }

    fn encode_into(&mut self, data: &[u8], out: &mut [u8]) -> Outcome {
        self.into.map_or(Outcome::Skip, |(encode, _)| encode(self.format, data, out))
    }

    fn decode_into(&mut self, text: &[u8], out: &mut [u8]) -> Outcome {
        self.into.map_or(Outcome::Skip, |(_, decode)| decode(self.format, text, out))
    }

    fn encode_size(&mut self, data: &[u8]) -> Option<usize> {
        self.sizes?.0(self.format, data)
    }

    fn decode_size(&mut self, text: &[u8]) -> Option<usize> {
        self.sizes?.1(self.format, text)
    }
}

/// The crates that the fuzz targets hold to the reference.
pub(crate) fn peers() -> impl Iterator<Item = &'static Builtin> {
    crates::CRATES.iter().chain(&*alphabets::CRATES)
}

pub(crate) fn all() -> impl Iterator<Item = &'static Builtin> {
    peers().chain(slices::SLICES).chain(faulty::all())
}

pub(crate) fn find(name: &str) -> Result<Builtin> {
    let unknown = || {
        names::unknown("built-in codec", name, &all().map(|codec| codec.name).collect::<Vec<_>>())
    };
    all().find(|codec| codec.name == name).copied().ok_or_else(unknown)
}

/// Returns a codec of the catalogue groups `rust` and `faulty`, with the format that it claims.
///
/// Catalogue names may change between releases.
pub fn builtin(name: &str) -> Result<(Format, impl Codec + Send + use<>)> {
    find(name).map(|codec| (codec.format, codec))
}

/// Gives at most one chunk to each read.
struct ChunkReader<'a> {
    current: &'a [u8],
    rest: &'a [&'a [u8]],
}

impl io::Read for ChunkReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let ([], [next, rest @ ..]) = (self.current, self.rest) {
            (self.current, self.rest) = (next, rest);
        }
        self.current.read(buffer)
    }
}
