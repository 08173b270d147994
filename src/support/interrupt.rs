//! Ctrl-C and its kin.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::{Result, error};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal to stop ends the work in hand, so that what was found is reported and saved.
/// If that is stuck, say on a pipe that nobody reads, the process exits after a grace period.
#[cfg(feature = "cli")]
pub(crate) fn watch_for_interrupts() {
    use std::thread::sleep;
    use std::time::Duration;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    const GRACE: Duration = Duration::from_secs(10);
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Without the handler the signal keeps its default effect, which is all that is lost.
        let _ = signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED));
    }
    std::thread::spawn(|| {
        while interrupted().is_ok() {
            sleep(Duration::from_millis(250));
        }
        sleep(GRACE);
        std::process::exit(2);
    });
}

/// Fails once the user has asked to stop.
pub(crate) fn interrupted() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(error!("interrupted")) } else { Ok(()) }
}
