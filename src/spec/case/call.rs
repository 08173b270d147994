//! The ways in which a codec can be called.

use crate::support::show;

/// The largest buffer or offset that a file or a flag may ask for.
const LARGEST: usize = 256 << 20;
/// How many threads may be asked for.
pub(crate) const THREADS: std::ops::RangeInclusive<usize> = 2..=64;

const WORDS: &str = "a call is `buffer=N`, `buffer=stated`, `offset=N`, `write=N`, `read=N`, `again`, `len=N`, `in-place`, `char=signed`, `char=unsigned` or `threads=N`, with up to 256 MiB or 64 threads";

/// How the input reaches the codec, and how the output is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Call {
    #[default]
    Plain,
    /// The input is a stream, split at these rising offsets. There is at least one.
    Stream(Vec<usize>),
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
    /// The output goes over the input.
    InPlace,
    /// The codec's size function is asked about this bare length. The input plays no part.
    Length(u64),
    /// `count` threads call the codec at once. Half of them take `rival`, which is made when the case is sent.
    Threads { count: usize, rival: Option<Vec<u8>> },
    /// The plain call of a second build, in which C's `char` is signed, or is not.
    Char { is_signed: bool },
    /// Discovery tries the call with this number. That is a request of its own, and of neither operation.
    Trial(usize),
}

/// The size of a buffer that no output comes near.
pub(crate) fn roomy(input_length: usize) -> usize {
    4 * input_length + 64
}

impl Call {
    /// Without an offset, that is the plain call.
    pub(crate) fn split_at(splits: Vec<usize>) -> Self {
        if splits.is_empty() { Self::Plain } else { Self::Stream(splits) }
    }

    pub(crate) fn threads(count: usize) -> Self {
        Self::Threads { count, rival: None }
    }

    /// A call as files and flags have it. The error is the cause alone.
    pub(crate) fn parse(splits: Vec<usize>, word: Option<&str>) -> Result<Self, String> {
        let Some(word) = word else { return Ok(Self::split_at(splits)) };
        let call = Self::from_word(word).ok_or(WORDS)?;
        if splits.is_empty() { Ok(call) } else { Err("`call` does not go with `splits`".into()) }
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        match (key, value.parse()) {
            _ if word == "again" => Some(Self::Again),
            _ if word == "in-place" => Some(Self::InPlace),
            ("char", _) if ["signed", "unsigned"].contains(&value) => {
                Some(Self::Char { is_signed: value == "signed" })
            }
            _ if word == "buffer=stated" => Some(Self::StatedBuffer),
            ("len", _) => value.parse().ok().map(Self::Length),
            ("threads", Ok(count)) if THREADS.contains(&count) => Some(Self::threads(count)),
            ("buffer", Ok(size @ ..=LARGEST)) => Some(Self::Buffer(size)),
            ("offset", Ok(offset @ ..=LARGEST)) => Some(Self::Offset(offset)),
            ("write", Ok(size @ 1..=LARGEST)) => Some(Self::WriteSize(size)),
            ("read", Ok(size @ 1..=LARGEST)) => Some(Self::ReadSize(size)),
            _ => None,
        }
    }

    /// Its word in the adapter protocol and in files. A stream has its splits instead.
    pub(crate) fn word(&self) -> Option<String> {
        Some(match self {
            Self::Plain | Self::Stream(_) => return None,
            Self::Buffer(size) | Self::ExactBuffer(size) => format!("buffer={size}"),
            Self::StatedBuffer => "buffer=stated".into(),
            Self::Offset(offset) => format!("offset={offset}"),
            Self::WriteSize(size) => format!("write={size}"),
            Self::ReadSize(size) => format!("read={size}"),
            Self::Again => "again".into(),
            Self::InPlace => "in-place".into(),
            Self::Length(length) => format!("len={length}"),
            Self::Threads { count, .. } => format!("threads={count}"),
            Self::Char { is_signed: true } => "char=signed".into(),
            Self::Char { is_signed: false } => "char=unsigned".into(),
            Self::Trial(number) => format!("n={number}"),
        })
    }

    /// The same for people.
    pub(crate) fn describe(&self) -> Option<String> {
        let bytes = |count| show::counted(count, "byte");
        Some(match *self {
            Self::Plain | Self::Stream(_) | Self::Trial(_) => return None,
            Self::Buffer(size) | Self::ExactBuffer(size) => {
                format!("into a buffer of {}", bytes(size))
            }
            Self::StatedBuffer => "into a buffer of the size that it states".into(),
            Self::Offset(offset) => format!("at offset {offset} of a larger block"),
            Self::WriteSize(size) => format!("to a writer that takes {} at a time", bytes(size)),
            Self::ReadSize(size) => format!("read out {} at a time", bytes(size)),
            Self::Again => "followed by a second call".into(),
            Self::InPlace => "in place, with the output over the text".into(),
            Self::Char { is_signed: true } => "where `char` is signed, as on x86".into(),
            Self::Char { is_signed: false } => "where `char` is unsigned, as on ARM Linux".into(),
            Self::Length(_) => "its size function".into(),
            Self::Threads { count, .. } => format!("from {count} threads at once"),
        })
    }

    pub(crate) fn splits(&self) -> &[usize] {
        if let Self::Stream(splits) = self { splits } else { &[] }
    }

    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Self::Plain)
    }

    /// The length that a size function is asked about.
    pub(crate) fn length(&self) -> Option<u64> {
        if let Self::Length(length) = *self { Some(length) } else { None }
    }

    pub(crate) fn is_threaded(&self) -> bool {
        matches!(self, Self::Threads { .. })
    }

    /// The compiler's flag that makes this the plain call.
    pub(crate) fn char_flag(&self) -> Option<&'static str> {
        match self {
            Self::Char { is_signed: true } => Some("-fsigned-char"),
            Self::Char { is_signed: false } => Some("-funsigned-char"),
            _ => None,
        }
    }

    /// The flag without which a described codec is never called in this way.
    pub(crate) fn own_flag(&self) -> Option<&'static str> {
        match self {
            Self::InPlace => Some("--in-place"),
            Self::Length(_) => Some("--encode-len or --decode-len"),
            Self::Threads { .. } => Some("--threads"),
            _ => None,
        }
    }
}
