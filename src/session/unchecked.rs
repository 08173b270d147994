//! Things that a run says nothing about, in words.

use crate::reference::Op;
use crate::support::show;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unchecked {
    Operation(Op),
    Memory,
    BufferSizes,
    /// Input longer than this, the longest that was answered.
    Above(usize),
    TooSlowAbove(Op, usize),
    /// Cases that the codec answered with `skip`.
    Skipped(usize),
    LeftOut(usize),
    /// Time-outs that did not repeat.
    Stalls(usize),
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
            Self::BufferSizes => "buffer sizes".into(),
            Self::Above(size) => format!("input above {}", show::size(size)),
            Self::TooSlowAbove(op, size) => format!("{op} above {}", show::size(size)),
            Self::Skipped(count) => format!("{} skipped", show::count(count)),
            Self::LeftOut(count) => {
                format!("{} left out (--max-cases runs more)", show::count(count))
            }
            Self::Stalls(count) => show::counted(count, "passing time-out"),
            Self::LooseWaivers => "the reach of waived errors".into(),
            Self::Other(brief, _) => brief.into(),
        }
    }

    pub(crate) fn sentence(&self) -> String {
        match *self {
            Self::Operation(op) => {
                format!("The codec has no {op} call, so that direction was not checked.")
            }
            Self::Memory => {
                "Reads and writes outside the codec's own memory were not checked.".into()
            }
            Self::BufferSizes => "Output buffer sizes were not checked.".into(),
            Self::Above(size) => format!("Input above {} was not checked.", show::size(size)),
            Self::TooSlowAbove(op, size) => {
                format!("Input to {op} above {} was left out, as it times out.", show::size(size))
            }
            Self::Skipped(count) => {
                format!("The codec could not be given {}.", show::counted(count, "case"))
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
            Self::LooseWaivers => "Some waived errors have no footprint for this format and profile, so a second bug could hide behind them; --update-baseline adds it.".into(),
Self::Other(_, ref sentence) => sentence.clone(),
        }
    }

    /// `not checked: memory, buffer sizes`.
    pub(crate) fn summary(list: &[Self]) -> Option<String> {
        let briefs: Vec<String> = list.iter().map(Self::brief).collect();
        (!list.is_empty()).then(|| format!("not checked: {}", briefs.join(", ")))
    }
}
