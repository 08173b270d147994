//! What a codec is to the harness, wherever it runs: its trait, its replies, and the runner.

mod abilities;
mod fault;
mod guard;
mod in_process;
mod outcome;
pub(crate) mod protocol;
mod reply;
mod runner;
#[cfg(test)]
pub(crate) mod scripted;
mod site;

pub(crate) use abilities::{Abilities, Offer};
pub(crate) use fault::{Fault, FaultKind};
pub(crate) use in_process::InProcess;
pub use outcome::Outcome;
pub(crate) use reply::{Kind, Reply};
pub(crate) use runner::{Batch, Break, Feed, LONGEST_DATA, Runner, Timing};
pub(crate) use site::Site;

/// A codec that runs in this process. A panic in any method counts as [`Outcome::Crash`].
///
/// Implement the methods that the codec has; the others answer [`Outcome::Skip`].
pub trait Codec {
    /// Encodes `data`.
    fn encode(&mut self, data: &[u8]) -> Outcome {
        let _ = data;
        Outcome::Skip
    }

    /// Decodes `text`, which may hold any bytes.
    fn decode(&mut self, text: &[u8]) -> Outcome {
        let _ = text;
        Outcome::Skip
    }

    /// Encodes one stream that arrives in several writes.
    fn encode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        let _ = chunks;
        Outcome::Skip
    }

    /// Decodes one stream that arrives in several writes.
    fn decode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        let _ = chunks;
        Outcome::Skip
    }

    /// Encodes `data` into `out`, which may be too small, and returns the part that was written.
    fn encode_into(&mut self, data: &[u8], out: &mut [u8]) -> Outcome {
        let _ = (data, out);
        Outcome::Skip
    }

    /// How large `out` must be for [`Codec::encode_into`], which then gets no other size. Where the codec
    /// answers this for valid input, `None` is a rejection.
    fn encode_size(&mut self, data: &[u8]) -> Option<usize> {
        let _ = data;
        None
    }

    /// Encodes one stream to a writer that may take only part of each write. `None` means no such call.
    fn encode_to(
        &mut self,
        chunks: &[&[u8]],
        writer: &mut dyn std::io::Write,
    ) -> Option<std::io::Result<()>> {
        let _ = (chunks, writer);
        None
    }

    /// Decodes `text` into `out`, which may be too small, and returns the part that was written.
    fn decode_into(&mut self, text: &[u8], out: &mut [u8]) -> Outcome {
        let _ = (text, out);
        Outcome::Skip
    }

    /// How large `out` must be for [`Codec::decode_into`], which then gets no other size. Where the codec
    /// answers this for valid input, `None` is a rejection.
    fn decode_size(&mut self, text: &[u8]) -> Option<usize> {
        let _ = text;
        None
    }

    /// Decodes one stream to a writer that may take only part of each write. `None` means no such call.
    fn decode_to(
        &mut self,
        chunks: &[&[u8]],
        writer: &mut dyn std::io::Write,
    ) -> Option<std::io::Result<()>> {
        let _ = (chunks, writer);
        None
    }
}

/// Makes a [`Codec`] of two functions. They may return anything that converts to an [`Outcome`].
pub fn codec<T: Into<Outcome>, D: Into<Outcome>>(
    mut encode: impl FnMut(&[u8]) -> T,
    mut decode: impl FnMut(&[u8]) -> D,
) -> impl Codec {
    Functions(move |data: &[u8]| encode(data).into(), move |text: &[u8]| decode(text).into())
}

struct Functions<E, D>(E, D);

impl<E: FnMut(&[u8]) -> Outcome, D: FnMut(&[u8]) -> Outcome> Codec for Functions<E, D> {
    fn encode(&mut self, data: &[u8]) -> Outcome {
        self.0(data)
    }

    fn decode(&mut self, text: &[u8]) -> Outcome {
        self.1(text)
    }
}
