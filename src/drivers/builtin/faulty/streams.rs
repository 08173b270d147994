//! Faults that show only when a stream is split.

use super::{Builtin, correct, decode, encode};
use crate::drivers::builtin::StreamCall;
use crate::spec::reference::Encoding::{self, Base32, Base45, Base64};

const fn streams(
    name: &'static str,
    encoding: Encoding,
    calls: (StreamCall, StreamCall),
) -> Builtin {
    Builtin { streams: Some(calls), ..correct(name, encoding) }
}

const ENCODE: StreamCall = |format, chunks| encode(format, &chunks.concat());
const DECODE: StreamCall = |format, chunks| decode(format, &chunks.concat());

/// A last byte is written out at the end of every write, not carried over.
const FLUSHES_EARLY: StreamCall = |format, chunks| {
    chunks.iter().flat_map(|chunk| format.encode(chunk)).collect::<Vec<_>>().into()
};

/// That padding was seen is forgotten between reads.
const FORGETS_PADDING: StreamCall = |format, chunks| {
    let (mut data, mut pending) = (Vec::new(), Vec::new());
    for chunk in chunks {
        pending.extend(*chunk);
        let whole: Vec<u8> = pending.drain(..pending.len() / 4 * 4).collect();
        match format.decode(&whole) {
            Ok(bytes) => data.extend(bytes),
            Err(_) => return decode(format, &whole),
        }
    }
    pending.is_empty().then_some(data).into()
};

/// A read that holds nothing but padding is taken for an error.
const REFUSES_PADS_ALONE: StreamCall = |format, chunks| {
    let pads_alone = chunks.iter().any(|chunk| chunk.starts_with(b"="));
    format.decode(&chunks.concat()).ok().filter(|_| !pads_alone).into()
};

pub(super) static FAULTS: &[Builtin] = &[
    streams("faulty/base45-stream-flushes-early", Base45, (FLUSHES_EARLY, DECODE)),
    streams("faulty/base64-stream-forgets-padding", Base64, (ENCODE, FORGETS_PADDING)),
    streams("faulty/base32-stream-split-padding", Base32, (ENCODE, REFUSES_PADS_ALONE)),
];
