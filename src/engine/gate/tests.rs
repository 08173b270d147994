//! The gate, on scripted codecs.

use super::Baseline;
use crate::engine::audit::Audit;
use crate::engine::audit::tests::{run, sampled};
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::codec::{InProcess, Reply};
use crate::engine::findings::{Finding, Report, Status};
use crate::engine::judge::Judge;
use crate::spec::case::Case;
use crate::spec::reference::Encoding::{Base16, Base64};
use crate::spec::reference::{Format, Op, Profile, Rule};

fn parsed(text: &str) -> Baseline {
    Baseline::parse("known.toml", text.into()).unwrap()
}

fn gate(audit: &Audit, text: &str, codec: Scripted) -> Report {
    run(&Audit { baseline: parsed(text), ..audit.clone() }, codec)
}

fn updated(audit: &Audit, text: &str, codec: Scripted) -> String {
    parsed(text).updated(&mut [gate(audit, text, codec)]).unwrap()
}

#[track_caller]
fn assert_fails(report: &Report, words: &str) {
    assert!(report.status() == Status::Fail && report.to_string().contains(words), "{report}");
}

/// A base16 codec that loses these bytes, keeps only so many, and skips those in its text.
fn losing(lost: &'static [u8], most: usize, skipped: &'static [u8]) -> Scripted {
    Scripted::new(move |case, _| {
        let (dropped, most) =
            if case.op == Op::Encode { (lost, most) } else { (skipped, usize::MAX) };
        let rest: Vec<u8> =
            case.input.iter().copied().filter(|it| !dropped.contains(it)).take(most).collect();
        strict(Base16, &case.with_input(rest))
    })
}

#[test]
fn one_waiver_does_not_hide_the_next_bug() {
    let audit = &Audit { case_limit: Some(5_000), ..Audit::new(Base16) };
    let known = &updated(audit, "", losing(b"\x07", usize::MAX, b"\n"));
    gate(audit, known, losing(b"\x07", usize::MAX, b"\n")).assert_pass();
    assert_fails(&gate(audit, known, losing(b"\x07", 200, b"\n")), "201 bytes");
    assert_fails(
        &gate(audit, known, losing(b"\x07\x09", usize::MAX, b"\n")),
        "reaches more inputs",
    );
    assert_fails(&gate(audit, known, losing(b"\x07", usize::MAX, b"\n!")), "reaches more inputs");
    assert_fails(
        &gate(audit, known, losing(b"", usize::MAX, b"\n")),
        "no longer behaves as recorded",
    );
}

/// A strict base64 decoder, with the bugs that are named.
fn buggy(bugs: String) -> Scripted {
    let codec = Scripted::new(move |case, earlier| {
        let has = |bug: &str| bugs.split(' ').any(|it| it == bug);
        let mut text = case.input.clone();
        for byte in text.iter_mut().skip(40) {
            if (has("stray") && *byte == b'!') || (has("high") && *byte > 127) {
                *byte = b'B';
            }
        }
        let Ok(mut data) = Format::new(Base64).decode(&text) else {
            return Reply::Reject(String::new());
        };
        if has("remembers") && earlier.last == Some(Case::decode("Zg==")) {
            data.push(b'!');
        } else if has("tires") && earlier.count > 1_500 {
            data.reverse();
        } else if has(&data.len().to_string()) {
            data.pop();
        }
        Reply::Ok(data)
    });
    codec.only(Op::Decode)
}

#[test]
fn a_second_bug_that_groups_with_a_waived_one_fails_the_gate() {
    let audit = &Audit { case_limit: Some(30_000), ..Audit::new(Base64) };
    for (first, second, words) in [
        ("57", "100", "second bug"),
        ("stray", "high", "second bug"),
        ("remembers", "tires", "decode.unstable"),
    ] {
        let known = &updated(audit, "", buggy(first.into()));
        gate(&audit.clone().seed(5), known, buggy(first.into())).assert_pass();
        assert_fails(&gate(audit, known, buggy(format!("{first} {second}"))), words);
    }
}

#[test]
fn a_waived_bug_stays_green_under_another_seed_sample_or_budget() {
    for name in ["base64url-replaces-once", "base64-vector-hole", "base16-vector-lane"] {
        let codec = crate::drivers::builtin::find(&format!("faulty/{name}")).unwrap();
        let report = |text: &str, seed, case_limit, millis| {
            let audit = Audit::new(codec.format)
                .seed(seed)
                .budget(std::time::Duration::from_millis(millis));
            Audit { baseline: parsed(text), case_limit, ..audit }
                .run_on(&mut InProcess::new(codec), &|_, _| {})
        };
        for (written, runs) in [
            (None, [(7, None, 100), (0, Some(900), 0)]),
            (Some(40_000), [(2, None, 0), (0, Some(700), 0)]),
        ] {
            let known = parsed("").updated(&mut [report("", 0, written, 0)]).unwrap();
            runs.into_iter().for_each(|(seed, limit, millis)| {
                report(&known, seed, limit, millis).assert_pass()
            });
        }
    }
}

#[test]
fn another_wire_format_or_a_lost_direction_fails_a_gate_without_findings() {
    let (audit, padded) = (&sampled(Base64), Format::new(Base64));
    let speaking = |format: Format| Scripted::new(move |case, _| strict(format, case));
    let known = &updated(audit, "", speaking(padded));
    assert!(
        known.contains("[[audited]]") && known.contains(r#"operations = ["encode", "decode"]"#),
        "{known}"
    );
    gate(audit, known, speaking(padded)).assert_pass();
    assert_eq!(updated(audit, known, speaking(padded)), *known);
    assert_fails(&gate(audit, known, speaking(padded.wrap(76))), "now writes base64 --wrap 76");
    assert_fails(&gate(audit, known, speaking(padded).only(Op::Encode)), "its decode call");
    gate(audit, "format = 1", speaking(padded.wrap(76))).assert_pass();

    let wrapped = &updated(audit, known, speaking(padded.wrap(76)));
    assert!(wrapped.contains("wire = { wrap = 76 }"), "{wrapped}");
    gate(audit, wrapped, speaking(padded.wrap(76))).assert_pass();
}

#[test]
fn a_codec_that_is_gone_fails_the_gate_until_an_update_takes_it_out() {
    let known = parsed(&updated(&sampled(Base16), "", losing(b"\x07", usize::MAX, b"")));
    assert!(known.vanished(|_, _| false, &[]).is_empty());
    let mut gone = known.vanished(|_, _| true, &[]);
    assert_fails(&gone[0], "no longer does");
    assert!(!known.updated(&mut gone).unwrap().contains("[["));
    gone[0].assert_pass();
}

#[test]
fn slowness_gets_an_entry_only_where_it_is_an_error() {
    let written = |profile: Profile| {
        let (audit, judge) = (sampled(Base16).profile(profile), Judge::new(Base16.into(), profile));
        let mut report = gate(&audit, "", losing(b"", usize::MAX, b""));
        let (rule, case) = (Rule::Slow(Op::Decode), Case::decode([b' '; 5_000]));
        report.findings.push(Finding::new(
            &judge,
            judge.breach(rule),
            String::new(),
            case,
            Reply::Hang,
        ));
        let finding = report.findings[0].clone();
        parsed(&parsed("").updated(&mut [report]).unwrap()).lists("codec", &finding)
    };
    assert!(written(Profile::Canonical) && !written(Profile::Rfc));
}
