//! Input of several megabytes. Its verdicts go to the ledger, but not to the collector, which would hold copies.

use std::sync::{Mutex, PoisonError};

use crate::codec::{Case, LONGEST_DATA, Reply};
use crate::findings::Finding;
use crate::inputs::varied;
use crate::judge::{Judge, Violation};
use crate::reduce::{Collector, Origin};
use crate::reference::{Level, Op, Rule};
use crate::session::Session;
use crate::support::show;

/// The first is part of the plan already, and shows whether the others can tell anything new.
const SIZES: [usize; 4] = [LONGEST_DATA, 1 << 20, 4 << 20, 16 << 20];
/// The content repeats after this many bytes, so that the first size holds all of it at every alignment.
const PERIOD: usize = 4_099;
/// Halvings of the gap between a size that passes and one that fails.
const BISECTIONS: usize = 8;

/// One codec at a time, so that `--jobs` does not multiply the memory.
static TURN: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
enum Content {
    Varied,
    Zeros,
}

struct LargeInputs<'a, 's, 'j> {
    collector: &'a mut Collector<'j>,
    session: &'a mut Session<'s>,
    judge: &'a Judge,
    op: Op,
}

enum Tried {
    Passes,
    Fails(Violation),
    NotRun,
}

pub(super) fn findings(
    session: &mut Session,
    judge: &Judge,
    collector: &mut Collector,
) -> Vec<Finding> {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    Op::ALL
        .iter()
        .filter_map(|&op| LargeInputs { session, judge, collector, op }.finding())
        .collect()
}

impl LargeInputs<'_, '_, '_> {
    /// The case, and its right output.
    fn case(&self, content: Content, size: usize) -> (Case, Vec<u8>) {
        let mut data = match content {
            Content::Varied => varied(PERIOD).repeat(size.div_ceil(PERIOD)),
            Content::Zeros => vec![0; size],
        };
        data.truncate(size);
        let text = self.judge.format.encode(&data);
        if self.op == Op::Encode { (Case::encode(data), text) } else { (Case::decode(text), data) }
    }

    fn run(&mut self, content: Content, size: usize) -> Tried {
        let (case, right) = self.case(content, size);
        match self.session.timed(case) {
            None | Some((_, Reply::Skip, _)) => Tried::NotRun,
            Some((_, Reply::Ok(output), _)) if output == right => Tried::Passes,
            Some((case, reply, _)) => {
                let call = self.session.assess(self.judge, case, reply, None);
                if size <= LONGEST_DATA {
                    self.collector.add(Origin::seeded("large input"), &call);
                }
                call.verdict.map_or(Tried::Passes, |verdict| Tried::Fails(verdict.violation))
            }
        }
    }

    /// Whether four times the last input should still be answered in good time.
    fn has_time_for_more(&self) -> bool {
        self.session.timing().is_some_and(|timing| timing.last * 2 <= timing.allowed)
    }

    fn finding(&mut self) -> Option<Finding> {
        // Sizes keep their last group, so that a known bug in a tail or in the content is not found again.
        let group = self.judge.format.encoding.group_bytes();
        let choices =
            [(Content::Varied, 1), (Content::Varied, 0), (Content::Zeros, 1), (Content::Zeros, 0)];
        let sized = |size: usize, tail: usize| size.next_multiple_of(group) + tail;
        let first = |tail| sized(SIZES[0] - 2 * group, tail);
        let (content, tail) = choices
            .into_iter()
            .find(|&(content, tail)| matches!(self.run(content, first(tail)), Tried::Passes))?;
        let mut passing = first(tail);
        for size in SIZES[1..].iter().map(|&size| sized(size, tail)) {
            if !self.has_time_for_more() {
                break;
            }
            match self.run(content, size) {
                Tried::Passes => passing = size,
                Tried::Fails(violation) => return self.narrowed(content, violation, passing, size),
                Tried::NotRun => break,
            }
        }
        None
    }

    /// Bisects the size, and confirms the failure on a fresh codec.
    fn narrowed(
        &mut self,
        mut content: Content,
        violation: Violation,
        mut passing: usize,
        mut failing: usize,
    ) -> Option<Finding> {
        let (op, group) = (self.op, self.judge.format.encoding.group_bytes());
        let mut fails = |content, size| {
            violation.rule != Rule::Hang(op)
                && matches!(self.run(content, size), Tried::Fails(other) if other == violation)
        };
        if fails(Content::Zeros, failing) {
            content = Content::Zeros;
        }
        for _ in (0..BISECTIONS).filter(|_| violation.rule != Rule::Hang(op)) {
            let middle = passing + (failing - passing) / 2 / group * group;
            *if fails(content, middle) { &mut failing } else { &mut passing } = middle;
        }
        let (case, _) = self.case(content, failing);
        let reply = self.session.alone(&case);
        let what = match (&reply, violation.level) {
            (Reply::Reject(_), Level::Note) => "refuses",
            (Reply::Reject(_), _) => "fails on",
            (Reply::Ok(_), _) => "gives a wrong result for",
            (Reply::Hang, _) => "hangs on",
            (Reply::Memory(_), _) => "has a memory fault on",
            _ => "crashes on",
        };
        let input = if op == Op::Encode { "" } else { "the text of " };
        let summary = format!(
            "{what} {input}{} bytes, though not {input}{}",
            show::count(failing),
            show::count(passing)
        );
        let finding = Finding {
            found_at: self.session.ledger.run,
            ..Finding::new(self.judge, violation, summary, case, reply)
        };
        let verdict = self.judge.assess(&finding.case, &finding.actual, None);
        let repeats = verdict.is_some_and(|verdict| verdict.violation == violation);
        Some(match repeats {
            true => finding,
            false => Finding {
                rule: Rule::Unstable(op),
                level: Level::Error,
                summary: format!(
                    "fails once on {input}{} bytes, and not on a fresh process",
                    show::count(failing)
                ),
                ..finding
            },
        })
    }
}
