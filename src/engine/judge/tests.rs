use super::*;
use crate::spec::reference::Encoding::{Base16, Base45, Base64};

fn ok(bytes: &[u8]) -> Reply {
    Reply::Ok(bytes.to_vec())
}

fn judged(judge: &Judge, op: Op, input: &[u8], reply: Reply) -> String {
    let words = |violation: Violation| format!("{} {}", violation.level, violation.rule);
    match judge.assess(&Case::new(op, input), &reply, None) {
        None => "lawful".into(),
        Some(verdict) if verdict.is_explained() => {
            format!("{} {:?}", words(verdict.violation), Vec::from_iter(verdict.departures))
        }
        Some(verdict) => words(verdict.violation),
    }
}

/// A judge that knows the dialect of `decode`.
fn knowing(
    format: Format,
    profile: Profile,
    mut decode: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) -> Judge {
    let dialect =
        crate::engine::dialect::infer(format, profile, &|_| Vec::new(), &mut |texts, seen| {
            seen.extend(texts.into_iter().map(|text| (text.clone(), Reply::of(decode(&text)))))
        });
    Judge { dialect: Some(dialect), ..Judge::new(format, profile) }
}

fn skipping(text: &[u8]) -> Option<Vec<u8>> {
    let kept: Vec<u8> = text.iter().copied().filter(|byte| !b" !".contains(byte)).collect();
    Profile::Rfc.read(Base64.into(), &kept).natural
}

#[test]
fn every_reply_is_judged_by_the_validity_of_its_input() {
    let judge = Judge::new(Base64.into(), Profile::Rfc);
    let (reject, crash) = (|| Reply::Reject(String::new()), || Reply::crash("index"));
    let not_bytes = || Reply::crash("the result is not bytes: [256]");
    let table = [
        ("Zg==", ok(b"f"), "lawful"),
        ("Zg==", ok(b"g"), "error decode.wrong-output"),
        ("Zg==", reject(), "error decode.rejects-valid"),
        ("Zg==", not_bytes(), "error decode.crash"),
        ("Zg==", Reply::Skip, "lawful"),
        ("Zh==", ok(b"f"), "note decode.trailing-bits"),
        ("Zh==", ok(b"f\x10"), "error decode.wrong-output"),
        ("Zh==", reject(), "lawful"),
        ("Z", ok(b""), "error decode.length"),
        ("Z", reject(), "lawful"),
        ("Z", crash(), "error decode.crash"),
        ("Z", not_bytes(), "error decode.length"),
        ("Z", Reply::Hang, "error decode.hang"),
    ];
    for (text, reply, verdict) in table {
        assert_eq!(judged(&judge, Op::Decode, text.as_bytes(), reply), verdict, "{text}");
    }
    assert_eq!(judged(&judge, Op::Encode, b"f", ok(b"Zg==")), "lawful");
    assert_eq!(judged(&judge, Op::Encode, b"f", ok(b"Zg")), "error encode.wrong-output");
    assert_eq!(
        judged(&Judge::new(Base64.into(), Profile::Canonical), Op::Decode, b"Zh==", ok(b"f")),
        "error decode.trailing-bits"
    );
}

#[test]
fn empty_data_may_be_one_empty_line_only_where_lines_are_ended() {
    let ended = Judge::new(Format::new(Base64).final_newline(), Profile::Rfc);
    assert_eq!(judged(&ended, Op::Encode, b"", ok(b"\n")), "lawful");
    assert_eq!(judged(&ended, Op::Encode, b"", ok(b"=")), "error encode.wrong-output");
    assert_eq!(judged(&ended, Op::Encode, b"f", ok(b"\n")), "error encode.wrong-output");
    assert_eq!(
        judged(&Judge::new(Format::new(Base64).wrap(4), Profile::Rfc), Op::Encode, b"", ok(b"\n")),
        "error encode.wrong-output"
    );
}

#[test]
fn mime_lets_an_inner_pad_end_the_text_or_be_skipped_and_nothing_else() {
    let judge = Judge::new(Base64.into(), Profile::Mime);
    assert_eq!(judged(&judge, Op::Decode, b"Zg==Zg==", ok(b"f")), "note decode.padding-inside");
    assert_eq!(
        judged(&judge, Op::Decode, b"Zg==Zg==", ok(b"\x66\x06\x60")),
        "note decode.padding-inside"
    );
    assert_eq!(judged(&judge, Op::Decode, b"Zg==Zg==", ok(b"ff")), "error decode.wrong-output");
    for (text, data) in [("Z=g==", "f"), ("Z=g==Zg==", "f"), ("Zm9v=Zg==Zg", "foof"), ("=Zg==", "")]
    {
        assert_eq!(
            judged(&judge, Op::Decode, text.as_bytes(), ok(data.as_bytes())),
            "note decode.padding-inside",
            "{text}"
        );
    }
    for data in ["", "fo"] {
        assert_eq!(
            judged(&judge, Op::Decode, b"Zm9v=Zg==", ok(data.as_bytes())),
            "error decode.wrong-output"
        );
    }
    assert!(!Profile::Rfc.allows_at_inner_pad(Base64.into(), b"Zg==Zg==", b"f"));
}

#[test]
fn mime_lets_a_decoder_refuse_a_stray_character_but_not_white_space() {
    let (judge, reject) =
        (Judge::new(Base64.into(), Profile::Mime), || Reply::Reject(String::new()));
    assert_eq!(judged(&judge, Op::Decode, b"Z!g==", ok(b"f")), "lawful");
    assert_eq!(judged(&judge, Op::Decode, b"Z!g==", ok(b"g")), "error decode.wrong-output");
    assert_eq!(judged(&judge, Op::Decode, b"Z!g==", reject()), "note decode.rejects-valid");
    assert_eq!(judged(&judge, Op::Decode, b"Z \t\r\ng==", reject()), "error decode.rejects-valid");
}

#[test]
fn an_error_never_passes_under_the_label_of_a_note() {
    let restarting = |text: &[u8]| {
        text.chunks(4)
            .map(|group| Format::new(Base64).decode(group).ok())
            .collect::<Option<Vec<_>>>()
            .map(|groups| groups.concat())
    };
    let verdict = |profile| {
        judged(&knowing(Base64.into(), profile, restarting), Op::Decode, b"Zg==Zg==", ok(b"ff"))
    };
    assert_eq!(verdict(Profile::Rfc), "error decode.padding-inside [Restarts]");
    assert_eq!(verdict(Profile::Mime), "error decode.wrong-output");
}

#[test]
fn a_dialect_labels_only_what_it_predicts() {
    let judge = knowing(Base64.into(), Profile::Rfc, skipping);
    assert_eq!(
        judged(&judge, Op::Decode, b"Z!h==", ok(b"f")),
        "error decode.symbol [SkipsAnywhere, SpareBits]"
    );
    assert_eq!(
        judged(&judge, Op::Decode, b"Zh==", ok(b"f")),
        "note decode.trailing-bits [SpareBits]"
    );
    assert_eq!(judged(&judge, Op::Decode, b"Z!h==", ok(b"g")), "error decode.symbol");
    assert_eq!(judged(&judge, Op::Decode, b"Z?g==", ok(b"f")), "error decode.symbol");
    assert_eq!(judged(&judge, Op::Encode, b"Z!g==", ok(b"f")), "error encode.wrong-output");
    assert_eq!(judged(&judge, Op::Decode, b"Z", Reply::crash(String::new())), "error decode.crash");
}

#[test]
fn a_leniency_that_the_profile_requires_is_no_departure() {
    let judge = knowing(Base64.into(), Profile::Whatwg, skipping);
    assert_eq!(judged(&judge, Op::Decode, b"Z h", ok(b"f")), "lawful");
    assert_eq!(
        judged(&judge, Op::Decode, b"Z! h", ok(b"f")),
        "error decode.symbol [SkipsAnywhere]"
    );
}

#[test]
fn in_the_fuzzer_only_waived_departures_with_exact_output_explain_anything() {
    let waived = Some([Departure::SpareBits, Departure::Garbage].into_iter().collect());
    let judge = Judge { waived, ..knowing(Base64.into(), Profile::Canonical, skipping) };
    assert_eq!(
        judged(&judge, Op::Decode, b"Zh==", ok(b"f")),
        "error decode.trailing-bits [SpareBits]"
    );
    assert_eq!(judged(&judge, Op::Decode, b"Z!h==", ok(b"f")), "error decode.symbol");

    let garbling = |text: &[u8]| {
        text.len()
            .is_multiple_of(2)
            .then(|| Format::new(Base16).decode(text).unwrap_or(vec![0xee; text.len() / 2]))
    };
    let audit = knowing(Base16.into(), Profile::Rfc, garbling);
    assert_eq!(judged(&audit, Op::Decode, b"0!", ok(b"\xee")), "error decode.symbol [Garbage]");
    assert_eq!(
        judged(&Judge { waived, ..audit }, Op::Decode, b"0!", ok(b"\xee")),
        "error decode.symbol"
    );
}

#[test]
fn a_note_is_no_evidence_of_an_error_nor_an_error_of_a_note() {
    let judge = Judge::new(Base16.into(), Profile::Rfc);
    let (note, error) =
        (Violation { rule: Rule::Case, level: Level::Note }, Violation::error(Rule::Symbol));
    assert!(judge.is_evidence(note, Departure::Case) && !judge.is_evidence(error, Departure::Case));
    assert!(judge.is_evidence(error, Departure::Stop) && !judge.is_evidence(note, Departure::Stop));
    assert!(judge.is_evidence(note, Departure::Alias));
}

#[test]
fn layers_rise_with_the_distance_from_canonical_text() {
    let form =
        |format: Format, text: &str| Judge::new(format, Profile::Rfc).form(&Case::decode(text));
    assert_eq!(form(Base64.into(), "Zg=="), TextForm::Canonical);
    assert_eq!(form(Base64.into(), "Z=g="), TextForm::AlphabetAndPads);
    assert_eq!(form(Base64.into(), "Zg==\n"), TextForm::Foreign);
    assert_eq!(form(Format::new(Base64).wrap(8), "Zg==\n"), TextForm::AlphabetAndPads);
    assert_eq!(form(Base45.into(), "00="), TextForm::Foreign);
    assert_eq!(
        Judge::new(Base45.into(), Profile::Rfc).form(&Case::encode("!")),
        TextForm::Canonical
    );
}

#[test]
fn impact_follows_from_what_happened() {
    let judge = Judge::new(Base64.into(), Profile::Rfc);
    let table = [
        ("Zg==", Reply::memory("reads past the end"), Impact::Memory),
        ("Zg==", ok(b"g"), Impact::Corrupts),
        ("Zg==", Reply::Reject(String::new()), Impact::Corrupts),
        ("Zg==", Reply::crash("the result is not bytes"), Impact::Corrupts),
        ("Zg==", Reply::crash("index"), Impact::Crash),
        ("Z", Reply::Hang, Impact::Crash),
        ("Zg==Zg==", ok(b"f"), Impact::Misreads),
        ("Zh==", ok(b"g"), Impact::Misreads),
        ("Zg==Zg==", ok(b"ff"), Impact::Lenient),
        ("Z g==", ok(b"f"), Impact::Lenient),
        ("Zh==", ok(b"f"), Impact::Lenient),
    ];
    for (text, reply, impact) in table {
        assert_eq!(
            judge.assess(&Case::decode(text), &reply, None).unwrap().impact,
            impact,
            "{text} {reply:?}"
        );
    }
    let (case, slow) = (Case::decode("Zg=="), judge.breach(Rule::Slow(Op::Decode)));
    assert_eq!(judge.verdict(&case, &Reply::Hang, slow).impact, Impact::Other);
}

#[test]
fn a_departure_misreads_unless_it_keeps_the_data() {
    let judge = Judge::new(Base64.into(), Profile::Rfc);
    let impact = |text: &[u8], level, departure: Departure| {
        judge.impact_of_departures(
            &judge.expect(Op::Decode, text),
            level,
            departure | Departure::SpareBits,
        )
    };
    assert_eq!(impact(b"0xZh==", Level::Error, Departure::Prefix), Impact::Lenient);
    assert_eq!(impact(b"Zh==A", Level::Error, Departure::IgnoresRest), Impact::Misreads);
    assert_eq!(impact(b"Zh", Level::Note, Departure::MissingPadding), Impact::Lenient);
    assert_eq!(impact(b"Zg==", Level::Error, Departure::KeepsPads), Impact::Corrupts);
}

#[test]
fn another_call_is_judged_by_the_plain_one_and_no_accident_is_lost() {
    use crate::spec::case::Call::{Again, Buffer, Char, Offset, WriteSize};
    let judge = Judge::new(Base16.into(), Profile::Rfc);
    let (crash, reject) = (|| Reply::crash("abort"), || Reply::Reject(String::new()));
    let overrun = |site: &str| Reply::memory(format!("reads too much at {site} in decode"));
    let table = [
        (Char { is_signed: false }, overrun("other-char"), overrun("adapter"), ""),
        (Char { is_signed: false }, overrun("a.c:2"), overrun("a.c:1"), "decode.memory"),
        (Again, crash(), ok(b"ab"), "decode.crash"),
        (Again, Reply::Hang, ok(b"ab"), "decode.hang"),
        (Again, ok(b"ba"), ok(b"ab"), "decode.unstable"),
        (Again, crash(), crash(), ""),
        (Again, crash(), Reply::Skip, "decode.crash"),
        (Offset(1), reject(), ok(b"ab"), "decode.memory"),
        (Offset(1), ok(b"ab"), Reply::Skip, ""),
        (WriteSize(1), reject(), ok(b"ab"), ""),
        (WriteSize(1), crash(), reject(), "decode.buffer"),
        (Buffer(1), crash(), ok(b"ab"), ""),
        (Buffer(1), ok(b"a"), ok(b"ab"), "decode.buffer"),
        (Buffer(1), Reply::Hang, reject(), "decode.hang"),
    ];
    for (call, reply, plain, rule) in table {
        let verdict = judge.assess(&Case::decode("6162").with(call.clone()), &reply, Some(&plain));
        assert_eq!(
            verdict.map(|it| it.violation.rule.to_string()).unwrap_or_default(),
            rule,
            "{call:?} {reply:?}"
        );
    }
}
