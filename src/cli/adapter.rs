//! `basediff adapter`. Built-in codecs are audited through it, so that an abort or a hang is a finding.

use super::effort::Timeout;
use crate::drivers::process::serve;
use crate::drivers::{builtin, languages};
use crate::engine::codec::{InProcess, Runner};
use crate::engine::findings::Status;
use crate::jobs::selection::Selection;
use crate::support::{Result, error};

/// Speak the adapter protocol for a codec, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '1 encode 0010' | basediff adapter rust/base45")]
pub(super) struct Args {
    /// A catalogue entry, or a name from --config
    codec: Option<String>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    selection: Selection,
}

fn serve(runner: &mut dyn Runner, version: &str) -> Result<Status> {
    let served = serve::serve(runner, version, std::io::stdin().lock(), std::io::stdout().lock());
    served.map(|()| Status::Pass).map_err(|cause| error!("{cause}"))
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let codec = self
            .selection
            .at_most_one(self.codec.as_ref())?
            .ok_or_else(|| error!("name or describe a codec"))?;
        if codec.setup.is_builtin() {
            let codec = builtin::find(&codec.name)?;
            return serve(
                &mut InProcess::new(codec).taking_large_input(codec.source.is_some()),
                codec.version,
            );
        }
        if let Some(launch) = languages::adapter_launch(&codec)? {
            return Err(launch.replace_this_process());
        }
        let mut started = languages::start(&codec, self.timeout.case_timeout)?;
        serve(&mut *started.runner, &started.version)
    }
}
