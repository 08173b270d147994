//! Judges a call that is not the plain one, by what the plain call gives for the same input.

use super::{Judge, Violation};
use crate::engine::codec::Reply;
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::{Reading, Rule, Validity};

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
        let rule = match (&case.call, reply, plain.output()) {
            (&Call::Buffer(size), _, Some(right))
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
            // A site without a line is named after its program, which differs between two builds.
            (Call::Char { .. }, Reply::Memory(_), _)
                if matches!(plain, Reply::Memory(_))
                    && reply.site().is_some_and(|it| it.line.is_none()) =>
            {
                return None;
            }
            (_, Reply::Memory(_), _) => Rule::Memory(op),
            // The plain call has its own finding.
            _ if matches!(plain, Reply::Memory(_)) || reply.same_as(plain) => return None,
            (Call::Stream(_) | Call::ReadSize(_), ..) => Rule::Chunking(op),
            (Call::Char { .. }, ..) => {
                let expected = self.expect(op, &case.input);
                let violation = |reply| self.violation(op, &case.input, &expected, reply);
                let plain_rule = violation(plain).map(|it| it.rule);
                return violation(reply).filter(|it| Some(it.rule) != plain_rule);
            }
            (Call::Offset(_), ..) => Rule::Memory(op),
            (Call::Again, Reply::Crash(_), _) => Rule::Crash(op),
            (Call::Again, Reply::Hang, _) => Rule::Hang(op),
            (Call::Again, ..) => Rule::Unstable(op),
            // To report a short write is lawful.
            (Call::WriteSize(_), Reply::Reject(_), _) => return None,
            (Call::WriteSize(_), _, None) if !reply.is_accident() => return None,
            (Call::WriteSize(_) | Call::InPlace, ..) => Rule::Buffer(op),
            (&Call::Buffer(size) | &Call::ExactBuffer(size), _, right) if is_short(size) => {
                match reply {
                    Reply::Hang => Rule::Hang(op),
                    // Invalid text has no right size, so the buffer may be what is refused or filled.
                    _ => right.map(|_| Rule::Buffer(op))?,
                }
            }
            (call, ..) => {
                return self.with_room(case, *call == Call::StatedBuffer, reply);
            }
        };
        Some(Violation::error(rule))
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
