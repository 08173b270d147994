//! Turns pairs of calls into descriptions, named `TITLE#VARIANT`. Baselines hold these names.

use super::pairing::CallPair;
use crate::drivers::description::{Code, Description, Promises, Role, Setup, Terms};
use crate::drivers::languages::export::{guessed_alphabet, words};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::finder_of;
use crate::drivers::languages::trial::{self};
use crate::spec::reference::{Format, Op, Scheme};
use crate::support::names::numbered;

/// `base32-unpadded-lower`.
fn format_name(format: Format) -> String {
    let (wire, encoding) = (format.wire(), format.encoding);
    let stem = match encoding.own_symbols() {
        None => encoding.to_string(),
        Some(_) if encoding.stem() == Scheme::RADIX => format!("radix{}", encoding.radix()),
        Some(_) => format!("{}-custom", encoding.stem()),
    };
    let parts = [
        (wire.no_padding, "-unpadded"),
        (wire.lowercase, "-lower"),
        (format.fill_left, "-left"),
        (format.has_lines(), "-lines"),
        (format.has_affixes(), "-prefixed"),
        (format.hrp.is_some(), &format!("-{}", words(format.hrp()).concat())),
        (format.is_for_strings, "-text"),
    ];
    parts.iter().filter(|(applies, _)| *applies).fold(stem, |name, (_, part)| name + part)
}

/// The variant of each pair. Its owner, or a second call's own name, tells two of one format apart.
pub(super) fn names(pairs: &[CallPair]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for pair in pairs {
        let (name, export) = (format_name(pair.format), pair.calls().next().map(|it| it.export));
        let name = match (pair.suffix, export) {
            (Some(kind), _) => format!("{}-{kind}", names.last().unwrap_or(&name)),
            (_, Some(export)) if pair.is_second => format!("{name}-{}", export.name),
            (_, Some(export)) if names.contains(&name) => {
                format!(
                    "{name}-{}",
                    words(&export.owner.replace(guessed_alphabet(), ""))
                        .last()
                        .map_or("other", String::as_str)
                )
            }
            _ => name,
        };
        names.push(numbered(&name, |name| names.iter().any(|it| it == name)));
    }
    names
}

pub(super) fn describe(pair: &CallPair, start: &Setup, promises: Promises) -> Description {
    let mut code = Code {
        imports: trial::imports(pair.encoder.iter().chain(&pair.decoder)),
        promises,
        ..Code::default()
    };
    for (op, attempt) in [(Op::Encode, pair.encoder), (Op::Decode, pair.decoder)] {
        if let Some(attempt) = attempt {
            let role = if attempt.export.is_into { Role::Into } else { Role::Plain };
            code.calls.insert((op, role), attempt.expression());
        }
    }
    if finder_of(start).strings != Strings::AnyBytes {
        code.text_as = pair.decoder.map(|it| it.form.kind);
    }
    Description::new(Terms::of(pair.format), start.clone(), code)
}
