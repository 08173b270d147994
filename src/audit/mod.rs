//! Runs the plan against a codec: judge, explain, shrink, group, and compare with a baseline.

mod run;
mod search;

use std::path::Path;
use std::time::Duration;

use crate::baseline::Baseline;
use crate::codec::{Codec, InProcess};
use crate::findings::Report;
use crate::reference::{Format, Profile, Wire};
use crate::support::Result;

/// How many cases of the plan a codec gets when each one costs a process.
pub(crate) const DEFAULT_RATION: usize = 2_000;

/// What to hold a codec to, and how hard to look.
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) format: Format,
    pub(crate) profile: Profile,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    pub(crate) baseline: Baseline,
    /// Holds the plan to about this many cases.
    pub(crate) ration: Option<usize>,
}

impl Audit {
    /// An audit under the `rfc` profile, with seed 0.
    pub fn new(format: impl Into<Format>) -> Self {
        Self {
            name: "codec".into(),
            version: "unknown".into(),
            format: Wire::default().apply(format),
            profile: Profile::Rfc,
            seed: 0,
            budget: Duration::ZERO,
            baseline: Baseline::default(),
            ration: None,
        }
    }

    /// Names the codec in the report, in saved vectors and in the baseline. The default is `codec`.
    pub fn name(self, name: &str, version: &str) -> Self {
        Self { name: name.into(), version: version.into(), ..self }
    }

    /// Sets how strict the decoder must be.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Seeds the random part of the plan.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Searches further for this long. Without a budget, an audit is deterministic.
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Waives the findings that a baseline file lists for this codec's name.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not a baseline.
    pub fn baseline(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { baseline: Baseline::read(path.as_ref())?, ..self })
    }

    /// Audits `codec` on this thread. A panic is a finding; a hang or an abort takes the caller with it.
    pub fn run(&self, codec: impl Codec) -> Report {
        self.run_on(&mut InProcess::new(codec), &|_, _| {})
    }
}
