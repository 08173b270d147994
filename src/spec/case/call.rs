//! The ways in which a codec can be called.

use std::fmt;

/// The largest buffer or offset that a file or a flag may ask for.
const LARGEST: usize = 256 << 20;
/// How many threads may be asked for.
pub(crate) const THREADS: std::ops::RangeInclusive<usize> = 2..=64;

/// How the input reaches the codec, and how the output is taken. The default is the plain call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    /// Rising offsets at which a stream is split.
    pub(crate) splits: Vec<usize>,
    pub(crate) setting: Option<Setting>,
}

/// One thing that is different from the plain call. It prints as its word in the adapter protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Setting {
    /// The output goes into a buffer of this size.
    Buffer(usize),
    /// The same, with the size that the codec states.
    StatedBuffer,
    /// A buffer that stands in for the plain call of a codec that takes no roomy one.
    ExactBuffer(usize),
    /// The input starts this far into a larger block of memory.
    Offset(usize),
    /// The stream's `writer` takes this many bytes at a time.
    WriteSize(usize),
    /// The reader that the codec returns is asked for this many bytes at a time.
    ReadSize(usize),
    /// The result is looked at again after a second call, whose input has its first two bytes swapped.
    Again,
    /// The codec's size function is asked about this bare length. The input plays no part.
    Length(u64),
    /// The output goes over the input.
    InPlace,
    /// This many threads call the codec at once.
    Threads(usize),
}

/// The size of a buffer that no output comes near.
pub(crate) fn roomy(input_length: usize) -> usize {
    4 * input_length + 64
}

impl Call {
    pub(crate) const PLAIN: Self = Self { splits: Vec::new(), setting: None };

    pub(crate) fn split_at(splits: Vec<usize>) -> Self {
        Self { splits, setting: None }
    }

    /// A call as files and flags have it. The error is the cause alone.
    pub(crate) fn parse(splits: Vec<usize>, setting: Option<&str>) -> Result<Self, String> {
        match setting.map(str::parse).transpose()? {
            Some(_) if !splits.is_empty() => Err("`call` does not go with `splits`".into()),
            setting => Ok(Self { splits, setting }),
        }
    }

    pub(crate) fn splits(&self) -> &[usize] {
        &self.splits
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.splits.is_empty() && self.setting.is_none()
    }

    /// The length that a size function is asked about.
    pub(crate) fn length(&self) -> Option<u64> {
        if let Some(Setting::Length(length)) = self.setting { Some(length) } else { None }
    }

    pub(crate) fn is_threaded(&self) -> bool {
        matches!(self.setting, Some(Setting::Threads(_)))
    }

    pub(crate) fn word(&self) -> Option<String> {
        self.setting.map(|setting| setting.to_string())
    }
}

impl Setting {
    /// Whether a codec gets it only with a flag of its own.
    pub(crate) fn is_described_apart(self) -> bool {
        matches!(self, Self::Length(_) | Self::InPlace | Self::Threads(_))
    }

    /// For people.
    pub(crate) fn describe(self) -> String {
        let bytes = |count| crate::support::show::counted(count, "byte");
        match self {
            Self::Buffer(size) | Self::ExactBuffer(size) => {
                format!("into a buffer of {}", bytes(size))
            }
            Self::StatedBuffer => "into a buffer of the size that it states".into(),
            Self::Offset(offset) => format!("at offset {offset} of a larger block"),
            Self::WriteSize(size) => format!("to a writer that takes {} at a time", bytes(size)),
            Self::ReadSize(size) => format!("read out {} at a time", bytes(size)),
            Self::Again => "followed by a second call".into(),
            Self::Length(_) => "its size function".into(),
            Self::InPlace => "in place, with the output over the text".into(),
            Self::Threads(count) => format!("from {count} threads at once"),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(size) | Self::ExactBuffer(size) => write!(f, "buffer={size}"),
            Self::StatedBuffer => write!(f, "buffer=stated"),
            Self::Offset(offset) => write!(f, "offset={offset}"),
            Self::WriteSize(size) => write!(f, "write={size}"),
            Self::ReadSize(size) => write!(f, "read={size}"),
            Self::Again => write!(f, "again"),
            Self::InPlace => write!(f, "in-place"),
            Self::Threads(count) => write!(f, "threads={count}"),
            Self::Length(length) => write!(f, "len={length}"),
        }
    }
}

impl std::str::FromStr for Setting {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        match (key, value.parse()) {
            _ if word == "again" => Ok(Self::Again),
_ if word == "in-place" => Ok(Self::InPlace),
("threads", Ok(count)) if THREADS.contains(&count) => Ok(Self::Threads(count)),
            _ if word == "buffer=stated" => Ok(Self::StatedBuffer),
            ("len", _) if let Ok(length) = value.parse() => Ok(Self::Length(length)),
("buffer", Ok(size @ ..=LARGEST)) => Ok(Self::Buffer(size)),
            ("offset", Ok(offset @ ..=LARGEST)) => Ok(Self::Offset(offset)),
            ("write", Ok(size @ 1..=LARGEST)) => Ok(Self::WriteSize(size)),
            ("read", Ok(size @ 1..=LARGEST)) => Ok(Self::ReadSize(size)),
            _ => Err("a call is `buffer=N`, `buffer=stated`, `offset=N`, `write=N`, `read=N`, `again`, `len=N`, `in-place` or `threads=N`, with up to 256 MiB or 64 threads".into()),
        }
    }
}
