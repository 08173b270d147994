//! `--case-timeout`.

use std::time::Duration;

use crate::jobs::codec_report::DEFAULT_TIMEOUT;
use crate::support::Result;

#[derive(clap::Args)]
pub(super) struct Timeout {
    /// How long a codec may take for one case
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = positive_duration, help_heading = super::audit::EFFORT)]
    pub(super) case_timeout: Duration,
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).map_err(|cause| cause.to_string())?;
    let is_sane = (Duration::from_millis(1)..=Duration::from_secs(86_400)).contains(&duration);
    if is_sane { Ok(duration) } else { Err("it must be between 1ms and 24h".into()) }
}
