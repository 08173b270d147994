//! Long runs of pads, white space and foreign bytes, which an attacker can send and a decoder may rescan.

use std::time::Duration;

use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::findings::Origin;
use crate::engine::plan::filler;
use crate::engine::reduce::Collector;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Op, PAD, Rule};
use crate::support::show;

/// Each is four times the last, so quadratic growth takes 16 times as long and linear growth 4.
const LENGTHS: [usize; 5] = [1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10];
const QUADRATIC: u32 = 10;
/// A shorter time is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(40);
const REPEATS: usize = 3;

const FILLS: [(u8, &str); 4] =
    [(PAD, "pads"), (b' ', "spaces"), (b'\n', "line feeds"), (b'~', "foreign bytes")];

/// The note for the first kind of run that takes quadratic time. Whatever else is wrong goes to the collector.
pub(crate) fn finding(session: &mut Session, collector: &mut Collector) -> Option<Finding> {
    let format = session.judge.format;
    let group = format.bare().on_one_line().encode(&filler(format, format.encoding.group_bytes()));
    let (group, nothing) = (&group[..], &[][..]);
    for (byte, name) in FILLS {
        if format.is_symbol(byte) {
            continue;
        }
        for (before, after) in [(nothing, group), (group, nothing), (group, group)] {
            let finding = LongRun { session, collector, before, byte, after }.finding(name);
            if finding.is_some() {
                return finding;
            }
        }
    }
    None
}

/// Texts with a run of one byte between two fixed ends.
struct LongRun<'a, 's> {
    session: &'a mut Session<'s>,
    collector: &'a mut Collector,
    before: &'a [u8],
    byte: u8,
    after: &'a [u8],
}

impl LongRun<'_, '_> {
    fn case(&self, length: usize) -> Case {
        let text = [self.before, &vec![self.byte; length], self.after].concat();
        Case::decode(self.session.judge.format.add_affixes(text))
    }

    /// How long a run of this length takes, and its reply, unless it breaks the codec or is not run.
    fn time(&mut self, length: usize) -> Option<(Duration, Reply)> {
        let (case, reply, time) = self.session.raw.timed(self.case(length))?;
        let call = self.session.assess(case, reply, None);
        self.collector.add(Origin::seeded("long runs"), &call);
        (!call.reply.is_accident()).then_some((time, call.reply))
    }

    fn first_measurable_length(&mut self) -> Option<usize> {
        for length in LENGTHS {
            let (time, _) = self.time(length)?;
            if time >= MEASURABLE {
                return Some(length);
            }
        }
        None
    }

    /// Compares the best times for a length and for a quarter of it. `name` is what the run is made of.
    fn finding(&mut self, name: &str) -> Option<Finding> {
        let length = self.first_measurable_length()?;
        let mut short = Duration::MAX;
        let mut long = Duration::MAX;
        let mut reply = Reply::Skip;
        for _ in 0..REPEATS {
            let (time, _) = self.time(length / 4)?;
            short = short.min(time);
            let (time, result) = self.time(length)?;
            long = long.min(time);
            reply = result;
            if long < MEASURABLE || long < short * QUADRATIC {
                return None;
            }
        }
        let summary = format!(
            "takes quadratic time on a run of {name}: over {QUADRATIC} times as long for {} as for {}",
            show::count(length),
            show::count(length / 4)
        );
        let judge = &self.session.judge;
        let violation = judge.breach(Rule::Slow(Op::Decode));
        Some(Finding::new(judge, violation, summary, self.case(length), reply))
    }
}
