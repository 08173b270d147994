//! `--case-timeout` and `--jobs`.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::jobs::starter::{DEFAULT_TIMEOUT, Starter};
use crate::jobs::workers::Workers;

pub(super) const EFFORT: &str = "How long it runs";

#[derive(clap::Args)]
pub(super) struct Timeout {
    /// How long a codec may take for one case
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = positive_duration, help_heading = EFFORT)]
    pub(super) case_timeout: Duration,
}

#[derive(clap::Args)]
pub(super) struct Jobs {
    /// How many codecs run at once [default: the number of cores, up to 4]
    #[arg(short, long, value_name = "N", help_heading = EFFORT)]
    jobs: Option<NonZeroUsize>,
}

impl Timeout {
    pub(super) fn starter(&self) -> Starter {
        Starter::new(self.case_timeout)
    }
}

impl Jobs {
    pub(super) fn workers(&self) -> Workers {
        Workers { count: self.jobs }
    }
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).map_err(|cause| cause.to_string())?;
    let is_sane = (Duration::from_millis(1)..=Duration::from_secs(86_400)).contains(&duration);
    if is_sane { Ok(duration) } else { Err("it must be between 1ms and 24h".into()) }
}
