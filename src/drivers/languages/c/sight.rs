//! Calls a function in one shape, and sees all that comes back: its result, what its pointers lead to, and its output.

use super::prototype::{Passing, Type};
use super::shape::{Argument, Shape, variable};
use crate::drivers::description::Code;
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial::{Caller, Returned};
use crate::support::hex;

/// What a buffer holds where the function has not written.
pub(super) const UNWRITTEN: u8 = 0xa5;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sight {
    /// A pointer counts from the start of the buffer. It is -1 if it is null, as is an empty `optional`.
    pub(super) result: i64,
    /// For each parameter, the number that it leads to afterwards. A container has its size.
    pub(super) numbers: Vec<i64>,
    /// The start of the output. Unless that is a container, it goes on past its end.
    pub(super) bytes: Option<Vec<u8>>,
    /// What its size function says of the same input.
    pub(super) stated: Option<usize>,
}

/// Calls the shape with this number. It is told that its input has `length` bytes, and a NUL follows all of it.
pub(super) fn see(
    caller: &mut dyn Caller,
    number: usize,
    input: &[u8],
    length: usize,
) -> Option<Sight> {
    let request = [&[u8::try_from(length).ok()?], input].concat();
    let Returned::Bytes(reply) = caller.call(number, &request) else { return None };
    let reply = String::from_utf8_lossy(&reply);
    let (numbers, bytes) = reply.rsplit_once(' ')?;
    let mut numbers = numbers.split(' ').map(|it| it.parse().unwrap_or_default());
    let bytes = bytes.strip_prefix('+').and_then(|digits| hex::decode(digits.as_bytes()).ok());
    Some(Sight { result: numbers.next()?, numbers: numbers.collect(), bytes, stated: None })
}

/// The one expression behind which all of these shapes stand.
pub(super) fn code(import: &str, preparation: &str, shapes: &[Shape]) -> Code {
    let cases = String::from_iter(
        shapes.iter().enumerate().map(|(at, it)| format!("case {at}: {{ {} }}\n", case(it))),
    );
    // A wrong shape may write to the text, and far past `cap`. Both have room for that.
    let body = format!(
        "{{ {preparation}static char text[4096]; size_t len = data[0], cap = 400;
        memcpy(memset(text, 0, sizeof text), data + 1, basediff_given->len - 1);
        void *out = memset(basediff_room, {UNWRITTEN}, sizeof basediff_room);
        switch (n) {{\n{cases}}} return -1; }}"
    );
    Code::for_trials(vec![adapter_file!("c/sight.h").into(), import.into()], &body)
}

fn case(shape: &Shape) -> String {
    let (statements, call) = shape.code_with("text", "len", None);
    let start = if shape.has_buffer() { "out" } else { "result" };
    let (declaration, result) = match &shape.function.result {
        // The highest values of an unsigned type are how it has negative ones.
        Type::Integer(integer) if !integer.is_signed && integer.bits < 64 => (
            format!("{} result = ", integer.spelt),
            format!("result == ({})-1 ? -1LL : (long long)result", integer.spelt),
        ),
        Type::Integer(_) | Type::Choice { .. } => {
            ("long long result = (long long)".into(), "result".into())
        }
        Type::Bytes { .. } => (
            "const char *result = (const char *)".into(),
            format!("result ? result - (const char *){start} : -1"),
        ),
        Type::Container { .. } => ("auto result = ".into(), "0".into()),
        Type::Optional => ("auto result = ".into(), "result ? 0 : -1".into()),
        _ => (String::new(), "0".into()),
    };
    let mut numbers = vec![result];
    for (at, parameter, _) in shape.each() {
        numbers.push(match &parameter.kind {
            _ if parameter.passing == Passing::Value => "0".into(),
            Type::Integer(_) | Type::Choice { .. } => format!("(long long){}", variable(at)),
            Type::Slice { count, .. } => format!("(long long){}.{count}", variable(at)),
            _ => "0".into(),
        });
    }
    let output = match (shape.output(), &shape.function.result) {
        (Some((at, parameter, argument)), _) => match &parameter.kind {
            Type::Container { .. } => {
                format!("{0}.empty() ? (const void *)\"\" : {0}.data(), {0}.size()", variable(at))
            }
            Type::Slice { pointer, .. } => format!("{}.{pointer}, 128", variable(at)),
            _ if argument == Argument::Receiver => format!("{}, 128", variable(at)),
            _ => "out, 128".into(),
        },
        (None, Type::Bytes { .. }) => "result, 128".into(),
        (None, Type::Container { .. }) => {
            "result.empty() ? (const void *)\"\" : result.data(), result.size()".into()
        }
        (None, Type::Optional) => {
            "result ? result->data() : NULL, result ? result->size() : 0".into()
        }
        _ => "NULL, 0".into(),
    };
    format!(
        "{statements}{declaration}{call}; long long numbers[] = {{{}}}; return basediff_sight(numbers, {}, {output});",
        numbers.join(", "),
        numbers.len()
    )
}
