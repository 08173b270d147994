//! Measures a wait, without the time in which basediff itself was stopped.

use std::time::{Duration, Instant};

/// The longest that a wait sleeps before it looks at its stopwatch again.
pub(crate) const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two looks means that we were not running: Ctrl-Z, or a paused machine.
const LONGEST_GAP: Duration = Duration::from_millis(200);

pub(crate) struct Stopwatch {
    last_look: Instant,
    counted: Duration,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { last_look: Instant::now(), counted: Duration::ZERO }
    }

    /// The time so far. It has to be asked at least every [`TICK`].
    pub(crate) fn look(&mut self) -> Duration {
        self.look_at(Instant::now())
    }

    fn look_at(&mut self, now: Instant) -> Duration {
        let gap = now - self.last_look;
        self.counted += if gap > LONGEST_GAP { TICK } else { gap };
        self.last_look = now;
        self.counted
    }
}

#[test]
fn a_pause_does_not_count() {
    let mut watch = Stopwatch::start();
    let start = watch.last_look;
    let counted = [15, 30, 60_030, 60_040]
        .map(|at| watch.look_at(start + Duration::from_millis(at)).as_millis());
    assert_eq!(counted, [15, 30, 50, 60]);
}
