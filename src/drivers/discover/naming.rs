//! Turns pairs of calls into descriptions, named `TITLE#VARIANT`. Baselines hold these names.

use super::pairing::CallPair;
use crate::drivers::description::Description;
use crate::drivers::languages::export::{guessed_alphabet, words};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::trial::{self, Attempt};
use crate::spec::reference::{Format, Scheme};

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

/// `name`, or else with the first number after it that makes it new.
pub(super) fn numbered(name: &str, is_taken: impl Fn(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The variant of each pair. Its owner, or a second call's own name, tells two of one format apart.
pub(super) fn variants(pairs: &[CallPair]) -> Vec<String> {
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
        names.push(numbered(&name, |name| names.contains(name)));
    }
    names
}

pub(super) fn describe(pair: &CallPair, start: &Description) -> Description {
    let call = |attempt: Option<Attempt>, is_into: bool| {
        attempt.filter(|it| it.export.is_into == is_into).map(|it| it.expression())
    };
    let has_text_types = start.finder().strings != Strings::AnyBytes;
    Description {
        encoding: Some(pair.format.encoding),
        wire: pair.format.wire(),
        import: trial::imports(pair.encoder.iter().chain(&pair.decoder)),
        encode: call(pair.encoder, false),
        encode_into: call(pair.encoder, true),
        decode: call(pair.decoder, false),
        decode_into: call(pair.decoder, true),
        text_as: pair.decoder.filter(|_| has_text_types).map(|it| it.form.kind),
        ..start.clone()
    }
}
