//! Compares the other builds of a module with the one that was searched. One that differs is audited too.

use super::bench::Bench;
use super::pair::Pair;
use crate::drivers::languages::export::{Build, ExportedFunction};
use crate::drivers::languages::trial::{Attempt, Caller, Returned};
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// It does not load, or has no such call.
    Unknown,
    Differs,
}

fn inputs(format: Format, op: Op) -> Vec<Vec<u8>> {
    let lengths = (0..=64).chain([700]);
    let data =
        lengths.flat_map(|length| [plan::varied(length), vec![0; length], vec![0xff; length]]);
    let mut cases = Vec::from_iter(data.map(|data| Case::valid(format, op, format.fitted(data))));
    cases.extend(plan::vector_cases(format));
    cases.extend(dialect::most_telling(format).into_iter().map(Case::decode));
    cases.into_iter().filter(|case| case.op == op).map(|case| case.input).collect()
}

fn in_build(export: &ExportedFunction, build: &Build) -> ExportedFunction {
    ExportedFunction { import: build.import.clone(), ..export.clone() }
}

/// How the build answers the calls of each pair. A pair of another module has no result.
pub(super) fn compare(bench: &mut Bench, pairs: &[Pair], build: &Build) -> Vec<Option<Likeness>> {
    let is_its_call = |call: &Attempt| call.export.import == build.of;
    let calls = Vec::from_iter(
        pairs.iter().flat_map(Pair::calls).filter(is_its_call).map(|it| in_build(it.export, build)),
    );
    let has_loaded = !build.import.is_empty() && bench.load(&calls).is_ok();
    let mut results = Vec::new();
    for pair in pairs {
        let likeness = |call: Attempt| {
            let mut results_of = |export: &ExportedFunction| {
                let way =
                    bench.ways(export).into_iter().find(|way| std::ptr::eq(way.form, call.form))?;
                Some(bench.call_all(way.number, &inputs(pair.format, call.form.op)))
            };
            let other = if has_loaded { results_of(&in_build(call.export, build)) } else { None };
            match other {
                Some(other) if other.iter().any(|it| *it != Returned::Nothing) => {
                    let outputs = |results: Vec<Returned>| {
                        Vec::from_iter(results.into_iter().map(Returned::output))
                    };
                    if results_of(call.export).map(outputs) == Some(outputs(other)) {
                        Likeness::Same
                    } else {
                        Likeness::Differs
                    }
                }
                _ => Likeness::Unknown,
            }
        };
        let all = Vec::from_iter(pair.calls().filter(is_its_call).map(likeness));
        results.push(if all.contains(&Likeness::Unknown) {
            Some(Likeness::Unknown)
        } else {
            all.into_iter().max()
        });
    }
    results
}
