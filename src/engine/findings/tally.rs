//! How many findings there are of each weight.

use super::finding::Finding;
use crate::engine::judge::Impact;
use crate::spec::reference::Level;
use crate::support::show;

/// What a finding means to a reader. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Bug,
    /// An error that is only about accepting invalid text.
    Leniency,
    Note,
    Waived,
}

impl Finding {
    pub(crate) fn weight(&self) -> Weight {
        match self.level {
            _ if self.is_waived() => Weight::Waived,
            Level::Note => Weight::Note,
            Level::Error if self.is_bug() => Weight::Bug,
            Level::Error => Weight::Leniency,
        }
    }

    pub(crate) fn is_bug(&self) -> bool {
        self.level == Level::Error && !self.is_about_invalid_text()
    }

    /// Whether all that the decoder does is to accept a text that no encoder writes.
    pub(crate) fn is_about_invalid_text(&self) -> bool {
        matches!(self.impact, Impact::Misreads | Impact::Lenient)
    }
}

/// `1 bug, 2 leniencies, 1 note, 3 waived, 1 stale`.
pub(crate) fn tally(weights: &[Weight], stale: usize) -> String {
    let mut parts = Vec::new();
    for (weight, one, many) in [
        (Weight::Bug, "bug", "bugs"),
        (Weight::Leniency, "leniency", "leniencies"),
        (Weight::Note, "note", "notes"),
        (Weight::Waived, "waived", "waived"),
    ] {
        match weights.iter().filter(|&&it| it == weight).count() {
            0 => {}
            1 => parts.push(format!("1 {one}")),
            count => parts.push(format!("{} {many}", show::count(count))),
        }
    }
    if stale > 0 {
        parts.push(format!("{stale} stale"));
    }
    if parts.is_empty() { "no findings".into() } else { parts.join(", ") }
}
