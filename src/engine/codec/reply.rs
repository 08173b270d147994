//! An outcome as the harness holds it: with its message parsed, once, where it is read.

use super::fault::gist;
use super::{Fault, FaultKind, Outcome, Site};
use crate::spec::reference::Op;
use crate::support::names::named;
use crate::support::show;

/// The variants are those of the public [`Outcome`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Ok(Vec<u8>),
    Reject(String),
    Crash(Box<Fault>),
    Hang,
    Skip,
    Memory(Box<Fault>),
}

/// A reply without its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Kind {
    Ok,
    Reject,
    Crash,
    Hang,
    Skip,
    Memory,
}

named!(Kind, "outcome", { Ok => "ok", Reject => "reject", Crash => "crash", Hang => "hang", Skip => "skip", Memory => "memory" });

impl Reply {
    pub(crate) fn crash(message: impl Into<String>) -> Self {
        Self::Crash(Box::new(Fault::parse(message.into())))
    }

    pub(crate) fn memory(message: impl Into<String>) -> Self {
        Self::Memory(Box::new(Fault::parse(message.into())))
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Ok(_) => Kind::Ok,
            Self::Reject(_) => Kind::Reject,
            Self::Crash(_) => Kind::Crash,
            Self::Hang => Kind::Hang,
            Self::Skip => Kind::Skip,
            Self::Memory(_) => Kind::Memory,
        }
    }

    pub(crate) fn output(&self) -> Option<&[u8]> {
        if let Self::Ok(output) = self { Some(output) } else { None }
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        if let Self::Crash(fault) | Self::Memory(fault) = self { Some(fault) } else { None }
    }

    /// For people.
    pub(crate) fn message(&self) -> &str {
        match self {
            Self::Reject(message) => message,
            _ => self.fault().map_or("", |fault| &fault.message),
        }
    }

    /// Whether the codec returned a value that is not bytes, such as `[256, 0]`.
    pub(crate) fn is_not_bytes(&self) -> bool {
        matches!(self, Self::Crash(fault) if fault.kind == FaultKind::NotBytes)
    }

    /// Whether the codec returned a result, be it bytes or not.
    pub(crate) fn is_acceptance(&self) -> bool {
        self.output().is_some() || self.is_not_bytes()
    }

    /// Whether the output has U+FFFD, which a decoder of strings puts for bytes that are not UTF-8.
    pub(crate) fn has_replacement(&self) -> bool {
        self.output().is_some_and(|output| output.windows(3).any(|it| it == "\u{fffd}".as_bytes()))
    }

    /// Whether it crashed, faulted or hung, which no input and no wire format excuses.
    pub(crate) fn is_accident(&self) -> bool {
        matches!(self, Self::Crash(_) | Self::Memory(_) | Self::Hang) && !self.is_not_bytes()
    }

    pub(crate) fn is_length_past_buffer(&self) -> bool {
        matches!(self, Self::Crash(fault) if fault.kind == FaultKind::LengthPastBuffer)
    }

    pub(crate) fn is_unwritten_output(&self) -> bool {
        matches!(self, Self::Memory(fault) if fault.kind == FaultKind::UnwrittenOutput)
    }

    /// Where it crashed or faulted.
    pub(crate) fn site(&self) -> Option<&Site> {
        self.fault()?.site.as_ref()
    }

    /// Whether both are the same result. Messages do not count.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.output() == other.output()
    }

    /// The first words of the message, which are the same whatever the input.
    pub(crate) fn gist(&self) -> &str {
        self.fault().map_or_else(|| gist(self.message()), |fault| &fault.gist)
    }

    /// One safe line for people.
    pub(crate) fn describe(&self, op: Op) -> String {
        let with_message = |what: &str| match self.message() {
            "" => what.to_owned(),
            message => format!("{what}: {}", show::line(message)),
        };
        match self {
            Self::Ok(text) if op == Op::Encode => show::text(text),
            Self::Ok(data) => show::data(data),
            Self::Reject(_) => with_message("rejection"),
            Self::Crash(fault) if self.is_not_bytes() => show::line(&fault.message),
            Self::Crash(_) => with_message("crash"),
            Self::Memory(_) => with_message("memory fault"),
            Self::Hang => "no answer in time".into(),
            Self::Skip => "skipped".into(),
        }
    }
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Ok(output) => Self::Ok(output),
            Outcome::Reject(message) => Self::Reject(message),
            Outcome::Crash(message) => Self::crash(message),
            Outcome::Hang => Self::Hang,
            Outcome::Skip => Self::Skip,
            Outcome::Memory(message) => Self::memory(message),
        }
    }
}

impl From<&Reply> for Outcome {
    fn from(reply: &Reply) -> Self {
        match reply {
            Reply::Ok(output) => Self::Ok(output.clone()),
            Reply::Reject(message) => Self::Reject(message.clone()),
            Reply::Crash(fault) => Self::Crash(fault.message.clone()),
            Reply::Hang => Self::Hang,
            Reply::Skip => Self::Skip,
            Reply::Memory(fault) => Self::Memory(fault.message.clone()),
        }
    }
}

/// Tests write a reply as its output, or as `None` for a rejection.
#[cfg(test)]
impl Reply {
    pub(crate) fn of(outcome: impl Into<Outcome>) -> Self {
        outcome.into().into()
    }
}
