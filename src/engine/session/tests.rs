//! What the ledger says of codecs that die, hang or skip.

use super::*;
use crate::engine::codec::Offer;
use crate::engine::codec::scripted::{Mishap, Scripted, died, strict};
use crate::engine::connection::{Ledger, Unchecked};
use crate::engine::judge::Impact;
use crate::spec::case::Case;
use crate::spec::reference::Encoding::Base16;
use crate::spec::reference::Op;

fn correct() -> Scripted {
    Scripted::new(|case, _| strict(Base16, case))
}

fn bytes() -> impl Iterator<Item = Case> {
    (0..=255).map(|byte| Case::encode([byte, 0]))
}

/// What a sweep leaves behind.
struct AfterSweep {
    ledger: Ledger,
    worst: WorstVerdicts,
    /// Those that reached the sink.
    replies: Vec<Reply>,
}

fn swept(mut codec: Scripted, cases: impl IntoIterator<Item = Case>) -> AfterSweep {
    let mut session = Session::unprobed(&mut codec, Base16.into(), Profile::Rfc);
    let mut replies = Vec::new();
    session.sweep(cases, &mut |call| replies.push(call.reply.clone()));
    AfterSweep { ledger: session.raw.ledger, worst: session.worst, replies }
}

#[test]
fn a_sweep_goes_on_past_a_death() {
    let AfterSweep { ledger, replies, .. } =
        swept(correct().suffering(&[(7, Mishap::Dies)]), bytes());
    assert_eq!((ledger.run, &replies[6], ledger.problems().len()), (256, &died(), 0));
}

#[test]
fn a_time_out_that_does_not_repeat_is_no_verdict_and_is_named() {
    let AfterSweep { ledger, worst, replies } =
        swept(correct().suffering(&[(7, Mishap::Stalls)]), bytes());
    assert_eq!((replies.len(), worst.iter().count()), (256, 0));
    assert!(ledger.unchecked().contains(&Unchecked::Stalls(1)));
}

#[test]
fn a_codec_that_always_breaks_is_given_up_and_the_run_is_incomplete() {
    for reply in [died(), Reply::Hang] {
        let AfterSweep { ledger, worst, replies } =
            swept(Scripted::new(move |_, _| reply.clone()), bytes());
        assert!((1..=10).contains(&replies.len()) && ledger.is_cut_short());
        assert!(ledger.problems()[0].contains("encode cases did not run"));
        assert_eq!(worst.iter().next().unwrap().verdict.as_ref().unwrap().impact, Impact::Crash);
    }
}

#[test]
fn a_protocol_error_halts_the_session() {
    let AfterSweep { ledger, .. } =
        swept(correct().suffering(&[(3, Mishap::BreaksProtocol)]), bytes());
    assert_eq!(ledger.problems(), ["stopped after 2 cases: protocol error"]);
}

#[test]
fn skipping_valid_input_or_invalid_text_or_the_streams_of_one_direction_is_incomplete() {
    let problems = |skips: fn(&Case) -> bool| {
        let script =
            move |case: &Case, _: &_| if skips(case) { Reply::Skip } else { strict(Base16, case) };
        let wholes = [Case::encode("ab"), Case::decode("6162"), Case::decode("zz")];
        let cases = wholes.into_iter().flat_map(|case| [case.clone(), case.in_chunks_of(1)]);
        swept(Scripted::new(script).offering(Offer::Chunks), cases).ledger.problems().concat()
    };
    assert_eq!(problems(|_| false), "");
    assert!(problems(|case| case.input == b"6162").contains("skips valid input"));
    assert!(problems(|case| case.input == b"zz").contains("skips all invalid text"));
    assert!(
        problems(|case| case.is_stream() && case.op == Op::Decode)
            .contains("every stream to decode")
    );
}

#[test]
fn the_worst_level_of_each_impact_is_kept_with_its_first_short_case() {
    let lenient = Scripted::new(|_, _| Reply::Ok(vec![0xab]));
    let AfterSweep { worst, .. } =
        swept(lenient, ["ab", "A B", "A  B", "00", "0"].map(Case::decode));
    let kept: Vec<&[u8]> = worst.iter().map(|call| &call.case.input[..]).collect();
    assert_eq!(kept, [&b"00"[..], b"0", b"A B"]);
}
