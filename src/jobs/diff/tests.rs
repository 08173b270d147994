//! Comparisons of scripted codecs.

use super::*;
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::findings::Status;
use crate::engine::gate::Baseline;
use crate::spec::reference::Encoding::{Base16, Base45, Base58, Base58Check};
use crate::spec::reference::{Format, Op, Profile};

/// A base16 codec whose decoder skips these bytes.
fn skipping(skipped: &'static [u8]) -> Scripted {
    Scripted::new(move |case, _| {
        let is_kept = |byte: &u8| case.op == Op::Encode || !skipped.contains(byte);
        strict(Base16, &case.with_input(Vec::from_iter(case.input.iter().copied().filter(is_kept))))
    })
}

/// The codecs are called `a`, `b` and so on.
fn compared(
    format: impl Into<Format>,
    mut codecs: Vec<Scripted>,
    case_limit: Option<usize>,
    known: &str,
) -> (Comparison, String) {
    let format = format.into();
    let baseline = Baseline::parse("known.toml", known.into()).unwrap();
    let waivers = &Waiver::read_all(&baseline).unwrap();
    let side = |name: char| Side { codec: name.into(), version: "1".into(), format };
    let sides = ('a'..).take(codecs.len()).map(side).collect();
    let connections =
        codecs.iter_mut().map(|codec| Connection::new(codec, format, Profile::Rfc)).collect();
    let comparison =
        diff(sides, connections, &Options { seed: 0, case_limit, sample: None, waivers });
    let updated = comparison.clone().update(&baseline, waivers).unwrap();
    (comparison, updated)
}

fn sampled(codecs: Vec<Scripted>, known: &str) -> (Comparison, String) {
    compared(Base16, codecs, Some(1_000), known)
}

#[test]
fn codecs_that_never_differ_are_one_group() {
    let (comparison, _) = sampled(vec![skipping(b""), skipping(b" "), skipping(b"")], "");
    assert_eq!(
        (comparison.status(), comparison.groups()),
        (Status::Fail, vec![vec![0, 2], vec![1]])
    );
    assert!(
        comparison
            .differences
            .iter()
            .all(|it| it.key.kind == Disagreement::OneAccepts && it.replies.len() == 3)
    );
}

#[test]
fn what_one_writes_and_another_misreads_comes_first() {
    let swapping = Scripted::new(|case, _| match strict(Base16, case) {
        Reply::Ok(data) if case.op == Op::Decode => Reply::Ok(data.into_iter().rev().collect()),
        reply => reply,
    });
    let (comparison, _) = sampled(vec![skipping(b" "), swapping], "");
    let first = &comparison.differences[0];
    assert_eq!((first.key.kind, first.case.input.len()), (Disagreement::Misread, 2));
}

#[test]
fn a_baseline_waives_each_pair_and_notices_a_new_one_and_a_stale_one() {
    let pair = || vec![skipping(b""), skipping(b" ")];
    let known = &sampled(pair(), "").1.replace("reason = \"\"", "reason = \"legacy\" # kept");
    let (comparison, again) = sampled(pair(), known);
    assert_eq!((comparison.status(), &again), (Status::Pass, known));
    assert_eq!(comparison.differences[0].waived.as_deref(), Some("legacy"));
    assert_eq!(
        sampled(vec![skipping(b""), skipping(b" "), skipping(b"-")], known).0.status(),
        Status::Fail
    );
    assert!(
        sampled(vec![skipping(b""), skipping(b"")], known).0.stale[0].ends_with("no longer holds")
    );
}

#[test]
fn a_waived_difference_that_spreads_fails() {
    let accepting = |texts: &'static [&str]| {
        let is_taken = move |text: &[u8]| texts.iter().any(|it| it.as_bytes() == text);
        Scripted::decoder(move |text| {
            Format::new(Base45).decode(text).ok().or(is_taken(text).then(Vec::new))
        })
    };
    let known = compared(Base45, vec![accepting(&[]), accepting(&["0"])], None, "").1;
    let status = |texts, limit| {
        compared(Base45, vec![accepting(&[]), accepting(texts)], limit, &known).0.status()
    };
    assert_eq!(status(&["0"], Some(300)), Status::Pass);
    assert_eq!(status(&["0", "1"], Some(300)), Status::Fail);
    assert_eq!(status(&["1"], None), Status::Fail);
}

#[test]
fn codecs_without_a_common_case_are_incomplete() {
    let (comparison, _) = sampled(vec![skipping(b""), Scripted::new(|_, _| Reply::Skip)], "");
    assert_eq!((comparison.status(), comparison.groups().len()), (Status::Incomplete, 0));
}

#[test]
fn decoders_that_accept_next_to_nothing_are_incomplete() {
    let checking = || Scripted::decoder(|text| Format::new(Base58Check).decode(text).ok());
    let (vacuous, _) = compared(Base58, vec![checking(), checking()], Some(5_000), "");
    assert!(vacuous.problems[0].starts_with("a accepts only "), "{:?}", vacuous.problems);
    assert_eq!(
        compared(Base58Check, vec![checking(), checking()], Some(5_000), "").0.status(),
        Status::Pass
    );
}
