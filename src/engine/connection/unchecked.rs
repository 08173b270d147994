//! Things that a run says nothing about, in words.

use crate::spec::reference::{Op, Rule};
use crate::support::show;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unchecked {
    Operation(Op),
    Memory,
    /// Of one operation, or of all.
    BufferSizes(Option<Op>),
    /// Input of more data than this, the most that every operation has answered.
    Above(usize),
    TooSlowAbove(Op, usize),
    /// Data that is not whole blocks of this many bytes.
    PartBlocks(usize),
    /// Cases that the codec answered with `skip`.
    Skipped(usize),
    LeftOut(usize),
    /// Time-outs that did not repeat.
    Stalls(usize),
    /// Causes that were seen, beyond the most findings that a rule gets.
    MoreCauses(Rule, usize),
    /// Baseline entries that waive an error have no footprint that this run can compare.
    LooseWaivers,
    /// A few words for the summary line, and a sentence.
    Other(&'static str, String),
}

impl Unchecked {
    /// For the summary line, after "not checked:".
    pub(crate) fn brief(&self) -> String {
        match *self {
            Self::Operation(op) => op.to_string(),
            Self::Memory => "memory".into(),
            Self::BufferSizes(op) => {
                format!("buffer sizes{}", op.map(|op| format!(" of {op}")).unwrap_or_default())
            }
            Self::Above(size) => format!("data above {}", show::size(size)),
            Self::TooSlowAbove(op, size) => format!("{op} above {}", show::size(size)),
            Self::PartBlocks(_) => "data that is not whole blocks".into(),
            Self::Skipped(count) => {
                format!("{} that a call cannot take", show::counted(count, "input"))
            }
            Self::LeftOut(count) => {
                format!("{} left out (--max-cases runs more)", show::count(count))
            }
            Self::Stalls(count) => show::counted(count, "passing time-out"),
            Self::MoreCauses(rule, count) => {
                format!("{} of {rule}", show::counted(count, "more cause"))
            }
            Self::LooseWaivers => "whether a second bug hides behind a waived one".into(),
            Self::Other(brief, _) => brief.into(),
        }
    }

    pub(crate) fn sentence(&self) -> String {
        match *self {
            Self::Operation(op) => {
                format!("The codec has no {op} call, so that direction was not checked.")
            }
            Self::Memory => {
                "The codec did not run under a sanitizer, so its use of memory was not checked.".into()
            }
            Self::BufferSizes(op) => format!("Output buffer sizes{} were not checked.", op.map(|op| format!(" of {op}")).unwrap_or_default()),
            Self::Above(size) => format!("Input for more than {} of data was not checked.", show::size(size)),
            Self::TooSlowAbove(op, size) => {
                format!("Input to {op} above {} was left out, as it times out.", show::size(size))
            }
            Self::Skipped(count) => {
                format!("The codec cannot take {}, such as bytes in the place of a string.", show::counted(count, "input"))
            }
            Self::LeftOut(count) => {
                format!(
                    "The plan was sampled, with {} left out; --max-cases runs more.",
                    show::counted(count, "case")
                )
            }
            Self::Stalls(count) => format!(
                "{} did not repeat on a fresh process, and did not count; the cause was not checked.",
                show::counted(count, "time-out")
            ),
            Self::PartBlocks(bytes) => format!("Data that is not whole blocks of {bytes} bytes is outside the format, and was not checked."),
            Self::MoreCauses(..) => format!("The report has no room for {}, which will show once others are mended.", self.brief()),
            Self::LooseWaivers => "The baseline does not record which inputs some waived errors are for, so a second bug could hide behind them; --update-baseline adds that.".into(),
            Self::Other(_, ref sentence) => sentence.clone(),
        }
    }

    /// `not checked: memory, buffer sizes`.
    pub(crate) fn summary(list: &[Self]) -> Option<String> {
        let briefs: Vec<String> = list.iter().map(Self::brief).collect();
        (!list.is_empty()).then(|| format!("not checked: {}", briefs.join(", ")))
    }
}
