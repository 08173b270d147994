//! Turns pairs of calls into descriptions, named `TITLE#VARIANT`. Baselines hold these names.

use super::pair::Pair;
use crate::drivers::description::{Code, Description, Promises, Role, Setup, Terms};
use crate::drivers::languages::export::{guessed_alphabet, words};
use crate::drivers::languages::finder::Strings;
use crate::drivers::languages::{finder_of, trial};
use crate::spec::reference::{Format, Op, Scheme};
use crate::support::names::numbered;

pub(super) struct Variant<'a> {
    pub(super) name: String,
    pub(super) pair: Pair<'a>,
}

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

/// Formats for bytes come first, and of one encoding the plainest.
pub(super) fn order(format: Format) -> impl Ord {
    (format.is_for_strings, format.encoding, format.wire().flags().len())
}

/// Direct calls choose first. Its owner, or a second call's own name, tells two pairs of one format apart.
pub(super) fn name(mut pairs: Vec<Pair>) -> Vec<Variant> {
    let with_direct_encoder = Vec::from_iter(
        pairs.iter().filter(|it| it.encoder.is_some_and(|it| it.is_direct())).copied(),
    );
    // A direct decoder that would stand alone keeps its place when another route brings its encoder.
    let is_direct = |pair: &Pair| {
        let is_taken = |call| {
            with_direct_encoder.iter().flat_map(Pair::calls).any(|it| std::ptr::eq(it.export, call))
        };
        pair.encoder.is_some_and(|it| it.is_direct())
            || pair.decoder.is_some_and(|it| it.is_direct() && !is_taken(it.attempt.export))
    };
    pairs.sort_by_key(|it| {
        (!is_direct(it), it.is_second, (!it.is_second).then(|| order(it.format)))
    });

    let mut variants: Vec<Variant> = Vec::new();
    for pair in pairs {
        let Some(call) = pair.calls().next() else { continue };
        let is_taken = |name: &str| variants.iter().any(|it| it.name == name);
        let mut name = format_name(pair.format);
        if pair.is_second {
            name += &format!("-{}", call.export.name);
        } else if is_taken(&name) {
            let owner = words(&call.export.owner.replace(guessed_alphabet(), ""));
            name += &format!("-{}", owner.last().map_or("other", String::as_str));
        }
        let name = numbered(&name, is_taken);
        let other = pair.other_text.map(|decoder| Variant {
            name: numbered(&format!("{name}-{}", decoder.attempt.form.kind), is_taken),
            pair: Pair { encoder: None, decoder: Some(decoder), ..pair },
        });
        variants.push(Variant { name, pair });
        variants.extend(other);
    }
    variants
}

pub(super) fn describe(pair: &Pair, start: &Setup, promises: Promises) -> Description {
    let mut code = Code {
        imports: trial::imports(&Vec::from_iter(pair.calls())),
        promises,
        ..Code::default()
    };
    for (op, half) in [(Op::Encode, pair.encoder), (Op::Decode, pair.decoder)] {
        if let Some(half) = half {
            let role = if half.attempt.export.is_into { Role::Into } else { Role::Plain };
            code.calls.insert((op, role), half.attempt.expression());
            if let Some(size) = &half.attempt.export.size {
                code.calls.insert((op, Role::Size), size.replace("{}", half.attempt.form.argument));
            }
        }
    }
    if finder_of(start).strings != Strings::AnyBytes {
        code.text_as = pair.decoder.map(|it| it.attempt.form.kind);
    }
    if pair.calls().any(|call| call.export.panics) {
        code.rejects.push("panic".into());
    }
    Description::new(Terms { is_guessed: true, ..Terms::of(pair.format) }, start.clone(), code)
}
