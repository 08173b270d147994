//! What a time-out means: nothing if it does not repeat, `slow` if growth predicts it, and otherwise `hang`.

use std::time::Duration;

use super::Connection;
use super::ledger::Slow;
use crate::engine::codec::Reply;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};

/// Growth is measured on inputs down to this length, and to this many halvings.
const SHORTEST: usize = 8;
const HALVINGS: u32 = 8;
/// A prediction of this share of the time allowed is enough, as times are noisy.
const MARGIN: f64 = 0.6;
/// From this length, a hang may be due to size alone.
const LARGE: usize = 1_000;

/// A case like `case`, of about `length` bytes. Its middle is cut, as both ends may matter.
fn shortened(format: Format, case: &Case, length: usize) -> Case {
    let cut = |input: &[u8], unit: usize| {
        let kept = input.len() * length / case.input.len();
        let head = kept / 2 / unit * unit;
        [&input[..head], &input[head + (input.len() - kept) / unit * unit..]].concat()
    };
    let input = match (case.op, format.decode(&case.input)) {
        (Op::Encode, _) => cut(&case.input, format.encoding.group_bytes()),
        (Op::Decode, Ok(data)) => format.encode(&cut(&data, format.encoding.group_bytes())),
        (Op::Decode, Err(_)) => cut(&case.input, format.encoding.group_symbols()),
    };
    case.with_input(input)
}

/// Whether quadratic growth, from `time` at half the length, takes about all the time allowed.
/// `overhead` is the part of each time that does not grow.
fn predicts_timeout(overhead: Duration, time: Duration, allowed: Duration) -> bool {
    time.saturating_sub(overhead) * 4 >= allowed.saturating_sub(overhead).mul_f64(MARGIN)
}

impl Connection<'_> {
    /// The reply of a case that has timed out in a sweep. A case that is merely too large has none.
    pub(super) fn after_timeout(&mut self, case: &Case) -> Option<Reply> {
        let alone = self.run_once(std::slice::from_ref(case)).remove(0);
        if alone != Reply::Hang && !self.hangs_after_recent_cases(case) {
            self.ledger.of(case.op).restarts.stalls += 1;
            return self.ledger.halt.is_none().then_some(alone);
        }
        // A case that takes about the time allowed may be answered once, and is still no hang.
        if let Some(smallest) = self.too_large(case) {
            let record = self.ledger.of(case.op);
            record.size_limit = Some(smallest.input.len() * 3 / 4);
            record.slow = Some(Slow { timed_out: case.clone(), smallest });
            self.ledger.too_large += 1;
            return None;
        }
        if alone == Reply::Hang {
            self.hangs.insert(case.clone());
            self.limit_size_after_hang(case);
        }
        self.ledger.of(case.op).restarts.hangs += 1;
        Some(Reply::Hang)
    }

    fn hangs_after_recent_cases(&mut self, case: &Case) -> bool {
        let cases: Vec<Case> = self.recent.iter().chain([case]).cloned().collect();
        self.runner.reset();
        self.run_once(&cases).pop() == Some(Reply::Hang)
    }

    /// A second hang on input larger than any that was answered ends the sending of such input.
    fn limit_size_after_hang(&mut self, case: &Case) {
        let (record, length) = (self.ledger.of(case.op), case.input.len());
        if length >= LARGE && length > record.largest_answered {
            let earlier =
                record.large_hang.replace(length).filter(|&it| it > record.largest_answered);
            record.size_limit =
                earlier.map(|earlier| earlier.min(length) - 1).or(record.size_limit);
        }
    }

    /// How long a case takes, unless it times out.
    fn time(&mut self, case: &Case) -> Option<Duration> {
        let reply = self.run_once(std::slice::from_ref(case)).remove(0);
        self.runner.timing().filter(|_| reply != Reply::Hang).map(|timing| timing.last)
    }

    /// The smallest input of the kind of `case` that times out, if the times of smaller ones predict that.
    fn too_large(&mut self, case: &Case) -> Option<Case> {
        let allowed = self.runner.timing()?.allowed_for(case);
        let lengths = (1..=HALVINGS).rev().map(|halvings| case.input.len() >> halvings);
        let (mut overhead, mut largest_answered, mut timed_out) = (allowed, None, case.clone());
        for length in lengths.filter(|&length| length >= SHORTEST) {
            let smaller = shortened(self.ledger.format, case, length);
            let Some(time) = self.time(&smaller) else {
                timed_out = smaller;
                break;
            };
            overhead = overhead.min(time);
            largest_answered = Some((smaller, time));
        }
        // It is timed twice, so that one stall cannot excuse a hang.
        let (smaller, first) = largest_answered?;
        let predicts = |time| predicts_timeout(overhead, time, allowed);
        (predicts(first) && self.time(&smaller).is_none_or(predicts)).then_some(timed_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::reference::Encoding::Base64;

    #[test]
    fn linear_and_quadratic_growth_predict_a_timeout_and_a_cliff_does_not() {
        let predicts = |overhead, time| {
            predicts_timeout(
                Duration::from_millis(overhead),
                Duration::from_millis(time),
                Duration::from_secs(2),
            )
        };
        assert!(predicts(1, 1_050) && predicts(1, 480));
        assert!(!predicts(1, 20) && !predicts(600, 610));
    }

    #[test]
    fn a_shorter_case_keeps_its_ends_and_stays_valid() {
        let format = Format::new(Base64).wrap(10);
        let valid = shortened(format, &Case::decode(format.encode(&[7; 1000])), 100);
        assert!(format.decode(&valid.input).is_ok() && valid.input.len().abs_diff(100) < 8);
        let pads = shortened(format, &Case::decode([&[b'='; 999][..], b"A"].concat()), 12);
        assert_eq!(pads.input, b"===========A");
    }
}
