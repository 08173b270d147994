//! Vectors: reading them from files, merging them, and writing them back.

mod builtin;
mod derived;
mod document;
mod extra;
pub(crate) mod foreign;
mod json;
mod stored_vector;
#[cfg(test)]
mod tests;
mod vector;
pub(crate) mod writers;

use std::collections::HashMap;
use std::path::Path;

pub(crate) use builtin::builtin_for;
pub(crate) use stored_vector::Assumed;
pub(crate) use vector::{Sighting, Vector};

use crate::spec::reference::Scheme;
use crate::support::{Result, error, files, store};

/// The vectors of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct VectorFile {
    pub(crate) source: Option<String>,
    pub(crate) vectors: Vec<Vector>,
    /// The encoding that the file names, which matters while it has no vectors.
    pub(crate) encoding: Option<Scheme>,
    /// What the user should know about how it was read.
    pub(crate) remark: Option<String>,
    /// A sentence that names the cases which gave no vector.
    pub(crate) left_out: Option<String>,
    /// Keys that this version does not know. They survive a save.
    extra: extra::Extra,
}

impl VectorFile {
    pub(crate) fn new(source: &str, vectors: impl IntoIterator<Item = Vector>) -> Self {
        let mut file = Self { source: Some(source.into()), ..Self::default() };
        file.merge(vectors);
        file
    }

    /// Adds the vectors that are new, and what is newly known about the others. Returns how many were new.
    pub(crate) fn merge(&mut self, vectors: impl IntoIterator<Item = Vector>) -> usize {
        let before = self.vectors.len();
        let mut index: HashMap<_, usize> =
            self.vectors.iter().map(Vector::digest).zip(0..).collect();
        let vectors = vectors.into_iter();
        index.reserve(vectors.size_hint().0);
        self.vectors.reserve(vectors.size_hint().0);
        for vector in vectors {
            let at = *index.entry(vector.digest()).or_insert(self.vectors.len());
            match self.vectors.get_mut(at) {
                Some(known) => known.absorb(vector),
                None => self.vectors.push(vector),
            }
        }
        self.vectors.len() - before
    }

    /// The file that [`VectorFile::save_into`] would extend, or the reason why it must be left alone.
    pub(crate) fn open_for_saving(path: &Path) -> Result<Option<Self>> {
        if !path.exists() || store::is_stream(path) {
            return Ok(None);
        }
        let read = |text: String| match text.is_empty() {
            true => Ok(None),
            false => {
                json::parse_own(&path.display().to_string(), &text, Assumed::default()).map(Some)
            }
        };
        files::read_text(path)
            .and_then(read)
            .map_err(|cause| error!("not saving over a file that cannot be read: {cause}"))
    }

    /// Merges these vectors into the file at `path`, atomically. Returns how many were new.
    pub(crate) fn save_into(self, path: &Path) -> Result<usize> {
        let _lock = (!store::is_stream(path)).then(|| store::lock_beside(path)).transpose()?;
        let old = Self::open_for_saving(path)?;
        let blank = || Self { source: self.source, encoding: self.encoding, ..Self::default() };
        let mut merged = old.clone().unwrap_or_else(blank);
        let added = merged.merge(self.vectors);
        if old.as_ref() != Some(&merged) {
            let text = merged.to_json();
            files::check_size(path, &text)?;
            store::write(path, text.as_bytes())?;
        }
        Ok(added)
    }
}
