//! The choice of a convention, on closures that answer as a C function would.

use super::choose::{Numbered, fittings, known_texts};
use super::prototype::{Access, Integer, Parameter, Passing, Prototype, Type};
use super::shape::{Argument, shapes};
use super::sight::UNWRITTEN;
use crate::drivers::languages::trial::Returned;
use crate::spec::reference::{Encoding, Format, Op};
use crate::support::hex;

const ROOMY: usize = 400;

/// `int decode(const char *text, unsigned char *out, int NAME)`.
fn prototype(name: &str) -> Prototype {
    let int = Type::Integer(Integer { spelt: "int".into(), bits: 32, is_signed: true });
    let bytes = |spelt: &str, is_const| Type::Bytes { spelt: spelt.into(), is_const };
    let parameters = [
        ("text", bytes("const char *", true)),
        ("out", bytes("char *", false)),
        (name, int.clone()),
    ];
    Prototype {
        name: "decode".into(),
        symbol: "decode".into(),
        scope: String::new(),
        access: Access::Public,
        is_method: false,
        result: int,
        parameters: parameters
            .map(|(name, kind)| Parameter { name: name.into(), kind, passing: Passing::Value })
            .into(),
    }
}

/// The expression for such a function, whose `body` gets the text up to its NUL and the last argument.
fn expression(name: &str, body: impl Fn(&[u8], usize) -> Result<Vec<u8>, i64>) -> String {
    let function = prototype(name);
    let all = shapes(&function);
    let mut caller = |number: usize, request: &[u8]| {
        let (told, text) = (usize::from(request[0]), &request[1..]);
        let number = match all[number].arguments[..] {
            [Argument::Input, Argument::Buffer, Argument::Length] => told,
            [Argument::Input, Argument::Buffer, Argument::HalfLength] => told / 2,
            [Argument::Input, Argument::Buffer, Argument::Capacity] => ROOMY,
            [Argument::Input, Argument::Buffer, _] => 0,
            _ => return Returned::Nothing,
        };
        let (result, mut out) =
            body(text, number).map_or_else(|code| (code, Vec::new()), |it| (it.len() as i64, it));
        out.resize(128, UNWRITTEN);
        Returned::Bytes(format!("{result} 0 0 0 +{}", hex::encode(&out)).into())
    };
    let numbered = Vec::from_iter(all.iter().enumerate().map(|(number, shape)| Numbered {
        number,
        shape,
        size: None,
    }));
    fittings(&mut caller, &numbered, Op::Decode, &known_texts())[0].convention.expression("")
}

fn decode(text: &[u8], failure: i64) -> Result<Vec<u8>, i64> {
    Format::new(Encoding::Base64).decode(text).map_err(|_| failure)
}

#[test]
fn a_number_is_a_length_only_if_the_function_stops_there() {
    let with_length = |text: &[u8], length: usize| decode(&text[..length.min(text.len())], -1);
    assert_eq!(expression("n", with_length), "decode((const char *){}, (char *)out, len)");
    let with_capacity = |text: &[u8], room: usize| {
        decode(text, -1).and_then(|it| if it.len() <= room { Ok(it) } else { Err(-1) })
    };
    assert_eq!(expression("n", with_capacity), "decode((const char *){}, (char *)out, cap)");
}

#[test]
fn a_number_that_is_ignored_is_what_its_name_says() {
    let ignoring = |text: &[u8], _| decode(text, -1);
    assert!(expression("out_size", ignoring).ends_with("cap)"));
    assert!(expression("len", ignoring).ends_with("len)"));
    assert!(expression("flags", ignoring).ends_with(", 0)"));
}

#[test]
fn no_output_is_a_rejection_only_if_flawed_text_shows_that() {
    assert!(
        expression("flags", |text, _| decode(text, 0)).contains("&& (result) == 0)) return -1")
    );
    let stops_at_a_flaw =
        |text: &[u8], _| decode(text, 0).or_else(|_| decode(&text[..text.len().min(16)], 0));
    assert!(!expression("flags", stops_at_a_flaw).contains("return -1"));
}

#[test]
fn a_spare_byte_of_zero_is_not_taken_for_the_end_of_a_string() {
    let with_spare_byte = |text: &[u8], _| {
        let mut data = Format::new(Encoding::Base32).no_padding().decode(text).map_err(|_| -1)?;
        data.resize((text.len() * 5).div_ceil(8), 0);
        Ok(data)
    };
    assert_eq!(expression("flags", with_spare_byte), "decode((const char *){}, (char *)out, 0)");
}
