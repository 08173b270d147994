//! Judges a call that is not the plain one, by what the plain call gives for the same input.

use super::{Judge, Violation};
use crate::engine::codec::{Reply, StatedSize};
use crate::spec::case::{Case, Setting, roomy};
use crate::spec::reference::{Level, Op, Profile, Reading, Rule, Validity};

/// Whether canonical input failed as it does in a buffer that is too small.
pub(super) fn lacks_room(expected: &Reading, reply: &Reply) -> bool {
    let is_cut =
        |output: &[u8], right: &[u8]| output.len() < right.len() && right.starts_with(output);
    let fails = match reply {
        Reply::Ok(output) => expected.natural.as_ref().is_some_and(|right| is_cut(output, right)),
        Reply::Reject(_) | Reply::Crash(_) => true,
        _ => false,
    };
    fails && (expected.validity, expected.rule) == (Validity::Valid, None)
}

/// Whether `reply` is one of the ways to refuse a buffer of `size` bytes, where the output is `right`.
fn refuses_size(size: usize, right: &[u8], reply: &Reply) -> bool {
    match reply {
        Reply::Reject(_) => true,
        Reply::Crash(_) => size <= right.len() || reply.is_length_past_buffer(),
        // A length of 0 is the error value of many C codecs. Others ask for room as `snprintf` does.
        Reply::Ok(output) => {
            output.is_empty()
                || (size == right.len()
                    && output.split_last() == right.split_last().map(|(_, start)| (&0, start)))
        }
        _ => size == right.len() && reply.is_unwritten_output(),
    }
}

impl Judge {
    /// The rule that `reply` breaks beyond what `plain` breaks.
    pub(super) fn compare(&self, case: &Case, reply: &Reply, plain: &Reply) -> Option<Violation> {
        let is_as_plain = reply.same_as(plain) && reply.site() == plain.site();
        // Without a plain call there is nothing to compare with, but an accident needs nothing.
        let is_unknown = *reply == Reply::Skip || (*plain == Reply::Skip && !reply.is_accident());
        if is_as_plain || is_unknown {
            return None;
        }
        let (op, is_short) = (case.op, |size| size < roomy(case.input.len()));
        let rule = match (case.call.setting, reply, plain.output()) {
            (Some(Setting::Threads(_)), ..) if plain.is_accident() => return None,
            (Some(Setting::Threads(_)), ..) => Rule::Race(op),
            (Some(Setting::Buffer(size)), _, Some(right))
                if is_short(size) && refuses_size(size, right, reply) =>
            {
                return None;
            }
            (_, Reply::Memory(_), None) if reply.is_unwritten_output() => return None,
            // A spoilt canary has no site. It is the overrun that the plain call's guard page has met.
            (_, Reply::Memory(_), _)
                if matches!(plain, Reply::Memory(_)) && reply.site().is_none() =>
            {
                return None;
            }
            (_, Reply::Memory(_), _) => Rule::Memory(op),
            // The plain call has its own finding.
            _ if matches!(plain, Reply::Memory(_)) || reply.same_as(plain) => return None,
            (None | Some(Setting::ReadSize(_)), ..) => Rule::Chunking(op),
            (Some(Setting::Offset(_)), ..) => Rule::Memory(op),
            (Some(Setting::Again), Reply::Crash(_), _) => Rule::Crash(op),
            (Some(Setting::Again), Reply::Hang, _) => Rule::Hang(op),
            (Some(Setting::Again), ..) => Rule::Unstable(op),
            // To report a short write is lawful.
            (Some(Setting::WriteSize(_)), Reply::Reject(_), _) => return None,
            (Some(Setting::WriteSize(_)), _, None) if !reply.is_accident() => return None,
            (Some(Setting::WriteSize(_) | Setting::InPlace), ..) => Rule::Buffer(op),
            (Some(Setting::Buffer(size) | Setting::ExactBuffer(size)), _, right)
                if is_short(size) =>
            {
                match reply {
                    Reply::Hang => Rule::Hang(op),
                    // Invalid text has no right size, so the buffer may be what is refused or filled.
                    _ => right.map(|_| Rule::Buffer(op))?,
                }
            }
            (Some(setting), ..) => {
                return self.with_room(case, setting == Setting::StatedBuffer, reply);
            }
        };
        Some(Violation::error(rule))
    }

    /// A size function may refuse, also by a panic or an exception. What it states has to be enough.
    pub(super) fn judge_size(&self, op: Op, length: u64, reply: &Reply) -> Option<Violation> {
        let stated = match reply {
            Reply::Memory(_) => return Some(Violation::error(Rule::Memory(op))),
            Reply::Hang => return Some(Violation::error(Rule::Hang(op))),
            _ => StatedSize::of(reply).filter(|it| !it.is_refusal() && length <= it.largest)?,
        };
        let needed = self.format.room_needed(op, length).filter(|&it| stated.size < it as i128)?;
        let is_error = needed <= stated.largest.into() || self.profile == Profile::Canonical;
        Some(Violation {
            rule: Rule::Buffer(op),
            level: if is_error { Level::Error } else { Level::Note },
        })
    }

    /// With a roomy buffer, or one of its own size, a call is a codec in its own right.
    fn with_room(&self, case: &Case, is_stated: bool, reply: &Reply) -> Option<Violation> {
        let expected = self.expect(case.op, &case.input);
        match reply {
            Reply::Reject(_) if !is_stated => None,
            _ if lacks_room(&expected, reply) => Some(Violation::error(Rule::Buffer(case.op))),
            _ => self.violation(case.op, &case.input, &expected, reply),
        }
    }
}
