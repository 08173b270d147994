//! Input of several megabytes. Its verdicts go to the ledger, but not to the collector, which would hold copies.

use std::sync::{Mutex, PoisonError};

use crate::engine::codec::{LONGEST_DATA, Reply};
use crate::engine::findings::Finding;
use crate::engine::findings::Origin;
use crate::engine::judge::Violation;
use crate::engine::plan::filler;
use crate::engine::reduce::Collector;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Level, Op, Rule};
use crate::support::show;

/// The first is part of the plan already, and shows whether the others can tell anything new.
const SIZES: [usize; 4] = [LONGEST_DATA, 1 << 20, 4 << 20, 16 << 20];
/// The content repeats after this many bytes, so that the first size holds all of it at every alignment.
const PERIOD: usize = 4_099;
/// Halvings of the gap between a size that passes and one that fails.
const BISECTIONS: usize = 8;

/// The sections of the footprint for the sizes after the first.
const SECTIONS: [Origin; 3] = [
    Origin::seeded("inputs of 1 MiB"),
    Origin::seeded("inputs of 4 MiB"),
    Origin::seeded("inputs of 16 MiB"),
];

/// One codec at a time, so that `--jobs` does not multiply the memory.
static TURN: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Varied,
    Zeros,
    /// Valid text, with a group of foreign bytes in its middle.
    Flawed,
}

/// A kind of input that can be made at any size: its content, and the bytes in its last group.
type Shape = (Content, usize);

struct LargeInputs<'a, 's> {
    collector: &'a mut Collector,
    session: &'a mut Session<'s>,
    op: Op,
    /// The shapes that fail at the first size already.
    failing: Vec<Shape>,
}

enum Tried {
    Passes,
    Fails(Violation),
    NotRun,
}

pub(crate) fn findings(session: &mut Session, collector: &mut Collector) -> Vec<Finding> {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut findings = Vec::new();
    for &op in Op::ALL {
        let mut inputs = LargeInputs { session, collector, op, failing: Vec::new() };
        let shapes = inputs.passing_shapes();
        if let Some(finding) = inputs.finding(&shapes) {
            findings.push(finding);
            inputs.failing.extend(shapes);
        }
        if inputs.collector.footprint.is_taken {
            inputs.take_footprint();
        }
    }
    findings
}

impl LargeInputs<'_, '_> {
    /// The case, and its right output.
    fn case(&self, content: Content, size: usize) -> (Case, Vec<u8>) {
        let mut data = match content {
            Content::Varied | Content::Flawed => {
                filler(self.session.judge.format, PERIOD).repeat(size.div_ceil(PERIOD))
            }
            Content::Zeros => vec![0; size],
        };
        data.truncate(size);
        let (format, mut text) =
            (self.session.judge.format, self.session.judge.format.encode(&data));
        if content == Content::Flawed {
            let (group, foreign) =
                (format.encoding.group_symbols(), if format.is_symbol(b'~') { 0x7f } else { b'~' });
            let middle = text.len() / group / 2 * group;
            text.splice(middle..middle, vec![foreign; group]);
        }
        if self.op == Op::Encode { (Case::encode(data), text) } else { (Case::decode(text), data) }
    }

    fn run(&mut self, content: Content, size: usize) -> Tried {
        let (case, right) = self.case(content, size);
        match self.session.raw.timed(case) {
            None | Some((_, Reply::Skip, _)) => Tried::NotRun,
            Some((_, Reply::Ok(output), _)) if output == right && content != Content::Flawed => {
                Tried::Passes
            }
            Some((case, reply, _)) => {
                let call = self.session.assess(case, reply, None);
                if size <= LONGEST_DATA {
                    self.collector.add(Origin::seeded("large input"), &call);
                }
                call.verdict.map_or(Tried::Passes, |verdict| Tried::Fails(verdict.violation))
            }
        }
    }

    /// Whether four times the last input should still be answered in good time.
    fn has_time_for_more(&self) -> bool {
        self.session.raw.timing().is_some_and(|timing| timing.last * 2 <= timing.allowed)
    }

    /// The size at one place in `SIZES`, with `tail` bytes in its last group. The first is within the plan.
    fn size(&self, step: usize, tail: usize) -> usize {
        let group = self.session.judge.format.encoding.group_bytes();
        (SIZES[step] - if step == 0 { 2 * group } else { 0 }).next_multiple_of(group) + tail
    }

    /// A shape for each last group, and a flawed one. Only those that pass at the first size count, so that a
    /// known bug in a tail or in the content is not found again.
    fn passing_shapes(&mut self) -> Vec<Shape> {
        let tails = (1..self.session.judge.format.encoding.group_bytes()).chain([0]);
        let mut choices: Vec<(&[Content], usize)> =
            tails.map(|tail| (&[Content::Varied, Content::Zeros][..], tail)).collect();
        if self.op == Op::Decode {
            choices.push((&[Content::Flawed], 0));
        }
        let mut passing = Vec::new();
        for (contents, tail) in choices {
            for &content in contents {
                match self.run(content, self.size(0, tail)) {
                    Tried::Passes => {
                        passing.push((content, tail));
                        break;
                    }
                    Tried::Fails(_) => self.failing.push((content, tail)),
                    Tried::NotRun => {}
                }
            }
        }
        passing
    }

    /// A shape that fails can show no second bug, but a baseline can hold how it fails. Each is run at the second size,
    /// and the first valid one at all.
    fn take_footprint(&mut self) {
        for (nth, (content, tail)) in self.failing.clone().into_iter().enumerate() {
            let steps = if nth == 0 && content != Content::Flawed { SECTIONS.len() } else { 1 };
            for step in 0..=steps {
                if step > 0 && !self.has_time_for_more() {
                    break;
                }
                let (case, _) = self.case(content, self.size(step, tail));
                let Some((case, reply, _)) = self.session.raw.timed(case) else { break };
                // The first size only shows how long the next will take.
                if step > 0 {
                    let call = self.session.assess(case, reply, None);
                    self.collector.footprint.add(SECTIONS[step - 1], &call);
                }
            }
        }
    }

    /// The shapes take turns to climb through the sizes. Each then has to pass the size below the last.
    fn finding(&mut self, shapes: &[Shape]) -> Option<Finding> {
        // For each shape, the place in `SIZES` of the largest that it has passed.
        let mut passed = vec![0; shapes.len()];
        let climbers = (0..shapes.len()).filter(|&at| shapes[at].0 != Content::Flawed);
        for (step, at) in (1..SIZES.len()).zip(climbers.cycle()) {
            if !self.has_time_for_more() {
                break;
            }
            match self.climb(shapes[at], passed[at], step) {
                Ok(true) => passed[at] = step,
                Ok(false) => break,
                Err(finding) => return Some(*finding),
            }
        }
        let step = passed.iter().max().filter(|&&top| top > 0)?.saturating_sub(1).max(1);
        let mut behind = shapes.iter().copied().zip(passed).filter(|(_, own)| *own < step);
        behind.find_map(|(shape, own)| self.climb(shape, own, step).err()).map(|it| *it)
    }

    /// Takes a shape from one place in `SIZES` to a later one. Returns whether it ran.
    fn climb(
        &mut self,
        (content, tail): Shape,
        from: usize,
        to: usize,
    ) -> Result<bool, Box<Finding>> {
        let (passing, size) = (self.size(from, tail), self.size(to, tail));
        match self.run(content, size) {
            Tried::Passes => Ok(true),
            Tried::Fails(violation) => {
                Err(Box::new(self.narrowed(content, violation, passing, size)))
            }
            Tried::NotRun => Ok(false),
        }
    }

    /// Bisects the size, and confirms the failure on a fresh codec.
    fn narrowed(
        &mut self,
        mut content: Content,
        violation: Violation,
        mut passing: usize,
        mut failing: usize,
    ) -> Finding {
        let (op, group) = (self.op, self.session.judge.format.encoding.group_bytes());
        let mut fails = |content, size| {
            violation.rule != Rule::Hang(op)
                && matches!(self.run(content, size), Tried::Fails(other) if other == violation)
        };
        if content == Content::Varied && fails(Content::Zeros, failing) {
            content = Content::Zeros;
        }
        let bisections = if violation.rule == Rule::Hang(op) { 0 } else { BISECTIONS };
        for _ in 0..bisections {
            let middle = passing + (failing - passing) / 2 / group * group;
            if fails(content, middle) {
                failing = middle;
            } else {
                passing = middle;
            }
        }
        let (case, _) = self.case(content, failing);
        let reply = self.session.raw.alone(&case);
        let what = match (&reply, violation.level) {
            (Reply::Reject(_), Level::Note) => "refuses",
            (Reply::Reject(_), _) => "fails on",
            (Reply::Ok(_), _) if content == Content::Flawed => {
                "accepts a byte outside the alphabet in"
            }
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
            found_at: self.session.raw.ledger.run,
            ..Finding::new(&self.session.judge, violation, summary, case, reply)
        };
        let verdict = self.session.judge.assess(&finding.case, &finding.actual, None);
        let repeats = verdict.is_some_and(|verdict| verdict.violation == violation);
        if repeats {
            return finding;
        }
        Finding {
            rule: Rule::Unstable(op),
            level: Level::Error,
            summary: format!(
                "fails once on {input}{} bytes, and not on a fresh process",
                show::count(failing)
            ),
            ..finding
        }
    }
}
