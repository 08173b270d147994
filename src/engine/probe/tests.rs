//! Wire formats, alphabets and dialects, learnt from scripted codecs.

use crate::engine::audit::tests::{run, sampled, sentences};
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::judge::Impact;
use crate::spec::reference::Encoding::{Base16, Base32Crockford, Base64};
use crate::spec::reference::{Format, FullLine, Op, Profile};

const BASE64: Format = Format::new(Base64);

fn speaking(format: Format) -> Scripted {
    Scripted::new(move |case, _| strict(format, case))
}

fn said(declared: impl Into<Format>, codec: Scripted) -> Vec<String> {
    sentences(&run(&sampled(declared), codec))
}

#[test]
fn another_wire_format_is_one_note_that_names_its_flags() {
    let full_lines = Format { final_newline_if: Some(FullLine::Unpadded), ..BASE64.wrap(76) };
    for (format, flags) in [
        (BASE64.no_padding(), "--no-padding"),
        (BASE64.wrap(64).crlf().final_newline(), "--wrap 64 --line-end crlf --final-newline"),
        (full_lines, "--wrap 76 --final-newline-if full-unpadded"),
    ] {
        let note = format!(
            "note encode.format: writes another wire format, and was audited as that: pass {flags}"
        );
        assert_eq!(said(Base64, speaking(format)), [note]);
        assert!(said(format, speaking(format)).is_empty());
    }
}

#[test]
fn a_format_that_is_stated_or_exact_is_demanded() {
    let mut exact = sampled(Base64);
    exact.subject.is_exact = true;
    for audit in [&exact, &sampled(BASE64.wrap(64))] {
        let report = run(audit, speaking(BASE64.wrap(76)));
        assert!(sentences(&report)[0].starts_with("error encode.format"), "{report}");
        assert_eq!(report.findings[0].impact, Impact::Corrupts);
    }
    run(&exact, speaking(BASE64)).assert_pass();
}

#[test]
fn spare_bits_on_the_left_are_a_note_for_an_encoder_and_for_a_decoder() {
    let left = Format::new(Base32Crockford).fill_left();
    for op in [Op::Encode, Op::Decode] {
        let report = run(&sampled(Base32Crockford), speaking(left).only(op));
        report.assert_pass();
        let is_the_note = |it: &String| {
            it.starts_with(&format!("note {op}.format")) && it.ends_with("--fill-left")
        };
        assert!(sentences(&report).iter().any(is_the_note), "{report}");
    }
    let refusals = said(Base32Crockford, speaking(Base32Crockford.into()));
    assert_eq!(refusals.iter().filter(|it| it.contains("the format asks decoders to")).count(), 3);
}

#[test]
fn another_alphabet_is_learnt_and_a_mistyped_table_is_not() {
    let spelt = |symbols| Format::new(Base16).with_alphabet(symbols).unwrap();
    assert_eq!(
        said(Base16, speaking(spelt("abcdefghijklmnop")).only(Op::Decode)),
        [
            "error decode.rejects-valid: reads only another wire format, and was audited as that: pass --alphabet abcdefghijklmnop"
        ]
    );
    let swapped = spelt("0123456789ABCDFE");
    let codec = Scripted::new(move |case, _| {
        strict(if case.op == Op::Encode { swapped } else { Base16.into() }, case)
    });
    assert_eq!(said(Base16, codec)[0], "error encode.wrong-output: writes the wrong symbols");
}

#[test]
fn wrong_bytes_do_not_refute_a_sentence_that_says_accepts() {
    let decode = |text: &[u8]| {
        let missing =
            if text.contains(&b'=') { 0 } else { text.len().next_multiple_of(4) - text.len() };
        let data = BASE64.decode(&[text, &b"==="[..missing]].concat()).ok()?;
        Some([data, vec![0; missing / 2]].concat())
    };
    let said = said(Base64, Scripted::decoder(decode));
    assert!(said.iter().any(|it| it.starts_with("error")), "{said:#?}");
    assert!(!said.iter().any(|it| it.contains("accepts missing padding, though")), "{said:#?}");
}

#[test]
fn a_sentence_that_a_text_refutes_names_that_text() {
    let decode = |text: &[u8]| {
        let is_kept = |byte: &u8| *byte != b' ' || text.len() >= 100;
        BASE64.decode(&Vec::from_iter(text.iter().copied().filter(is_kept))).ok()
    };
    let report = run(&sampled(Base64), Scripted::decoder(decode));
    assert!(report.findings[0].summary.starts_with("skips \" \", though not always: "), "{report}");
    assert_eq!(report.findings[0].input(), b"Zm 9v");
}

type Pairs<'a> = &'a mut dyn Iterator<Item = [Option<u8>; 2]>;

/// What is said of a hex decoder that refuses odd lengths, and reads each pair so.
fn said_of_pairs(read: fn(Pairs) -> Option<Vec<u8>>) -> Vec<String> {
    let decode = move |text: &[u8]| {
        let value = |digit: u8| Format::new(Base16).alphabet().value(digit);
        let (pairs, []) = text.as_chunks::<2>() else { return None };
        read(&mut pairs.iter().map(|pair| pair.map(value)))
    };
    said(Base16, Scripted::decoder(decode))
}

#[test]
fn an_unchecked_digit_is_no_parser_of_numbers() {
    let said = said_of_pairs(|pairs| {
        pairs.map(|[high, low]| Some(high.unwrap_or(0) << 4 | low?)).collect()
    });
    assert!(!said.is_empty() && !said.concat().contains("as a number"), "{said:#?}");
}

#[test]
fn stopping_at_a_bad_pair_is_one_cause() {
    let said = said_of_pairs(|pairs| {
        Some(pairs.map_while(|[high, low]| Some(high? << 4 | low?)).collect())
    });
    assert!(matches!(&said[..], [only] if only.contains("stops reading at")), "{said:#?}");
}

#[test]
fn another_profile_is_named_only_if_the_codec_passes_it() {
    let passes = |profile: Profile| {
        let decode = move |text: &[u8]| profile.read(BASE64, text).natural;
        run(&sampled(Base64), Scripted::decoder(decode)).passes
    };
    assert_eq!(passes(Profile::Mime), Some(Profile::Mime));
    assert_eq!(run(&sampled(Base64), Scripted::decoder(|_| Some(vec![1]))).passes, None);
}

#[test]
fn affixes_and_a_human_readable_part_are_learnt_unless_the_decoder_does_not_read_them() {
    use crate::spec::reference::Encoding::{Ascii85, Bech32, Bech32m};
    let hex = Format::new(Base16).with_affixes("0x", "").unwrap();
    for (declared, used, advice) in [
        (Base16.into(), hex.lowercase(), "pass --lowercase --prefix 0x"),
        (hex, Base16.into(), "leave out --prefix 0x"),
        (
            Ascii85.into(),
            Format::new(Ascii85).with_affixes("<~", "~>").unwrap(),
            "pass --prefix '<~' --suffix '~>'",
        ),
        (Bech32.into(), Format::new(Bech32m).with_hrp("tb").unwrap(), "pass -e bech32m --hrp tb"),
    ] {
        let error = format!(
            "error encode.format: writes another wire format, and was audited as that: {advice}"
        );
        assert_eq!(said(declared, speaking(used).only(Op::Encode)), [error]);
    }
    let unread = Scripted::new(move |case, _| {
        strict(if case.op == Op::Encode { hex } else { Base16.into() }, case)
    });
    assert_eq!(said(Base16, unread), ["error encode.wrong-output: writes text that is too long"]);
}

#[test]
fn a_dialect_holds_behind_a_prefix_and_other_text_is_not_judged() {
    let hex = Format::new(Base16).with_affixes("f", "").unwrap();
    let multibase = move |text: &[u8]| match text {
        [b'f', ..] => {
            hex.decode(&Vec::from_iter(text.iter().copied().filter(|&byte| byte != b' '))).ok()
        }
        _ => Some(b"another base".to_vec()),
    };
    assert_eq!(said(hex, Scripted::decoder(multibase)), ["error decode.symbol: skips \" \""]);
}

#[test]
fn what_a_layer_leaves_open_is_at_most_a_note() {
    use crate::spec::reference::Encoding::{Ascii85, Base58Check, Bech32};
    for (encoding, notes) in [(Base58Check, 0), (Bech32, 4), (Ascii85, 2)] {
        let format = Format::new(encoding);
        let lenient = Scripted::new(move |case, _| match case.op {
            Op::Encode if format.may_refuse(&case.input) => Reply::of(None::<&str>),
            Op::Encode => Reply::Ok(
                format
                    .encode(&case.input)
                    .split(|&byte| encoding == Ascii85 && byte == b'z')
                    .collect::<Vec<_>>()
                    .join(&b"!!!!!"[..]),
            ),
            Op::Decode => {
                let reading = Profile::Rfc.read(format, &case.input);
                Reply::of(
                    reading
                        .natural
                        .filter(|_| reading.validity != crate::spec::reference::Validity::Invalid),
                )
            }
        });
        let said =
            sentences(&run(&crate::Audit { case_limit: Some(20_000), ..sampled(format) }, lenient));
        assert!(said.len() == notes && said.iter().all(|it| it.starts_with("note")), "{said:#?}");
    }
}
