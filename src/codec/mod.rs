//! Codecs under test: in this process, behind an adapter, or behind a shell command.

#[cfg(feature = "peers")]
pub(crate) mod builtin;
mod call;
mod case;
#[cfg(feature = "cli")]
pub(crate) mod external;
mod guard;
mod history;
mod outcome;
pub(crate) mod protocol;
mod runner;

pub(crate) use call::Call;
pub(crate) use case::Case;
pub(crate) use history::History;
pub(crate) use outcome::Kind;
pub use outcome::Outcome;
pub(crate) use runner::{Abilities, Batch, Break, Feed, InProcess, Runner, Timing};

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
