//! Codecs with one planted fault each. They show that the harness finds a kind of bug.
//!
//! The harness treats them like any other codec: nothing outside this folder knows what is planted.

mod buffers;
mod decoders;
mod encoders;
mod families;
mod layers;
mod streams;

use super::{Builtin, PlainCall};
use crate::engine::codec::Outcome;
use crate::spec::reference::{Encoding, Format};

pub(super) fn all() -> impl Iterator<Item = &'static Builtin> {
    encoders::FAULTS
        .iter()
        .chain(decoders::FAULTS)
        .chain(streams::FAULTS)
        .chain(buffers::FAULTS)
        .chain(families::FAULTS)
        .chain(layers::FAULTS)
}

fn encode(format: Format, data: &[u8]) -> Outcome {
    format.encode(data).into()
}

fn decode(format: Format, text: &[u8]) -> Outcome {
    format.decode(text).ok().into()
}

const fn correct(name: &'static str, encoding: Encoding) -> Builtin {
    let (version, format) = (env!("CARGO_PKG_VERSION"), Format::new(encoding));
    Builtin {
        name,
        version,
        format,
        source: None,
        encode,
        decode,
        streams: None,
        into: None,
        sizes: None,
    }
}

const fn encoder(name: &'static str, encoding: Encoding, encode: PlainCall) -> Builtin {
    Builtin { encode, ..correct(name, encoding) }
}

const fn decoder(name: &'static str, encoding: Encoding, decode: PlainCall) -> Builtin {
    Builtin { decode, ..correct(name, encoding) }
}

/// A copy of `bytes`, after `change`.
fn changed(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    change(&mut copy);
    copy
}

fn mapped(bytes: &[u8], map: impl Fn(usize, u8) -> u8) -> Vec<u8> {
    bytes.iter().enumerate().map(|(at, &byte)| map(at, byte)).collect()
}

fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}
