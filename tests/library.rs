//! The public API, on codecs that run in this process.

use basediff::Encoding::{Base16, Base32, Base45, Base64, Base64Url};
use basediff::{
    Audit, Encoding, Format, Fuzzer, Level, Op, Outcome, Profile, Report, Rule, Status, codec,
    decode, encode,
};

fn rules(report: &Report) -> Vec<String> {
    report.findings().iter().map(|finding| finding.rule().to_string()).collect()
}

fn strict(format: impl Into<Format> + Copy) -> impl FnMut(&[u8]) -> Option<Vec<u8>> {
    move |text| decode(format, text).ok()
}

fn trailing_zero(data: &[u8]) -> String {
    let text = encode(Base45, data);
    text.strip_suffix('0').filter(|_| data.len().is_multiple_of(2)).unwrap_or(&text).into()
}

/// Skips foreign bytes, stops at the first pad, and takes whatever length is left.
fn lenient(text: &[u8]) -> Vec<u8> {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let values = text
        .iter()
        .take_while(|&&byte| byte != b'=')
        .filter_map(|byte| alphabet.iter().position(|symbol| symbol == byte));
    let (mut data, mut pending, mut held) = (Vec::new(), 0, 0);
    for value in values {
        (pending, held) = ((pending << 6 | value) & 0xffff, held + 6);
        if held >= 8 {
            held -= 8;
            data.push((pending >> held) as u8);
        }
    }
    data
}

#[test]
fn a_correct_codec_has_no_finding_in_any_wire_format() {
    let formats = [
        Base16.into(),
        Format::new(Base32).no_padding().lowercase(),
        Format::new(Base64).wrap(76).crlf().final_newline(),
        Format::new(Base45).wrap(10),
    ];
    for format in formats {
        let report = Audit::new(format)
            .profile(Profile::Canonical)
            .run(codec(|data| encode(format, data), strict(format)));
        report.assert_pass();
        assert!(report.findings().is_empty(), "{report}");
    }
}

#[test]
fn the_trailing_zero_encoder_is_one_finding_with_its_extent() {
    let report = Audit::new(Base45).name("mine", "1.0").run(codec(trailing_zero, strict(Base45)));
    let [finding] = report.findings() else { panic!("{report}") };
    assert_eq!(
        (report.status(), finding.rule(), finding.level(), finding.op()),
        (Status::Fail, Rule::WrongOutput(Op::Encode), Level::Error, Op::Encode)
    );
    assert_eq!(
        (finding.input(), finding.expected(), finding.actual()),
        (&[0, 0][..], Some(&b"000"[..]), &Outcome::Ok(b"00".to_vec()))
    );
    assert!(report.to_string().contains("2,025 of 65,536 pairs"), "{report}");
    assert!(std::panic::catch_unwind(|| report.assert_pass()).is_err());
}

#[test]
fn one_bug_is_one_finding_and_two_are_two_also_in_a_lenient_decoder() {
    type Bug = fn(&[u8], &mut Vec<u8>);
    let bugs: [Bug; 5] = [
        |_, data| data.iter_mut().filter(|byte| **byte == 0xa7).for_each(|byte| *byte = 0),
        |_, data| data.truncate(100),
        |_, data| assert!(data.len() != 7, "bad index"),
        |text, data| data.extend(text.contains(&b'\t').then_some(9)),
        |_, data| data.extend(data.starts_with(&[0xff, 0xfe]).then_some(0)),
    ];
    let count = |planted: &[Bug]| {
        let decode = |text: &[u8]| {
            let (natural, mut data) = (lenient(text), lenient(text));
            // Each bug looks at the right result, so that none sets another off.
            for bug in planted {
                let mut own = natural.clone();
                bug(text, &mut own);
                data = if own == natural { data } else { own };
            }
            data
        };
        let report = Audit::new(Base64).run(codec(|_| Outcome::Skip, decode));
        (report.findings().len(), report.to_string())
    };
    let (base, _) = count(&[]);
    for (at, &first) in bugs.iter().enumerate() {
        let (found, report) = count(&[first]);
        assert_eq!(found, base + 1, "{report}");
        for &second in &bugs[at + 1..] {
            let (found, report) = count(&[first, second]);
            assert_eq!(found, base + 2, "{report}");
        }
    }
}

#[test]
fn a_dropped_symbol_is_one_finding_and_hides_no_other() {
    type Drop = fn(&str) -> String;
    let table: [(Drop, &str); 3] = [
        (|text| text.trim_matches(' ').into(), "the symbol \" \" from both ends of the text"),
        (|text| text.trim_end_matches(' ').into(), "the symbol \" \" from the end of the text"),
        (|text| text.replace('-', ""), "the symbol \"-\" wherever it stands"),
    ];
    for (drop, words) in table {
        let with_a_second_bug = |text: &[u8]| match drop(str::from_utf8(text).ok()?) {
            text if text == "W5" => Some(vec![1]),
            text => decode(Base45, text).ok(),
        };
        let report = Audit::new(Base45).run(codec(|_| Outcome::Skip, with_a_second_bug));
        let [first, second] = report.findings() else { panic!("{report}") };
        assert_eq!((first.summary(), second.input()), (&*format!("drops {words}"), &b"W5"[..]));
    }
}

#[test]
fn a_lone_last_symbol_without_bits_is_not_taken_for_a_dropped_symbol() {
    let forgiving = |text: &[u8]| {
        decode(Base32, text.strip_suffix(b"A").filter(|_| text.len() % 8 == 1).unwrap_or(text)).ok()
    };
    let report = Audit::new(Base32).run(codec(|_| Outcome::Skip, forgiving));
    assert!(
        report.findings()[0].summary().starts_with("accepts some text with a symbol count"),
        "{report}"
    );
}

#[test]
fn a_text_in_rows_is_one_finding_however_many_rows_it_has() {
    let in_rows = |text: &[u8]| {
        let rows: Vec<&[u8]> = text.split(|&byte| byte == b'-').collect();
        let is_grouped = rows.iter().all(|row| row.len() == 4);
        decode(Base32, if is_grouped { rows.concat() } else { text.to_vec() }).ok()
    };
    let report = Audit::new(Base32).run(codec(|_| Outcome::Skip, in_rows));
    assert_eq!(rules(&report), ["decode.symbol"], "{report}");
}

#[test]
fn another_wire_format_is_one_finding_that_names_the_flag_and_the_audit_goes_on() {
    let table: [(Encoding, Format, &str, Level); 4] = [
        (Base64, Format::new(Base64).no_padding(), "pass --no-padding", Level::Note),
        (Base32, Format::new(Base32).lowercase(), "pass --lowercase", Level::Note),
        (
            Base64,
            Format::new(Base64).wrap(64).crlf().final_newline(),
            "pass --wrap 64 --line-end crlf --final-newline",
            Level::Note,
        ),
        (Base64, Base64Url.into(), "pass -e base64url", Level::Error),
    ];
    for (declared, used, advice, level) in table {
        let report = Audit::new(declared).run(codec(|data| encode(used, data), strict(used)));
        let [finding] = report.findings() else { panic!("{report}") };
        assert!(
            finding.summary().ends_with(advice)
                && (finding.rule(), finding.level()) == (Rule::Format, level),
            "{report}"
        );
    }
    let refuses_its_own =
        codec(|data| encode(Format::new(Base64).no_padding(), data), strict(Base64));
    assert!(
        rules(&Audit::new(Base64).run(refuses_its_own)).contains(&"decode.rejects-valid".into())
    );
    let only_decodes =
        Audit::new(Base16).run(codec(|_| Outcome::Skip, strict(Format::new(Base16).lowercase())));
    assert!(
        matches!(only_decodes.findings(), [finding] if finding.summary().ends_with("pass --lowercase")),
        "{only_decodes}"
    );
}

#[test]
fn whatwg_and_mime_require_their_leniencies() {
    let audit = |profile| {
        rules(&Audit::new(Base64).profile(profile).run(codec(|_| Outcome::Skip, strict(Base64))))
    };
    assert_eq!(audit(Profile::Whatwg), ["decode.rejects-valid"; 3]);
    let mime =
        Audit::new(Base64).profile(Profile::Mime).run(codec(|_| Outcome::Skip, strict(Base64)));
    assert_eq!(
        mime.findings().iter().map(|finding| finding.level()).collect::<Vec<_>>(),
        [Level::Error, Level::Note]
    );
    assert_eq!(
        Audit::new(Base45)
            .profile(Profile::Mime)
            .run(codec(trailing_zero, strict(Base45)))
            .status(),
        Status::Incomplete
    );
}

#[test]
fn skipping_is_never_a_pass() {
    let audit = Audit::new(Base45);
    assert_eq!(audit.run(codec(|_| Outcome::Skip, |_| Outcome::Skip)).status(), Status::Incomplete);
    let skips_long =
        |data: &[u8]| if data.len() > 99 { Outcome::Skip } else { encode(Base45, data).into() };
    assert_eq!(audit.run(codec(skips_long, strict(Base45))).status(), Status::Incomplete);
    assert_eq!(
        audit
            .run(codec(
                |_| Outcome::Skip,
                |text| decode(Base45, text).map_or(Outcome::Skip, Outcome::Ok)
            ))
            .status(),
        Status::Incomplete
    );
}

#[test]
fn a_seed_fixes_the_report_and_another_seed_finds_the_same_rules() {
    let audit = |seed| Audit::new(Base64).seed(seed).run(codec(|_| Outcome::Skip, lenient));
    let (first, again, other) = (audit(1), audit(1), audit(2));
    assert_eq!(first.to_string(), again.to_string());
    assert_eq!(rules(&first), rules(&other));
    assert!(
        first.to_string().contains(
            "skips every byte outside the alphabet; ignores text after padding; drops a last"
        ),
        "{first}"
    );
    assert!(first.to_string().contains("predicts 20,000 of 20,000 fresh inputs"), "{first}");
}

#[test]
fn a_budget_searches_past_the_plan() {
    let mut calls = 0;
    let count = |data: &[u8]| {
        calls += 1;
        encode(Base16, data)
    };
    let report = Audit::new(Base16)
        .budget(std::time::Duration::from_millis(200))
        .run(codec(count, |_| Outcome::Skip));
    let cases = |report: &Report| {
        report
            .to_string()
            .split([';', ' '])
            .collect::<Vec<_>>()
            .windows(2)
            .find_map(|pair| {
                (pair[1] == "cases").then_some(pair[0])?.replace(',', "").parse::<usize>().ok()
            })
            .unwrap()
    };
    assert!(
        cases(&report)
            > cases(&Audit::new(Base16).run(codec(|data| encode(Base16, data), |_| Outcome::Skip)))
    );
    assert!(calls >= cases(&report));
}

#[test]
fn the_fuzzer_skips_a_known_divergence_only_with_the_predicted_output() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = folder.path().join("baseline.toml");
    std::fs::write(
        &baseline,
        "format = 1\n[[finding]]\ncodec = \"codec\"\nrule = \"decode.symbol\"\ntext = \"\\n\"\n",
    )
    .unwrap();
    let skips_newlines = |text: &[u8]| {
        assert!(text != b"ABCDEF", "bad index");
        let kept: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'\n').collect();
        decode(Base16, if text == b"12\n34\n56" { b"123457" } else { &kept[..] })
    };
    let fuzzer = Fuzzer::new(
        Audit::new(Base16).baseline(&baseline).unwrap(),
        codec(|data| encode(Base16, data), skips_newlines),
    );
    let stops = |input: &[u8]| std::panic::catch_unwind(|| fuzzer.check(input)).is_err();
    assert!(!stops(b"1234") && !stops(b"12\n34") && !stops(b"\xff"));
    assert!(stops(b"12\n34\n56") && stops(b"ABCDEF"));
}

#[test]
fn the_fuzzer_stops_on_a_failure_that_does_not_repeat() {
    let mut has_failed = false;
    let once = move |data: &[u8]| {
        let fails = data == b"x" && !std::mem::replace(&mut has_failed, true);
        encode(Base16, if fails { b"y" } else { data })
    };
    let fuzzer = Fuzzer::new(Audit::new(Base16), codec(once, strict(Base16)));
    assert!(std::panic::catch_unwind(|| fuzzer.check(b"x")).is_err());
}

#[cfg(feature = "peers")]
#[test]
fn the_corpus_and_every_vector_replay_through_every_fuzz_target() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = |folder: &str| {
        std::fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
            .collect::<Vec<_>>()
    };
    let mut inputs = Vec::new();
    for file in ["vectors/rfc", "vectors/rules", "vectors/regressions"].into_iter().flat_map(files)
    {
        for vector in serde_json::from_slice::<serde_json::Value>(&file).unwrap()["vectors"]
            .as_array()
            .unwrap()
        {
            inputs.extend(vector["text"].as_str().map(|text| text.as_bytes().to_vec()));
            inputs.extend(
                ["data", "text_hex"]
                    .iter()
                    .filter_map(|key| Some(hex::decode(vector[key].as_str()?).unwrap())),
            );
        }
    }
    for target in [
        "base16_diff",
        "base32_diff",
        "base45_diff",
        "base58_diff",
        "base64_diff",
        "z85_diff",
        "alphabets_diff",
        "checksums_diff",
        "structured",
    ] {
        let (fuzzer, seeds) = (Fuzzer::target(target).unwrap(), files(&format!("corpus/{target}")));
        assert!(seeds.len() >= 3 && inputs.len() > 300);
        seeds.iter().chain(&inputs).for_each(|input| fuzzer.check(input));
    }
}

#[test]
fn a_contradicted_wire_option_is_an_error_and_cites_its_clause() {
    let table = [
        (Format::new(Base64).wrap(76), Format::new(Base64).wrap(80), Level::Error, "§3.1"),
        (Format::new(Base64).no_padding(), Base64.into(), Level::Error, "§3.2"),
        (
            Format::new(Base64).wrap(76),
            Format::new(Base64).wrap(76).no_padding(),
            Level::Note,
            "§3.2",
        ),
    ];
    for (declared, used, level, clause) in table {
        let report = Audit::new(declared).run(codec(|data| encode(used, data), |_| Outcome::Skip));
        assert!(
            report.findings()[0].level() == level && report.to_string().contains(clause),
            "{report}"
        );
    }
}
