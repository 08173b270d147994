//! Parses JSON piece by piece, so that an error can name its line.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::stored_vector::{Assumed, StoredVector};
use super::vector::Vector;
use crate::support::{Error, Result, error, files};

/// A JSON file, which can say on which line a part of it stands.
pub(super) struct Document<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

impl Document<'_> {
    /// An error about `part`, which is a slice of the text.
    pub(super) fn error(&self, part: &str, lines_in: usize, cause: &str) -> Error {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        error!("{}:{}: {cause}", self.name, files::line_at(self.text.as_bytes(), offset) + lines_in)
    }

    pub(super) fn parse<'p, T: Deserialize<'p>>(&self, part: &'p str) -> Result<T> {
        serde_json::from_str(part).map_err(|cause| {
            let message = cause.to_string();
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            self.error(part, cause.line().saturating_sub(1), message)
        })
    }

    pub(super) fn vector<T: DeserializeOwned + Into<StoredVector>>(
        &self,
        raw: &RawValue,
        assumed: Assumed,
    ) -> Result<Vector> {
        let record: StoredVector = self.parse::<T>(raw.get())?.into();
        record.into_vector(assumed).map_err(|cause| self.error(raw.get(), 0, &cause))
    }
}
