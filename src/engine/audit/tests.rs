//! Whole audits of scripted codecs.

use super::whole_plan::WHOLE_PLAN;
use super::*;
use crate::engine::codec::scripted::{Earlier, Mishap, Scripted, died, strict};
use crate::engine::codec::{Offer, Reply};
use crate::engine::connection::Connection;
use crate::engine::findings::Status;
use crate::engine::judge::{Impact, Judge};
use crate::spec::case::{Call, Case};
use crate::spec::reference::Encoding::{Ascii85, Base16, Base32, Base64, Bech32};
use crate::spec::reference::{Level, Op};

/// An audit of a sample of the plan.
pub(crate) fn sampled(format: impl Into<Format>) -> Audit {
    Audit { case_limit: Some(2_000), ..Audit::new(format) }
}

pub(crate) fn run(audit: &Audit, mut codec: Scripted) -> Report {
    audit.run_on(&mut codec, &|_, _| {})
}

/// Each finding, as `level rule: summary`.
pub(crate) fn sentences(report: &Report) -> Vec<String> {
    report.findings.iter().map(|it| format!("{} {}: {}", it.level, it.rule, it.summary)).collect()
}

fn witnesses(report: &Report) -> Vec<String> {
    report.findings.iter().map(|it| format!("{} {}", it.rule, it.case.request())).collect()
}

type Trigger = Box<dyn Fn(&Case, &Earlier) -> bool + Send>;

fn random_fault(rng: &mut fastrand::Rng) -> (Op, Trigger, fn(Reply) -> Reply) {
    let (length, byte, period) = (rng.usize(..70), rng.u8(..), rng.usize(50..3_000));
    let trigger: Trigger = match rng.u8(..8) {
        0 => Box::new(move |case, _| case.input.len() == length),
        1 => Box::new(move |case, _| case.input.len() > 20 * length),
        2 => Box::new(move |case, _| case.input.contains(&byte)),
        3 => Box::new(move |_, earlier| earlier.count % period == period - 1),
        4 => Box::new(move |_, earlier| {
            earlier.last.as_ref().is_some_and(|it| it.input.contains(&byte))
        }),
        5 => Box::new(|case, _| case.call == Call::Again),
        6 => Box::new(|case, _| case.is_stream()),
        _ => Box::new(move |case, _| case.input.len() % 4 == length % 4),
    };
    let effects: [fn(Reply) -> Reply; 7] = [
        |reply| Reply::of(reply.output().map(|output| [output, b"!"].concat())),
        |reply| Reply::Ok(reply.output().unwrap_or(b"?").to_vec()),
        |_| Reply::Reject(String::new()),
        |_| Reply::crash("index out of range"),
        |_| died(),
        |_| Reply::memory("writes past the end at a.c:1 in go"),
        |_| Reply::Hang,
    ];
    (Op::ALL[rng.usize(..2)], trigger, effects[rng.usize(..effects.len())])
}

#[test]
fn the_report_is_never_milder_than_any_verdict_in_the_ledger() {
    let mut failing = 0;
    for seed in 0..120 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let encoding = [Base16, Base32, Base64][rng.usize(..3)];
        let faults: Vec<_> = (0..rng.usize(1..=3)).map(|_| random_fault(rng)).collect();
        let (accidents, seen) = std::sync::mpsc::channel();
        let codec = Scripted::new(move |case, earlier| {
            let due =
                faults.iter().filter(|(op, trigger, _)| *op == case.op && trigger(case, earlier));
            let reply = due.fold(strict(encoding, case), |reply, (_, _, effect)| effect(reply));
            if reply.is_accident() && reply != Reply::Hang && case.call.is_plain() {
                accidents.send(case.op).unwrap();
            }
            reply
        });
        let mut codec = codec.offering(Offer::Again).offering(Offer::Chunks);
        let connection = Connection::new(&mut codec, encoding.into(), Profile::Rfc);
        let audit = Audit { case_limit: Some(500), ..Audit::new(encoding) };
        let (mut session, probed) = probe(connection, &audit.subject);
        let (report, _) = audit.run_in(&mut session, probed, &mut |_, _| {});
        let has = |op: Op, level: Level, impact: Impact| {
            report
                .findings
                .iter()
                .any(|it| it.case.op == op && it.level <= level && it.impact <= impact)
        };
        for call in session.worst.iter() {
            let verdict = call.verdict.as_ref().unwrap();
            assert!(
                has(call.case.op, verdict.violation.level, verdict.impact),
                "{seed}: {call:?}\n{report}"
            );
        }
        // The codec's own count does not rely on the ledger.
        assert!(seen.try_iter().all(|op| has(op, Level::Error, Impact::Crash)), "{seed}: {report}");
        failing += usize::from(report.status() != Status::Pass);
    }
    assert!(failing > 100, "{failing}");
}

#[test]
fn a_death_in_a_second_call_is_a_crash() {
    let dies_again = |case: &Case, _: &Earlier| match case.call {
        Call::Again => died(),
        _ => strict(Base16, case),
    };
    let report =
        run(&sampled(Base16), Scripted::new(dies_again).only(Op::Encode).offering(Offer::Again));
    assert_eq!(report.findings.len(), 1, "{report}");
    assert!(sentences(&report)[0].ends_with("if a second call follows"), "{report}");
}

#[test]
fn a_crash_in_a_probe_of_another_format_reaches_the_report() {
    let lower = Format::new(Base16).lowercase();
    let codec = Scripted::new(move |case, _| strict(lower, case)).suffering(&[(12, Mishap::Dies)]);
    let report = run(&sampled(lower), codec);
    assert_eq!(
        (report.status(), report.findings[0].impact),
        (Status::Fail, Impact::Crash),
        "{report}"
    );
}

#[test]
fn an_unstable_codec_is_shown_by_its_most_harmful_case() {
    let codec = Scripted::new(|case, earlier| {
        let follows_refusal =
            earlier.last.as_ref().is_some_and(|last| strict(Base16, last).output().is_none());
        match strict(Base16, case) {
            _ if follows_refusal => Reply::Ok(b"left over".into()),
            reply => reply,
        }
    });
    let report = run(&sampled(Base16), codec.only(Op::Decode).offering(Offer::Offset));
    assert_eq!(report.findings[0].impact, Impact::Corrupts, "{report}");
    assert!(!report.findings[0].prelude.is_empty(), "{report}");
}

#[test]
fn refusing_empty_text_hides_no_other_refusal() {
    let refusing = |is_refused: fn(&[u8]) -> bool| {
        let decode =
            move |text: &[u8]| Format::new(Base64).decode(text).ok().filter(|_| !is_refused(text));
        run(&sampled(Base64), Scripted::decoder(decode))
    };
    let both = refusing(|text| text.is_empty() || text.ends_with(b"=="));
    assert_eq!(
        witnesses(&both),
        ["decode.rejects-valid decode -", "decode.rejects-valid decode 41413d3d"]
    );
    let all = refusing(|_| true);
    assert_eq!(
        sentences(&all),
        ["error decode.rejects-valid: refuses to decode valid text of any length"]
    );
    assert_eq!(all.findings[0].input(), b"AA==");
}

#[test]
fn a_bug_at_every_multiple_of_a_length_takes_in_empty_input() {
    let encode = |data: &[u8]| {
        let extra = if data.len().is_multiple_of(3) { &b"===="[..] } else { b"" };
        [&Format::new(Base64).encode(data), extra].concat()
    };
    assert_eq!(
        witnesses(&run(&sampled(Base64), Scripted::encoder(encode))),
        ["encode.wrong-output encode -"]
    );
}

#[test]
fn failures_that_depend_on_the_address_are_one_finding() {
    let codec = Scripted::new(|case, _| {
        // A plain call's input ends at the end of a page.
        let start = if let Call::Offset(at) = case.call { at } else { case.input.len() };
        if case.input.len() >= 4 && start % 4 != 0 {
            Reply::Reject(String::new())
        } else {
            strict(Base16, case)
        }
    });
    let report = run(&sampled(Base16), codec.only(Op::Decode).offering(Offer::Offset));
    assert!(matches!(&report.findings[..], [only] if only.impact == Impact::Memory), "{report}");
}

#[test]
fn large_input_has_every_last_group_and_a_flaw() {
    let audit = Audit { case_limit: Some(WHOLE_PLAN), ..Audit::new(Base64) };
    for tail in 0..3 {
        let encode = move |data: &[u8]| {
            let is_hit = data.len() > 600_000 && data.len() % 3 == tail;
            Format::new(Base64).encode(&data[usize::from(is_hit)..])
        };
        let report = run(&audit, Scripted::encoder(encode).taking_large_input());
        assert!(
            matches!(&report.findings[..], [only] if only.input().len() % 3 == tail),
            "{report}"
        );
    }
    for limit in [60_000, 900_000] {
        let decode = move |text: &[u8]| {
            let is_kept =
                |byte: &u8| text.len() < limit || Format::new(Base64).is_symbol_or_pad(*byte);
            Format::new(Base64).decode(&Vec::from_iter(text.iter().copied().filter(is_kept))).ok()
        };
        let report = run(&audit, Scripted::decoder(decode).taking_large_input());
        assert!(
            matches!(&report.findings[..], [only] if only.impact == Impact::Lenient),
            "{report}"
        );
    }
}

#[test]
fn two_sites_are_two_findings_and_what_a_cap_leaves_out_is_counted() {
    let crashing = |message: fn(u8) -> String| {
        let codec = Scripted::new(move |case, _| match case.input[..] {
            [byte @ 1..=12] => Reply::crash(message(byte)),
            _ => strict(Base16, case),
        });
        run(&Audit { case_limit: Some(30_000), ..Audit::new(Base16) }, codec.only(Op::Encode))
    };
    let sites = crashing(|byte| format!("panic: out of range at lib.rs:{byte}"));
    assert_eq!(sites.findings.len(), 10, "{sites}");
    assert!(sites.to_string().contains("2 more causes of encode.crash"), "{sites}");
    let kinds = crashing(|byte| format!("{}Error: no", (b'A' + byte) as char));
    assert_eq!(kinds.findings.len(), 4, "{kinds}");
    assert!(kinds.to_string().contains("8 more causes of encode.crash"), "{kinds}");
    assert!(kinds.findings.iter().all(|it| it.extent.unwrap().count == 1), "{kinds}");
}

#[test]
fn a_fault_at_an_empty_chunk_is_told_beside_one_at_a_split() {
    let codec = Scripted::new(|case, _| match case.is_stream() {
        true if case.has_empty_chunk() => Reply::memory("writes at s.h:4 in at_empty"),
        true => Reply::memory("reads at s.h:3 in at_split"),
        false => strict(Base16, case),
    });
    let codec = codec.only(Op::Encode).offering(Offer::Chunks).offering(Offer::EmptyChunks);
    assert_eq!(run(&sampled(Base16), codec).findings.len(), 2);
}

#[test]
fn a_size_function_that_refuses_most_short_lengths_was_not_checked() {
    let stating_up_to = |longest: u64| {
        let codec = Scripted::new(move |case, _| match case.call {
            Call::Length(length) if length > longest => Reply::Reject(String::new()),
            Call::Length(length) => Reply::Ok(format!("{}/{}", 2 * length, u64::MAX).into()),
            _ => strict(Base16, case),
        });
        run(&sampled(Base16), codec.only(Op::Encode).offering(Offer::Length))
    };
    assert_eq!(stating_up_to(3).status(), Status::Incomplete);
    let bounded = stating_up_to(1_000_000);
    assert!(
        bounded.status() == Status::Pass && bounded.to_string().contains("size function refuses"),
        "{bounded}"
    );
}

#[test]
fn bech32_gets_long_text_without_a_separator() {
    let codec = Scripted::new(|case, _| match case.input.len() {
        85..=90 if !case.input.contains(&b'1') => Reply::memory("writes at a.c:1 in decode"),
        _ => strict(Bech32, case),
    });
    let report = run(&Audit { is_quick: true, ..Audit::new(Bech32) }, codec.only(Op::Decode));
    assert_eq!(report.findings[0].input().len(), 85, "{report}");
}

#[test]
fn ascii85_with_the_end_marker_of_pdf_has_no_error() {
    let marked = Format::new(Ascii85).with_end_marker().unwrap();
    for &op in Op::ALL {
        let codec = Scripted::new(move |case, _| {
            let reading = Judge::new(marked, Profile::Rfc).expect(case.op, &case.input);
            Reply::of(
                reading
                    .natural
                    .filter(|_| marked.inside_affixes(&case.input).is_some() || op == Op::Encode),
            )
        });
        let report = run(&sampled(Ascii85), codec.only(op));
        assert!(report.status() == Status::Pass && report.used == marked, "{report}");
    }
}

#[test]
fn one_flaw_that_is_accepted_does_not_hide_another() {
    let decode = |text: &[u8]| {
        let mut digits =
            Vec::from_iter(text.iter().copied().filter(|it| matches!(it, b'!'..=b'u' | b'z')));
        if digits.iter().filter(|&&it| it != b'z').count() % 5 == 1 {
            digits.pop();
        }
        Format::new(Ascii85).decode(&digits).ok()
    };
    let report = run(&Audit { is_quick: true, ..Audit::new(Ascii85) }, Scripted::decoder(decode));
    let rules = Vec::from_iter(report.findings.iter().map(|it| it.rule));
    assert!(rules.contains(&Rule::Symbol) && rules.contains(&Rule::Length), "{report}");
}

#[test]
fn a_pad_whose_value_never_shows_is_given_none() {
    let decode = |text: &[u8]| {
        let mut data = Vec::new();
        for group in text.chunks(4) {
            let symbols = group.split(|&it| it == b'=').next().filter(|it| it.len() > 1)?;
            let whole = [symbols, &b"AA"[..4 - symbols.len()]].concat();
            data.extend(
                &Format::new(Base64).decode(&whole).ok().filter(|it| it.len() == 3)?
                    [..symbols.len() - 1],
            );
        }
        Some(data)
    };
    let said = sentences(&run(&sampled(Base64), Scripted::decoder(decode))).join("\n");
    assert!(said.contains("ends a group at a misplaced pad") && !said.contains("value"), "{said}");
}

#[test]
fn a_dropped_byte_order_mark_is_a_note_for_strings_and_a_bug_for_bytes() {
    use crate::engine::findings::Weight;
    let bytes = Format::new(Base64);
    for (format, weight) in
        [(Format { is_for_strings: true, ..bytes }, Weight::Note), (bytes, Weight::Bug)]
    {
        let codec = Scripted::new(move |case, _| match strict(format, case) {
            Reply::Ok(data) => {
                Reply::Ok(data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&data).to_vec())
            }
            other => other,
        });
        let report = run(&Audit::new(format), codec.only(Op::Decode));
        assert_eq!(
            Vec::from_iter(report.findings.iter().map(|it| it.weight())),
            [weight],
            "{report}"
        );
    }
}

#[test]
fn an_audit_that_ends_at_its_first_error_never_passes_and_makes_few_calls() {
    let calls = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let counter = calls.clone();
    let codec = Scripted::new(move |case, _| {
        counter.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        if case.input == [7] { Reply::Ok(Vec::new()) } else { strict(Base64, case) }
    });
    let report = run(&Audit { ends_at_first_error: true, ..Audit::new(Base64) }, codec);
    assert_eq!(report.status(), Status::Incomplete);
    assert!(calls.load(std::sync::atomic::Ordering::Relaxed) < 30_000);
}
