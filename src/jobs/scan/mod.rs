//! `basediff scan`: the code of an application that may hold a codec, and what has become of each part.

mod compare;
mod copies;
mod pick;
mod place;
mod search;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use place::{Place, line_naming};
pub(crate) use search::run;

use crate::drivers::description::PackageAccount;
use crate::drivers::discover::evidence::Evidence;
use crate::drivers::languages::tree::InstalledPackage;
use crate::jobs::diff::Comparison;
use crate::support::show;

#[derive(Default)]
pub(crate) struct Application {
    /// As it was named.
    pub(crate) name: String,
    /// The files that say what is installed.
    pub(crate) files: Vec<String>,
    /// The ecosystems that basediff lacks, each with a file of it.
    pub(crate) foreign: BTreeMap<&'static str, PathBuf>,
    /// A sentence for each part that was left out.
    pub(crate) unchecked: Vec<String>,
    /// Why a verdict would not cover it, beside what became of the picked code.
    problems: Vec<String>,
    /// How many dependencies suggest no codec.
    pub(crate) passed_over: usize,
    /// How many were left out, as they are only for development.
    pub(crate) dev_only: usize,
    pub(crate) picked: Vec<Picked>,
    /// For each encoding that several packages decode: the words that `diff` takes for them, and how they compare.
    pub(crate) comparisons: Vec<(Vec<String>, Comparison)>,
}

pub(crate) struct Picked {
    pub(crate) package: InstalledPackage,
    /// One that the baseline lists is picked without any.
    pub(crate) evidence: Option<Evidence>,
    /// What stands before the `#` in the names of its codecs.
    stem: String,
    pub(crate) place: Place,
    pub(crate) state: ScanState,
}

pub(crate) enum ScanState {
    /// It has yet to be searched.
    Open,
    /// It was searched. It may have no codec.
    Searched(Arc<PackageAccount>),
    /// It cannot be called, for this reason.
    NotChecked(String),
    /// It does not load, for this reason.
    Failed(String),
}

impl Application {
    /// Why the scan is incomplete. A cause that many packages share is told once.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut failed: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for picked in &self.picked {
            if let ScanState::Failed(cause) = &picked.state {
                failed.entry(cause).or_default().push(picked.describe());
            }
        }
        let failures =
            failed.iter().map(|(cause, names)| format!("{}: {cause}", show::some_of(names)));
        let all = self.problems.iter().cloned().chain(failures);
        all.map(|problem| show::lines(&problem).join("\n")).collect()
    }

    pub(crate) fn picked_as(&self, package: &PackageAccount) -> Option<&Picked> {
        self.picked.iter().find(|it| it.stem == package.stem)
    }
}

impl Picked {
    /// `npm:NAME 1.0.0`.
    pub(crate) fn release(&self) -> String {
        show::line(format!("{} {}", self.package.title, self.package.copy().version).trim_end())
    }

    /// `npm:NAME 1.0.0 (package-lock.json:12)`.
    pub(crate) fn describe(&self) -> String {
        if self.package.is_own() {
            return self.release();
        }
        format!("{} ({})", self.release(), self.place)
    }
}
