//! `basediff scan`: the dependencies of an application that may be codecs, and what has become of each.

mod pick;
mod search;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use pick::read_application;
pub(crate) use search::run;

use crate::drivers::description::{PackageAccount, Setup};
use crate::drivers::languages::lock_file::Locked;
use crate::jobs::diff::Comparison;
use crate::support::show;

#[derive(Default)]
pub(crate) struct Application {
    /// The lock files that were read.
    pub(crate) files: Vec<String>,
    /// The same, and the files that those include.
    pub(crate) inputs: Vec<PathBuf>,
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
    pub(crate) fn open_count(&self) -> usize {
        self.picked.iter().filter(|it| matches!(it.state, ScanState::Open)).count()
    }

    /// The dependencies that could not be installed or loaded, each with its cause.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for dependency in &self.picked {
            if let ScanState::Failed(cause) = &dependency.state {
                problems.push(format!(
                    "{}: {}",
                    dependency.describe(),
                    show::lines(cause).join("\n")
                ));
            }
        }
        problems
    }

    pub(crate) fn dependency_of(&self, package: &PackageAccount) -> Option<&Dependency> {
        self.picked
            .iter()
            .find(|it| matches!(&it.state, ScanState::Searched(own) if **own == *package))
    }
}

impl Dependency {
    /// `npm:NAME 1.0.0`.
    pub(crate) fn release(&self) -> String {
        show::line(format!("{} {}", self.title, self.locked.version).trim_end())
    }

    /// `npm:NAME 1.0.0 (package-lock.json:12)`.
    pub(crate) fn describe(&self) -> String {
        let Locked { file, line, .. } = &self.locked;
        format!("{} ({}:{line})", self.release(), show::line(&file.to_string_lossy()))
    }
}
