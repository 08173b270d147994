//! Where codecs disagree with each other. None has to be right.

mod agreement;
mod cause;
mod compare;
mod comparison;
mod difference;
mod plan;
mod reduce;
mod start;
mod sweep;
#[cfg(test)]
mod tests;
mod waivers;
mod witnesses;

pub(crate) use agreement::{AgreeingCall, agreeing_calls};
pub(crate) use comparison::{Comparison, Side};
pub(crate) use difference::{Difference, Disagreement};
use reduce::Reducer;
pub(crate) use start::{check_comparable, compare};
use sweep::{Sweep, TextCounts};
pub(crate) use waivers::Waiver;

use crate::engine::connection::Connection;
use crate::support::show;

pub(crate) struct Options<'a> {
    pub(crate) seed: u64,
    pub(crate) case_limit: Option<usize>,
    /// A token of the user's, from which witnesses are built.
    pub(crate) sample: Option<&'a [u8]>,
    pub(crate) waivers: &'a [Waiver],
}

/// Runs the plan on every side, and then finds a witness for each difference. There is one connection for each side.
fn diff(sides: Vec<Side>, mut connections: Vec<Connection>, options: &Options) -> Comparison {
    let mut result = Comparison { sides, seed: options.seed, ..Comparison::default() };
    let is_costly = connections.iter().any(|connection| connection.abilities.costly);
    let lists = plan::of_comparison(&mut result, options, is_costly);

    let mut sweep = Sweep::new(&mut connections, &mut result);
    for list in lists {
        sweep.run(list);
    }
    let Sweep { candidates, without_sample, texts, .. } = sweep;

    let mut stored = result.clone();

    Reducer { options, connections: &mut connections, candidates, result: &mut result }.run();
    if options.sample.is_some() {
        let options = &Options { sample: None, ..*options };
        Reducer {
            options,
            connections: &mut connections,
            candidates: without_sample,
            result: &mut stored,
        }
        .run();
        result.without_sample = Some(stored.differences);
    }

    for (side, connection) in connections.iter_mut().enumerate() {
        connection.ledger.left_out = result.left_out;
        add_gaps(&mut result, side, connection, texts[side]);
    }
    if result.compared == 0 {
        result.problems.push("there is no case that two codecs can run".into());
    }
    result
}

/// Adds what was not checked of one side, and what makes the run incomplete.
fn add_gaps(result: &mut Comparison, side: usize, connection: &Connection, texts: TextCounts) {
    let name = show::line(&result.sides[side].codec);
    for problem in connection.ledger.problems() {
        result.problems.push(format!("{name}: {problem}"));
    }
    if texts.are_nearly_all_refused() {
        result.problems.push(format!(
            "{name} accepts only {} of {}, so agreement would show nothing; check that its encoding is {}, and whether its text has a checksum or a prefix",
            show::count(texts.accepted),
            show::counted(texts.answered, "text"),
            result.sides[side].format
        ));
    }
    for item in connection.ledger.unchecked() {
        match result.unchecked.iter_mut().find(|(_, known)| *known == item) {
            Some((sides, _)) => sides.push(side),
            None => result.unchecked.push((vec![side], item)),
        }
    }
}
