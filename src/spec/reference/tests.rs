use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Encoding::*;
use super::*;

fn rule_at(format: impl Into<Format>, text: &str) -> (Rule, usize) {
    let error = decode(format, text).unwrap_err();
    (error.rule, error.position)
}

/// The RFC's own description, done slowly: a string of bits, cut up and looked up.
fn by_bit_string(format: Format, data: &[u8]) -> Vec<u8> {
    let width = format.symbols().len().ilog2() as usize;
    let mut bits: String = data.iter().map(|byte| format!("{byte:08b}")).collect();
    while !bits.len().is_multiple_of(width) {
        bits.insert(if format.fill_left { 0 } else { bits.len() }, '0');
    }
    let value = |at: usize| usize::from_str_radix(&bits[at..at + width], 2).unwrap();
    let mut text: Vec<u8> =
        (0..bits.len()).step_by(width).map(|at| format.symbols()[value(at)]).collect();
    while format.padded && !(text.len() * width).is_multiple_of(8) {
        text.push(b'=');
    }
    text
}

#[test]
fn every_base45_group_is_read_as_its_number_or_rejected() {
    let symbols = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:";
    for n in 0..45 * 45 * 45_usize {
        let text = [symbols[n % 45], symbols[n / 45 % 45], symbols[n / 2025]];
        let triplet = u16::try_from(n).map(|n| n.to_be_bytes().to_vec());
        assert_eq!(
            decode(Base45, text).map_err(|error| error.rule),
            triplet.clone().map_err(|_| Rule::Overflow)
        );
        triplet.iter().for_each(|data| assert_eq!(encode(Base45, data).as_bytes(), text));
        if n < 2025 {
            let pair = u8::try_from(n).map(|n| vec![n]);
            assert_eq!(
                decode(Base45, &text[..2]).map_err(|error| error.rule),
                pair.clone().map_err(|_| Rule::TailOverflow)
            );
            pair.iter().for_each(|data| assert_eq!(encode(Base45, data).as_bytes(), &text[..2]));
        }
    }
}

#[test]
fn of_all_padding_masks_only_those_of_the_table_are_valid() {
    for (encoding, valid) in [(Base32, vec![2, 4, 5, 7, 8]), (Base64, vec![2, 3, 4])] {
        let group = *valid.last().unwrap();
        for mask in 0..1 << group {
            let text: String =
                (0..group).map(|at| if mask >> at & 1 == 1 { 'A' } else { '=' }).collect();
            let bytes = valid
                .iter()
                .position(|count| mask == (1 << count) - 1)
                .map(|index| vec![0; index + 1]);
            assert_eq!(decode(encoding, &text).ok(), bytes, "{text}");
        }
    }
}

#[test]
fn every_value_of_the_spare_bits_but_zero_is_rejected_and_mended() {
    for (encoding, spare_bits) in [
        (Base32, vec![2, 4, 1, 3]),
        (Base32Hex, vec![2, 4, 1, 3]),
        (Base64, vec![4, 2]),
        (Base64Url, vec![4, 2]),
    ] {
        let format = Format::new(encoding);
        for (length, spare) in (1..).zip(spare_bits) {
            let mut text = format.encode(&vec![0; length]);
            let last = text.iter().rposition(|&byte| byte != PAD).unwrap();
            for (value, &symbol) in format.symbols().iter().enumerate() {
                text[last] = symbol;
                let data = [vec![0; length - 1], vec![(value >> spare) as u8]].concat();
                let expected = if value % (1 << spare) == 0 {
                    Ok(data.clone())
                } else {
                    Err((last, Rule::TrailingBits))
                };
                assert_eq!(
                    format.decode(&text).map_err(|error| (error.position, error.rule)),
                    expected
                );
                assert_eq!(Profile::Rfc.read(format, &text).natural, Some(data));
            }
        }
    }
}

#[test]
fn each_alphabet_accepts_its_own_bytes_and_no_other() {
    for (encoding, size) in
        [(Base16, 16), (Base32, 32), (Base32Hex, 32), (Base64, 64), (Base64Url, 64), (Base45, 45)]
    {
        for format in [Format::new(encoding), Format::new(encoding).lowercase()] {
            let zeros = vec![format.symbols()[0]; format.encoding.group_symbols() - 1];
            assert_eq!(
                (0..=255)
                    .filter(|&byte| format.decode(&[&[byte], &zeros[..]].concat()).is_ok())
                    .count(),
                size
            );
        }
        let lower = Format::new(encoding).lowercase().symbols();
        let upper = Format::new(encoding).symbols();
        assert_eq!(lower, if size < 45 { upper.to_ascii_lowercase() } else { upper.to_vec() });
    }
}

#[test]
fn errors_give_rule_and_position() {
    assert_eq!(rule_at(Base64, "Zm9v!m9v"), (Rule::Symbol, 4));
    assert_eq!(rule_at(Base64, "Zm9vZ==="), (Rule::Length, 4));
    assert_eq!(rule_at(Base64, "Zg==Zg=="), (Rule::PaddingInside, 2));
    assert_eq!(rule_at(Base64, "Zm9vZg"), (Rule::PaddingMissing, 6));
    assert_eq!(rule_at(Base64, "Zg="), (Rule::PaddingShort, 3));
    assert_eq!(rule_at(Base64, "Zm8=="), (Rule::PaddingExcess, 4));
    assert_eq!(rule_at(Format::new(Base64).no_padding(), "Zg=="), (Rule::PaddingExcess, 2));
    assert_eq!(rule_at(Base32, "MzXW6==="), (Rule::Case, 1));
    assert_eq!(rule_at(Base16, "66=="), (Rule::Symbol, 2));
    assert_eq!(rule_at(Base45, "BB8b"), (Rule::Symbol, 3));
    assert_eq!(rule_at(Base45, "BB8BB8GGW"), (Rule::Overflow, 6));
    assert_eq!(rule_at(Base45, "BB8V5"), (Rule::TailOverflow, 3));
    assert_eq!(rule_at(Base45, "BB80"), (Rule::Length, 3));
    assert_eq!(
        decode(Base45, "V5").unwrap_err().to_string(),
        "a final pair above 255 at 0 (decode.tail-overflow)"
    );
}

#[test]
fn lines_are_written_and_checked_exactly() {
    let format = Format::new(Base64).wrap(4).crlf().final_newline();
    assert_eq!(encode(format, "foobarf"), "Zm9v\r\nYmFy\r\nZg==\r\n");
    assert_eq!(encode(format, ""), "");
    assert_eq!(encode(Format::new(Base64).wrap(4), "foobar"), "Zm9v\nYmFy");
    assert_eq!(encode(Format::new(Base16).final_newline(), "foo"), "666F6F\n");
    assert_eq!(rule_at(format, "Zm9v\r\nYm!y\r\n"), (Rule::Symbol, 8));
    assert_eq!(rule_at(format, "Zm9vYmFy\r\n"), (Rule::Layout, 4));
    assert_eq!(rule_at(format, "Zm9v\r\nZg\r\n"), (Rule::PaddingMissing, 10));
    assert_eq!(rule_at(Format::new(Base64).wrap(4), "Zm9v\r\nYmFy"), (Rule::Symbol, 4));
    assert_eq!(
        format.no_padding().to_string(),
        "base64 --no-padding --wrap 4 --line-end crlf --final-newline"
    );
    assert_eq!(Format::new(Base32).lowercase().crlf().to_string(), "base32 --lowercase");
}

#[test]
fn wire_options_change_what_applies_and_keep_the_rest() {
    let [lf, crlf] = ["lf", "crlf"].map(|end| end.parse().ok());
    let all = Wire {
        no_padding: true,
        lowercase: true,
        wrap: Some(8),
        line_end: crlf,
        final_newline: true,
        ..Wire::default()
    };
    let changed = Format::new(Base32).no_padding().lowercase().wrap(8).crlf().final_newline();
    assert_eq!((all.apply(Base32), Wire::default().apply(changed)), (changed, changed));
    assert_eq!(Wire { line_end: lf, ..Wire::default() }.apply(changed).line_end(), b"\n");
    assert_eq!(all.apply(Base45).to_string(), "base45 --wrap 8 --line-end crlf --final-newline");
    assert!(Wire::default().is_default() && !all.is_default());
    assert_eq!(
        Scheme::of(Base64Url).siblings().collect::<Vec<_>>(),
        [Base64, Base64Url, Base64Bcrypt].map(Scheme::of)
    );
}

#[test]
fn profiles_say_what_must_may_and_must_not_be_accepted() {
    use Validity::{Acceptable as May, Invalid as No, Valid as Must};
    let table = [
        ("Zg==", [Must, Must, Must, Must]),
        ("Zh==", [May, No, Must, May]),
        ("Zg", [May, No, Must, May]),
        ("Zh=", [May, No, No, May]),
        ("Zg===", [May, No, No, May]),
        ("Z g=\n=", [No, No, Must, Must]),
        ("Z!g==", [No, No, No, May]),
        ("Z=g==", [No, No, No, May]),
        ("Zg==Zg==", [No, No, No, May]),
        ("Z", [No, No, No, No]),
    ];
    for (text, validities) in table {
        for (profile, validity) in
            [Profile::Rfc, Profile::Canonical, Profile::Whatwg, Profile::Mime]
                .into_iter()
                .zip(validities)
        {
            let reading = profile.read(Base64.into(), text.as_bytes());
            assert_eq!(reading.validity, validity, "{text} under {profile}");
            assert!(
                validity == No || reading.natural == Some(b"f".to_vec()),
                "{text} under {profile}"
            );
        }
    }
    let rule = |profile: Profile, text: &str| profile.read(Base64.into(), text.as_bytes()).rule;
    assert_eq!(rule(Profile::Rfc, "Zh"), Some(Rule::PaddingMissing));
    assert_eq!(rule(Profile::Whatwg, " Zg="), Some(Rule::PaddingShort));
    assert_eq!(rule(Profile::Whatwg, " Zg=="), Some(Rule::Symbol));
    assert_eq!(rule(Profile::Whatwg, "Zg"), Some(Rule::PaddingMissing));
    assert_eq!(Profile::Rfc.read(Base32.into(), b"mz").natural, Some(b"f".to_vec()));
    assert_eq!(Profile::Rfc.read(Base32.into(), b"m!").rule, Some(Rule::Symbol));
    assert_eq!(Profile::Whatwg.read(Format::new(Base64).no_padding(), b"Zg==").validity, Must);
    assert!(
        Profile::Mime.applies_to(Base64Url.into())
            && Profile::Canonical.applies_to(Base45.into())
            && !Profile::Whatwg.applies_to(Base32.into())
    );
}

#[test]
fn rule_names_levels_and_clauses_are_the_published_ones() {
    let notes: Vec<String> = Rule::all()
        .into_iter()
        .filter(|&rule| Profile::Rfc.level(rule) == Level::Note)
        .map(|rule| rule.to_string())
        .collect();
    let expected = "decode.padding-missing decode.padding-short decode.padding-excess decode.trailing-bits decode.case decode.layout encode.format encode.slow decode.slow encode.undefined decode.undefined decode.format decode.leak";
    assert_eq!(notes.join(" "), expected);
    assert_eq!(Rule::all().len(), 37);
    for rule in Rule::all() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
        assert!(rule.to_string().starts_with(rule.op().name()));
        assert_eq!(Profile::Canonical.level(rule), Level::Error);
    }
    assert_eq!(Rule::all().into_iter().filter(|rule| !rule.is_catch_all()).count(), 12);
    let clauses = [
        (Rule::Symbol, Base45, "RFC 9285 §6"),
        (Rule::TailOverflow, Base45, "RFC 9285 §4, §6"),
        (Rule::Symbol, Base16, "RFC 4648 §3.3"),
        (Rule::PaddingShort, Base64, "RFC 4648 §3.2"),
        (Rule::TrailingBits, Base64, "RFC 4648 §3.5"),
        (Rule::Case, Base32, "RFC 4648 §3.4"),
        (Rule::Layout, Base64, "RFC 4648 §3.1"),
        (Rule::Length, Base32, "RFC 4648 §6"),
    ];
    clauses.iter().for_each(|&(rule, encoding, clause)| {
        assert_eq!(Scheme::of(encoding).clause_on(rule), clause)
    });
    assert_eq!(Profile::Mime.own_clause(), Some("RFC 2045 §6.8"));
}

#[test]
fn a_number_is_its_digits_after_one_zero_digit_for_each_zero_byte() {
    let symbols = Format::new(Base58).symbols();
    for number in
        (1..128).flat_map(|power| [(1_u128 << power) - 1, 1 << power, 58_u128.pow(power / 6)])
    {
        let places = (0..=number.ilog(58)).rev();
        let digits: Vec<u8> =
            places.map(|place| symbols[(number / 58_u128.pow(place) % 58) as usize]).collect();
        let text = [vec![b'1'; number.leading_zeros() as usize / 8], digits].concat();
        assert_eq!(encode(Base58, number.to_be_bytes()).as_bytes(), text);
        assert_eq!(decode(Base58, text).unwrap(), number.to_be_bytes());
    }
    assert_eq!(rule_at(Base58, "12O"), (Rule::Symbol, 2));
}

#[test]
fn z85_has_only_whole_blocks() {
    assert_eq!(
        encode(Z85, [0x86, 0x4f, 0xd2, 0x6f, 1]),
        encode(Z85, [0x86, 0x4f, 0xd2, 0x6f, 1, 0, 0, 0])
    );
    assert_eq!(rule_at(Z85, "Hello####"), (Rule::Length, 5));
    assert_eq!(
        decode(Z85, "Hello%nSc1").unwrap_err().to_string(),
        "a block above 4294967295 at 5 (decode.overflow)"
    );
}

#[test]
fn crockford_invites_aliases_hyphens_and_either_case_unless_text_must_be_canonical() {
    let format = Format::new(Base32Crockford);
    for (text, rule) in [("1A", Rule::TrailingBits), ("i8", Rule::Symbol), ("-L-8-", Rule::Symbol)]
    {
        let reading = Profile::Rfc.read(format, text.as_bytes());
        assert_eq!(
            (reading.rule, reading.natural.as_deref()),
            (Some(rule), Some(&[10][..])),
            "{text}"
        );
        assert_eq!(Profile::Rfc.invites(format, &reading), rule == Rule::Symbol);
        assert_eq!(Profile::Canonical.read(format, text.as_bytes()).validity, Validity::Invalid);
    }
    assert_eq!(Profile::Rfc.read(format, b"O-").rule, Some(Rule::Length));
    assert_eq!(encode(format.fill_left(), [0xff]), "7Z");
    assert_eq!(Profile::Rfc.read(format.fill_left(), b"ZZ").natural, Some(vec![0xff]));
}

#[test]
fn layers_write_the_texts_of_their_specifications() {
    use Encoding::{Ascii85, Base58Check, Base85, Bech32, Bech32m};
    for (encoding, data, text) in [
        (Base58Check, &[][..], "3QJmnh"),
        (Base58Check, &[0], "1Wh4bh"),
        (Bech32, &[], "bc1gmk9yu"),
        (Bech32m, &[], "bc1a8xfp7"),
        (Ascii85, &[0; 5], "z!!"),
        (Base85, b"a", "VE"),
    ] {
        assert_eq!(
            (encode(encoding, data), decode(encoding, text)),
            (text.into(), Ok(data.into()))
        );
    }
    assert_eq!(encode(Format::new(Bech32).with_hrp("A").unwrap(), []), "a12uel5l");
    assert_eq!(
        (decode(Bech32, "BC1GMK9YU"), decode(Ascii85, "!!!!!")),
        (Ok(vec![]), Ok(vec![0; 4]))
    );
    assert_eq!(
        decode(Bech32, "bc1GMK9YU").unwrap_err().to_string(),
        "mixed letter case at 3 (decode.case)"
    );
    assert_eq!(rule_at(Base58Check, "1Wh4bi").0, Rule::Checksum);
}

#[test]
fn a_last_group_of_base85_is_strictly_read_only_if_an_encoder_writes_it() {
    let format = Format::new(Encoding::Base85);
    let pairs =
        format.symbols().iter().flat_map(|&a| format.symbols().iter().map(move |&b| [a, b]));
    let read: Vec<u8> = pairs.flat_map(|text| format.decode(&text)).flatten().collect();
    assert_eq!(read, Vec::from_iter(0..=255));
}

#[test]
fn text_without_its_affixes_is_never_invalid() {
    let format = Format::new(Base16).with_affixes("0x", "").unwrap();
    let read = |text: &str| {
        let Reading { validity, rule, natural } = Profile::Rfc.read(format, text.as_bytes());
        (validity, rule, natural)
    };
    assert_eq!(read("0x"), (Validity::Valid, None, Some(vec![])));
    assert_eq!(read("0xF"), (Validity::Invalid, Some(Rule::Length), None));
    assert_eq!(read("1F"), (Validity::Acceptable, Some(Rule::Layout), Some(vec![0x1f])));
    assert_eq!(read("f00"), (Validity::Acceptable, Some(Rule::Layout), None));
    assert_eq!(rule_at(format, "0x1G"), (Rule::Symbol, 3));
    assert_eq!(
        format.with_affixes("a b", "'").unwrap().to_string(),
        r"base16 --prefix 'a b' --suffix ''\'''"
    );
}

fn any_format() -> impl Strategy<Value = Format> {
    (prop::sample::select(Encoding::ALL), any::<[bool; 5]>(), prop_oneof![Just(0), 1..20_usize])
        .prop_map(|(encoding, [no_padding, lowercase, fill_left, crlf, final_newline], wrap)| {
            let line_end = crlf.then(|| "crlf".parse().unwrap());
            Wire {
                no_padding,
                lowercase,
                fill_left,
                wrap: Some(wrap),
                line_end,
                final_newline,
                ..Wire::default()
            }
            .apply(encoding)
        })
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(4648), failure_persistence: None, ..Config::default() })]

    #[test]
    fn data_survives_every_wire_format(format in any_format(), data in prop::collection::vec(any::<u8>(), 0..60)) {
        let data = format.fitted(data);
        prop_assert_eq!(decode(format, encode(format, &data)), Ok(data.clone()));
        prop_assert_eq!(format.wire().apply(format.encoding), format);
        prop_assert_eq!(Wire::default().apply(format), format);
        if format.encoding.family() == Family::Bits && !format.has_hrp() {
            prop_assert_eq!(format.without_line_ends(&format.encode(&data)), by_bit_string(format, &data));
        }
    }

    #[test]
    fn only_what_the_encoder_writes_is_accepted(format in any_format(), seed in any::<u64>()) {
        let text = crate::engine::plan::random_texts(format, false, seed).next().unwrap();
        match format.decode(&text) {
            Ok(data) => prop_assert_eq!(format.encode(&data), text),
            Err(error) => {
                prop_assert!(error.position <= text.len());
                prop_assert_eq!(Profile::Canonical.read(format, &text).validity, Validity::Invalid);
            }
        }
    }
}
