//! The name of a codec that was found in a package: `npm:hi-base32#base32`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CodecName<'a> {
    /// The package or the folder.
    pub(crate) source: &'a str,
    /// Which of its codecs it is. Without that, the name is of all of them, or of no package.
    pub(crate) variant: Option<&'a str>,
}

impl<'a> CodecName<'a> {
    pub(crate) fn new(source: &'a str, variant: &'a str) -> Self {
        Self { source, variant: Some(variant) }
    }

    pub(crate) fn parse(name: &'a str) -> Self {
        match name.rsplit_once('#') {
            Some((source, variant)) => Self::new(source, variant),
            None => Self { source: name, variant: None },
        }
    }

    /// Its source, if it names one codec of that.
    pub(crate) fn package(self) -> Option<&'a str> {
        self.variant.and(Some(self.source))
    }
}

impl fmt::Display for CodecName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.variant {
            Some(variant) => write!(f, "{}#{variant}", self.source),
            None => f.write_str(self.source),
        }
    }
}
