use std::fs;

use super::builtin::builtin;
use super::*;
use crate::spec::reference::{Encoding, Format, Op, Profile, Rule, Validity};

fn parse(name: &str, content: impl AsRef<[u8]>) -> Result<Vec<(Validity, Vec<u8>, String)>> {
    let assumed = Assumed { encoding: Some(Encoding::Base45.into()), ..Assumed::default() };
    let file = VectorFile::parse(name, content.as_ref().to_vec(), assumed)?;
    Ok(file
        .vectors
        .into_iter()
        .map(|vector| (vector.result, vector.data, String::from_utf8(vector.text).unwrap()))
        .collect())
}

fn valid(data: &[u8], text: &str) -> (Validity, Vec<u8>, String) {
    (Validity::Valid, data.to_vec(), text.into())
}

fn own(vectors: &str) -> String {
    format!("{{\"format\": 1, \"encoding\": \"base45\",\n\"vectors\": [\n{vectors}\n]}}")
}

#[test]
fn every_file_of_the_vectors_folder_is_embedded() {
    for folder in ["rfc", "specs", "rules", "regressions"] {
        for entry in
            fs::read_dir(format!("{}/vectors/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        {
            let name = format!("{folder}/{}", entry.unwrap().file_name().display());
            assert!(builtin::FILES.iter().any(|(embedded, _)| *embedded == name), "{name}");
        }
    }
}

#[test]
fn the_reference_agrees_with_every_built_in_vector_and_its_rule() {
    for vector in builtin() {
        let reading = vector.profile.unwrap_or_default().read(vector.format, &vector.text);
        assert_eq!(reading.validity, vector.result, "{vector:?}");
        assert!(
            vector.result == Validity::Invalid || reading.natural.as_ref() == Some(&vector.data),
            "{vector:?}"
        );
        assert!(
            vector.result != Validity::Valid
                || vector.only == Some(Op::Decode)
                || vector.format.encode(&vector.data) == vector.text,
            "{vector:?}"
        );
        // A regression vector has the rule of the codec's fault, which the text need not break first.
        if vector.found.is_empty() && vector.result != Validity::Valid {
            assert_eq!(
                vector.rules,
                Vec::from_iter(reading.rule.map(|it| it.to_string())),
                "{vector:?}"
            );
        }
    }
}

#[test]
fn every_rule_of_every_encoding_has_a_vector() {
    use Rule::*;
    for encoding in Scheme::named() {
        let block = encoding.block();
        let mut rules = vec![Symbol];
        rules.extend(encoding.longest_data().is_none().then_some(Length));
        rules.extend(
            [PaddingInside, PaddingMissing, PaddingShort, PaddingExcess]
                .iter()
                .filter(|_| encoding.has_padding()),
        );
        rules.extend(encoding.has_spare_bits().then_some(TrailingBits));
        rules.extend(block.map(|_| Overflow));
        rules.extend(block.filter(|block| block.may_be_short).map(|_| TailOverflow));
        rules.extend((encoding.has_case() && !encoding.has_checksum()).then_some(Case));
        rules.extend(encoding.has_checksum().then_some(Checksum));
        for rule in rules {
            let derived = derived::vectors(encoding);
            for vectors in
                [builtin(), &derived].into_iter().filter(|it| rule != Checksum || **it != derived)
            {
                let is_for_it = |vector: &Vector| {
                    vector.format == encoding.into() && vector.rules == [rule.to_string()]
                };
                assert!(vectors.iter().any(is_for_it), "{encoding} {rule}");
            }
        }
    }
}

#[test]
fn a_bom_crlf_upper_case_hex_and_unknown_keys_change_nothing() {
    let plain = own(r#"{"result": "valid", "data": "00ff", "text": "U50", "later": [1]}"#);
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        plain.clone().into_bytes(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n").replace("ff", "FF")).into_bytes(),
        utf16,
    ] {
        assert_eq!(parse("v.json", variant), Ok(vec![valid(&[0, 0xff], "U50")]));
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line_and_the_cause() {
    let good = r#"{"result": "invalid", "text": "V5"},"#;
    let table = [
        (
            r#"{"result": "valid", "data": "0g", "text": "00"}"#,
            "v.json:4: `data` is not hex: 'g' at offset 1",
        ),
        (
            r#"{"result": "valid", "data": "001", "text": "00"}"#,
            "v.json:4: `data` is not hex: it has an odd number",
        ),
        (
            "{\n\"result\": \"vaild\", \"text\": \"00\"}",
            "v.json:5: unknown result \"vaild\"; the nearest is `valid`",
        ),
        (r#"{"result": "valid", "text": "00"}"#, "v.json:4: a vector that is valid needs `data`"),
        (r#"{"result": "invalid"}"#, "v.json:4: the vector has neither"),
        (
            r#"{"result": "invalid", "text": "a", "text_hex": "62"}"#,
            "v.json:4: `text` and `text_hex` differ",
        ),
        (r#"{"result": "invalid", "text": "a", "splits": [2]}"#, "v.json:4: `splits` must be"),
        (r#"{"result": "invalid" "text": "a"}"#, "v.json:4: expected `,`"),
    ];
    for (vector, message) in table {
        let error = parse("v.json", own(&format!("{good}\n{vector}"))).unwrap_err().0;
        assert!(error.starts_with(message), "{error}");
    }
    assert!(
        parse("v.json", own("").replace(": 1", ": 2"))
            .unwrap_err()
            .0
            .starts_with("v.json:1: `format` is 2")
    );
}

#[test]
fn tables_are_read_as_people_save_them_and_text_is_never_trimmed() {
    let tables = [
        "hex,text\n0024, 00\n0028,+00\n",
        "\u{feff}Text;HEX\r\n\" 00\";0x0024\r\n;\r\n\r\n+00; 00 28 \r\n",
        "Our vectors\t\n\nData (hex)\tBase45\tNotes\n0024\t 00\tcaf\u{e9}\n0028\t+00\n",
        "sep=|\nhex|text|\n0024| 00|\nhex|text|\n0028|+00|",
    ];
    for table in tables {
        assert_eq!(
            parse("v.csv", table),
            Ok(vec![valid(&[0, 0x24], " 00"), valid(&[0, 0x28], "+00")]),
            "{table}"
        );
    }
}

#[test]
fn an_ambiguous_table_is_refused_with_the_cause() {
    let table = [
        ("0010,G00\n", "v.csv:1: this is not JSON, and has no header row"),
        ("hex,data,text\n00,00,00\n", "v.csv:1: two columns could be the data column"),
        ("hex,text\r\n00,00\r\n\r\n,V5\r\n", "v.csv:4: the hex cell is empty"),
        ("hex,text\n1E+10,00\n", "v.csv:2: \"1E+10\" is not whole bytes in hex; if a spreadsheet"),
        ("hex, text\n0010, G00\n", "v.csv:2: the header has spaces beside its separators"),
        ("hex,text\n00,0,0\n", "v.csv:2: the row has 3 cells"),
        ("hex,text\n00,\"00\n01,10\n", "v.csv:2: a quote opens here"),
    ];
    for (content, message) in table {
        let error = parse("v.csv", content).unwrap_err().0;
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn wycheproof_files_are_read() {
    let file = r#"{"algorithm": "BASE45", "testGroups": [{"tests": [{"tcId": 1, "msg": "0010", "encoded": "G00", "result": "valid", "flags": []}]}]}"#;
    assert_eq!(parse("w.json", file), Ok(vec![valid(&[0, 0x10], "G00")]));
}

#[test]
fn saving_merges_is_idempotent_and_keeps_what_it_does_not_know() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v.json");
    fs::write(
        &path,
        own(r#"{"id": "mine", "result": "invalid", "text": "V5", "ticket": 7}"#).replacen(
            '{',
            "{\"team\": \"qr\", ",
            1,
        ),
    )
    .unwrap();
    let new = || {
        let other = Vector::new(
            Format::new(Encoding::Base64).no_padding(),
            Validity::Valid,
            b"f".to_vec(),
            b"Zg".to_vec(),
        );
        VectorFile::new(
            "test",
            [
                Vector::new(Encoding::Base45.into(), Validity::Invalid, vec![], b"V5".to_vec()),
                other,
            ],
        )
    };
    assert_eq!(new().save_into(&path), Ok(1));
    let saved = fs::read_to_string(&path).unwrap();
    assert!(
        [
            "\"team\": \"qr\"",
            "\"ticket\":7",
            "\"id\":\"mine\"",
            "\"encoding\":\"base64\",\"wire\":{\"no-padding\":true}"
        ]
        .iter()
        .all(|part| saved.contains(part)),
        "{saved}"
    );
    assert_eq!(new().save_into(&path), Ok(0));
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);

    for other in ["{ broken", "hex,text\n00,00\n", "{\"format\": 2, \"vectors\": []}"] {
        fs::write(&path, other).unwrap();
        assert!(new().save_into(&path).unwrap_err().0.starts_with("not saving over"));
        assert_eq!(fs::read_to_string(&path).unwrap(), other);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_vector_follows_the_wire_format_and_profile_but_is_never_corrected() {
    let vector = |result, text: &str| {
        Vector::new(Encoding::Base32.into(), result, b"f".to_vec(), text.into())
    };
    let lower = Format::new(Encoding::Base32).lowercase().no_padding();
    assert_eq!(vector(Validity::Valid, "MY======").adapted(lower, Profile::Rfc).text, b"my");
    assert_eq!(vector(Validity::Valid, "MA======").adapted(lower, Profile::Rfc).text, b"MA======");
    let unpadded = vector(Validity::Acceptable, "MY").adapted(lower, Profile::Rfc);
    assert_eq!((unpadded.result, unpadded.only), (Validity::Valid, Some(Op::Decode)));
    assert_eq!(
        vector(Validity::Acceptable, "MY")
            .adapted(Encoding::Base32.into(), Profile::Canonical)
            .result,
        Validity::Invalid
    );
}

#[test]
fn a_merge_keeps_both_of_two_vectors_whose_short_ids_collide() {
    let invalid = |text: &str| {
        Vector::new(Encoding::Base16.into(), Validity::Invalid, Vec::new(), text.into())
    };
    let twins = ["x43193694", "x46269075"].map(invalid);
    assert_eq!(twins[0].id(), twins[1].id());
    assert_eq!(VectorFile::new("", twins.clone()).vectors, twins);
}

#[test]
fn lists_of_cases_are_read_in_any_of_their_shapes() {
    for file in [
        r#"[["0010", "G00"]]"#,
        r#"[["G00", "0010"]]"#,
        r#"[{"decodedHex": "0010", "encoded": "G00", "n": 1}]"#,
        r#"{"valid": [{"payload": "0010", "string": "G00"}, {"words": [1]}], "invalid": []}"#,
        r#"{"base45": {"valid": [{"bytes": [0, 16], "text": "G00"}]}}"#,
    ] {
        assert_eq!(parse("v.json", file), Ok(vec![valid(&[0, 0x10], "G00")]), "{file}");
    }
    for (file, cause) in [
        ("[\n[\"00\", \"00\"]]", "v.json:2: both parts of every pair are hex"),
        (r#"[{"hex": "00", "data": "01", "text": "00"}]"#, "v.json:1: `data` and `hex` differ"),
        (
            r#"[{"given": "00", "wanted": "00"}]"#,
            "v.json:1: no case can be read: 1 case with no text",
        ),
        (r#"[{"decoded": "foo", "text": "00"}]"#, "v.json:1: \"foo\" is not hex"),
    ] {
        let error = parse("v.json", file).unwrap_err().0;
        assert!(error.starts_with(cause), "{error}");
    }
}

type Row = (Validity, Vec<u8>, Vec<u8>);

fn read_as_base64(content: &str) -> crate::support::Result<Vec<Row>> {
    let assumed = Assumed { encoding: Some(Encoding::Base64.into()), ..Assumed::default() };
    let file = VectorFile::parse("cases.vec", content.into(), assumed)?;
    Ok(file.vectors.into_iter().map(|it| (it.result, it.data, it.text)).collect())
}

#[test]
fn data_is_plain_text_where_the_encoded_side_shows_that() {
    let expected = [("ab", "YWI="), ("h i", "aCBp")]
        .map(|(data, text)| (Validity::Valid, data.into(), text.into()));
    for content in [
        r#"[{"decoded": "ab", "encoded": "YWI="}, {"decoded": "h i", "encoded": "aCBp"}]"#,
        r#"[{"input": "ab", "output": "YWI="}, {"input": "h i", "output": "aCBp"}]"#,
        r#"[["YWI=", "ab"], ["aCBp", "h i"]]"#,
        r#"{"base_64": {"ab": "YWI=", "h i": "aCBp"}}"#,
        r#"{"ab": "YWI=", "h i": "aCBp"}"#,
        "decoded,encoded\nab,YWI=\nh i,aCBp\n",
        "Plaintext = \"ab\"\nEncoded = YWI=\nPlaintext = \"h i\"\nEncoded = aCBp\n",
    ] {
        assert_eq!(read_as_base64(content).unwrap(), expected, "{content}");
    }
    let mistyped = r#"[{"data": "6162", "text": "YWI="}, {"data": "6g", "text": "aA=="}]"#;
    assert!(read_as_base64(mistyped).unwrap_err().0.contains("is not hex"));
}

#[test]
fn records_are_read_in_their_sections() {
    let content = "[valid]\r\n# two bytes\r\nBinary = 6869\r\nBase64 = aGk=\r\n\r\n[invalid]\r\nBase64 = !\r\nBase64 = =\r\n";
    let read = read_as_base64(content).unwrap();
    assert_eq!(read[0], (Validity::Valid, "hi".into(), "aGk=".into()));
    assert_eq!(read[1..], ["!", "="].map(|text| (Validity::Invalid, Vec::new(), text.into())));
    assert!(read_as_base64("Binary = 00\nwhat\n").unwrap_err().0.starts_with("cases.vec:2: "));
}

#[test]
fn a_file_of_another_shape_is_told_the_shapes_that_are_read() {
    for content in ["- data: 00\n  text: AA==\n", "[section]\nwords\n", r#"{"tests": 3}"#] {
        assert!(
            read_as_base64(content).unwrap_err().0.contains("`Key = value` records"),
            "{content}"
        );
    }
}
