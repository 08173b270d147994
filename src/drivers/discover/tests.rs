//! Observing, pairing and naming, on functions that are closures.

use super::bench::Way;
use super::candidate::{Candidate, Seen};
use super::{account, pair, survey, variants};
use crate::drivers::description::TextAs;
use crate::drivers::languages::export::{ExportedFunction, Route};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::trial::{Form, Returned, form, number_form, string_form};
use crate::spec::reference::Encoding::{self, Base16, Base32, Base58, Base64};
use crate::spec::reference::{Format, Op};

const FORMS: &[Form] = &[
    form(Op::Encode, "data", TextAs::Bytes),
    string_form("data"),
    number_form("int(data)"),
    form(Op::Decode, "text", TextAs::Str),
];

enum Given<'a> {
    Bytes(&'a [u8]),
    String(&'a [u8]),
    Number(usize),
}

type Function = Box<dyn Fn(Given) -> Returned>;

fn candidates(functions: &[(&str, Function)]) -> Vec<Candidate> {
    let candidate = |(path, _): &(&str, Function)| {
        let (owner, name) = path.trim_start_matches('?').rsplit_once('.').unwrap();
        let route = if path.starts_with('?') { Route::Guess } else { Route::Direct };
        let export = ExportedFunction {
            import: "import".into(),
            owner: owner.into(),
            name: name.into(),
            route,
            ..Default::default()
        };
        Candidate::new(&export, "mine")
    };
    let mut candidates = Vec::from_iter(functions.iter().map(candidate));
    let ways = |at: usize| {
        Vec::from_iter(
            FORMS.iter().zip(at * FORMS.len()..).map(|(form, number)| Way { number, form }),
        )
    };
    let mut caller = |number: usize, input: &[u8]| {
        functions[number / FORMS.len()].1(match number % FORMS.len() {
            0 => Given::Bytes(input),
            2 => Given::Number(String::from_utf8_lossy(input).parse().unwrap_or(0)),
            _ => Given::String(input),
        })
    };
    survey::survey(
        &mut caller,
        &Vec::from_iter((0..functions.len()).map(ways)),
        &mut candidates,
        false,
    )
    .unwrap();
    candidates
}

/// Each codec as its variant and the names of its calls, and then why each other call is left. `?` marks a guess.
fn found(functions: &[(&str, Function)]) -> Vec<String> {
    let candidates = candidates(functions);
    let mut lines = Vec::new();
    for variant in variants::name(pair::pair(&candidates, Strings::Converted)) {
        let calls = Vec::from_iter(variant.pair.calls().map(|it| it.export.name.clone()));
        lines.push(format!("{} {}", variant.name, calls.join(" ")));
    }
    for Candidate { export, seen, .. } in &candidates {
        if let Seen::Left(_, reason) = seen {
            lines.push(format!("{}: {reason}", export.name));
        }
    }
    lines
}

fn for_bytes(format: impl Into<Format>, change: fn(&[u8]) -> Vec<u8>) -> Function {
    let format = format.into();
    Box::new(move |given| match given {
        Given::Bytes(data) => Returned::Text(format.encode(&change(data))),
        _ => Returned::Nothing,
    })
}

fn for_strings(encoding: Encoding, change: fn(&[u8]) -> Option<Vec<u8>>) -> Function {
    Box::new(move |given| match given {
        Given::String(data) => change(data)
            .map_or(Returned::Nothing, |it| Returned::Text(Format::new(encoding).encode(&it))),
        _ => Returned::Nothing,
    })
}

fn encoder(format: impl Into<Format>) -> Function {
    for_bytes(format, <[u8]>::to_vec)
}

fn reader(format: impl Into<Format>, result: fn(Vec<u8>) -> Returned) -> Function {
    let format = format.into();
    Box::new(move |given| match given {
        Given::String(text) => format.decode(text).map_or(Returned::Nothing, result),
        _ => Returned::Nothing,
    })
}

fn decoder(format: impl Into<Format>) -> Function {
    reader(format, Returned::Bytes)
}

fn lossy(data: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(data).into_owned().into()
}

#[test]
fn a_call_that_goes_through_utf8_is_for_strings_only_if_its_pair_is() {
    let to_string = || reader(Base64, |data| Returned::Text(lossy(&data)));
    let for_text =
        [("x.encode", for_strings(Base64, |it| Some(it.into()))), ("x.decode", to_string())];
    assert_eq!(found(&for_text), ["base64-text encode decode"]);
    for (encode, decode) in [
        (encoder(Base64), to_string()),
        (encoder(Base64), reader(Base64, |data| Returned::Bytes(lossy(&data)))),
        (for_bytes(Base64, lossy), decoder(Base64)),
    ] {
        assert_eq!(found(&[("x.encode", encode), ("x.decode", decode)]), ["base64 encode decode"]);
    }
    let with_two_encoders = [
        ("x.encodeBytes", encoder(Base64)),
        ("x.encode", for_strings(Base64, |it| Some(it.into()))),
        ("x.decode", to_string()),
    ];
    assert_eq!(found(&with_two_encoders), ["base64 encodeBytes", "base64-text encode decode"]);
    let with_both = [
        ("x.encode", encoder(Base64)),
        ("x.decode", to_string()),
        ("x.decodeBytes", decoder(Base64)),
    ];
    assert_eq!(found(&with_both), ["base64 encode decodeBytes", "base64-text decode"]);
}

#[test]
fn to_refuse_text_outside_ascii_is_an_excuse_and_to_drop_it_is_none() {
    let refuses = for_strings(Base64, |it| it.is_ascii().then(|| it.into()));
    assert_eq!(found(&[("x.b64encode", refuses)]), ["b64encode: it refuses all but ASCII"]);
    let drops = for_strings(Base64, |it| Some(it.iter().copied().filter(u8::is_ascii).collect()));
    assert_eq!(found(&[("x.b64encode", drops)]), ["base64-text b64encode"]);
}

#[test]
fn converters_and_helpers_for_json_and_digits_are_not_accused() {
    let converter: Function = Box::new(|given| match given {
        Given::Bytes(data) => Returned::Text(Format::new(Base64).encode(data)),
        Given::String(text) => Format::new(Base16)
            .decode(text)
            .map_or(Returned::Nothing, |it| Returned::Text(Format::new(Base64).encode(&it))),
        Given::Number(_) => Returned::Nothing,
    });
    let to_json = for_strings(Base16, |it| serde_json::to_vec(str::from_utf8(it).ok()?).ok());
    let from_json = reader(Base16, |data| {
        serde_json::from_slice::<String>(&data)
            .map_or(Returned::Nothing, |it| Returned::Text(it.into()))
    });
    let digit: Function = Box::new(|given| match given {
        Given::Number(value @ 0..64) => Returned::Text(vec![Format::new(Base64).symbols()[value]]),
        _ => Returned::Nothing,
    });
    assert_eq!(
        found(&[
            ("x.hexToBase64", converter),
            ("x.hexEncode", to_json),
            ("x.hexDecode", from_json),
            ("base64.encode", digit)
        ]),
        [
            "hexToBase64: it takes the text of another encoding",
            "hexEncode: it encodes the JSON of its argument",
            "hexDecode: it parses the bytes as JSON",
            "encode: it takes a number",
        ]
    );
    assert!(found(&[("bcd.Encode", decoder(Base16))])[0].contains("the other direction"));
}

#[test]
fn a_name_holds_a_call_that_returns_garbage_or_nothing() {
    let garbage: Function = Box::new(|_| Returned::Text(b"?!?".into()));
    let nothing: Function = Box::new(|_| Returned::Nothing);
    assert_eq!(
        found(&[("x.b32encode", garbage), ("x.b32decode", nothing)]),
        ["base32 b32encode b32decode"]
    );
}

#[test]
fn one_type_for_numbers_is_excused_and_one_codec_that_loses_zeros_is_not() {
    let number = |symbols: &str| -> Function {
        let symbols = symbols.as_bytes().to_vec();
        Box::new(move |given| {
            let Given::Bytes(data) = given else { return Returned::Nothing };
            let digits = num_bigint::BigUint::from_bytes_be(data).to_radix_be(symbols.len() as u32);
            Returned::Text(digits.iter().map(|&digit| symbols[usize::from(digit)]).collect())
        })
    };
    let base58 = str::from_utf8(Format::new(Base58).symbols()).unwrap();
    let family = [
        ("x.A.Encode", number("0123456789ABCDEF")),
        ("x.B.Encode", number("0123456789abcdefghijklmnopqrstuvwxyz")),
        ("x.C.Encode", number(base58)),
    ];
    assert!(
        found(&family).iter().all(|it| it.contains("for numbers in any radix")),
        "{:?}",
        found(&family)
    );
    assert_eq!(found(&family[2..]), ["base58 Encode"]);
}

#[test]
fn each_encoder_takes_its_best_decoder_and_the_rest_stand_alone() {
    let functions = [
        ("x.parseToken", decoder(Base32)),
        ("x.encode", encoder(Base64)),
        ("x.encodeFast", encoder(Base64)),
        ("x.decode", decoder(Base64)),
        ("x.decodeUnsafe", decoder(Base64)),
        ("x.Slow.encode", encoder(Base64)),
        ("x.Slow.decode", decoder(Base64)),
    ];
    assert_eq!(
        found(&functions),
        [
            "base32 parseToken",
            "base64 encode decode",
            "base64-slow encode decode",
            "base64-encodeFast encodeFast",
            "base64-decodeUnsafe decodeUnsafe"
        ]
    );
}

#[test]
fn a_decoder_is_held_to_lines_unless_its_package_has_other_text_for_it() {
    let in_lines = || ("x.encodePem", encoder(Format::new(Base64).wrap(64)));
    let alone = [in_lines(), ("x.decode", decoder(Base64))];
    assert_eq!(found(&alone), ["base64-lines encodePem decode"]);
    let both = [in_lines(), ("x.encode", encoder(Base64)), ("x.decode", decoder(Base64))];
    assert_eq!(found(&both), ["base64 encode decode", "base64-lines encodePem"]);
}

#[test]
fn direct_calls_choose_their_names_first() {
    let functions = [
        ("?x.a.encode", encoder(Base64)),
        ("?x.a.decode", decoder(Base64)),
        ("x.deep.down.encode", encoder(Base64)),
        ("x.deep.down.decode", decoder(Base64)),
        ("?x.toHex", encoder(Base16)),
        ("x.fromHex", decoder(Base16)),
    ];
    assert_eq!(
        found(&functions),
        ["base16 toHex fromHex", "base64 encode decode", "base64-a encode decode"]
    );
}

#[test]
fn a_prefix_that_depends_on_the_data_is_no_wire_format() {
    let data_url: Function = Box::new(|given| {
        let Given::Bytes(data) = given else { return Returned::Nothing };
        let kind = if data.is_ascii() && !data.contains(&0) { "text/plain" } else { "image/png" };
        Returned::Text(
            [format!("data:{kind};base64,").into_bytes(), Format::new(Base64).encode(data)]
                .concat(),
        )
    });
    assert_eq!(
        found(&[("x.encodeBytes", data_url)]),
        ["encodeBytes: its prefix depends on the data"]
    );
}

#[test]
fn a_plain_call_for_which_no_time_was_left_is_a_problem() {
    let silent = || -> Function { Box::new(|_| Returned::Nothing) };
    let mut candidates = candidates(&[("lib.scryptEncode", silent()), ("lib.decode", silent())]);
    assert_eq!(account::time_problem(&candidates), None);
    for candidate in &mut candidates {
        candidate.seen = Seen::uncalled(survey::OUT_OF_TIME);
    }
    let problem = account::time_problem(&candidates).unwrap();
    assert!(problem.contains("before it tried lib.decode;"), "{problem}");
}
