//! Long runs of pads, white space and foreign bytes, which an attacker can send and a decoder may rescan.

use std::time::Duration;

use crate::engine::codec::Reply;
use crate::engine::findings::Finding;
use crate::engine::judge::Judge;
use crate::engine::plan::filler;
use crate::engine::reduce::{Collector, Origin};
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
pub(crate) fn finding(
    session: &mut Session,
    judge: &Judge,
    collector: &mut Collector,
) -> Option<Finding> {
    let group = judge
        .format
        .bare()
        .on_one_line()
        .encode(&filler(judge.format, judge.format.encoding.group_bytes()));
    let fills = FILLS.into_iter().filter(|&(byte, _)| !judge.format.is_symbol(byte));
    // A group stands before the run, after it, or on both sides.
    fills.flat_map(|fill| [(0, 1), (1, 0), (1, 1)].map(|ends| (fill, ends))).find_map(|((byte, what), (before, after))| {
        let text = |length: usize| Case::decode(judge.format.add_affixes([group.repeat(before), vec![byte; length], group.repeat(after)].concat()));
        let mut time = |length: usize| {
            let (case, reply, time) = session.timed(text(length))?;
            let call = session.assess(judge, case, reply, None);
            collector.add(Origin::seeded("long runs"), &call);
            (!call.reply.is_accident()).then_some((time, call.reply))
        };
        let mut length = 0;
        for next in LENGTHS {
            length = next;
            if time(length)?.0 >= MEASURABLE {
                break;
            } else if length == LENGTHS[LENGTHS.len() - 1] {
                return None;
            }
        }
        let (mut short, mut long, mut reply) = (Duration::MAX, Duration::MAX, Reply::Skip);
        for _ in 0..REPEATS {
            short = short.min(time(length / 4)?.0);
            let (took, result) = time(length)?;
            (long, reply) = (long.min(took), result);
            if long < MEASURABLE || long < short * QUADRATIC {
                return None;
            }
        }
        let summary = format!("takes quadratic time on a run of {what}: over {QUADRATIC} times as long for {} as for {}", show::count(length), show::count(length / 4));
        Some(Finding::new(judge, judge.breach(Rule::Slow(Op::Decode)), summary, text(length), reply))
    })
}
