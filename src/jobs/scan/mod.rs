//! `basediff scan`: the dependencies of an application that may be codecs, and what has become of each.

mod pick;

use std::sync::Arc;

pub(crate) use pick::read_application;

use crate::drivers::description::{PackageAccount, Setup};
use crate::drivers::languages::lock_file::Locked;
use crate::engine::findings::Status;
use crate::jobs::diff::Comparison;

#[derive(Default)]
pub(crate) struct Application {
    /// The lock files that were read.
    pub(crate) files: Vec<String>,
    /// Those of package managers that basediff does not read.
    pub(crate) unread: Vec<String>,
    /// How many dependencies suggest no codec.
    pub(crate) passed_over: usize,
    pub(crate) picked: Vec<Dependency>,
    /// For each encoding that several packages decode: the names that `diff` takes for them, and how they compare.
    pub(crate) comparisons: Vec<(Vec<String>, Comparison)>,
}

pub(crate) struct Dependency {
    /// With its registry's prefix.
    pub(crate) title: String,
    pub(crate) locked: Locked,
    /// Its language, its release, and the lock file's folder.
    pub(crate) start: Setup,
    pub(crate) state: ScanState,
}

pub(crate) enum ScanState {
    /// It has yet to be searched.
    Open,
    /// It was searched. It may have no codec.
    Searched(Arc<PackageAccount>),
    /// It is never fetched, for this reason.
    NotChecked(String),
    /// It could not be installed or loaded, for this reason.
    Failed(String),
}

impl Application {
    pub(crate) fn status(&self) -> Status {
        let has_failed = self.picked.iter().any(|it| matches!(it.state, ScanState::Failed(_)));
        if has_failed { Status::Incomplete } else { Status::Pass }
    }

    pub(crate) fn dependency_of(&self, package: &PackageAccount) -> Option<&Dependency> {
        self.picked
            .iter()
            .find(|it| matches!(&it.state, ScanState::Searched(own) if **own == *package))
    }
}
