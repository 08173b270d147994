//! The gate, on scripted codecs.

use super::Baseline;
use crate::engine::audit::Audit;
use crate::engine::audit::tests::{run, sampled};
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::codec::{InProcess, Offer, Reply, Runner};
use crate::engine::findings::{Finding, Origin, Report, Status};
use crate::engine::judge::Judge;
use crate::spec::case::Case;
use crate::spec::reference::Encoding::{Base16, Base58Check, Base64, Bech32m};
use crate::spec::reference::{Format, Level, Op, Profile, Rule};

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
        ("stray", "high", "error[decode.symbol]"),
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
        parsed("").updated(&mut [report]).unwrap().contains("decode.slow")
    };
    assert!(written(Profile::Canonical) && !written(Profile::Rfc));
}

/// One scripted fault of a codec.
#[derive(Clone, Copy, Debug)]
struct Fault {
    op: Op,
    trigger: Trigger,
    effect: Effect,
}

#[derive(Clone, Copy, Debug)]
enum Trigger {
    Length(usize),
    Longer(usize),
    Tail(usize),
    Byte(u8),
    /// Invalid text with this byte.
    Foreign(u8),
    Streams,
    Threads,
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    Cuts,
    Changes,
    Refuses,
    Crashes,
}

impl Fault {
    fn random(rng: &mut fastrand::Rng, op: Op) -> Self {
        let trigger = match rng.u8(..7) {
            0 => Trigger::Length(rng.usize(1..100)),
            1 => Trigger::Longer(rng.usize(10..3_000)),
            2 => Trigger::Tail(rng.usize(..3)),
            3 => Trigger::Foreign(*rng.choice(b" \n!-.\x80").unwrap()),
            4 => Trigger::Streams,
            5 => Trigger::Threads,
            _ => Trigger::Byte(rng.u8(..)),
        };
        let effect =
            rng.choice([Effect::Cuts, Effect::Changes, Effect::Refuses, Effect::Crashes]).unwrap();
        Self { op, trigger, effect }
    }

    /// `data` is what the input is or stands for, if it is valid.
    fn applied(self, case: &Case, data: Option<&[u8]>, reply: Reply) -> Reply {
        let is_hit = match (self.trigger, data) {
            _ if case.op != self.op => false,
            (Trigger::Streams, _) => case.is_stream(),
            (Trigger::Threads, _) => case.call.is_threaded(),
            (Trigger::Foreign(byte), None) if case.input.contains(&byte) => {
                let rest = Vec::from_iter(case.input.iter().copied().filter(|&it| it != byte));
                return match self.effect {
                    Effect::Crashes => Reply::crash("index out of range"),
                    _ => strict(Base64, &Case::decode(rest)),
                };
            }
            (Trigger::Length(length), Some(data)) => data.len() == length,
            (Trigger::Longer(length), Some(data)) => data.len() > length,
            (Trigger::Tail(tail), Some(data)) => data.len() % 3 == tail,
            (Trigger::Byte(byte), Some(data)) => data.contains(&byte),
            _ => false,
        };
        match (self.effect, reply.output()) {
            _ if !is_hit => reply,
            (Effect::Cuts, Some([start @ .., _])) => Reply::Ok(start.into()),
            (Effect::Changes, Some([first, rest @ ..])) => Reply::Ok([&[first ^ 1], rest].concat()),
            (Effect::Refuses, _) => Reply::Reject(String::new()),
            (Effect::Crashes, _) => Reply::crash("index out of range"),
            _ => reply,
        }
    }
}

/// A base64 codec with the operation of these faults.
fn with_faults(faults: &[Fault]) -> Scripted {
    let (op, faults) = (faults[0].op, faults.to_vec());
    let codec = Scripted::new(move |case, _| {
        let right = strict(Base64, case);
        let data = if op == Op::Encode { Some(&case.input[..]) } else { right.output() };
        faults.iter().fold(right.clone(), |reply, fault| fault.applied(case, data, reply))
    });
    codec.only(op).offering(Offer::Chunks).with_threads(2)
}

/// Whether the second fault changes any result of the first, among those of its own witnesses.
fn shows_behind(first: Fault, second: Fault, alone: &Report) -> bool {
    let reply =
        |faults: &[Fault], case: &Case| with_faults(faults).call(case.op, &case.input, &case.call);
    alone
        .open(Level::Error)
        .iter()
        .any(|it| !reply(&[first], &it.case).same_as(&reply(&[first, second], &it.case)))
}

#[test]
fn any_second_fault_that_an_audit_finds_alone_fails_the_gate_and_no_other_seed_does() {
    let written = Audit { case_limit: Some(4_000), ..Audit::new(Base64) };
    let mut caught = 0;
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let op = Op::ALL[rng.usize(..2)];
        let (first, second) = (Fault::random(rng, op), Fault::random(rng, op));
        let known = &updated(&written, "", with_faults(&[first]));
        let sample = Audit { case_limit: Some(600), ..written.clone() };
        let audit = rng.choice([&written, &sample]).unwrap().clone().seed(seed % 3);

        let unchanged = gate(&audit, known, with_faults(&[first]));
        assert_eq!(unchanged.status(), Status::Pass, "{seed}: {first:?}\n{unchanged}");
        let alone = run(&audit, with_faults(&[second]));
        let is_same_race =
            matches!((first.trigger, second.trigger), (Trigger::Threads, Trigger::Threads));
        if shows_behind(first, second, &alone) && !is_same_race {
            let both = gate(&audit, known, with_faults(&[first, second]));
            assert_eq!(both.status(), Status::Fail, "{seed}: {first:?} {second:?}\n{both}");
            caught += 1;
        }
    }
    assert!(caught > 30, "{caught}");
}

#[test]
fn a_waived_fault_hides_none_at_a_large_size_even_from_a_quick_run() {
    let fault = |trigger, effect| Fault { op: Op::Encode, trigger, effect };
    let codec = |faults: &[Fault]| with_faults(faults).taking_large_input();
    let written = Audit { case_limit: Some(100_000), ..Audit::new(Base64) };
    let quick = Audit { case_limit: None, is_quick: true, ..written.clone() };
    let second = fault(Trigger::Longer(900_000), Effect::Cuts);
    for trigger in [Trigger::Byte(7), Trigger::Longer(200), Trigger::Longer(500_000)] {
        let first = fault(trigger, Effect::Changes);
        let known = &updated(&written, "", codec(&[first]));
        gate(&quick, known, codec(&[first])).assert_pass();
        assert_eq!(
            gate(&quick, known, codec(&[first, second])).status(),
            Status::Fail,
            "{first:?}"
        );
    }
}

#[test]
fn a_sample_is_repeated_only_when_it_is_in_doubt() {
    let written = Audit { case_limit: Some(20_000), ..Audit::new(Base16) };
    let sample = &sampled(Base16);
    let skipping = |skipped| losing(b"", usize::MAX, skipped);
    let known = &updated(&written, "", skipping(b"\n"));
    let habit = gate(sample, known, skipping(b"\n"));
    let wider = gate(sample, known, skipping(b"\n\t"));
    assert_eq!((habit.status(), wider.status()), (Status::Pass, Status::Fail));
    assert!(2 * habit.run < wider.run, "{habit}{wider}");
}

#[test]
fn an_entry_without_a_footprint_covers_only_what_shrinks_to_its_witness() {
    let audit = &Audit { case_limit: Some(30_000), ..Audit::new(Base64) };
    let written = updated(audit, "", buggy("100".into()));
    let lines = written.lines().filter(|line| !line.starts_with("footprint"));
    let known = &Vec::from_iter(lines).join("\n");
    gate(audit, known, buggy("100".into())).assert_pass();
    assert_fails(&gate(audit, known, buggy("57 100".into())), "in 76 bytes");
}

#[test]
fn a_bug_that_only_a_search_meets_is_not_taken_for_a_waived_one_of_its_rule() {
    const MAGIC: &[u8] = b"\xde\xad\xbe\xef";
    let codec = |has_magic: bool| {
        Scripted::encoder(move |data| {
            let is_cut = data.contains(&7) || (has_magic && data.starts_with(MAGIC));
            Format::new(Base16).encode(&data[usize::from(is_cut)..])
        })
    };
    let audit = sampled(Base16);
    let audit = Audit { baseline: parsed(&updated(&audit, "", codec(false))), ..audit };
    let searched = |mut codec: Scripted| {
        after_search(&audit, &mut codec, &[MAGIC, b"a long way to \x07"].map(Case::encode))
    };
    searched(codec(false)).assert_pass();
    assert_fails(&searched(codec(true)), "deadbeef");
}

#[test]
fn a_waived_checksum_bug_stays_green_under_another_seed_and_hides_no_second_one() {
    /// It takes any symbol at this distance from the end.
    fn ignoring(distances: &'static [usize]) -> Scripted {
        let format = Format::new(Bech32m);
        Scripted::new(move |case, _| {
            let mut replies = vec![strict(format, case)];
            for at in distances
                .iter()
                .filter_map(|it| case.input.len().checked_sub(*it))
                .filter(|_| case.op == Op::Decode)
            {
                for &symbol in format.symbols().iter().filter(|_| format.is_symbol(case.input[at]))
                {
                    let mut text = case.input.clone();
                    text[at] = symbol;
                    replies.extend(
                        format.decode(&text).ok().map(|_| strict(format, &case.with_input(text))),
                    );
                }
            }
            replies.pop().unwrap()
        })
    }
    let audit = sampled(Bech32m);
    let known = updated(&audit, "", ignoring(&[1]));
    let other_seed = audit.seed(7);
    assert_eq!(gate(&other_seed, &known, ignoring(&[1])).status(), Status::Pass);
    assert_eq!(gate(&other_seed, &known, ignoring(&[1, 2])).status(), Status::Fail);
}

/// The gate of a run that also meets these cases.
fn after_search(audit: &Audit, codec: &mut dyn Runner, cases: &[Case]) -> Report {
    audit.run_with(codec, &|_, _| {}, &mut |session, collector| {
        collector.sweep(session, Origin::seeded("search"), cases.iter().cloned());
    })
}

/// A Base58Check encoder that drops its last symbol for some data.
fn cutting(is_cut: fn(&[u8]) -> bool) -> Scripted {
    Scripted::encoder(move |data| {
        let mut text = Format::new(Base58Check).encode(data);
        if is_cut(data) {
            text.pop();
        }
        text
    })
}

#[test]
fn a_waived_bug_of_some_checksums_covers_long_input_that_cannot_be_shrunk() {
    let is_unlucky = |data: &[u8]| crate::support::digest(&[data])[0] == 0;
    let audit = sampled(Base58Check);
    let audit = Audit { baseline: parsed(&updated(&audit, "", cutting(is_unlucky))), ..audit };
    let mut rng = fastrand::Rng::with_seed(1);
    let long = std::iter::repeat_with(|| Vec::from_iter((0..40).map(|_| rng.u8(..))));
    let cases = Vec::from_iter(long.filter(|it| is_unlucky(it)).take(8).map(Case::encode));
    after_search(&audit, &mut cutting(is_unlucky), &cases).assert_pass();
}

#[test]
fn a_checksum_lets_no_waived_bug_stand_for_one_of_other_content() {
    const MAGIC: &[u8] = b"\xde\xad\xbe\xef";
    let audit = sampled(Base58Check);
    let known = updated(&audit, "", cutting(|data| data.len() > 100));
    let audit = Audit { baseline: parsed(&known), ..audit };
    let mut both = cutting(|data| data.len() > 100 || data.starts_with(MAGIC));
    assert_fails(&after_search(&audit, &mut both, &[Case::encode(MAGIC)]), "deadbeef");
}

#[test]
fn a_waived_bug_after_padding_covers_other_numbers_of_pads() {
    let faulty = crate::drivers::builtin::find("faulty/base64-stream-forgets-padding").unwrap();
    let audit = Audit::new(Base64);
    let known = parsed("").updated(&mut [after_search(&audit, &mut InProcess::new(faulty), &[])]);
    let audit = Audit { baseline: parsed(&known.unwrap()), ..audit };
    let cases = [Case::decode("AAA=AAAA").split_at([4])];
    after_search(&audit, &mut InProcess::new(faulty), &cases).assert_pass();
}
