//! What is right: the encodings and their reference codec, a case, and the vectors.

pub(crate) mod case;
pub(crate) mod reference;
pub(crate) mod vectors;
