//! What a codec did with one input.

use std::fmt::Debug;

/// What a codec did with one input.
///
/// Strings and bytes convert to `Ok`; `Err` and `None` convert to `Reject`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It returned these bytes.
    Ok(Vec<u8>),
    /// It refused the input on purpose, with this message.
    Reject(String),
    /// It failed by accident, with this message.
    Crash(String),
    /// It gave no answer in time.
    Hang,
    /// It cannot be given this input, as a `&str` parameter cannot be given invalid UTF-8.
    Skip,
    /// It touched memory that is not its own, or its result depends on such memory. The message says how.
    Memory(String),
}

macro_rules! from_bytes {
    ($($type:ty),+) => {$(
        impl From<$type> for Outcome {
            fn from(output: $type) -> Self {
                Self::Ok(output.into())
            }
        }
    )+};
}

from_bytes!(Vec<u8>, &[u8], Box<[u8]>, String, &str);

impl<T: Into<Outcome>, E: Debug> From<Result<T, E>> for Outcome {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(|error| Self::Reject(format!("{error:?}")), Into::into)
    }
}

impl<T: Into<Outcome>> From<Option<T>> for Outcome {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Reject(String::new()), Into::into)
    }
}
