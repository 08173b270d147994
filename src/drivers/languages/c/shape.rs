//! The ways to fill in the parameters of a function, and the code for each.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::prototype::{Parameter, Passing, Prototype, Type};
use crate::drivers::languages::export::pattern;

/// The most parameters of a function that is tried, and the most shapes that it is tried in.
const MOST_PARAMETERS: usize = 7;
const MOST_SHAPES: usize = 96;

/// What a parameter is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Argument {
    Input,
    /// A buffer that holds the input, and may get the output.
    InPlace,
    /// A pointer to the end of the input.
    InputEnd,
    Length,
    /// The number of bytes that a text in hex stands for.
    HalfLength,
    Buffer,
    Capacity,
    /// An empty pointer or container, which the function fills.
    Receiver,
    Constant(i64),
    Null,
}

/// One argument for each parameter.
#[derive(Clone, Debug)]
pub(super) struct Shape<'a> {
    pub(super) function: &'a Prototype,
    pub(super) arguments: Vec<Argument>,
}

fn is_named_as_capacity(parameter: &Parameter) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?i)out|dst|dest|targ|buf|max|cap|avail|room|space|limit|^[od]_?(len|siz)|^to_?(len|siz)",
        )
    });
    NAME.is_match(&parameter.name)
}

fn is_named_as_size(parameter: &Parameter) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?i)len|siz|sz|count|cnt|num|bytes|^n?$"));
    NAME.is_match(&parameter.name) && !parameter.name.to_lowercase().contains("line")
}

fn choices(parameter: &Parameter) -> Vec<Argument> {
    use Argument::*;
    let may_be_size =
        is_named_as_size(parameter) || is_named_as_capacity(parameter) || parameter.name.len() <= 2;
    match (&parameter.kind, parameter.passing) {
        (Type::Bytes { is_const: true, .. }, Passing::Value) => vec![Input, InputEnd, Null],
        (Type::Bytes { .. }, Passing::Value) => vec![Buffer, Input, InPlace, Null],
        (Type::Bytes { .. }, _) => vec![Receiver, Buffer],
        (Type::Integer(_), Passing::Value) if may_be_size => {
            vec![Length, Capacity, HalfLength, Constant(0)]
        }
        (Type::Integer(_), Passing::Value) => vec![Constant(0), Constant(1), Length],
        (Type::Integer(_), _) => vec![Constant(0), Capacity, Length],
        (Type::Choice { values, .. }, Passing::Value) => {
            values.iter().copied().map(Constant).collect()
        }
        (Type::Choice { .. }, _) => vec![Constant(0)],
        (Type::Container { .. } | Type::Slice { .. }, Passing::Value) => vec![Input],
        (Type::Container { .. }, _) => vec![Receiver, Input],
        (Type::Slice { .. }, _) => vec![Input, Buffer, Receiver],
        (_, Passing::Pointer) => vec![Null],
        _ => Vec::new(),
    }
}

/// The likeliest come first.
pub(super) fn shapes(function: &Prototype) -> Vec<Shape<'_>> {
    if function.parameters.len() > MOST_PARAMETERS {
        return Vec::new();
    }
    let mut all = vec![Shape { function, arguments: Vec::new() }];
    for parameter in &function.parameters {
        let mut longer = Vec::new();
        for shape in &all {
            for choice in choices(parameter) {
                longer.push(Shape {
                    function,
                    arguments: [&shape.arguments[..], &[choice]].concat(),
                });
            }
        }
        longer.retain(Shape::gives_each_thing_once);
        all = longer;
    }
    all.retain(Shape::is_whole);
    all.sort_by_key(Shape::oddness);
    all.truncate(MOST_SHAPES);
    all
}

impl Shape<'_> {
    pub(super) fn has(&self, argument: Argument) -> bool {
        self.arguments.contains(&argument)
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (usize, &Parameter, Argument)> {
        let pairs = self.function.parameters.iter().zip(&self.arguments).enumerate();
        pairs.map(|(at, (parameter, &argument))| (at, parameter, argument))
    }

    fn gives_each_thing_once(&self) -> bool {
        use Argument::*;
        let groups: [&[Argument]; 4] =
            [&[Input, InPlace], &[Length, HalfLength, InputEnd], &[Buffer, InPlace], &[Capacity]];
        groups
            .iter()
            .all(|group| self.arguments.iter().filter(|it| group.contains(it)).count() <= 1)
    }

    /// Whether it has an input, and a capacity only for a buffer.
    fn is_whole(&self) -> bool {
        let has_input = self.has(Argument::Input) || self.has(Argument::InPlace);
        let is_size_function = self.function.parameters.len() == 1 && self.has(Argument::Length);
        (has_input || is_size_function)
            && (!self.has(Argument::Capacity) || self.has(Argument::Buffer))
    }

    /// How far it is from what the names of the parameters suggest. That decides where the results do not.
    pub(super) fn oddness(&self) -> usize {
        let of_argument = |(_, parameter, argument): (usize, &Parameter, Argument)| {
            let is_value = parameter.passing == Passing::Value;
            let is_capacity = is_named_as_capacity(parameter);
            match argument {
                // A function that ignores such a parameter has a bug. One that ignores what a pointer leads to has none.
                Argument::Constant(0) if is_value && is_capacity => 3,
                Argument::Constant(0) if is_value && is_named_as_size(parameter) => 2,
                Argument::Capacity if is_value && is_capacity => 0,
                Argument::Length if is_value && !is_capacity && is_named_as_size(parameter) => 1,
                Argument::Capacity => 1,
                Argument::Length | Argument::HalfLength | Argument::InputEnd | Argument::Null => 2,
                Argument::InPlace | Argument::Constant(1..) => 1,
                _ => 0,
            }
        };
        self.each().map(of_argument).sum()
    }

    /// The values that select a variant.
    pub(super) fn settings(&self) -> Vec<i64> {
        let setting = |(_, parameter, argument): (usize, &Parameter, Argument)| match argument {
            Argument::Constant(value) if parameter.passing == Passing::Value => Some(value),
            _ => None,
        };
        self.each().filter_map(setting).collect()
    }

    /// Whether the function is told how long its input is.
    pub(super) fn has_length(&self) -> bool {
        let holds_length = |(_, parameter, argument): (usize, &Parameter, Argument)| {
            argument == Argument::Input && !matches!(parameter.kind, Type::Bytes { .. })
        };
        self.has(Argument::Length) || self.has(Argument::InputEnd) || self.each().any(holds_length)
    }

    pub(super) fn has_buffer(&self) -> bool {
        self.has(Argument::Buffer) || self.has(Argument::InPlace)
    }

    /// The parameter that gets the output, if the result does not.
    pub(super) fn output(&self) -> Option<(usize, &Parameter, Argument)> {
        let with = |wanted: Argument| self.each().find(|(_, _, argument)| *argument == wanted);
        with(Argument::Buffer).or(with(Argument::InPlace)).or(with(Argument::Receiver))
    }

    /// The statements that come first, and the call. `input` is a pointer, and `len`, `out` and `cap` are at hand.
    pub(super) fn code(&self, input: &str) -> (String, String) {
        if self.has_length() {
            return self.code_with(input, "len", Some("len"));
        }
        let length = format!("strlen((const char *){input})");
        self.code_with(input, &length, Some(&format!("{length} + 1")))
    }

    /// The same, for an input that is told to have `length` bytes. With a `size`, a function that may change
    /// its input gets a copy of that many.
    pub(super) fn code_with(
        &self,
        input: &str,
        length: &str,
        size: Option<&str>,
    ) -> (String, String) {
        let (mut statements, mut values) = (String::new(), Vec::new());
        for (at, parameter, argument) in self.each() {
            let name = variable(at);
            let (declaration, value) = code_for(parameter, argument, &name, input, length, size);
            statements += &declaration;
            values.push(value);
        }
        (statements, format!("{}({})", self.function.callee(), values.join(", ")))
    }
}

/// The name of the variable behind a parameter that is no plain value.
pub(super) fn variable(at: usize) -> String {
    format!("arg{}", at + 1)
}

/// What has to be declared for one argument, and the argument.
fn code_for(
    parameter: &Parameter,
    argument: Argument,
    name: &str,
    input: &str,
    length: &str,
    size: Option<&str>,
) -> (String, String) {
    let passed =
        if parameter.passing == Passing::Pointer { format!("&{name}") } else { name.into() };
    let (spelt, value) = match (&parameter.kind, argument) {
        (Type::Bytes { spelt, is_const: false }, Argument::Input) if let Some(size) = size => {
            let copy = format!(
                "static __thread void *{name}; free({name}); {name} = memcpy(malloc({size}), {input}, {size}); "
            );
            return (copy, format!("({spelt}){name}"));
        }
        (Type::Bytes { spelt, .. }, Argument::InPlace) => {
            return (
                format!("memcpy(out, {input}, {length}); ((char *)out)[{length}] = 0; "),
                format!("({spelt})out"),
            );
        }
        (Type::Bytes { spelt, .. }, Argument::Input) => (spelt, format!("({spelt}){input}")),
        (Type::Bytes { spelt, .. }, Argument::InputEnd) => {
            (spelt, format!("({spelt})({input} + len)"))
        }
        (Type::Bytes { spelt, .. }, Argument::Buffer) => (spelt, format!("({spelt})out")),
        (Type::Bytes { spelt, .. }, _) => (spelt, "NULL".into()),
        (Type::Integer(integer), _) => {
            let value = match (argument, integer.narrow_limit()) {
                (Argument::Constant(value), _) => value.to_string(),
                (Argument::Capacity, Some(limit)) => format!("cap < {limit} ? cap : {limit}"),
                (Argument::Capacity, None) => "cap".into(),
                (Argument::HalfLength, _) => format!("{length} / 2"),
                _ => length.into(),
            };
            (&integer.spelt, value)
        }
        (Type::Choice { spelt, .. }, Argument::Constant(value)) => {
            (spelt, format!("({spelt}){value}"))
        }
        (Type::Container { spelt, element, is_view }, Argument::Input) => {
            let start = format!("(const {element} *){input}");
            let end = if *is_view { "len".into() } else { format!("{start} + len") };
            (spelt, format!("{spelt}({start}, {end})"))
        }
        (Type::Container { spelt, .. }, _) => return (format!("{spelt} {name}; "), passed),
        (Type::Slice { spelt, pointer, count }, _) => {
            let (start, size) = match argument {
                Argument::Input => (input, "len"),
                Argument::Buffer => ("out", "0"),
                _ => ("NULL", "0"),
            };
            let fields = format!(
                "{name}.{pointer} = (__typeof__({name}.{pointer})){start}; {name}.{count} = {size}; "
            );
            return (format!("{spelt} {name}; {fields}"), passed);
        }
        _ => return (String::new(), "NULL".into()),
    };
    if parameter.passing == Passing::Value {
        return (String::new(), value);
    }
    (format!("{spelt} {name} = {value}; "), passed)
}
