//! Tries the functions of one file, and gives the calls of those that turn out to be codecs.

use super::choose::{self, Fitting, Numbered, Texts};
use super::convention::{Convention, Extent};
use super::prototype::{Prototype, Type};
use super::shape::{Argument, Shape, shapes};
use super::sight;
use crate::drivers::description::Setup;
use crate::drivers::languages::export::words;
use crate::drivers::languages::trial::Trial;
use crate::spec::reference::Op;
use crate::support::Result;
use crate::support::interrupt::interrupted;

const SIZE_WORDS: &[&str] = &["len", "length", "size", "buflen", "bufsize", "bound"];

/// One way to call a codec, with `{}` for its input.
pub(super) struct FoundCall {
    pub(super) symbol: String,
    pub(super) expression: String,
    /// The expression that says how large `out` must be.
    pub(super) size: Option<String>,
    pub(super) size_symbol: Option<String>,
    /// The values of its further arguments. The first call of a function has none here.
    pub(super) settings: Vec<i64>,
}

/// A file as an adapter includes it.
pub(super) struct Bench<'a> {
    pub(super) setup: &'a Setup,
    pub(super) import: &'a str,
    /// The statements that fill the file's tables.
    pub(super) preparation: &'a str,
}

pub(super) fn is_size_function(function: &Prototype) -> bool {
    let has_size_word =
        words(&function.name).iter().any(|it| SIZE_WORDS.iter().any(|word| it.ends_with(word)));
    let may_write =
        function.parameters.iter().any(|it| matches!(it.kind, Type::Bytes { is_const: false, .. }));
    has_size_word
        && matches!(function.result, Type::Integer(_))
        && function.parameters.len() <= 2
        && !may_write
}

/// Whether it is a plain call of a size function, whose name goes with that of `function` as `b64_decoded_size` does with `b64_decode`.
fn is_size_of(call: &Shape, function: &Prototype) -> bool {
    let stem = |name: &str| {
        let mut stem = words(name);
        stem.retain(|it| {
            !SIZE_WORDS.contains(&it.as_str()) && !["get", "max", "buffer"].contains(&it.as_str())
        });
        stem.concat().replace("coded", "code")
    };
    let is_plain = call.arguments.iter().all(|it| [Argument::Input, Argument::Length].contains(it));
    let size = call.function;
    is_plain
        && is_size_function(size)
        && size.scope == function.scope
        && stem(&size.name) == stem(&function.name)
}

impl Bench<'_> {
    pub(super) fn compiles(&self, function: &Prototype) -> bool {
        Trial::start(self.setup, sight::code(self.import, self.preparation, &shapes(function)))
            .is_ok()
    }

    /// Fails if a call of one of them does not compile.
    pub(super) fn calls_of(&self, functions: &[&Prototype]) -> Result<Vec<FoundCall>> {
        let all = Vec::from_iter(functions.iter().flat_map(|it| shapes(it)));
        let code = sight::code(self.import, self.preparation, &all);
        let mut trial = Trial::start(self.setup, code)?;
        let mut numbered = Vec::new();
        for (number, shape) in
            all.iter().enumerate().filter(|(_, it)| !is_size_function(it.function))
        {
            let size = all.iter().enumerate().find(|(_, it)| is_size_of(it, shape.function));
            numbered.push(Numbered { number, shape, size });
        }

        let mut known: Vec<Texts> = choose::known_texts();
        let mut calls = Vec::new();
        // Encoders come first, as they show which other alphabets to try the decoders on.
        for &op in Op::ALL {
            let mut written = Vec::new();
            for own in numbered.chunk_by(|a, b| std::ptr::eq(a.shape.function, b.shape.function)) {
                interrupted()?;
                // A wrong shape may have spoilt the memory of the process.
                trial.reset();
                for fitting in choose::fittings(&mut trial, own, op, &known) {
                    let is_first = calls
                        .iter()
                        .all(|it: &FoundCall| it.symbol != own[0].shape.function.symbol);
                    calls.push(self.call(&fitting, is_first));
                    written.push(fitting.texts);
                }
            }
            written.retain(|texts| !known.contains(texts) && !texts[0].is_empty());
            known.extend(written);
        }
        Ok(calls)
    }

    fn call(&self, fitting: &Fitting, is_first: bool) -> FoundCall {
        let Convention { shape, size, extent, .. } = &fitting.convention;
        // A call that is not told how large its buffer is gets the size that its own size function says.
        let is_sized = shape.has(Argument::Buffer)
            && !shape.has(Argument::Capacity)
            && *extent != Extent::Written;
        let room =
            size.as_ref().zip(fitting.spare_bytes).filter(|_| is_sized).map(|(size, spare)| {
                match spare {
                    0 => size.code("{}").1,
                    _ => format!("{} + {spare}", size.code("{}").1),
                }
            });
        FoundCall {
            symbol: shape.function.symbol.clone(),
            expression: fitting.convention.expression(self.preparation),
            size: room,
            size_symbol: size.as_ref().map(|it| it.function.symbol.clone()),
            settings: if is_first { Vec::new() } else { shape.settings() },
        }
    }
}
