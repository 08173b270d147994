//! A finding on its way from the audit to a vector, a check and a gate, without a process.

use super::check;
use crate::drivers::builtin::{self, Builtin};
use crate::engine::audit::Audit;
use crate::engine::audit::tests::sampled;
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::codec::{InProcess, Offer, Reply, Runner};
use crate::engine::findings::{Report, Status};
use crate::engine::gate::Baseline;
use crate::spec::case::{Call, Case};
use crate::spec::reference::Encoding::Base16;
use crate::spec::reference::{DataAs, Format, Level, Op, Wire};
use crate::spec::vectors::{Assumed, Vector, VectorFile};

fn run(audit: &Audit, runner: &mut dyn Runner) -> Report {
    audit.run_on(runner, &|_, _| {})
}

/// The report's vectors, as they read back from a file. The reference has to agree with them.
fn saved(audit: &Audit, report: &Report) -> Vec<Vector> {
    let text = Report::vector_file([report]).to_json();
    let file = VectorFile::parse("found.json", text.into_bytes(), Assumed::default()).unwrap();
    check::reference(&audit.subject, &file.vectors).assert_pass();
    file.vectors
}

/// The whole plan is run only for a fault that a sample of it misses.
fn assert_found_once(codec: &Builtin) {
    let mut audit = sampled(codec.format).name(codec.name, codec.version);
    let mut report = run(&audit, &mut InProcess::new(*codec));
    if report.findings.is_empty() {
        audit.case_limit = None;
        report = run(&audit, &mut InProcess::new(*codec));
    }
    assert!(report.status() == Status::Fail && report.findings.len() == 1, "{report}");
    let check = check::codec(&audit.subject, &saved(&audit, &report), &mut InProcess::new(*codec));
    assert_eq!(check.status(), Status::Fail, "{check}");
}

#[test]
fn every_planted_fault_is_found_once_and_its_saved_vector_fails_it() {
    let faults = Vec::from_iter(builtin::all().filter(|codec| codec.name.starts_with("faulty/")));
    assert!(faults.len() > 90);
    faults.into_iter().for_each(assert_found_once);
}

/// `codec` makes the faulty codec or its correct twin. The faulty one has one error, of this rule.
#[track_caller]
fn assert_survives(format: impl Into<Format>, rule: &str, codec: impl Fn(bool) -> Scripted) {
    let audit = sampled(format);
    let mut report = run(&audit, &mut codec(true));
    let [error] = report.open(Level::Error)[..] else { panic!("{report}") };
    assert_eq!(error.rule.to_string(), rule, "{report}");
    run(&audit, &mut codec(false)).assert_pass();

    let vectors = saved(&audit, &report);
    let faulty = check::codec(&audit.subject, &vectors, &mut codec(true));
    assert_eq!(faulty.status(), Status::Fail, "{faulty}");
    check::codec(&audit.subject, &vectors, &mut codec(false)).assert_pass();

    let mut gate = Audit { baseline: Baseline::empty_file(), ..audit };
    report = run(&gate, &mut codec(true));
    let text = gate.baseline.updated([&mut report]).unwrap();
    gate.baseline = Baseline::parse("known.toml", text).unwrap();
    run(&gate, &mut codec(true)).assert_pass();
    let mended = run(&gate, &mut codec(false));
    assert!(!mended.stale.is_empty(), "{mended}");
}

/// A base16 codec that gives other output for the cases of `op` that are hit, if it is faulty.
fn spoilt(op: Op, is_faulty: bool, is_hit: fn(&Case) -> bool) -> Scripted {
    let script = move |case: &Case, _: &_| match (strict(Base16, case), &case.call) {
        (Reply::Ok(output), _) if is_faulty && is_hit(case) && !output.is_empty() => {
            Reply::Ok(vec![b'?'; output.len()])
        }
        (Reply::Ok(output), &Call::Buffer(size)) if size < output.len() => {
            Reply::Reject(String::new())
        }
        (reply, _) => reply,
    };
    Scripted::new(script).only(op)
}

#[test]
fn a_fault_of_a_codec_for_strings_survives() {
    let format = Wire { data_as: Some(DataAs::Str), ..Wire::default() }.apply(Base16);
    let has_four_bytes = |case: &Case| case.input.iter().any(|&byte| byte >= 0xf0);
    assert_survives(format, "encode.wrong-output", |is_faulty| {
        spoilt(Op::Encode, is_faulty, has_four_bytes)
    });
}

#[test]
fn a_fault_at_an_empty_chunk_survives() {
    assert_survives(Base16, "decode.chunking", |is_faulty| {
        spoilt(Op::Decode, is_faulty, Case::has_empty_chunk)
            .offering(Offer::Chunks)
            .offering(Offer::EmptyChunks)
    });
}

#[test]
fn a_fault_in_a_short_buffer_survives() {
    let is_short =
        |case: &Case| matches!(case.call, Call::Buffer(size) if size < 2 * case.input.len());
    assert_survives(Base16, "encode.buffer", |is_faulty| {
        spoilt(Op::Encode, is_faulty, is_short).offering(Offer::Into)
    });
}

#[test]
fn a_fault_at_an_offset_survives() {
    let is_odd = |case: &Case| matches!(case.call, Call::Offset(at) if at % 2 == 1);
    assert_survives(Base16, "encode.memory", |is_faulty| {
        spoilt(Op::Encode, is_faulty, is_odd).offering(Offer::Offset)
    });
}

#[test]
fn a_fault_in_place_survives() {
    let is_in_place = |case: &Case| case.call == Call::InPlace;
    assert_survives(Base16, "decode.buffer", |is_faulty| {
        spoilt(Op::Decode, is_faulty, is_in_place).offering(Offer::InPlace)
    });
}

#[test]
fn a_fault_of_a_size_function_survives() {
    assert_survives(Base16, "encode.buffer", |is_faulty| {
        let script = move |case: &Case, _: &_| {
            let Some(length) = case.call.length() else { return strict(Base16, case) };
            let size = match length.checked_mul(2) {
                Some(size) if is_faulty => size % (1 << 32),
                Some(size) => size,
                None => u64::MAX,
            };
            Reply::Ok(format!("{size}/{}", u64::MAX).into_bytes())
        };
        Scripted::new(script).only(Op::Encode).offering(Offer::Length)
    });
}

#[test]
fn a_race_survives() {
    assert_survives(Base16, "encode.race", |is_faulty| {
        // The first chunk is the input, and the last its rival.
        let script = move |case: &Case, _: &_| match case.chunks().last() {
            Some(rival) if is_faulty => strict(Base16, &Case::encode(rival)),
            _ => strict(Base16, case),
        };
        Scripted::new(script).only(Op::Encode).with_threads(2)
    });
}
