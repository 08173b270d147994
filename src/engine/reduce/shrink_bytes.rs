//! Makes a failing byte string shorter and simpler, by named passes.

use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};

/// Up to this length every deletion is tried, and the passes repeat until none makes progress.
const SMALL: usize = 16;
/// Calls for one input. The passes that come first gain the most.
const CALLS: usize = 400;

/// Roughly how long a witness has to be. Bugs that need different sizes are different bugs.
pub(crate) fn size_class(length: usize) -> u8 {
    u8::from(length > SMALL) + u8::from(length > 512)
}

struct Shrinker<'a> {
    best: Vec<u8>,
    /// The length of a group. Removing whole groups keeps the rest in place within theirs.
    unit: usize,
    /// The bytes to write with, simplest first.
    letters: &'a [u8],
    fails: &'a mut dyn FnMut(&[u8]) -> bool,
    calls: usize,
}

/// Shrinks `input`, which fails, towards the first string in shortlex order that still does.
pub(super) fn shrink(
    input: Vec<u8>,
    unit: usize,
    letters: &[u8],
    fails: &mut dyn FnMut(&[u8]) -> bool,
) -> Vec<u8> {
    let mut shrinker = Shrinker { best: input, unit, letters, fails, calls: 0 };
    shrinker.repeat(|it| it.cut_groups(false) | it.cut_groups(true) | it.cut_middle());
    if shrinker.best.len() > SMALL {
        // A long witness is not cut by groups again: at another length it could slide into another bug.
        shrinker.cut_part_of_a_group();
        shrinker.simplify_ranges();
    }
    if shrinker.best.len() <= SMALL {
        shrinker.repeat(|it| it.delete_runs() | it.simplify_ranges() | it.lower_letters());
    }
    shrinker.best
}

/// Shrinks the input of `case` as plain bytes, in the groups and letters of its side of `format`.
pub(crate) fn shrink_input(
    format: Format,
    case: &Case,
    fails: &mut dyn FnMut(Case) -> bool,
) -> Case {
    let bytes: Vec<u8> = (0..=255).collect();
    let (unit, letters) = match case.op {
        Op::Encode => (format.encoding.group_bytes(), &bytes[..]),
        Op::Decode => (format.encoding.group_symbols(), format.symbols()),
    };
    case.with_input(shrink(case.input.clone(), unit, letters, &mut |input| {
        fails(case.with_input(input))
    }))
}

impl Shrinker<'_> {
    fn repeat(&mut self, pass: impl Fn(&mut Self) -> bool) {
        while pass(self) {}
    }

    fn attempt(&mut self, candidate: Vec<u8>) -> bool {
        if candidate == self.best || self.calls >= CALLS {
            return false;
        }
        self.calls += 1;
        let fails = (self.fails)(&candidate);
        if fails {
            self.best = candidate;
        }
        fails
    }

    fn delete(&mut self, start: usize, count: usize) -> bool {
        let Some(rest) = self.best.get(start + count..) else { return false };
        self.attempt([&self.best[..start], rest].concat())
    }

    /// Removes as many whole groups as it can from one end: all but the last, or else by halving.
    fn cut_groups(&mut self, from_front: bool) -> bool {
        let before = self.best.len();
        let cut = |it: &mut Self, groups: usize| {
            let (count, length) = (groups * it.unit, it.best.len());
            count < length && it.delete(if from_front { 0 } else { length - count }, count)
        };
        let groups = before.saturating_sub(1) / self.unit;
        if groups > 0 && !cut(self, groups) {
            for power in (0..=groups.ilog2()).rev() {
                while cut(self, 1 << power) {}
            }
        }
        self.best.len() < before
    }

    /// Removes groups between two ends that both matter. Few places are tried, as most long inputs need their length.
    fn cut_middle(&mut self) -> bool {
        let before = self.best.len();
        for power in (0..=(before / self.unit).max(1).ilog2()).rev() {
            let count = self.unit << power;
            for quarter in 1..4 {
                let place = |it: &Self| {
                    it.best.len().saturating_sub(count) * quarter / 4 / it.unit * it.unit
                };
                while count < self.best.len() && self.delete(place(self), count) {}
            }
        }
        self.best.len() < before
    }

    fn cut_part_of_a_group(&mut self) {
        for count in (1..self.unit).rev() {
            if self.delete(self.best.len() - count, count) || self.delete(0, count) {
                return;
            }
        }
    }

    /// Removes a group, or a character of up to four bytes, at any offset.
    fn delete_runs(&mut self) -> bool {
        let before = self.best.len();
        let unit = self.unit;
        for count in (1..=unit.max(4)).rev().filter(|&count| count == unit || count <= 4) {
            for start in (0..self.best.len()).rev() {
                self.delete(start, count);
            }
        }
        self.best.len() < before
    }

    /// Overwrites letters with the simplest one: all at once, or else half by half.
    fn simplify_ranges(&mut self) -> bool {
        let (mut progress, mut misses) = (false, 0);
        let mut ranges = std::collections::VecDeque::from([(0, self.best.len())]);
        while let Some((start, end)) = ranges.pop_front().filter(|_| misses < 64) {
            let mut candidate = self.best.clone();
            candidate[start..end]
                .iter_mut()
                .filter(|byte| self.letters.contains(byte))
                .for_each(|byte| *byte = self.letters[0]);
            if candidate == self.best {
                continue;
            }
            if self.attempt(candidate) {
                progress = true;
            } else if end - start > 1 {
                misses += 1;
                ranges.extend([(start, start.midpoint(end)), (start.midpoint(end), end)]);
            }
        }
        progress
    }

    /// Lowers each letter: to a round value if one will do, and then by halving the step.
    fn lower_letters(&mut self) -> bool {
        let mut progress = false;
        for at in 0..self.best.len() {
            let Some(mut rank) = self.letters.iter().position(|&letter| letter == self.best[at])
            else {
                continue;
            };
            let mut set = |it: &mut Self, lower: usize| {
                let mut candidate = it.best.clone();
                candidate[at] = it.letters[lower];
                let fails = it.attempt(candidate);
                progress |= fails;
                fails
            };
            rank = [1, 0x20, 0x80]
                .into_iter()
                .find(|&round| round < rank && set(self, round))
                .unwrap_or(rank);
            for step in (0..8).rev().map(|power| 1 << power) {
                if step <= rank && set(self, rank - step) {
                    rank -= step;
                }
            }
        }
        progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::plan::varied;

    fn shrunk(input: Vec<u8>, unit: usize, fails: impl Fn(&[u8]) -> bool) -> (Vec<u8>, usize) {
        assert!(fails(&input));
        let (letters, mut calls) = ((0..=255).collect::<Vec<u8>>(), 0);
        let best = shrink(input, unit, &letters, &mut |candidate| {
            calls += 1;
            fails(candidate)
        });
        (best, calls)
    }

    #[test]
    fn a_trigger_is_found_anywhere_in_a_kibibyte_within_few_calls() {
        for at in [0, 1, 500, 1022] {
            let mut input = vec![7; 1024];
            input[at..at + 2].copy_from_slice(&[0xf3, 0xe9]);
            let (best, calls) = shrunk(input, 3, |data| {
                data.windows(2).any(|pair| pair[0] >= 0xf0 && pair[1] >= 0x99)
            });
            assert_eq!(best, [0xf0, 0x99]);
            assert!(calls < 200, "{calls}");
        }
    }

    #[test]
    fn a_length_threshold_is_met_exactly() {
        let (best, calls) = shrunk(varied(1024), 3, |data| data.len() >= 1001);
        assert_eq!(best, vec![0; 1001]);
        assert!(calls < 200, "{calls}");
    }

    #[test]
    fn two_far_ends_are_brought_together() {
        let input = [vec![1], vec![9; 1022], vec![2]].concat();
        assert_eq!(
            shrunk(input, 2, |data| data.starts_with(&[1]) && data.ends_with(&[2])).0,
            [1, 2]
        );
    }

    #[test]
    fn an_input_that_cannot_shrink_costs_a_bounded_number_of_calls() {
        let (best, calls) = shrunk(varied(1024), 3, |data| data == varied(1024));
        assert_eq!(best, varied(1024));
        assert!(calls < 250, "{calls}");
    }
}
