//! The ways in which a codec can be called.

/// How the input reaches the codec.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Call {
    /// All at once.
    #[default]
    Whole,
    /// As a stream that is split at these rising offsets. There is at least one.
    Chunks(Vec<usize>),
}

impl Call {
    /// A stream, or with no splits a whole call.
    pub(crate) fn split_at(splits: Vec<usize>) -> Self {
        if splits.is_empty() { Self::Whole } else { Self::Chunks(splits) }
    }

    pub(crate) fn splits(&self) -> &[usize] {
        match self {
            Self::Chunks(splits) => splits,
            Self::Whole => &[],
        }
    }
}
