//! Says what has become of every candidate, and which gaps keep a verdict from covering the package.

use super::candidate::{Candidate, Seen};
use super::name::names_an_encoding;
use super::pair::Pair;
use super::survey::OUT_OF_TIME;
use super::variants::Variant;
use crate::drivers::description::{CallAccount, CallStatus};
use crate::drivers::languages::export::{ExportedFunction, LoadFailure, Route};
use crate::spec::reference::Op;
use crate::support::show;

/// The account of each candidate. The ways to call one function share one.
pub(super) fn accounts(candidates: &[Candidate], variants: &[Variant]) -> Vec<CallAccount> {
    let mut calls: Vec<CallAccount> = Vec::new();
    // A guess that led nowhere is no function of the package.
    for candidate in
        candidates.iter().filter(|it| it.export.route != Route::Guess || it.seen.is_audited())
    {
        let first =
            if let Seen::Alias(first) = candidate.seen { &candidates[first] } else { candidate };
        let has_it = |pair: &Pair| {
            pair.calls()
                .any(|it| std::ptr::eq(it.export, &first.export) || makes(&first.export, it.export))
        };
        let own =
            Vec::from_iter(variants.iter().filter(|it| has_it(&it.pair)).map(|it| it.name.clone()));
        let (status, mut reason) = match &first.seen {
            Seen::Left(status, reason) if own.is_empty() => (*status, reason.clone()),
            _ => (CallStatus::Audited, format!("it is part of {}", own.join(", "))),
        };
        if !std::ptr::eq(first, candidate) {
            reason = format!("it is the same function as {}; {reason}", first.export.path());
        }
        let name = &candidate.name;
        let is_likely = names_an_encoding(&candidate.export.name)
            || (name.is_plain && name.op.is_some() && name.radix.is_some());
        let new =
            CallAccount { call: candidate.export.path(), status, reason, is_likely, variants: own };
        match calls.iter_mut().find(|known| known.call == new.call) {
            Some(known) if new.status < known.status => *known = new,
            Some(known) => known.variants.extend(new.variants),
            None => calls.push(new),
        }
    }
    calls
}

/// Whether `method` is called on what `factory` returns.
fn makes(factory: &ExportedFunction, method: &ExportedFunction) -> bool {
    method.route == Route::Guess && method.owner.starts_with(&format!("{}(", factory.path()))
}

/// Why `pair` is no verdict on its owner: the opposite direction is there, and could not be called.
pub(super) fn missing_halves(
    pair: &Pair,
    candidates: &[Candidate],
    calls: &[CallAccount],
) -> Vec<String> {
    let is_audited = |it: &&Candidate| it.seen.is_audited();
    let is_in_pair =
        |it: &&Candidate| pair.calls().any(|call| std::ptr::eq(call.export, &it.export));
    let is_missing = |half: &&Candidate| {
        let is_uncalled = calls
            .iter()
            .any(|it| it.call == half.export.path() && it.status == CallStatus::Uncalled);
        let is_of_its_codec = |it: &Candidate| {
            let has_its_encoding =
                half.name.binds.is_some_and(|own| own.radix() == pair.format.encoding.radix());
            it.name.mirrors(&half.name) || (has_its_encoding && it.name.job.0 == half.name.job.0)
        };
        let does_its_job = |it: &Candidate| {
            // An owner is followed by the other arguments of its call.
            let is_alike = it.name.job.0.split(' ').next() == half.name.job.0.split(' ').next()
                && (it.name.radix == half.name.radix || it.name.radix.is_none());
            is_alike
                && matches!(
                    (&it.seen, half.name.op),
                    (Seen::Encodes(_), Some(Op::Encode)) | (Seen::Decodes(_), Some(Op::Decode))
                )
        };
        let is_needed = || {
            candidates.iter().filter(is_in_pair).any(is_of_its_codec)
                && !candidates.iter().filter(is_audited).any(does_its_job)
        };
        let is_codec = half.name.radix.is_some() || half.name.is_plain || half.export.is_picked;
        is_uncalled && is_codec && is_needed()
    };
    let problem = |half: &Candidate| {
        let path = half.export.path();
        format!(
            "only one direction was audited: {path} could not be called; to pass it, give {}",
            skip_flag(&path)
        )
    };
    let mut problems: Vec<String> = candidates.iter().filter(is_missing).map(problem).collect();
    problems.dedup();
    problems
}

/// A call with a plain name, such as `decode`, makes the run incomplete if no time was left to try it.
pub(super) fn time_problem(candidates: &[Candidate]) -> Option<String> {
    let is_untried = |it: &&Candidate| {
        it.name.is_plain && matches!(&it.seen, Seen::Left(_, reason) if reason == OUT_OF_TIME)
    };
    let mut paths = Vec::from_iter(candidates.iter().filter(is_untried).map(|it| it.export.path()));
    paths.dedup();
    (!paths.is_empty()).then(|| {
        format!(
            "{OUT_OF_TIME} before it tried {}; leave out those or the slow calls with --skip-call",
            show::listed(&paths)
        )
    })
}

fn skip_flag(path: &str) -> String {
    show::command(&["--skip-call", &globset::escape(path)])
}

pub(super) fn describe_failure(failure: &LoadFailure) -> String {
    format!(
        "cannot load {}: {}",
        failure.module,
        failure.why.trim().lines().take(3).collect::<Vec<_>>().join(" ")
    )
}

/// A module that cannot be loaded makes the run incomplete if it was picked, is named after an encoding, or defines what is.
pub(super) fn load_problem(failure: &LoadFailure) -> Option<String> {
    let module = failure.module.rsplit(['/', ':']).next().unwrap_or_default();
    let has_codec = failure.is_picked
        || names_an_encoding(module)
        || failure.names.iter().any(|name| names_an_encoding(name));
    has_codec.then(|| failure_with_advice(failure))
}

pub(super) fn failure_with_advice(failure: &LoadFailure) -> String {
    format!("{}; to pass it, give {}", describe_failure(failure), skip_flag(&failure.module))
}
