//! How a function is called: its arguments, where the length of its output comes from, and how it rejects.

use super::prototype::{Passing, Type};
use super::shape::{Argument, Shape, variable};
use super::sight::{Sight, UNWRITTEN};
use crate::spec::reference::Format;

#[derive(Clone, Debug)]
pub(super) struct Convention<'a> {
    pub(super) shape: Shape<'a>,
    /// The call of its size function.
    pub(super) size: Option<Shape<'a>>,
    pub(super) extent: Extent,
    pub(super) rejections: Vec<Rejection>,
    /// A length of 0 makes it look for a NUL instead.
    pub(super) measures_empty_input: bool,
}

/// Where the length of the output comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    Container,
    /// The result is that length, or a pointer to the end.
    Result,
    /// What this parameter leads to.
    Count(usize),
    /// What its size function says.
    Stated,
    /// It follows from the length of the text, as in hex and Z85.
    Ratio {
        bytes: usize,
        symbols: usize,
    },
    Nul,
    /// The same for a decoder, but the data of well-formed text in this format may have a NUL inside.
    NulOrText(Format),
    /// An encoder writes neither a length nor a NUL, so it is given a buffer of NULs.
    Written,
}

/// A sign of a rejection, beside a negative number and a null pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rejection {
    /// The result is a status, which is not this one.
    ResultIsNot(i64),
    /// The same for what a parameter leads to.
    NumberIsNot(usize, i64),
    /// The result is 0 for some input.
    ZeroResult,
    /// There is no output for some input.
    NoOutput,
}

/// Those that a shape can have. Of two that are as right, the first is taken.
pub(super) fn extents(shape: &Shape) -> Vec<Extent> {
    let result = &shape.function.result;
    let holder = shape.output().map_or(result, |(_, parameter, _)| &parameter.kind);
    match holder {
        Type::Container { .. } | Type::Optional => return vec![Extent::Container],
        Type::Bytes { .. } | Type::Slice { .. } => {}
        _ => return Vec::new(),
    }
    let mut extents = Vec::new();
    for (at, parameter, argument) in shape.each() {
        let is_count = matches!(parameter.kind, Type::Integer(_) | Type::Slice { .. });
        if is_count && parameter.passing != Passing::Value && argument != Argument::Input {
            extents.push(Extent::Count(at));
        }
    }
    if matches!(result, Type::Integer(_))
        || (shape.has_buffer() && matches!(result, Type::Bytes { .. }))
    {
        extents.push(Extent::Result);
    }
    extents.extend([(1, 2), (4, 5)].map(|(bytes, symbols)| Extent::Ratio { bytes, symbols }));
    extents.extend([Extent::Nul, Extent::Stated]);
    if shape.has(Argument::Buffer) {
        extents.push(Extent::Written);
    }
    extents
}

impl Extent {
    /// Whether the function itself tells of it. Any other is a guess, which has to be just right.
    pub(super) fn is_told(self) -> bool {
        !matches!(self, Self::Stated | Self::Ratio { .. })
    }

    /// The output of a call whose input had this length.
    pub(super) fn output(self, sight: &Sight, input_length: usize) -> Option<&[u8]> {
        let bytes = sight.bytes.as_deref()?;
        let length = match self {
            Self::Container => bytes.len(),
            Self::Result => usize::try_from(sight.result).ok()?,
            Self::Count(at) => usize::try_from(sight.numbers[at]).ok()?,
            Self::Stated => sight.stated?,
            Self::Ratio { bytes, symbols } => input_length / symbols * bytes,
            Self::Nul | Self::NulOrText(_) => memchr::memchr(0, bytes)?,
            Self::Written => memchr::memchr(UNWRITTEN, bytes)?,
        };
        bytes.get(..length)
    }
}

impl Convention<'_> {
    /// Whether the call has rejected some input that is not empty.
    pub(super) fn rejects(&self, sight: &Sight, input_length: usize) -> bool {
        let shows = |rejection: &Rejection| match *rejection {
            Rejection::ResultIsNot(success) => sight.result != success,
            Rejection::NumberIsNot(at, success) => sight.numbers[at] != success,
            Rejection::ZeroResult => sight.result == 0,
            Rejection::NoOutput => {
                self.extent.output(sight, input_length).is_some_and(<[u8]>::is_empty)
            }
        };
        (sight.result < 0 && !self.has_status())
            || sight.bytes.is_none()
            || self.rejections.iter().any(shows)
    }

    fn has_status(&self) -> bool {
        self.rejections.iter().any(|it| matches!(it, Rejection::ResultIsNot(_)))
    }

    /// The expression that makes the call, with `{}` for the input.
    pub(super) fn expression(&self, preparation: &str) -> String {
        let shape = &self.shape;
        let input =
            if self.measures_empty_input { "(len ? (const char *){} : \"\")" } else { "{}" };
        let length = if shape.has_length() { "len" } else { "strlen((const char *){})" };
        let (statements, call) = shape.code(input);
        let mut before = format!("{preparation}{}{statements}", self.skips(length));
        let room =
            if shape.has(Argument::Capacity) { "cap".into() } else { format!("4 * {length} + 64") };
        if self.extent == Extent::Written {
            before += &format!("memset(out, 0, {room}); ");
        }
        let is_bare = before.is_empty() && self.rejections.is_empty();
        match (&shape.function.result, self.extent, shape.output()) {
            (_, Extent::Container, None) if is_bare => return call,
            (Type::Integer(integer), Extent::Result, _) if is_bare && integer.bits >= 32 => {
                return call;
            }
            (Type::Bytes { .. }, Extent::Nul, None) if is_bare => {
                return format!("(const char *){call}");
            }
            _ => {}
        }

        let declaration = match &shape.function.result {
            Type::Integer(integer) => format!("{} result = ", integer.spelt),
            Type::Choice { .. } => "int result = (int)".into(),
            Type::Bytes { .. } => "const char *result = (const char *)".into(),
            Type::Container { .. } | Type::Optional => "auto result = ".into(),
            _ => String::new(),
        };
        let (start, count) = self.output_code(length, &room);
        let failures = self.failures(length, &start, &count);
        let check = if failures.is_empty() {
            String::new()
        } else {
            format!("if ({}) return -1; ", failures.join(" || "))
        };
        let end = match self.extent {
            Extent::Container => format!("return {start};"),
            Extent::NulOrText(format) => return_past_nul(format, &start, length),
            Extent::Nul if start == "out" => "return (const char *)out;".into(),
            Extent::Nul => format!("return {start} ? (const char *){start} : \"\";"),
            _ if start == "out" => format!("return (long long)({count});"),
            _ => {
                format!("if ({count}) memcpy(out, {start}, {count}); return (long long)({count});")
            }
        };
        format!("{{ {before}{declaration}{call}; {check}{end} }}")
    }

    /// The statements that skip an input which the function cannot be told of.
    fn skips(&self, length: &str) -> String {
        let is_size = |argument| !matches!(argument, Argument::Constant(_));
        let sizes = self
            .shape
            .each()
            .filter(|(at, _, it)| is_size(*it) || self.extent == Extent::Count(*at));
        let mut types = Vec::from_iter(sizes.map(|(_, parameter, _)| &parameter.kind));
        if self.extent == Extent::Result {
            types.push(&self.shape.function.result);
        }
        let limit_of = |kind: &Type| {
            if let Type::Integer(integer) = kind { integer.narrow_limit() } else { None }
        };
        let mut reasons = Vec::new();
        // The longest text is twice as long as its data.
        reasons.extend(
            types
                .into_iter()
                .filter_map(limit_of)
                .min()
                .map(|it| format!("{length} >= {}", it / 2)),
        );
        if self.shape.has(Argument::HalfLength) {
            reasons.push(format!("{length} % 2"));
        }
        if reasons.is_empty() {
            String::new()
        } else {
            format!("if ({}) return INT64_MIN; ", reasons.join(" || "))
        }
    }

    /// The start of the output, or its container, and its length.
    fn output_code(&self, length: &str, room: &str) -> (String, String) {
        let parameters = &self.shape.function.parameters;
        let start = match self.shape.output() {
            None => "result".into(),
            Some((at, parameter, Argument::Receiver)) => match &parameter.kind {
                Type::Slice { pointer, .. } => format!("{}.{pointer}", variable(at)),
                _ => variable(at),
            },
            Some(_) => "out".into(),
        };
        let count = match (self.extent, &self.shape.function.result) {
            (Extent::Container, Type::Optional) if start == "result" => "result->size()".into(),
            (Extent::Container, _) => format!("{start}.size()"),
            (Extent::Result, Type::Bytes { .. }) => "result - (const char *)out".into(),
            (Extent::Result, _) => "result".into(),
            (Extent::Count(at), _) => match &parameters[at].kind {
                Type::Slice { count, .. } => format!("{}.{count}", variable(at)),
                _ => variable(at),
            },
            (Extent::Stated, _) => self.size.as_ref().map(|it| it.code("{}").1).unwrap_or_default(),
            (Extent::Ratio { bytes, symbols }, _) => format!("{length} / {symbols} * {bytes}"),
            (Extent::Nul | Extent::NulOrText(_), _) => format!("*(const char *){start}"),
            (Extent::Written, _) => format!("strnlen((const char *)out, {room})"),
        };
        (start, count)
    }

    /// The conditions under which the call has rejected its input.
    fn failures(&self, length: &str, start: &str, count: &str) -> Vec<String> {
        let mut failures = Vec::new();
        match &self.shape.function.result {
            Type::Bytes { .. } | Type::Optional => failures.push("!result".into()),
            _ if self.has_status() => {}
            Type::Integer(integer) if integer.is_signed => failures.push("result < 0".into()),
            Type::Integer(integer) => failures.push(format!("result == ({})-1", integer.spelt)),
            _ => {}
        }
        if self.extent != Extent::Container && !["out", "result"].contains(&start) {
            failures.push(format!("({length} && !{start})"));
        }
        for rejection in &self.rejections {
            failures.push(match *rejection {
                Rejection::ResultIsNot(success) => format!("result != {success}"),
                Rejection::NumberIsNot(at, success) => {
                    format!("(int){} != {success}", variable(at))
                }
                Rejection::ZeroResult => format!("({length} && !result)"),
                Rejection::NoOutput => format!("({length} && ({count}) == 0)"),
            });
        }
        failures
    }
}

/// The statements that return the C string at `start`, and more if the input is whole groups of symbols and pads.
fn return_past_nul(format: Format, start: &str, length: &str) -> String {
    let symbols = String::from_utf8_lossy(format.symbols());
    let (radix, group) = (symbols.len(), format.encoding.group_symbols());
    let bits = format.encoding.symbol_bits();
    format!(
        "size_t count = {start} ? strlen((const char *){start}) : 0, size = {length}, symbols = 0, end = size; \
         while (symbols < size && memchr(\"{symbols}\", {{}}[symbols], {radix})) symbols++; \
         while (end > symbols && {{}}[end - 1] == '=') end--; \
         if (end == symbols && size % {group} == 0 && size - end < {group} && count < end * {bits} / 8) count = end * {bits} / 8; \
         if (count) memmove(out, {start}, count); return (long long)count;"
    )
}
